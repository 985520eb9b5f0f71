"""The page that records what was concluded of one mark and one print."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from thenar.base.printable import counted
from thenar.matching.comparison import Comparison
from thenar.model.cases import Conclusion, Markup
from thenar.model.positions import position_name
from thenar.pictures import pages, report
from thenar.pictures.exhibits import Exhibit, Pairs, alone, side_by_side

BLIND = "This page is for a blind verification. It leaves out what any examiner or the program made of these prints."
CONCLUDED = "The conclusions below are those of the examiners who are named. The program only proposed the print."
UNCONCLUDED = "No examiner has concluded on these prints. The program only proposed the print, as a lead."


@dataclass(frozen=True)
class Examination:
    mark: Exhibit
    markups: Sequence[Markup]  # oldest first
    identity: str  # the print's
    reference: Exhibit | None  # these two are None once the print is erased
    comparison: Comparison | None
    conclusions: Sequence[Conclusion]


def case_parts(one: Examination) -> list[str]:
    parts = [pages.notice(CONCLUDED if one.conclusions else UNCONCLUDED), *_conclusions(one.conclusions)]
    if one.reference is None or one.comparison is None:
        words = "The print has been erased, with its owner's name and the notes."
        parts.append(pages.section([pages.paragraph(words), pages.beside([pages.figure(alone(one.mark), "The mark")])]))
    else:
        marked: list[Conclusion | None] = [each for each in one.conclusions if each.added or each.rejected]
        parts += [_comparison(one, one.reference, one.comparison, conclusion) for conclusion in marked or [None]]
    adjusted = [(f"Adjustments of {each.by}'s view", str(each.view)) for each in one.conclusions]
    hashes = [*_provenance(one), *_changed_since(one)]
    return [*parts, _table("What was done to the mark", [*_markup_rows(one), *adjusted]), _table("Files", hashes)]


def blind_parts(one: Examination) -> list[str]:
    assert one.reference and one.comparison
    drawn = side_by_side(one.mark, one.reference, one.comparison, Pairs.none())
    figures = [pages.figure(drawn[0], "The mark"), pages.figure(drawn[1], "The print, laid as the mark lies")]
    whole = pages.beside([pages.figure(alone(one.reference), "The whole print")])
    return [pages.notice(BLIND), pages.section([pages.beside(figures), whole]), _table("Files", _provenance(one))]


def _table(heading: str, rows: report.Rows) -> str:
    return pages.section([pages.heading(heading), pages.table(rows, small=True)])


def _when(time: str) -> str:
    return f"{datetime.datetime.fromisoformat(time).astimezone(datetime.UTC):%Y-%m-%d %H:%M} UTC"


def _conclusions(conclusions: Sequence[Conclusion]) -> list[str]:
    rows = [
        (
            one.conclusion + (", verified blind" if one.blind else ""),
            one.by,
            _when(one.time),
            " ".join(one.note.split()),
        )
        for one in conclusions
    ]
    parts = [pages.heading("Conclusions"), pages.table(rows, head=("Conclusion", "By", "When", "Note"))]
    if len({one.conclusion for one in conclusions}) > 1:
        parts.append(pages.notice("These conclusions differ."))
    return [pages.section(parts)] if rows else []


def _comparison(one: Examination, reference: Exhibit, comparison: Comparison, conclusion: Conclusion | None) -> str:
    edits = (conclusion.rejected, conclusion.added) if conclusion else ((), ())
    pairs = Pairs.of(comparison, *edits)
    mark, laid, locator = side_by_side(one.mark, reference, comparison, pairs)
    legend = f"The program's {counted(len(pairs.matched), 'pair')} are orange, and unpaired minutiae are blue."
    if conclusion:
        legend += (
            f" {conclusion.by} added {len(pairs.added)}, which are purple squares numbered from E1, and rejected "
            f"{len(pairs.rejected)} more of the program's, which are grey crosses."
        )
    lists = {
        "The program's pairs, by x and y in the mark's own pixels and then in the print's:": pairs.numbered_points(
            comparison
        ),
        "The pairs that the examiner added, from E1:": np.array(edits[1]),
        "The program's pairs that the examiner rejected:": np.array(edits[0]),
    }
    captions = f"{one.mark.name}, shown by {one.mark.shown_by}", f"{reference.name}, laid as the mark lies"
    facts = pages.table([("Identity", one.identity), *report.placement_rows(comparison)])
    return pages.section(
        [
            pages.heading(f"The comparison, as {conclusion.by} marked it" if conclusion else "The comparison"),
            pages.beside(map(pages.figure, (mark, laid), captions)),
            pages.paragraph(legend),
            pages.paragraph(report.score_in_words(comparison.score, None, comparison.calibrated)),
            pages.beside([facts, pages.figure(locator, "Where the mark lies on the whole print")], narrow_last=True),
            *(report.pair_list(*listed) for listed in lists.items()),
        ]
    )


def _markup_rows(one: Examination) -> list[tuple[str, str]]:
    template = one.mark.template
    turn = template.orientation
    rows = [
        (
            "Orientation",
            f"{turn.degrees:g}° counter-clockwise from fingers up, within {turn.within:g}°" if turn else "",
        ),
        ("Position", position_name(template.position) if template.position else ""),
        ("Outline", " ".join(f"{x:.0f},{y:.0f}" for x, y in template.outline)),
    ]
    for markup in one.markups:
        saved = f", saved {_when(markup.time)}"
        rows += [("Ruler" + saved, str(markup.ruler or "")), ("Minutiae" + saved, markup.edits)]
        rows.append(("Adjustments of the view" + saved, str(markup.view)))
    return [row for row in rows if row[1]]


def _provenance(one: Examination) -> list[tuple[str, str]]:
    return [*report.provenance("Mark", one.mark), *(report.provenance("Print", one.reference) if one.reference else [])]


def _changed_since(one: Examination) -> list[tuple[str, str]]:
    """A mark may have been marked up again, or a print extracted again, since a conclusion."""
    rows = []
    for each in one.conclusions:
        for role, exhibit, then in (
            ("mark", one.mark, each.mark_template),
            ("print", one.reference, each.print_template),
        ):
            if exhibit and then != exhibit.template.digest():
                rows.append((f"The {role}'s template as {each.by} saw it, which has changed since", then))
    return rows
