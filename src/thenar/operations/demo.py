"""A first run that needs no data."""

from pathlib import Path
from typing import Any

from thenar.base.errors import naming
from thenar.base.files import write_private
from thenar.base.parallel import Progress
from thenar.extraction.inputs import Reader
from thenar.extraction.prints import Print
from thenar.formats.images import encode_png
from thenar.matching.comparison import compare
from thenar.pictures import prints as plotting
from thenar.synthesis import Palm


def run_demo(folder: Path, seed: int, progress: Progress) -> list[dict[str, Any]]:
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    prints: list[Print] = []
    # Both are left hands, since opposite hands would be told apart without a comparison.
    for subject, number in progress([(1, 1), (1, 2), (2, 1)], "Making palms", 3):
        path = folder / f"{subject}_l_{number}.png"
        write_private(path, encode_png(Palm(seed, 2 * subject - 2).impression(number).image))
        prints.append(Reader().read(path, name=f"{path.name} (synthetic)"))
    outcomes = []
    for who, other in zip(("mate", "stranger"), prints[1:], strict=True):
        result = compare(prints[0].template, other.template)
        plotting.save(plotting.plot_comparison(prints[0], other, result), picture := folder / f"{who}.png")
        outcomes.append(
            {
                "who": who,
                "score": result.score,
                "match": result.match,
                "verdict": result.verdict,
                "picture": str(picture),
            }
        )
    return outcomes
