"""What an Extended Feature Set says beside its minutiae: the region, the orientation and the position."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from thenar.base.errors import UnreadableError
from thenar.formats.record import Markup
from thenar.formats.rows import source_rows
from thenar.formats.transaction import Fields, damaged
from thenar.model.pose import Pose
from thenar.model.positions import (
    FINGER_CODES,
    PALM_CODES,
    UNKNOWN_SKIN,
    allows_pose,
    posed_position,
    single_finger,
)
from thenar.model.template import EXAMINER, Template

REGION, ORIENTATION, POSITIONS, TONAL_REVERSAL, LATERAL_REVERSAL = 300, 301, 302, 314, 315
MINUTIAE, NONE_PRESENT, METHOD, COMMENT = 331, 334, 350, 351
AUTOMATIC, BY_A_PERSON = "AUTO", {"REV", "EDIT", "MAN"}  # methods: reviewed, edited and manual
UNITS_PER_INCH = 2540  # coordinates are in 10 µm
MAX_UNITS, MAX_POSITIONS, MAX_MINUTIAE = 50000, 20, 999
KINDS = "XEB"
EXTRA_DIGITS = (16, 17)
SEGMENTS, OFF_CENTRE = ("PRX", "MED", "DST", "UNK"), ("T", "R", "L")
USUAL_UNCERTAINTY, UNKNOWN_ORIENTATION = 15, (0, 180)  # degrees
MIN_BREADTH = 270  # px; the standard deviation of minutiae across a whole palm


@dataclass(frozen=True)
class Region:
    """Field 9.300, in units of 10 µm."""

    width: int
    height: int
    left: int
    top: int
    polygon: tuple[tuple[int, int], ...]  # from the region's corner

    def outline(self, shape: tuple[int, ...], ppi: float, mirrored: bool) -> np.ndarray | None:
        """True inside, for each pixel of the image. None where the region is the whole image."""
        from PIL import Image, ImageDraw

        corners = self.polygon or ((0, 0), (self.width, 0), (self.width, self.height), (0, self.height))
        points = (np.array(corners) + np.array([self.left, self.top])) * ppi / UNITS_PER_INCH
        canvas = Image.new("1", (shape[1], shape[0]))
        ImageDraw.Draw(canvas).polygon(points.round().ravel().tolist(), fill=1)
        inside = np.asarray(canvas)
        if not inside.any():
            raise UnreadableError("the region in field 9.300 lies outside the image; check the resolution")
        return None if inside.all() and not self.polygon else inside[:, ::-1] if mirrored else inside


def read_region(record: Fields) -> Region:
    items = [item.strip() for item in next(iter(record.items(REGION)), [])] + [""] * 5
    try:
        width, height, left, top = (int(item or 0) for item in items[:4])
        vertices = [vertex.split(",") for vertex in items[4].split("-") if vertex]
        polygon = tuple((int(x), int(y)) for x, y in vertices)
        if max(map(abs, (width, height, left, top, *(max(vertex) for vertex in polygon)))) > 10 * MAX_UNITS:
            raise ValueError
    except ValueError:
        raise damaged("the region in field 9.300 is unreadable") from None
    return Region(width, height, left, top, polygon if len(polygon) >= 3 else ())


def read_orientation(record: Fields, mirrored: bool) -> tuple[int, int] | None:
    """None without the field. The standard then means upright, but writers that know nothing leave it out too."""
    if not record.text(ORIENTATION):
        return None
    direction, uncertainty, *_ = *record.items(ORIENTATION)[0], ""
    try:
        degrees = -int(direction) if mirrored else int(direction)
        return _half_turns(degrees), min(abs(int(uncertainty.strip() or USUAL_UNCERTAINTY)), 180)
    except ValueError:
        raise damaged("the orientation in field 9.301 is unreadable") from None


def found_by_program(record: Fields) -> bool:
    """Field 9.350 has a subfield for each pass over some fields. One by a person outweighs the rest."""
    methods = {
        method.strip().upper()
        for named, method, *_ in ([*items, ""] for items in record.items(METHOD))
        if named.strip().upper() in ("ALL", "") or str(MINUTIAE) in named
    }
    return bool(methods) and not methods & BY_A_PERSON


def stated_pose(template: Template, orientation: tuple[int, int] | None) -> Pose | None:
    """Only for a whole palm: a pose needs a centre, and scores under its gate are calibrated on palms."""
    if not orientation or orientation[1] > USUAL_UNCERTAINTY or len(template) < 3:
        return None
    if not allows_pose(template.position, "unknown"):
        return None
    points = template.minutiae[:, :2]
    if np.linalg.eigvalsh(np.cov(points.T))[0] < MIN_BREADTH**2:
        return None
    x, y = points.mean(0)
    return Pose("unknown", math.radians(orientation[0]), (-float(x), -float(y)), "rotation")


def known_position(template: Template) -> int:
    """The stated position, made more exact by the pose. Code 0 would claim a finger, so it becomes unknown skin."""
    return posed_position(template.position, template.pose) or UNKNOWN_SKIN


def write_fields(template: Template, position: int, markup: Markup) -> dict[int, object]:
    scale = UNITS_PER_INCH / template.ppi
    rows, size = source_rows(template, (MAX_UNITS - 1) / scale - 1)
    minutiae = [
        (round(x * scale), round(y * scale), round(degrees) % 360, KINDS[int(kind)])
        for x, y, degrees, kind, _ in _that_fit(rows)
    ]
    orientation = markup.orientation or UNKNOWN_ORIENTATION
    if stated := template.orientation:
        orientation = _half_turns(round(stated.degrees)), round(stated.within)
    elif template.pose:
        orientation = _half_turns(round(math.degrees(template.pose.rotation))), USUAL_UNCERTAINTY
    positions = [_legal_subfield(*items) for items in markup.positions or [(str(position),)]]
    width, height = (max(round(side * scale), 1) for side in size)
    fields: dict[int, object] = {
        REGION: [(width, height, 0, 0, *_polygon(template.outline * scale, width, height))],
        ORIENTATION: [orientation],
        POSITIONS: list(dict.fromkeys(positions))[:MAX_POSITIONS],
    }
    fields |= {MINUTIAE: minutiae} if minutiae else {NONE_PRESENT: "Y"}
    if template.extractor != EXAMINER:  # or else a mark's minutiae would be read back as an examiner's
        name, revision = template.extractor or ("unknown", 0)
        fields[METHOD] = [("ALL", AUTOMATIC, name, f"{name} {revision}" if revision else name)]
    if len(minutiae) < len(rows):
        fields[COMMENT] = f"Field 9.331 holds the best {len(minutiae)} of {len(rows)} minutiae."
    return fields


def _that_fit(rows: np.ndarray) -> np.ndarray:
    """Those of the highest quality and, among equals, those nearest the middle, whose neighbours then stay."""
    if len(rows) <= MAX_MINUTIAE:
        return rows
    x, y, _, _, quality = rows.T
    order = np.lexsort((np.hypot(x - np.median(x), y - np.median(y)), -quality))
    return rows[np.sort(order[:MAX_MINUTIAE])]


def _polygon(corners: np.ndarray, width: int, height: int) -> list[str]:
    """The last item of field 9.300, or none without an outline. A template's has no more corners than fit."""
    points = (f"{x:.0f},{y:.0f}" for x, y in corners.clip(0, (width, height)))
    vertices = [point for point, _ in itertools.groupby(points)]
    return ["-".join(vertices)] if len(vertices) >= 3 else []


def _legal_subfield(code: str, segment: str = "", off_centre: str = "") -> tuple[object, ...]:
    """Field 9.302 has no codes for slaps, plain thumbs or joints."""
    position = int(code)
    if position in FINGER_CODES and position not in EXTRA_DIGITS:
        position = single_finger(position)
    elif position not in PALM_CODES and position not in EXTRA_DIGITS:
        position = UNKNOWN_SKIN
    items = [position, segment if segment in SEGMENTS else "", off_centre if off_centre in OFF_CENTRE else ""]
    while items[-1] == "":
        items.pop()
    return tuple(items)


def _half_turns(degrees: int) -> int:
    """From -179 to 180."""
    return 180 - (180 - degrees) % 360
