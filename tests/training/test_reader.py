import functools
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from thenar.extraction.reader_file import ReaderFile
from thenar.extraction.ridges.band import halve
from thenar.extraction.ridges.network import SHIPPED
from thenar.extraction.ridges.view import look_at

pytest.importorskip("torch", reason="needs the train extra")


def test_an_interrupted_run_carries_on_and_leaves_only_a_network(run, patch, monkeypatch):
    from thenar.training.reader import fitting

    Path("prints").mkdir()
    Image.fromarray(patch[:400, :400]).save("prints/ann_1.png")
    Image.fromarray(patch[60:460, 60:460]).save("prints/ann_2.png")
    Path("prints/bob_1.png").write_bytes(b"\x89PNG")
    taught = []
    learn = fitting.Pupil.learn

    def learn_or_fail(pupil, workshop):
        taught.append(pupil.step)
        if taught == [0, 1, 2]:
            raise OSError("the power went")
        learn(pupil, workshop)

    monkeypatch.setattr(fitting.Pupil, "learn", learn_or_fail)
    monkeypatch.setattr(fitting, "CHECKPOINT_EVERY", 1)
    monkeypatch.setattr(fitting, "BATCH", 3)
    monkeypatch.setattr(fitting, "TWINS", 1)
    monkeypatch.setattr("thenar.training.reader.wear.STOCK", 4)
    monkeypatch.setattr(fitting, "ROUND_ENDS", (1.0,))  # each further round costs an export
    monkeypatch.setattr(fitting, "synthetic_lesson", functools.cache(fitting.synthetic_lesson))
    command = "train", "reader", "prints", "-o", "mine.onnx", "--steps", 3, "--palms", 1, "--workers", 1, "--json"
    command += "--grounds", "prints/ann_1.png", "--start", SHIPPED

    assert run(*command).status == 2
    assert len(list(Path().glob("mine.onnx.*.checkpoint"))) == 1
    assert run(*command).json == {"output": "mine.onnx", "synthetic": 1, "real": 2, "failed": 1, "passed_over": []}
    assert taught == [0, 1, 2, 2]
    assert list(Path().glob("mine*")) == [Path("mine.onnx")]
    view = look_at(halve(patch)).view
    taught_on, started_from = (ReaderFile.read(path).network().read(view).pattern for path in ("mine.onnx", SHIPPED))
    assert 0 < np.abs(taught_on - started_from).mean() < 0.05


def test_an_output_that_cannot_be_written_is_refused_before_training(run, patch):
    Image.fromarray(patch).save("ann_1.png")
    assert "a folder that exists" in run("train", "reader", "ann_1.png", "-o", "gone/mine.onnx").err
    assert "the network is damaged" in run("train", "reader", "ann_1.png", "--start", "ann_1.png").err
    assert "overwrite an input" in run("train", "reader", "ann_1.png", "-o", "ann_1.png").err
