import pytest
from random_minutiae import pair

from thenar import Gallery


@pytest.fixture(scope="session")
def people():
    return [pair(seed, 150) for seed in range(12)]


@pytest.fixture
def gallery(tmp_path, people):
    with Gallery(tmp_path / "palms.db") as gallery:
        gallery.enroll_many((f"person {k}", first, f"{k}.png") for k, (first, _) in enumerate(people[:10]))
        yield gallery
