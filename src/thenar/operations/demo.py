"""A first run that needs no data."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import naming
from thenar.base.files import write_private
from thenar.base.parallel import Progress, silent
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.prints import Print
from thenar.formats.images import encode_png
from thenar.gallery.gallery import Gallery
from thenar.matching.comparison import compare
from thenar.operations.enrolment import Filing, enroll
from thenar.operations.inputs import Input
from thenar.operations.results import Result
from thenar.pictures.figures import save
from thenar.pictures.prints import plot_comparison
from thenar.synthesis import Palm

DEMO_PALMS = 4


@dataclass(frozen=True)
class Trial:
    who: str
    score: float
    match: bool
    verdict: str
    picture: str


@dataclass(frozen=True)
class Demonstrated(Result):
    trials: list[Trial]

    def to_json(self) -> dict[str, Any]:
        return {"comparisons": list(map(asdict, self.trials))}


def run_demo(folder: Path, seed: int = 0, progress: Progress = silent) -> Demonstrated:
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    prints: list[Print] = []
    # Both are left hands, since opposite hands would be told apart without a comparison.
    for subject, number in progress([(1, 1), (1, 2), (2, 1)], "Making palms", 3):
        path = folder / f"{subject}_l_{number}.png"
        write_private(path, encode_png(Palm(seed, 2 * subject - 2).impression(number).image))
        prints.append(ReadOptions().read(path, name=f"{path.name} (synthetic)"))
    trials = []
    for who, other in zip(("mate", "stranger"), prints[1:], strict=True):
        result = compare(prints[0].template, other.template)
        picture = folder / f"{who}.png"
        save(plot_comparison(prints[0], other, result), picture)
        trials.append(Trial(who, result.score, result.match, result.verdict, str(picture)))
    return Demonstrated(trials)


def stock_gallery(folder: Path, seed: int = 0, progress: Progress = silent) -> tuple[Gallery, Path]:
    """A gallery of synthetic palms, and the file of a mark that one of them left."""
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    gallery = Gallery(folder / f"synthetic-{seed}.db")
    mark = folder / f"mark-{seed}.png"
    for index in progress(range(DEMO_PALMS), "Making palms", DEMO_PALMS):
        palm = Palm(seed, index)
        image = encode_png(palm.impression(1).image)
        inputs = [(f"synthetic person {index + 1}", Input(image, f"{palm.hand} palm.png"))]
        enroll(
            gallery, inputs, ReadOptions(), filing=Filing({"county": ("north", "south")[index % 2]}, keep_images=True)
        )
        if not index:
            write_private(mark, encode_png(palm.impression(1, "latent").image))
    return gallery, mark
