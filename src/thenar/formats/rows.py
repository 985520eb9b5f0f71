"""Minutiae as other formats want them."""

import math

import numpy as np

from thenar.base.errors import ThenarError
from thenar.model.pose import Pose
from thenar.model.template import PPI, PpiSource, Template

KINDS = ("other", "ending", "bifurcation")


def source_rows(template: Template, limit: float | None = None) -> tuple[np.ndarray, tuple[int, int]]:
    """Rows of x, y, degrees, kind and quality in the source's pixels, and a size that holds them.

    With a `limit`, coordinates must be from 0 up to it.
    """
    points = template.source_minutiae
    rows = np.column_stack([points[:, :2], np.degrees(points[:, 2]), template.kinds, template.qualities])
    width, height = (
        max(side, math.ceil(most) + 1) for side, most in zip(template.size, rows[:, :2].max(0, initial=0), strict=True)
    )
    if limit:
        if (rows[:, :2] < -0.5).any() or max(width, height) > limit + 1:
            raise ThenarError(f"this format holds coordinates from 0 to {limit:.0f} only; write CSV or JSON")
        rows[:, :2] = rows[:, :2].clip(0)
    return rows, (width, height)


def keep_best(template: Template, count: int) -> Template:
    if len(template) <= count:
        return template
    if not template.qualities.any():
        raise ThenarError(
            "its minutiae have no qualities to choose the best by; write EFS, or extract it from the image"
        )
    kept = np.sort(np.argsort(-template.qualities, kind="stable")[:count])
    return restate(template, template.ppi_source, kept=kept)


def restate(
    template: Template,
    ppi_source: PpiSource,
    pose: Pose | None = None,
    kept: np.ndarray | slice = slice(None),
    period: float = 0,
) -> Template:
    """The same minutiae, or some of them, with the source of their resolution, any new pose, and no mask."""
    return Template.assemble(
        template.columns[kept],
        np.zeros((0, 0)),
        pose or template.pose,
        size=template.size,
        ppi=template.ppi,
        ppi_source=ppi_source,
        period=period or template.period,
        position=template.position,
        quality=template.quality,
        extractor=template.extractor,
        mark=template.mark,
    )


def is_unscaled(template: Template) -> bool:
    """Whether a reader that is told no resolution would assume just what Thenar did."""
    return template.ppi_source == "assumed" and template.ppi == PPI


def source_of(given: float | None, declared: float | None) -> PpiSource:
    return "given" if given else "declared" if declared else "assumed"
