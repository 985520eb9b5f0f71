import io

import pytest
from PIL import Image


@pytest.fixture
def as_wsq():
    pytest.importorskip("wsq", reason="the WSQ codec has no wheel for this platform")

    def encode(image):
        Image.fromarray(image).save(buffer := io.BytesIO(), "WSQ")
        return buffer.getvalue()

    return encode
