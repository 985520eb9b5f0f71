"""Training reads each print as its label says."""

import pytest
from PIL import Image

from thenar.extraction.inputs import ReadOptions
from thenar.formats.labels import label_files
from thenar.training.calibration import stranger_sets
from thenar.training.skins import open_skins


@pytest.fixture
def groups(tmp_path, patch):
    for name, image in (("a", patch), ("b", patch[::-1])):
        Image.fromarray(image).resize((384, 384)).save(tmp_path / f"{name}.png")
    (tmp_path / "labels.csv").write_text("path,identity,position,ppi\na.png,ann,27,375\nb.png,bo,27,375\n")
    return [label_files([tmp_path], str(tmp_path / "labels.csv"))]


def test_the_reader_is_taught_at_the_labels_resolution(groups):
    skins, _ = open_skins(groups, ReadOptions(500), 1, lambda items, *_: items)
    assert [image.shape for (image,) in skins] == [(512, 512)] * 2


def test_a_calibration_takes_the_labels_resolution_and_position(groups):
    sets, _ = stranger_sets(groups, ReadOptions(500), palms=0, seed=0)
    assert (375, 27) in {(template.ppi, template.position) for one in sets for template in one.prints}
