import numpy as np
import pytest
from PIL import Image

import thenar


@pytest.fixture(scope="module")
def image(patch):
    """With a blank margin, and sides that are no multiple of any grid."""
    return np.pad(patch[:301, :357], ((70, 0), (0, 90)), constant_values=255)


@pytest.fixture(scope="module")
def made(image):
    return thenar.stages(image)


def test_the_stages_lead_to_the_template_that_extract_gives(image, made):
    assert made.template == thenar.extract(image)
    options = {"mark": True, "lean": True, "region": [(0, 70), (300, 70), (150, 370)]}
    lean = thenar.stages(image, **options)
    assert lean.template == thenar.extract(image, **options)
    assert not lean.ridges.any()


def test_every_array_lies_on_the_image(image, made):
    assert {name for name, values in made.items() if values.shape != image.shape} == {"minutiae"}
    assert made["skin"] is made.skin and "template" not in made
    core, blank = np.s_[110:340, 40:320], np.s_[:30]
    for name in ("skin", "confidence", "mask"):
        assert made[name][core].mean() > 0.6 > 0.2 > made[name][blank].mean()
    for name in ("band", "pattern", "enhanced", "ridges"):
        assert np.corrcoef(made[name][core].ravel(), image[core].ravel())[0, 1] < -0.25, name
    assert made.skeleton.sum() > 5000 and (made.enhanced[made.skeleton] > 0).all()


def test_the_flow_runs_along_the_ridges(made):
    downward, rightward = np.gradient(made.pattern)
    along = rightward * np.cos(made.flow) - downward * np.sin(made.flow)
    assert (along[made.mask] ** 2).sum() < 0.15 * (rightward**2 + downward**2)[made.mask].sum()


def test_the_pictures_show_in_a_notebook_and_can_be_saved(made, tmp_path):
    assert made.picture("flow")._repr_png_().startswith(b"\x89PNG")
    made.save(tmp_path / "stages.jpg")
    assert Image.open(tmp_path / "stages.jpg").format == "JPEG"
    with pytest.raises(thenar.ThenarError, match="no stage named 'flaw'"):
        made.picture("flaw")


def test_a_saved_template_has_no_stages(made):
    with pytest.raises(thenar.ThenarError, match="give the image"):
        thenar.stages(made.template.to_bytes())
