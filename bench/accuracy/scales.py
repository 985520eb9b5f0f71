"""How untagged fingers at other scales fare, on real prints kept out of tuning.

Usage: python -m bench.accuracy.scales
"""

import numpy as np
from PIL import Image

import thenar
from bench.common.real_data import data_folder, fingers, identity
from thenar.base.parallel import attempt

SCALES = (1, 0.9, 1.12, 1.4, 1.5)
ONE_TRY = thenar.Parameters(retry_below=0)


def untagged(path, scale):
    """None where the image is refused."""
    image = Image.open(path).convert("L")
    image = image.resize((round(image.width * scale), round(image.height * scale)), Image.LANCZOS)
    result = attempt(thenar.extract, np.asarray(image))
    return result if isinstance(result, thenar.Template) else None


def main():
    paths = [path for path in fingers("crossmatch", "held-out") if path.stem[-1] in "1234"] + fingers("fvc2004-db2")
    paths += sorted((data_folder() / "fingers" / "minex").glob("03[1-5]_*.png"))
    references = {path: template for path in paths if (template := untagged(path, 1))}
    probes = [path for path in references if path.stem[-1] in "12a"]
    mates = np.array([[identity(a) == identity(b) for b in references] for a in probes])
    itself = np.array([[a == b for b in references] for a in probes])
    unscaled = thenar.score_matrix([references[path] for path in probes], references.values(), parameters=ONE_TRY)
    wanted = mates & ~itself & (unscaled >= 60)

    for scale in SCALES:
        templates = [untagged(path, scale) for path in probes]
        read = np.array([template is not None for template in templates])
        now, one_try = (
            thenar.score_matrix(filter(None, templates), references.values(), parameters=parameters)
            for parameters in (None, ONE_TRY)
        )
        found = [f"{(scores[wanted[read]] >= 60).mean():.1%}" for scores in (now, one_try)]
        passed = [[int((scores[~mates[read]] >= level).sum()) for level in (40, 60)] for scores in (now, one_try)]
        print(
            f"{scale}: {(~read).sum()} of {len(probes)} refused; of {wanted[read].sum()} mates {found[0]} match "
            f"({found[1]} in one try); of {(~mates[read]).sum()} strangers, over 40 and 60: {passed[0]} ({passed[1]})"
        )


if __name__ == "__main__":
    main()
