"""Error rates of the hand pipeline on real photos: odd hand ids, which it was tuned on, and even ones."""

from real_data import data_folder

from thenar.hand.evaluation import evaluate
from thenar.labels import read_labels

for name in ("polyu-frames", "polyu-roi", "tongji-roi"):
    samples = read_labels(data_folder() / "hands" / name / "labels.csv")
    for part, remainder in (("odd", 1), ("even", 0)):
        s, _ = evaluate([sample for sample in samples if int(sample.identity) % 2 == remainder], name.endswith("roi"))
        print(
            f"{name}, {part}, {s['probes']} probes: rank-1 {s['rank1']:.2%} (plain {s['plain']['rank1']:.2%}), "
            f"EER {s['eer']:.2%} (plain {s['plain']['eer']:.2%}), "
            f"strangers accepted {s['strangers_accepted']:.2%}, mates refused {s['mates_refused']:.2%}, "
            f"{s['failed']} failed",
            flush=True,
        )
