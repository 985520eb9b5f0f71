"""Lays out the images that teach the shipped ridge reader: `python -m bench.fitting.teaching_prints FOLDER`.

docs/reader.md has the command that then trains on them.
"""

import sys
from pathlib import Path

from PIL import Image

from bench.common.real_data import ALL_FINGER_SETS, BINARISED_PPI, fingers, palm_pair, unmated_marks

BINARISED_TAUGHT = 120  # images; more would outweigh the other kinds, and the rest are left for tuning


def lay_out(paths, folder, ppi=500):
    folder.mkdir(parents=True)
    for path in paths:
        image = Image.open(path).convert("L")
        size = [round(side * 500 / ppi) for side in image.size]
        image.resize(size, Image.BICUBIC).save(folder / f"{path.stem}.png", dpi=(500, 500), compress_level=1)


if __name__ == "__main__":
    root = Path(sys.argv[1])
    for name in (*ALL_FINGER_SETS, "sd4"):
        if paths := fingers(name, "tuning"):
            lay_out(paths, root / "prints" / name)
    lay_out(fingers("sd4-binarised", "tuning")[:BINARISED_TAUGHT], root / "prints" / "sd4-binarised", BINARISED_PPI)
    lay_out(palm_pair(), root / "prints" / "palms")
    lay_out(unmated_marks("tuning"), root / "grounds")
