"""Thenar's own JSON for a print's minutiae."""

import dataclasses
import json
import math
from collections.abc import Sequence
from typing import Any

from thenar.base.errors import UnreadableError
from thenar.base.messages import api
from thenar.formats.rows import KINDS, restate, source_of, source_rows
from thenar.model.pose import HANDS, TRUSTS, Pose
from thenar.model.template import EXAMINER, Template

FORMAT = "thenar-minutiae-1"
LARGEST = 1e15  # of any number, which a float then holds


@dataclasses.dataclass(frozen=True)
class _Object:
    """A JSON object whose errors name their field."""

    values: Any
    prefix: str = ""

    def get(self, key: str, default: Any = None) -> Any:
        if not isinstance(self.values, dict):
            raise _wrong(self.prefix.removesuffix("."), "must be an object")
        if key not in self.values and default is None:
            raise _wrong(self.prefix + key, "is missing")
        return self.values.get(key, default)

    def number(self, key: str, default: float | None = None) -> float:
        if not _is_number(value := self.get(key, default)):
            raise _wrong(self.prefix + key, "must be a number")
        return value

    def whole(self, key: str) -> int:
        if self.number(key) % 1:
            raise _wrong(self.prefix + key, "must be a whole number")
        return int(self.number(key))

    def pair(self, key: str) -> tuple[float, float]:
        match self.get(key):
            case [first, second] if _is_number(first) and _is_number(second):
                return first, second
        raise _wrong(self.prefix + key, "must be a list of two numbers")

    def choice(self, key: str, choices: Sequence[Any], default: Any = None) -> Any:
        if (value := self.get(key, default)) not in choices:
            raise _wrong(self.prefix + key, f"must be {' or '.join(map(json.dumps, choices))}")
        return value

    def objects(self, key: str) -> list["_Object"]:
        if not isinstance(values := self.get(key), list):
            raise _wrong(self.prefix + key, "must be a list")
        return [_Object(value, f"{key}[{index}].") for index, value in enumerate(values)]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < LARGEST


def _wrong(field: str, fault: str) -> UnreadableError:
    return UnreadableError(f"the JSON's field {field} {fault}; mend it, or write it again with " + api("thenar.export"))


def read_json(text: str, ppi: float | None) -> Template:
    try:
        document = _Object(json.loads(text))
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise UnreadableError(f"the JSON is damaged or cut short{place}; write it again") from None
    document.choice("format", [FORMAT])
    minutiae = document.objects("minutiae")
    width, height = map(int, document.pair("size"))
    template = Template.from_minutiae(
        [(one.number("x"), one.number("y"), math.radians(one.number("direction_degrees"))) for one in minutiae],
        ppi=ppi or document.number("ppi"),
        pose=_pose(_Object(document.get("pose"), "pose.")) if document.get("pose") else None,
        kinds=[KINDS.index(one.choice("kind", KINDS)) for one in minutiae],
        qualities=[one.number("quality") for one in minutiae],
        size=(width, height),
        position=document.whole("position"),
        mark=document.choice("mark", (True, False), False),
        examiner=document.choice("examiner", (True, False), False),
    )
    source = document.get("ppi_source", "")
    if not ppi and source in ("assumed", "ridges"):  # then a comparison tries the ridges' scale
        return restate(template, source, period=document.number("period"))
    return restate(template, source_of(ppi, template.ppi))


def _pose(pose: _Object) -> Pose:
    hand, trust = pose.choice("hand", HANDS), pose.choice("trust", TRUSTS, Pose.trust)
    return Pose(hand, pose.number("rotation"), pose.pair("shift"), trust, pose.number("confidence", Pose.confidence))


def write_json(template: Template) -> bytes:
    minutiae = [
        {
            "x": round(x, 2),
            "y": round(y, 2),
            "direction_degrees": round(degrees, 2),
            "kind": KINDS[int(kind)],
            "quality": int(quality),
        }
        for x, y, degrees, kind, quality in source_rows(template)[0].tolist()
    ]
    value = {
        "format": FORMAT,
        "ppi": template.ppi,
        "ppi_source": template.ppi_source,
        "period": round(template.period, 3),
        "size": template.size,
        "position": template.position,
        "mark": template.mark,
        "examiner": template.extractor == EXAMINER,
        "pose": dataclasses.asdict(template.pose) if template.pose else None,
    }
    return json.dumps(value | {"minutiae": minutiae}, indent=1).encode()
