"""The page by which an examiner checks a comparison or a search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from thenar.base.printable import counted
from thenar.matching.comparison import Comparison
from thenar.model.positions import position_name
from thenar.pictures import pages
from thenar.pictures.exhibits import MOST_NUMBERED, Exhibit, Pairs, side_by_side

Rows = Sequence[Sequence[str]]

WARNING = (
    "This is a lead for an examiner, not an identification. A program ranked these prints, and a qualified examiner "
    "must compare the original images before anyone is named."
)
MEASURED_UP_TO = 45  # as a score
ONE_IN_A_BILLION = 90


@dataclass(frozen=True)
class Lead:
    title: str
    probe: Exhibit
    reference: Exhibit
    comparison: Comparison
    score: float  # the comparison's, unless several were fused
    decision: str
    facts: Rows = ()


def report(title: str, subtitle: str, parts: Sequence[str], settings: Rows, lead: bool) -> str:
    closing = pages.section([pages.heading("To repeat this"), pages.table(settings)])
    return pages.page(title, subtitle, [pages.notice(WARNING), *parts, closing] if lead else [*parts, closing])


def ranking(heading: str, words: str, leads: Sequence[Lead]) -> str:
    rows = [(lead.title, f"{lead.score:.1f}", lead.decision, lead.reference.name) for lead in leads]
    table = [pages.table(rows, head=("Candidate", "Score", "Decision", "Print"))] if rows else []
    return pages.section([pages.heading(heading), pages.paragraph(words), *table])


def lead_page(lead: Lead, prints: int | None = None) -> str:
    """`prints` is how many were searched."""
    comparison = lead.comparison
    pairs = Pairs.of(comparison)
    probe, reference, locator = side_by_side(lead.probe, lead.reference, comparison, pairs)
    laid = "turned and scaled to lie as the probe does"
    if comparison.mirrored:
        laid += ", and mirrored"
    caution = " (a lead, not an identification)" if lead.decision == "match" else ""
    figures = [
        (probe, f"{lead.probe.name}, shown by {lead.probe.shown_by}"),
        (reference, f"{lead.reference.name}, shown by {lead.reference.shown_by}, {laid}"),
    ]
    facts = pages.table([*lead.facts, *placement_rows(comparison)])
    parts = [
        pages.heading(f"{lead.title}: {lead.decision}{caution}"),
        pages.paragraph(score_in_words(lead.score, prints, comparison.calibrated)),
        pages.beside([pages.figure(*figure) for figure in figures]),
        pages.paragraph(_legend(comparison)),
        pages.beside([facts, pages.figure(locator, "Where the probe lies on the whole print")], narrow_last=True),
        pair_list(
            "Each pair's x and y in the probe's own pixels, and then in the print's:", pairs.numbered_points(comparison)
        ),
        pages.table([*provenance("Probe", lead.probe), *provenance("Print", lead.reference)], small=True),
    ]
    return pages.section(parts, new_page=prints is not None)


def score_in_words(score: float, prints: int | None, calibrated: bool) -> str:
    if not calibrated:
        return f"The score is {score:.1f}. It is not calibrated for these prints or settings, so it only ranks."
    rarity = score - 10 * math.log10(max(prints or 1, 1))
    trial, trials = ("comparison", "comparisons") if prints is None else ("search", "searches")
    if rarity > ONE_IN_A_BILLION:
        often = f"fewer than one {trial} in a billion"
    else:
        one_in = float(f"{10 ** (rarity / 10):.1g}")
        often = f"about one {trial} in {one_in:,.0f}" if one_in > 1 else f"most {trials}"
    who = "A stranger's print" if prints is None else f"Among the {counted(prints, 'print')} searched, a stranger's"
    extrapolated = f" Rates for scores above {MEASURED_UP_TO} are extrapolated." if score > MEASURED_UP_TO else ""
    return (
        f"The score is {score:.1f}. {who} would score as high in {often}.{extrapolated} "
        "That is not the chance that the two prints are of different people."
    )


def provenance(role: str, exhibit: Exhibit) -> list[tuple[str, str]]:
    template = exhibit.template
    extractor = " ".join(map(str, template.extractor or ["an unknown extractor"]))
    changes = f" ({template.extraction_changes})" if template.extraction_changes else ""
    kind = "a mark" if template.mark else "a print"
    minutiae = counted(len(template), "minutia", "minutiae")
    read = f"{kind} at {template.ppi:g} ppi ({template.ppi_source}), with {minutiae} by {extractor}{changes}"
    return [
        (f"{role} read as", read),
        (f"{role}'s file, SHA-256", exhibit.digest or "not known"),
        (f"{role}'s template, SHA-256", template.digest()),
    ]


def position_row(position: int) -> tuple[str, str]:
    return "Position", position_name(position)


def _legend(comparison: Comparison) -> str:
    count = len(comparison.pairs)
    if not count:
        return "No minutiae paired, so the print is shown at its centre. Its minutiae are blue."
    some = f", and {MOST_NUMBERED} pairs are numbered" if count > MOST_NUMBERED else " and numbered alike"
    return f"The minutiae of the {counted(count, 'pair')} are orange{some}. Unpaired ones are blue."


def placement_rows(comparison: Comparison) -> list[tuple[str, str]]:
    placement = comparison.placement
    if not placement:
        return []
    way = "counter-clockwise" if placement.rotation >= 0 else "clockwise"
    rows = [
        ("Palm regions", ", ".join(placement.regions)),
        ("Centre of the pairs", "x {:.0f}, y {:.0f} in the print's pixels".format(*placement.centre)),
        ("The probe is turned", f"{abs(placement.rotation):.0f}° {way} to lie on the print"),
        ("Scale", f"the print is {comparison.scale:.2f} times the probe's size"),
        ("Mirrored", "yes" if comparison.mirrored else "no"),
        ("Ridges checked", "yes" if comparison.ridges_checked else "no"),
    ]
    if comparison.positions_differ:
        rows.append(("The positions differ", " against ".join(map(position_name, comparison.positions))))
    return [row for row in rows if row[1]]


def pair_list(introduction: str, points: np.ndarray) -> str:
    items = ["{:.0f}, {:.0f} – {:.0f}, {:.0f}".format(*pair) for pair in points]
    return pages.numbered(introduction, items) if items else ""
