"""Marking up, searching and enrolling on the page."""

import re

import pytest
from browser import DROP, HOSTILE, opened, photograph, picture, press, saved, says, upload
from playwright.sync_api import expect
from servers import READ_TOKEN, TOKEN, serving

import thenar
from thenar.formats.images import encode_png
from thenar.synthesis import Palm


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("demo"), command=("demo", "--serve")) as server:
        yield server
        assert "Traceback" not in server.errors


@pytest.fixture
def page():
    with opened() as page:
        yield page


def mark_up(page):
    """By the mouse, and then by the keyboard."""
    mark = page.locator("#mark")
    box = mark.bounding_box()
    page.get_by_label("Outline", exact=True).check()
    for right, down in [(-0.42, -0.42), (0.42, -0.42), (0.46, 0.1), (0.42, 0.42), (-0.42, 0.42)]:
        mark.click(position={"x": box["width"] / 2 + right * box["height"], "y": (0.5 + down) * box["height"]})
    press(page, "Use outline")
    says(page, r"The mark has \d+ minutiae\.")

    page.get_by_label("Add", exact=True).check()
    for key in ("Enter", "[", "ArrowRight", "ArrowRight", "Enter"):
        mark.press(key)
    says(page, "2 added, 0 deleted")
    page.get_by_label("Delete", exact=True).check()
    mark.press("Enter")
    for key in ["ArrowDown", "Enter"] * 8 + ["ArrowLeft", "Enter"] * 8:
        if "1 deleted" not in page.get_by_role("status").inner_text():
            mark.press(key)
    says(page, "1 added, 1 deleted")
    page.get_by_label("Move", exact=True).check()
    return int(re.search(r"\d+", page.get_by_role("status").inner_text())[0])


def test_the_whole_walk(demo, page):
    page.goto(f"{demo.url}/#token={TOKEN}")
    says(page, "Open a mark")
    assert TOKEN not in page.url
    page.evaluate(DROP, ["notes.txt", list(b"no print")])
    expect(page.get_by_role("alert")).to_contain_text("notes.txt: the file is damaged, or in no format")

    page.evaluate(DROP, ["lift.png", list((demo.folder / "thenar-demo" / "mark-0.png").read_bytes())])
    says(page, "The mark has")
    plain = picture(page, "#mark")
    page.get_by_label("Ridges").check()
    says(page, "The ridges are shown")
    assert picture(page, "#mark") != plain
    page.get_by_label("Ridges").uncheck()
    minutiae = mark_up(page)
    photograph(page, "markup")

    press(page, "Search")
    says(page, "Candidate 1 of 4: synthetic person 1, match")
    photograph(page, "candidates")
    before = picture(page, "#print")
    page.locator("#mark").press("+")
    assert picture(page, "#print") != before
    page.locator("#mark").press("n")
    says(page, "Candidate 2 of 4: .*no match")
    press(page, "Previous")
    says(page, "Candidate 1 of 4")
    page.get_by_label("Overlay").check()
    expect(page.locator("#print")).to_be_hidden()
    photograph(page, "overlay")

    assert len(thenar.extract(saved(page, "Save as EFS"))) == minutiae
    page.get_by_label("Case", exact=True).fill(f"case {HOSTILE}")
    press(page, "File the mark")
    says(page, "It is filed as case <img")

    press(page, "Enrol a person")
    upload(page, "#print-file", **{f"{HOSTILE}.png": encode_png(Palm(0, 0).impression(2).image)})
    expect(page.locator("#uploads")).to_contain_text("Good")
    page.get_by_label("Identity").fill(HOSTILE)
    page.get_by_label("Facts").fill(HOSTILE)
    page.get_by_label("Identity").press("Enter")
    says(page, "Enrolled 0 prints")
    expect(page.locator("#uploads")).to_contain_text("someone else's, as it matches print 1 of synthetic person 1")
    photograph(page, "enrolment")
    press(page, "Enrol anyway")
    says(page, "Enrolled 1 print as <img")
    expect(page.locator("#findings")).to_contain_text(f"fits the unsolved mark case {HOSTILE}: match")

    press(page, "Search a mark")
    page.get_by_label("Only where").fill(HOSTILE)
    press(page, "Search")
    says(page, "Candidate 1 of 1: <img src=x .*, match")
    report = saved(page, "Save search report").decode()
    assert "1. &lt;img src=x" in report
    assert "<img" not in report
    assert re.search(r"Minutiae edited<td>deleted: \d+; added: [\d.,-]+\n", report)


def test_signing_in_and_the_read_only_token(demo, page):
    page.goto(demo.url)
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_have_text("The service does not know that token.")
    page.get_by_label("Token").fill(READ_TOKEN)
    press(page, "Sign in")
    press(page, "Try the synthetic mark")
    says(page, "The mark has")
    expect(page.get_by_role("button", name="Search", exact=True)).to_be_enabled()
    expect(page.get_by_role("button", name="File the mark")).to_be_disabled()

    page.evaluate(DROP, ["notes.txt", list(b"no print")])
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("button", name="Search", exact=True)).to_be_disabled()


def test_a_files_own_minutiae_outlast_an_outline_and_its_mark_is_not_enrolled(demo, page, data):
    record = data / "formats" / "ansi-nist" / "type-9-13-9-14-m1.an2"
    page.goto(f"{demo.url}/#token={TOKEN}")
    says(page, "Open a mark")
    page.locator("#mark-file").set_input_files(record)
    says(page, "The mark has 48 minutiae")
    page.get_by_label("Outline", exact=True).check()
    for key in ("Enter", *["ArrowUp"] * 9, "Enter", *["ArrowRight"] * 9, "Enter"):
        page.locator("#mark").press(key)
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("An outline is unfinished")
    press(page, "Use outline")
    says(page, r"\(0 added, \d+ deleted")
    press(page, "Undo")
    expect(page.locator("#mark-caption")).to_contain_text("48 minutiae, as the file gives them")

    press(page, "Enrol a person")
    page.locator("#print-file").set_input_files(record)
    expect(page.locator("#new-print-caption")).to_contain_text("print 2 of 2")
    page.get_by_label("Identity").fill("known")
    press(page, "Check and enrol")
    says(page, "Enrolled 1 print as known")
