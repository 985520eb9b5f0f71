"""The manual points only at what exists."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SOURCE_PATH = re.compile(r"(?<![\w/.$-])(?:src|csrc|tests|bench|examples|wheels|docs|\.ci)/[\w./*-]*[\w/*]")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@each_page
def test_every_source_path_exists(page):
    paths = SOURCE_PATH.findall(page.read_text("utf-8"))
    assert [path for path in paths if not any(ROOT.glob(path.rstrip("/")))] == []


def test_the_architecture_names_every_folder_of_the_source():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    sources = [*ROOT.glob("src/thenar/*/*.py"), *ROOT.glob("csrc/*/*.h"), *ROOT.glob("csrc/*/*.cpp")]
    folders = {source.parent.relative_to(ROOT).as_posix() for source in sources}
    assert sorted(folder for folder in folders if f"`{folder}`" not in text) == []


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_the_systemd_unit_is_sound(tmp_path):
    (unit,) = re.findall(r"```ini\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "thenar.service").write_text(unit.replace("/opt/thenar/bin/thenar", sys.executable))
    done = subprocess.run(["systemd-analyze", "verify", tmp_path / "thenar.service"], capture_output=True, text=True)
    assert (done.returncode, "thenar.service" in done.stderr) == (0, False), done.stderr  # it only warns of a wrong key
