"""What a release makes of the files in `0.2.0/`. That release ran this too, and wrote `answers.json`."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
from drawn_hands import creases
from released import old_gallery

from thenar import Calibration, Gallery, Pose, Template, compare
from thenar.hand import Model, find_region

FOLDER = Path(__file__).with_name("0.2.0")
TEMPLATES = ["palm", "mate", "stranger", "piece", "bare"]
PAIRS = ["palm mate", "piece palm", "bare mate", "piece bare", "palm stranger", "piece stranger"]


def template(name):
    return Template.load(FOLDER / f"{name}.thenar")


def contents(template):
    """Each column is summed with its row's number as a weight, so a changed order shows too."""
    columns = np.column_stack([template.minutiae, template.source_minutiae, template.kinds, template.qualities])
    grid = np.dstack(np.meshgrid(range(0, 2040, 16), range(0, 2040, 16))).reshape(-1, 2)
    pose = template.pose
    return {
        "count": len(template),
        "columns": (np.arange(1, len(template) + 1) @ columns.astype(float)).tolist(),
        "mask": int(np.flatnonzero(template.covers(grid)).sum()),
        "pose": pose and [pose.hand, pose.trust, pose.rotation, *pose.shift, pose.confidence],
        "size": list(template.size),
        "ppi": template.ppi,
        "position": template.position,
        "quality": template.quality,
    }


def comparison(pair, own_calibration=False):
    calibration = Calibration.load(FOLDER / "own.calibration") if own_calibration else None
    result = compare(*map(template, pair.split()), calibration=calibration)
    facts = {name: getattr(result, name) for name in ("score", "similarity", "match", "gate", "calibrated")}
    return facts | {"pairs": len(result.pairs)}


def best_candidates(path):
    """`path` is a copy of the gallery, since a search leaves a cache beside it."""
    probes = [mate for identity, (_, mate) in old_gallery.PRINTS.items() if identity != "erased"]
    best = [asdict(candidates[0]) for candidates in Gallery(path).search_many(probes)]
    return [[candidate[name] for name in ("identity", "name", "print", "score", "match")] for candidate in best]


def best_hands(path):
    """Three enrolled hands, shifted and turned, and a stranger's."""
    model = Model.load(path)
    best = [model.identify(find_region(creases(person, (9, 4), 5), roi=True))[0] for person in range(4)]
    return [[candidate.identity, candidate.score, candidate.match] for candidate in best]


def registration(registrar):
    """What the network and the reference make of ridges that circle a point."""
    y, x = np.mgrid[:128, :128]
    doubled = 2 * np.arctan2(y - 100, x - 110)
    skin = np.hypot(x - 64, y - 64) < 50
    channels = (np.dstack([np.cos(doubled), np.sin(doubled), np.ones_like(x), x / 128]) * skin[..., None]).astype("f4")
    opinion = registrar.network.judge(channels)
    left, right = registrar.reference.vote(channels, Pose("unknown", 0, (-1024, -1024)))
    masks = opinion.skin.mean(), opinion.palm.mean()
    return [float(value) for value in (opinion.confidence, opinion.right, *opinion.centre, *masks, left.q2, right.q2)]
