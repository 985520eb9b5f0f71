import ast
import io
import pickle
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from random_minutiae import pair

import thenar
from thenar.base.errors import naming
from thenar.base.messages import api, joined, setting, worded
from thenar.cli.wording import COMMANDS, FLAGS, command_words
from thenar.service.failures import service_words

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


def test_no_library_message_names_a_remedy_in_plain_text():
    remedy = re.compile(r"`([a-z_]+=|Gallery\.|Model\.|thenar\.)")
    assert [(name, text) for name, text in library_strings() if remedy.search(text)] == []


@pytest.mark.parametrize(
    ("function", "example", "known"), [("setting", "ppi", FLAGS), ("api", "thenar.hand", COMMANDS)]
)
def test_the_command_line_has_words_for_every_remedy_that_a_message_names(function, example, known):
    source = "".join(file.read_text("utf-8") for file in (ROOT / "src" / "thenar").rglob("*.py"))
    named = set(re.findall(rf'\b{function}\("(.*?)"', source))
    assert example in named
    assert named <= known.keys()


def test_a_remedy_survives_naming_detaching_and_pickling():
    remedies = [setting("prints", [1, 20]), setting("best", True), setting("ppi"), api("Gallery.prints")]
    with pytest.raises(thenar.LimitError) as raised, naming("`top=`.png"):
        raise thenar.LimitError("try " + joined(", ", remedies))
    error = pickle.loads(pickle.dumps(raised.value.detached()))
    assert error.settings == ["prints", "best", "ppi"]
    assert str(error) == "`top=`.png: try `prints=[1, 20]`, `best=True`, `ppi=`, `Gallery.prints`"
    assert worded(error.message, command_words) == (
        "`top=`.png: try --print 1 --print 20, --best, --ppi, `thenar gallery list`"
    )
    assert worded(error.message, service_words) == (
        '`top=`.png: try the field "prints" as [1, 20], the field "best" as true, the field "ppi", GET /v1/identities'
    )


def test_a_file_name_that_looks_like_a_setting_is_no_setting():
    with pytest.raises(thenar.UnreadableError) as raised:
        thenar.extract("`ppi=`.png")
    assert raised.value.settings == []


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
