"""An examiner's whole walk through the page, in Chromium. THENAR_SCREENSHOTS names a folder for pictures of it."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from servers import READ_TOKEN, TOKEN, serving

import thenar
from thenar.formats.images import encode_png
from thenar.synthesis import Palm

HOSTILE = "<img src=x onerror=document.title='taken'>"
LAPTOP, TABLET = {"width": 1366, "height": 800}, {"width": 820, "height": 1180}
DROP = """async ([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium, as the command `chromium`")
    with serving(tmp_path_factory.mktemp("demo"), command=("demo", "--serve")) as server:
        yield server
        assert "Traceback" not in server.errors


@pytest.fixture
def page(demo):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(viewport=LAPTOP)
        expect.set_options(timeout=60_000)
        faults = []
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith((demo.url, "data:", "blob:")) or faults.append(sent.url))
        yield page
        assert faults == []
        assert (page.title(), page.locator("img").count()) == ("Thenar", 0)


def says(page, words):
    expect(page.get_by_role("status")).to_contain_text(re.compile(words))


def press(page, button):
    page.get_by_role("button", name=button, exact=True).press("Enter")


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path()).read_bytes()


def picture(page, canvas):
    return page.locator(canvas).evaluate("canvas => canvas.toDataURL()")


def photograph(page, name):
    if folder := os.environ.get("THENAR_SCREENSHOTS"):
        for label, size in (("tablet", TABLET), ("laptop", LAPTOP)):
            page.set_viewport_size(size)
            page.evaluate("document.querySelector('#zoom-fit').click()")
            page.screenshot(path=Path(folder, f"{name}-{label}.png"), full_page=True)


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

    assert len(thenar.extract(saved(page, "Save markup as EFS"))) == minutiae
    page.get_by_label("Case name").fill(f"case {HOSTILE}")
    press(page, "File as unsolved")
    says(page, "It is filed as case <img")

    press(page, "Enrol a print")
    palm = encode_png(Palm(0, 0).impression(2).image)
    page.locator("#print-file").set_input_files({"name": f"{HOSTILE}.png", "mimeType": "image/png", "buffer": palm})
    expect(page.locator("#print-verdict")).to_contain_text("Good")
    page.get_by_label("Identity").fill(HOSTILE)
    page.get_by_label("Facts").fill(f"{HOSTILE}")
    page.get_by_label("Identity").press("Enter")
    says(page, "Enrolled 1 print as <img")
    expect(page.locator("#findings")).to_contain_text(f"It fits the unsolved mark case {HOSTILE}: match")
    photograph(page, "enrolment")

    press(page, "Search a mark")
    page.get_by_label("Only where").fill(HOSTILE)
    press(page, "Search")
    says(page, "Candidate 1 of 1: <img src=x .*, match")
    report = saved(page, "Save report").decode()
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
    expect(page.get_by_role("button", name="File as unsolved")).to_be_disabled()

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

    press(page, "Enrol a print")
    page.locator("#print-file").set_input_files(record)
    expect(page.locator("#new-print-caption")).to_contain_text("print 2 of 2")
    page.get_by_label("Identity").fill("known")
    press(page, "Enrol")
    says(page, "Enrolled 1 print as known")
