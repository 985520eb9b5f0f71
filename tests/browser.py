"""Driving the page in Chromium. THENAR_SCREENSHOTS names a folder for pictures of it."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

HOSTILE = "<img src=x onerror=document.title='taken'>"
LAPTOP, TABLET = {"width": 1366, "height": 800}, {"width": 820, "height": 1180}
DROP = """async ([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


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
            page.evaluate("document.querySelector('#zoom-fit').click(); scrollTo(0, 0)")
            page.screenshot(path=Path(folder, f"{name}-{label}.png"), full_page=True)


@contextmanager
def opened():
    """A page that may load nothing from another machine, and may show no user's text as HTML."""
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium, as the command `chromium`")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(viewport=LAPTOP)
        expect.set_options(timeout=60_000)
        faults = []
        own = "http://127.0.0.1:", "data:", "blob:"
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
        assert faults == []
        assert (page.title(), page.locator("img").count()) == ("Thenar", 0)


def upload(page, control, **files):
    given = [{"name": name, "mimeType": "image/png", "buffer": content} for name, content in files.items()]
    page.locator(control).set_input_files(given)


def on_screen(page, size, x, y):
    """Where a pixel of an image of this size lies in the mark's pane, while all of it fits there."""
    box = page.locator("#mark").evaluate("canvas => [canvas.clientWidth, canvas.clientHeight]")
    zoom = min(box[0] / size[0], box[1] / size[1])
    return {"x": box[0] / 2 + (x - size[0] / 2) * zoom, "y": box[1] / 2 + (y - size[1] / 2) * zoom}
