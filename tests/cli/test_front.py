"""What the command line adds to the operations."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from random_minutiae import pair
from typer.main import get_command

import thenar
from thenar.cli.app import app
from thenar.cli.wording import FLAGS


def commands(command, words=()):
    yield words, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*words, name))


COMMANDS = dict(commands(get_command(app)))


def test_comparing_templates_loads_no_image_library(tmp_path):
    pair(1, 40)[0].save(tmp_path / "a.thenar")
    command = [sys.executable, "-X", "importtime", "-m", "thenar", "compare", "a.thenar", "a.thenar"]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.split()[-1] for line in imports.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"cv2", "scipy", "onnxruntime", "matplotlib", "distributed", "sqlite3", "asyncio", "pydantic"}


@pytest.mark.parametrize("words", [("a.thenar", "b.thenar"), ("a.thenar", "--json", "a.thenar"), ("a.thenar", "gone")])
def test_a_plain_comparison_skips_the_parser_and_gives_the_same(run, words):
    pair(1, 40)[0].save("a.thenar")
    pair(2, 40)[0].save("b.thenar")
    assert vars(run("compare", *words)) == vars(run("compare", *words, "--threshold", 60))


def test_version(run):
    outcome = run("--version")
    assert (outcome.status, outcome.out) == (0, f"thenar {thenar.__version__}\n")


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_help_gives_a_switch_no_type(run, words):
    outcome = run(*words, "--help")
    assert (outcome.status, "--help" in outcome.out) == (0, True)
    assert "<bool>" not in outcome.out


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        (["inspect", "gone.png"], "unreadable"),
        (["inspect"], "usage"),
        (["search", "a.xyt", "a.xyt"], "damaged_store"),
        (["inspect", "a.xyt"], "unreadable"),
    ],
)
def test_with_json_an_error_is_json_too(run, arguments, kind):
    Path("a.xyt").write_text("10 20 30 40\n" * 20)
    outcome = run(*arguments, "--json")
    assert outcome.status == 2
    assert outcome.json == {"error": {"kind": kind, "message": outcome.err.removeprefix("error: ").removesuffix("\n")}}


def test_a_setting_is_named_as_its_flag(run):
    Path("a.xyt").write_text("10 20 30 40\n")
    assert "give --convention nbis for" in run("inspect", "a.xyt").err
    assert "give --convention nbis for" in run("enroll", "g.db", "a.xyt", "--json").json["failures"][0]


def test_a_name_that_looks_like_a_remedy_stays_as_it_is(run):
    pair(1, 40)[0].save("ann.thenar")
    run("enroll", "g.db", "ann.thenar")
    outcome = run("gallery", "remove", "g.db", "`ppi=` `Gallery.prints`", "--json")
    message = f"{Path.cwd()}/g.db: nobody is enrolled as '`ppi=` `Gallery.prints`'; `thenar gallery list` shows who is"
    assert (outcome.err, outcome.json["error"]["message"]) == (f"error: {message}\n", message)


def test_every_flag_that_a_message_may_name_exists():
    flags = {flag for command in COMMANDS.values() for option in command.params for flag in option.opts}
    assert set(re.findall(r"--[a-z-]+", " ".join(FLAGS.values()))) <= flags


@pytest.mark.parametrize(
    ("module", "extra", "words"),
    [
        ("prometheus_client", "serve", "serve g.db"),
        ("fastapi", "serve", "demo --serve"),
        ("matplotlib", "plot", "compare a.thenar a.thenar --plot p.png"),
        ("distributed", "cluster", "extract a.thenar -o out --scheduler 127.0.0.1:1"),
        ("torch", "train", "train registration -o out"),
    ],
)
def test_a_missing_extra_is_named_with_its_install_command(tmp_path, module, extra, words):
    pair(1, 40)[0].save(tmp_path / "a.thenar")
    script = f"import sys; sys.modules[{module!r}] = None; from thenar.cli.app import main; main()"
    done = subprocess.run([sys.executable, "-c", script, *words.split()], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip().rpartition("run: ")[2]) == (2, f'pip install ".[{extra}]"')


def test_one_of_a_thing_is_singular(run):
    pair(1, 40)[0].save("ann.thenar")
    run("enroll", "g.db", "ann.thenar")
    assert run("gallery", "check", "g.db").out == "1 print, all sound\n"
    assert run("gallery", "remove", "g.db", "ann").out == "Erased 1 print of ann\n"
    assert run("synth", "made", "--palms", 1, "--impressions", 1, "--minutiae-only").out.startswith(
        "Wrote 1 synthetic print to"
    )
