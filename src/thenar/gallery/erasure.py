"""What is left of erased prints in the images that other prints keep."""

from collections.abc import Iterator
from contextlib import suppress

from thenar.base.errors import DamagedStoreError
from thenar.base.messages import api, setting
from thenar.gallery.kept import shows
from thenar.gallery.records import RawPrint
from thenar.gallery.transaction import Transaction


def still_shown(db: Transaction, erased: list[RawPrint]) -> list[str]:
    """A line for each other print whose kept image shows one of these, which are about to be erased."""
    keys = {record.key for record in erased}
    lines: list[str] = []
    for key in keys:
        with suppress(DamagedStoreError):  # damage must not stand in the way of an erasure
            lines += _showing(db, key, keys)
    return sorted(set(lines))


def _showing(db: Transaction, key: int, erased: set[int]) -> Iterator[str]:
    _, gone = db.enrolment(key, with_image=False)
    digest = gone.facts.file or gone.facts.image
    for other in set(db.pictured_from(digest)) - erased if digest else ():
        number, held = db.enrolment(other)
        same_image = held.facts.source == gone.facts.source or not held.facts.whole  # or else another of a card's
        if same_image and shows(held.image, gone.template):
            yield (
                f"{held.row(number).title} keeps an image that still shows what was erased; enrol it again "
                "with its own " + setting("region") + ", or erase it too with " + api("Gallery.remove", prints=[number])
            )
