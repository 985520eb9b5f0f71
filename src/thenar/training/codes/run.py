"""One run of `thenar train codes`: from labelled files to the file that the core compiles in."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from thenar.base.errors import ThenarError, require
from thenar.base.files import write_private
from thenar.base.parallel import Progress, silent
from thenar.extraction.inputs import ReadOptions
from thenar.formats.labels import Sample
from thenar.training.skins import check_output, checkpoint_for, open_grounds, open_skins


def train_codes(
    output: Path,
    groups: Sequence[Sequence[Sample]],
    grounds: Sequence[Path],
    ppi: float | None,
    palms: int,
    marks: int,
    steps: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> list[ThenarError]:
    """Write the network, and return why each print that was left out could not be used.

    Reading the prints and marks takes longest, so a run that is interrupted after that does not repeat it.
    """
    for module in ("torch", "matplotlib"):
        require(module, "train")
    from thenar.extraction.ridges.network import shipped_network
    from thenar.training.codes.examples import draw_examples
    from thenar.training.codes.model import fit_network
    from thenar.training.codes.overlaps import find_overlaps
    from thenar.training.codes.readings import load_readings, read_skins, save_readings
    from thenar.training.reader.drafts import bare_ground

    check_output(output)
    skins, failures = open_skins(groups, ReadOptions(ppi), workers, progress)
    surfaces = open_grounds(grounds, ppi)
    checkpoint = checkpoint_for(output, [*skins, surfaces], (palms, marks, seed))
    if not checkpoint.exists():
        bare = [bare_ground(image, shipped_network()) for image in surfaces]
        save_readings(read_skins(skins, bare, palms, marks, seed, workers, progress), checkpoint)
    overlaps = find_overlaps(load_readings(checkpoint))
    rng = np.random.default_rng(seed)
    write_private(output, fit_network(lambda: draw_examples(overlaps, rng), steps, seed, progress))
    checkpoint.unlink()
    return failures
