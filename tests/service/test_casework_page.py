"""One case on the page, from a photograph to a verified conclusion, across a restart of the service."""

import re

import cv2
import numpy as np
import pytest
from browser import HOSTILE, on_screen, opened, photograph, picture, press, saved, says, upload
from playwright.sync_api import expect
from random_minutiae import pair
from servers import TOKEN, serving

from thenar import Gallery
from thenar.formats.images import encode_png

PPI = 680
SIZE = 900, 760  # of the photograph
TICKS = 40, 40 + PPI  # an inch apart
CASE, NOTE = f"case {HOSTILE}", f"Twelve points. {HOSTILE}"

# The most pixels that are turned into colours at once, while the keys are pressed one after another.
MOST_RENDERED = """(keys) => {
  let most = 0;
  const Plain = ImageData;
  window.ImageData = function (width, height) {
    most = Math.max(most, width * height);
    return new Plain(width, height);
  };
  for (const key of keys) document.querySelector("#mark").dispatchEvent(new KeyboardEvent("keydown", { key }));
  return most;
}"""
LEVELS = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(canvas.width / 2 - 20, canvas.height / 2, 40, 1);
  return [...data.filter((_, k) => k % 4 === 0)];
}"""


@pytest.fixture
def page():
    with opened() as page:
        yield page


@pytest.fixture
def photo(patch):
    """In colour and in 16 bits, with no resolution but that of its ruler."""
    skin = cv2.resize(patch, None, fx=PPI / 500, fy=PPI / 500, interpolation=cv2.INTER_CUBIC)
    grey = np.full(SIZE[::-1], 235, np.uint8)
    grey[: len(skin), 100 : 100 + len(skin)] = skin
    grey[-50:, list(TICKS)] = 0
    return cv2.imencode(".png", grey[..., None] * np.array([150, 200, 257], np.uint16))[1].tobytes()


def sign_in(page, server):
    page.goto(f"{server.url}/#token={TOKEN}")
    says(page, "Open a mark")


def score_shown(page):
    return re.search(r"score [\d.]+", page.locator("#print-caption").inner_text())[0]


def conclude(page, finding, by, note=""):
    page.get_by_label(finding, exact=True).check()
    page.get_by_label("Examiner").fill(by)
    page.get_by_label("Note").fill(note)
    press(page, "Add the conclusion")


def measure_and_mark_up(page, photo):
    upload(page, "#mark-file", **{"lift.png": photo})
    expect(page.locator("#mark-caption")).to_contain_text("900 × 760 px, 16-bit colour")
    mark = page.locator("#mark")
    page.get_by_label("Ruler", exact=True).check()
    for x in TICKS:
        mark.click(position=on_screen(page, SIZE, x, 735))
    page.get_by_label("Length in mm").fill("25.4")
    press(page, "Use ruler")
    says(page, r"The ruler gives 6[78]\d(\.\d)? ppi")

    page.get_by_label("Arrow", exact=True).check()
    mark.drag_to(mark, source_position=on_screen(page, SIZE, 450, 400), target_position=on_screen(page, SIZE, 400, 200))
    expect(page.get_by_label("Orientation in degrees")).to_have_value("14")
    page.get_by_label("Position").select_option("left hypothenar")
    page.get_by_label("Add", exact=True).check()
    mark.click(position=on_screen(page, SIZE, 450, 300))
    says(page, "1 added")
    page.get_by_label("Outline", exact=True).check()
    for corner in [(150, 60), (750, 60), (750, 640), (150, 640)]:
        mark.click(position=on_screen(page, SIZE, *corner))
    press(page, "Use outline")
    says(page, "The mark has .*1 added")

    looks = [picture(page, "#mark")]
    for label, value in {"Brightness": "0.1", "Contrast": "1", "Rotate": "-14"}.items():
        page.get_by_label(label).fill(value)
        looks.append(picture(page, "#mark"))
    page.get_by_label("Channel").select_option("red")
    looks.append(picture(page, "#mark"))
    for label in ("Invert", "Mirror"):
        page.get_by_label(label).check()
        looks.append(picture(page, "#mark"))
        page.get_by_label(label).uncheck()
    assert len(set(looks)) == len(looks)


def change_pairs(page):
    page.get_by_label("Add a pair").check()
    page.locator("#mark").press("Enter")
    says(page, "the same place on the other print")
    page.locator("#print").press("Enter")
    says(page, "1 pair added")
    page.get_by_label("Reject a pair").check()
    for key in ["ArrowDown", "ArrowDown", *["ArrowLeft", "Enter"] * 6, "ArrowUp", *["ArrowUp", "Enter"] * 6]:
        if "and 1 rejected" not in page.get_by_role("status").inner_text():
            page.locator("#mark").press(key)
    says(page, "1 pair added, and 1 rejected")


def test_from_the_photograph_to_a_verified_conclusion(page, photo, impressions, tmp_path):
    Gallery(tmp_path / "g.db").enroll_many((f"stranger {k}", pair(2 * k, 80)[0]) for k in range(14))
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.type) or dialog.dismiss())
    with serving(tmp_path) as server:
        sign_in(page, server)
        measure_and_mark_up(page, photo)
        photograph(page, "ruler")
        upload(page, "#mark-file", **{"other.png": photo})
        page.evaluate("location.reload()")
        page.wait_for_timeout(200)
        assert questions == ["confirm", "beforeunload"]

        press(page, "Search")
        says(page, "Candidate 1 of 10: stranger .*no match")
        press(page, "More candidates")
        says(page, "There are 14 candidates")
        page.get_by_label("Or a person").fill("stranger 13")
        press(page, "Compare")
        says(page, "Candidate 1 of 1: stranger 13")
        strangers_score = score_shown(page)
        conclude(page, "Exclusion", "Eve")
        expect(page.get_by_role("alert")).to_contain_text("File the mark under its case first")
        page.get_by_label("Case", exact=True).fill(CASE)
        press(page, "File the mark")
        says(page, "It is filed as case <img .*, mark 15")
        press(page, "Add the conclusion")
        says(page, "Concluded: exclusion")
        caption = page.locator("#mark-caption").inner_text()

        press(page, "Enrol a person")
        files = {"palm.png": encode_png(impressions[1].image), "finger.thenar": pair(100, 80)[0].to_bytes()}
        upload(page, "#print-file", **files)
        expect(page.locator("#new-print-caption")).to_contain_text("finger.thenar")
        page.get_by_label("Identity").fill(HOSTILE)
        page.get_by_label("Facts").fill("county=north")
        press(page, "Check and enrol")
        says(page, "Enrolled 2 prints as <img")
        expect(page.locator("#findings")).to_contain_text(f"fits the unsolved mark {CASE}: match")
        assert [page.get_by_label(label).input_value() for label in ("Identity", "Facts")] == ["", ""]

    with serving(tmp_path) as server:  # the first was killed
        sign_in(page, server)
        press(page, "Cases")
        says(page, "1 case, with 1 hit waiting and 1 to verify")
        photograph(page, "cases")
        press(page, "Hit: mark 15 and print 16")
        says(page, "Candidate 1 of 2: <img .*, match")
        assert re.search(r"\d+ minutiae", caption)[0] in page.locator("#mark-caption").inner_text()
        restored = {"Orientation in degrees": "14", "Rotate": "-14", "Channel": "red"}
        assert {label: page.get_by_label(label).input_value() for label in restored} == restored
        expect(page.locator("#print-caption")).to_contain_text("shown by its image")
        press(page, "Next")
        says(page, "Candidate 2 of 2: stranger 13, exclusion")
        assert score_shown(page) == strangers_score
        press(page, "Previous")
        says(page, "Candidate 1 of 2")
        change_pairs(page)
        conclude(page, "Identification", f"Eve {HOSTILE}", NOTE)
        says(page, "Concluded: identification")
        expect(page.locator("#conclusions")).to_contain_text(NOTE)
        photograph(page, "concluded")

        answers = []
        page.on("response", lambda answer: "json" in answer.headers.get("content-type", "") and answers.append(answer))
        press(page, "Cases")
        says(page, "0 hits waiting and 2 to verify")
        press(page, "Verify blind: mark 15 and print 16")
        says(page, "print 16, to verify blind")
        photograph(page, "blind")
        told = " ".join(answer.text() for answer in answers)
        assert len(answers) >= 3
        assert not any(word in told for word in ('"score"', '"identification"', '"pairs"', "Twelve"))
        assert not re.search(r"score \d|Twelve|identification|Eve", page.locator("body").inner_text())
        conclude(page, "Identification", "Vera")
        says(page, "It agrees with the first")
        report = saved(page, "Save case report").decode()
        assert "Traceback" not in server.errors

    assert len(questions) == 2
    assert "<img" not in report
    expected = ["identification, verified blind", "Vera", "Twelve points. &lt;img", "added 1,", "rejected 1 more"]
    expected += ["25.4 mm from", "the red channel, brightness +0.1, contrast 2 times, turned -14°", "left hypothenar"]
    assert [words for words in expected if words not in report] == []


def test_a_filed_mark_is_marked_up_further_and_stays_one_mark(page, patch, tmp_path):
    with serving(tmp_path) as server:
        sign_in(page, server)
        upload(page, "#mark-file", **{"lift.png": encode_png(patch)})
        says(page, "The mark has")
        page.get_by_label("Case", exact=True).fill("case")
        for mark in (1, 2):
            press(page, "File the mark")
            says(page, f"It is filed as case, mark {mark}")
            page.reload()
            says(page, "Open a mark")
            press(page, "Cases")
            press(page, f"Open mark {mark}: lift.png")
            says(page, "The mark has")
            expect(page.locator("#mark-caption")).to_contain_text("512 × 512 px")
            page.get_by_label("Add", exact=True).check()
            page.locator("#mark").press("Enter")
    gallery = Gallery(tmp_path / "g.db")
    assert [row.print for row in gallery.prints(unsolved=True)] == [2]
    assert (gallery.template(2).qualities == 100).sum() == 1


def test_47_megapixels_pan_and_zoom_at_their_own_resolution(page, tmp_path):
    image = np.zeros((8500, 5500), np.uint8)
    image[:, ::2] = 255  # which no lower resolution shows
    with serving(tmp_path) as server:
        sign_in(page, server)
        page.get_by_label("It is a crime-scene mark").uncheck()
        upload(page, "#mark-file", **{"palm.png": encode_png(image, 1000)})
        expect(page.locator("#mark-caption")).to_contain_text("5500 × 8500 px")
        keys = [*"+" * 16, *["ArrowRight"] * 20, *"-" * 16]
        assert 0 < page.evaluate(MOST_RENDERED, keys) < image.size / 20
        press(page, "1:1")
        for _ in range(6):
            page.locator("#mark").press("+")
        assert np.ptp(page.locator("#mark").evaluate(LEVELS)) > 180
