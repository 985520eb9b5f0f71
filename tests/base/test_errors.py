import ast
import io
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from constellations import pair
from PIL import Image

import thenar
from thenar.base.errors import SETTING
from thenar.cli.wording import FLAGS

ROOT = Path(__file__).parents[2]
FLAG_OR_COMMAND = re.compile(r"(?<![\w-])--[a-z]|`thenar [a-z]")


def png(image):
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def library_strings():
    """Every string in the source below the two fronts, but for docstrings."""
    for file in (ROOT / "src" / "thenar").rglob("*.py"):
        if file.parent.name in ("cli", "service"):
            continue
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                yield file.name, node.value
    for file in (ROOT / "csrc").rglob("*.cpp"):
        yield from ((file.name, text) for text in re.findall(r'"(.*?)"', file.read_text("utf-8")))


def test_no_library_message_names_a_flag_or_a_command():
    strings = [(name, text.partition("pip install")[0]) for name, text in library_strings()]
    assert len(strings) > 1000
    assert [(name, text) for name, text in strings if FLAG_OR_COMMAND.search(text)] == []


def test_the_command_line_has_a_flag_for_every_setting_that_a_message_names():
    named = {found["name"] for _, text in library_strings() for found in SETTING.finditer(text + "`")}
    assert "ppi" in named
    assert named <= FLAGS.keys()


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("absent.png", {}, thenar.UnreadableError),
        (b"", {}, thenar.UnreadableError),
        (b"\x00\x01rubbish", {}, thenar.UnreadableError),
        (png(Image.effect_noise((99, 99), 50))[:900], {}, thenar.UnreadableError),
        (pair(1, 20)[0].to_bytes()[:-9], {}, thenar.UnreadableError),
        (b"FMR\0 20\0", {}, thenar.UnreadableError),
        (np.full((200, 200), 255, np.uint8), {}, thenar.NoRidgesError),
        (np.zeros((200, 200), np.uint8), {"ppi": 100}, thenar.ResolutionError),
        (np.zeros((200, 200), np.uint8), {"ppi": -1}, thenar.ResolutionError),
        (png(Image.new("1", (40_000, 2))), {}, thenar.LimitError),
    ],
    ids=["absent", "empty", "rubbish", "cut png", "cut template", "cut fmr", "blank", "coarse", "bad ppi", "wide"],
)
def test_each_bad_input_has_the_class_of_its_cause(source, options, expected):
    with pytest.raises(expected):
        thenar.extract(source, **options)


def test_a_lack_of_memory_is_not_called_damage(monkeypatch):
    content = png(Image.new("L", (99, 99)))
    monkeypatch.setattr(Image, "open", lambda *_, **__: np.empty(2**60, np.uint8))
    with pytest.raises(thenar.OutOfMemoryError) as raised:
        thenar.extract(content)
    assert raised.value.settings == ["workers"]


def test_a_damaged_store_and_a_busy_one_are_told_apart(tmp_path, monkeypatch):
    a, b = pair(1, 40)
    gallery = thenar.Gallery(tmp_path / "g.db")
    gallery.enroll("ann", a)
    monkeypatch.setattr("thenar.gallery.connections.PATIENCE", 0)
    with closing(sqlite3.connect(gallery.path)) as other, pytest.raises(thenar.BusyError):
        other.execute("BEGIN IMMEDIATE")
        gallery.enroll("bob", b)
    gallery.path.write_bytes(b"rubbish" * 999)
    with pytest.raises(thenar.DamagedStoreError):
        gallery.search(b)
