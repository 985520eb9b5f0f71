"""Extracting kept images again."""

import functools
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from thenar.base.errors import NoRidgesError, ThenarError
from thenar.base.messages import api
from thenar.base.parallel import Progress, attempt, in_parallel
from thenar.base.printable import counted
from thenar.extraction.reading import ReadOptions
from thenar.extraction.regions import Region
from thenar.gallery.kept import pixels_of
from thenar.gallery.records import Enrolment
from thenar.gallery.store import Store
from thenar.matching.comparison import compare
from thenar.model.parameters import Parameters
from thenar.model.template import BLOCK, CURRENT_EXTRACTOR, EXAMINER, PPI, Template

COMMIT_INTERVAL = 10.0  # seconds; what an interruption can cost


@dataclass
class Refreshment:
    refreshed: int = 0
    current: int = 0  # were by today's extractor already, or by an examiner
    without_image: int = 0
    failures: list[ThenarError] = field(default_factory=list)  # each keeps its old template


def outdated_line(count: int) -> str:
    return (
        f"it holds {counted(count, 'old template')}, by an earlier extractor, which reads less well; "
        + api("Gallery.refresh")
        + " extracts those with kept images again, and the others must be enrolled again"
    )


def refresh(
    store: Store,
    replace: Callable[[dict[int, Template]], None],
    parameters: Parameters,
    workers: int,
    progress: Progress,
) -> Refreshment:
    """A template names its extractor, so a second run passes over what the first has done."""

    def renew(key: int) -> tuple[int, Template] | str:
        with store.reading() as db:
            if db.load(key) is None:
                return "removed"
            number, held = db.enrolment(key, with_image=False)
            if held.template.extractor in (CURRENT_EXTRACTOR, EXAMINER) or held.facts.edited:
                return "current"
            _, held = db.enrolment(key)
        return (number, _extract(held, held.row(number).title, parameters)) if held.image else "bare"

    with store.reading() as db:
        keys = db.keys_in_order().tolist()
    done = Refreshment()
    waiting: dict[int, Template] = {}
    committed = time.monotonic()
    with closing(in_parallel(functools.partial(attempt, renew), keys, workers)) as results:
        for result in progress(results, "Refreshing", len(keys)):
            if isinstance(result, ThenarError):
                done.failures.append(result)
            elif isinstance(result, tuple):
                waiting.update([result])
                done.refreshed += 1
            done.current += result == "current"
            done.without_image += result == "bare"
            if waiting and time.monotonic() > committed + COMMIT_INTERVAL:
                replace(waiting)
                waiting.clear()
                committed = time.monotonic()
    if waiting:
        replace(waiting)
    return done


def _extract(held: Enrolment, name: str, parameters: Parameters) -> Template:
    old = held.template
    pixels = pixels_of(held.image, colour=True)
    region = None if held.facts.whole else _area_of(old, pixels.shape[:2])
    # It is never lean, since the kept image shows the ridges anyway.
    options = ReadOptions(old.ppi, parameters=parameters, mark=old.mark, region=region)
    template = options.read(pixels, name=name).template
    if not len(template):
        raise NoRidgesError(f"{name}: today's extractor finds no minutiae in it, so it is left as it was")
    if compare(old, template).decision == "no match":
        raise ThenarError(f"{name}: its image does not match its template, so it is left as it was; enrol it again")
    return template.with_position(old.position).with_orientation(old.orientation)


def _area_of(template: Template, shape: tuple[int, ...]) -> Region:
    """The rest of the image may have been left out for good reason: it can show another person's print."""
    if len(template.outline):
        return Region(template.outline)
    rows, columns = (((np.arange(side) + 0.5) * PPI / template.ppi // BLOCK).astype(int) for side in shape)
    blocks = np.dstack(np.meshgrid(np.arange(columns[-1] + 1), np.arange(rows[-1] + 1)))
    return Region(template.covers((blocks + 0.5) * BLOCK)[np.ix_(rows, columns)])
