"""How another program's minutiae score when the ridges of their image come with them.

Usage: python -m bench.accuracy.imported

NBIS finds the minutiae of the real MINEX fingers that were kept out of tuning.
"""

import nbis
import numpy as np

import thenar
from bench.common.real_data import fingers, identity
from thenar.formats.exporting import encode
from thenar.model.template import EXAMINER

LEVELS = (20, 30, 40, 50, 60)
SETTINGS = nbis.NbisExtractorSettings(
    min_quality=0.0, get_center=False, check_fingerprint=False, compute_nfiq2=False, ppi=None
)


def record_of(path):
    """An ANSI/NIST record with the image, and with NBIS's minutiae in it."""
    found = nbis.new_nbis_extractor(SETTINGS).extract_minutiae(path.read_bytes())
    points = [(one.x(), one.y(), np.radians(one.angle())) for one in found.get()]
    template = thenar.Template.from_minutiae(points, size=thenar.list_prints(path)[0].size)
    return encode(template, "efs", path, False, None)


def report(name, probes, references, same):
    scores = thenar.score_matrix(probes, references)
    strangers = scores[~same]
    counts = [f"{(strangers >= level).sum()} ({strangers.size * 10 ** (-level / 10):.2g})" for level in LEVELS]
    print(f"| {name} | {(scores[same] >= 60).sum()} of {same.sum()} | {' | '.join(counts)} |", flush=True)


def main():
    paths = fingers("minex", "held-out")
    first = [path for path in paths if path.stem.endswith("a")]
    second = [path for path in paths if path.stem.endswith("b")]
    same = np.equal.outer(list(map(identity, first)), list(map(identity, second)))
    records = list(map(record_of, first))
    theirs = [thenar.extract(record_of(path)) for path in second]
    ours = [thenar.extract(path, ppi=500) for path in second]
    lean = [thenar.extract(record, lean=True) for record in records]
    ridged = list(map(thenar.extract, records))
    print("| Minutiae | Mates that match |", " | ".join(f"Over {level}" for level in LEVELS), "|")
    for name, probes in (("Alone", lean), ("With ridges", ridged)):
        examined = [probe.with_minutiae(probe.columns, EXAMINER).as_mark() for probe in probes]
        report(f"{name}, against Thenar's", probes, ours, same)
        report(f"{name}, against NBIS's with ridges", probes, theirs, same)
        report(f"{name}, as a mark", [probe.as_mark() for probe in probes], ours, same)
        report(f"{name}, as an examiner's mark", examined, ours, same)


if __name__ == "__main__":
    main()
