"""What is in this file, and in this print?"""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import NoRidgesError, ResolutionError
from thenar.base.files import refuse_overwrite
from thenar.extraction.entries import Listed, only_print, pick
from thenar.extraction.inputs import ReadOptions, with_image
from thenar.extraction.prints import Print
from thenar.model.template import EXAMINER
from thenar.operations.inputs import Input, notes_on, paths_of
from thenar.operations.results import Result
from thenar.pictures.figures import save
from thenar.pictures.prints import plot_print


@dataclass(frozen=True)
class Inspected(Result):
    prints: list[Listed]  # all that the file holds
    print: Print | None = None  # the one that was read

    def to_json(self) -> dict[str, Any]:
        prints = [{key: value for key, value in asdict(one).items() if key != "format"} for one in self.prints]
        failure = {"error": self.failures[0].to_json()} if self.failures else {}
        return {"format": self.prints[0].format, **self.details(), "prints": prints, **failure}

    def details(self) -> dict[str, Any]:
        """Of the print that was read, if any."""
        if not self.print:
            return {}
        template = self.print.template
        pose = template.pose
        return {
            "minutiae": len(template),
            "ppi": template.ppi,
            "ppi_source": template.ppi_source,
            "quality": template.quality,
            "verdict": template.verdict,
            "reasons": list(self.print.reasons),
            "hand": pose.hand if pose else "unknown",
            "rotation": round(math.degrees(pose.rotation), 1) if pose else None,
            "shift": [round(value, 1) for value in pose.shift] if pose else None,
            "trust": pose.trust if pose else None,
            "size": list(template.size),
            "position": template.position,
            "extracted": template.extracted,
            "examiner": template.extractor == EXAMINER,
            "mark": template.mark,
            "ridges": template.waves is not None,
        }


def inspect(source: Input, options: ReadOptions, *, plot: Path | None = None, list_only: bool = False) -> Inspected:
    """A file of several records is only listed, until one is chosen. So is a print that cannot be extracted."""
    refuse_overwrite(plot, paths_of(source))
    options = source.adapt(options)
    contents = options.contents(source.source, str(source))
    listed = [entry.listed() for entry in contents]
    if not plot and (list_only or (source.number is None and not only_print(contents))):
        return Inspected(listed)
    chosen = pick(contents, source.number, str(source))
    try:
        print_ = source.decode(options, chosen)
    except (NoRidgesError, ResolutionError) as error:
        return Inspected(listed, failures=[error.detached()])
    if plot:
        save(plot_print(with_image(print_)), plot)
    return Inspected(listed, print_, notes=notes_on(print_))
