"""The hand pipeline on real photos: error rates on odd hand ids, which it was tuned on, and even ones."""

from bench.common.real_data import data_folder
from thenar.formats.labels import read_labels
from thenar.hand.evaluation import evaluate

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


if __name__ == "__main__":
    for name in ("polyu-frames", "polyu-roi", "tongji-roi"):
        error_rates(name)
