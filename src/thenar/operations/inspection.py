"""What is in this print?"""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thenar.base.files import refuse_overwrite
from thenar.extraction.inputs import Reader, with_image
from thenar.extraction.prints import Print
from thenar.model.template import EXAMINER
from thenar.operations.inputs import Input, notes_on, paths_of
from thenar.operations.results import Result
from thenar.pictures.figures import save
from thenar.pictures.prints import plot_print


@dataclass(frozen=True)
class Inspected(Result):
    print: Print

    def to_json(self) -> dict[str, Any]:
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


def inspect(source: Input, reader: Reader, *, plot: Path | None = None) -> Inspected:
    refuse_overwrite(plot, paths_of(source))
    print_ = source.read(reader)
    if plot:
        save(plot_print(with_image(print_)), plot)
    return Inspected(print_, notes=notes_on(print_))
