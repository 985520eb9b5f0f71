"""The hand pipeline on real photos: error rates on odd hand ids, which it was tuned on, and even ones; and speed."""

import statistics
from functools import partial

from bench.common.real_data import data_folder
from bench.timing.yardsticks import best_time
from thenar.formats.labels import read_labels
from thenar.hand import Model, find_region
from thenar.hand.evaluation import evaluate, split

HANDS = data_folder() / "hands"


def error_rates(name):
    samples = read_labels(HANDS / name / "labels.csv")
    for part, remainder in (("odd", 1), ("even", 0)):
        s, _ = evaluate([sample for sample in samples if int(sample.identity) % 2 == remainder], name.endswith("roi"))
        print(
            f"{name}, {part}, {s['probes']} probes: rank-1 {s['rank1']:.2%} (plain {s['plain']['rank1']:.2%}), "
            f"EER {s['eer']:.2%} (plain {s['plain']['eer']:.2%}), "
            f"strangers accepted {s['strangers_accepted']:.2%}, mates refused {s['mates_refused']:.2%}, "
            f"{s['failed']} failed",
            flush=True,
        )


def speed():
    model = Model()
    enrolled, probes = split(read_labels(HANDS / "tongji-roi" / "labels.csv"))
    for sample in enrolled:
        model.enroll(sample.identity, [find_region(sample.path, roi=True)])

    def identify(path, roi):
        return model.identify(find_region(path, roi=roi))

    for label, paths, roi in [
        ("a region", [sample.path for sample in probes[::100]], True),
        ("a whole photo", sorted((HANDS / "iitd-photos").iterdir()), False),
    ]:
        seconds = statistics.median(best_time(partial(identify, path, roi), 3) for path in paths)
        print(f"Identifying {label}, from its file, among {len(model.identities)} hands: {1e3 * seconds:.0f} ms")


if __name__ == "__main__":
    speed()
    for name in ("polyu-frames", "polyu-roi", "tongji-roi"):
        error_rates(name)
