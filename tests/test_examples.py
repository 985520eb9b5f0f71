"""The examples in the docstrings of public calls run as they are written."""

import doctest
import shutil

import pytest
from drawn_hands import drawn_hand
from PIL import Image
from released.answers import FOLDER

import thenar
import thenar.hand
import thenar.synthesis

PUBLIC = [
    thenar.extract,
    thenar.extract_all,
    thenar.register,
    thenar.compare,
    thenar.comparison_stages,
    thenar.score_matrix,
    thenar.export,
    thenar.Calibration,
    thenar.Gallery,
    thenar.Parameters,
    thenar.Pose,
    thenar.Template,
    thenar.hand.find_region,
    thenar.synthesis.Palm,
]


@pytest.fixture(scope="module")
def files(tmp_path_factory, impressions, templates):
    """A folder with the files that the examples name."""
    folder = tmp_path_factory.mktemp("examples")
    Image.fromarray(impressions[0].image).save(folder / "left-1.png", compress_level=0)
    Image.fromarray(drawn_hand()).save(folder / "hand.png")
    for number, template in enumerate(templates, 1):
        template.save(folder / f"left-{number}.thenar")
    shutil.copy(FOLDER / "own.calibration", folder / "mine.calibration")
    return folder


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_a_public_call_has_examples_that_run(public, files, tmp_path, monkeypatch):
    found = doctest.DocTestFinder().find(public, extraglobs={"thenar": thenar})
    docstrings = [docstring for docstring in found if docstring.examples]
    assert docstrings
    for docstring in docstrings:
        monkeypatch.chdir(shutil.copytree(files, tmp_path / docstring.name))
        assert doctest.DocTestRunner(verbose=False).run(docstring).failed == 0
