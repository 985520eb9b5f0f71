from pathlib import Path

import pytest
from PIL import Image

pytest.importorskip("torch", reason="needs the train extra")

SHIPPED = Path(__file__).parents[2] / "csrc" / "fitted" / "codes.bin"


def test_an_interrupted_run_reads_no_print_again_and_writes_a_file_that_the_core_takes(run, patch, monkeypatch):
    from thenar.training.codes import model, readings

    Path("prints").mkdir()
    Image.fromarray(patch[:400, :400]).save("prints/ann_1.png")
    Image.fromarray(patch[60:460, 60:460]).save("prints/ann_2.png")
    Path("prints/bob_1.png").write_bytes(b"\x89PNG")
    monkeypatch.setattr("thenar.training.reader.wear.STOCK", 4)
    monkeypatch.setattr(model, "BATCH", 64)
    monkeypatch.setattr(model, "WARM_UP", 1)
    command = "train", "codes", "prints", "-o", "mine.bin", "--steps", 12, "--palms", 1, "--marks", 3, "--json"

    def fail(*_):
        raise OSError("the power went")

    with monkeypatch.context() as interrupted:
        interrupted.setattr(model, "fit_network", fail)
        assert run(*command).status == 2

    losses = []
    loss_of = model.contrastive_loss
    monkeypatch.setattr(model, "contrastive_loss", lambda *codes: losses.append(loss_of(*codes)) or losses[-1])
    monkeypatch.setattr(readings, "read_skins", fail)
    assert run(*command).json == {"output": "mine.bin", "synthetic": 1, "real": 2, "failed": 1, "passed_over": []}
    assert list(Path().glob("mine*")) == [Path("mine.bin")]
    assert Path("mine.bin").stat().st_size == SHIPPED.stat().st_size
    assert sum(losses[-3:]) < sum(losses[:3])
