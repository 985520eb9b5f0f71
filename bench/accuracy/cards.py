"""The share of minutiae that lie off the skin on real inked cards. Usage: python -m bench.accuracy.cards [--mark]

The outlines are model-labelled. They hold all skin: neighbours' edges, smudged joints and the creases between them.
"""

import argparse
import functools
import io
import time

import cv2
import nistitl
import numpy as np
import wsq  # noqa: F401  (gives Pillow its WSQ decoder)
from PIL import Image

from bench.common.real_data import data_folder
from bench.common.templates import read

CARD = "records/ansi-nist/type-14-tpcard-nqm.an2"
JOINTS = "formats/ansi-nist/type-13-tip-eji-wsq.an2"
STEP = 10  # px: the unit of the outlines
MARGIN = 8  # px: how far a drawn outline may be out, about one ridge

# For each image, numbered from 1 in the file's order, its polygons as corners "x,y".
OUTLINES = {
    CARD: {
        1: ["23,19 28,13 34,10 45,11 58,13 73,11 74,15 81,17 81,72 60,75 40,75 52,68 29,67 24,62 21,48 21,35"],
        2: ["0,12 3,13 6,18 14,13 33,14 48,11 59,9 64,17 66,23 70,25 71,33 78,44 79,56 76,66 60,69 40,72 28,75"
            " 13,75 6,66 4,58 0,53"],
        3: ["0,16 3,11 11,8 22,6 42,4 50,7 57,8 60,13 63,25 63,33 68,46 66,58 58,64 53,70 40,71 28,69 15,69 5,72"
            " 0,68"],
        4: ["6,16 13,14 26,16 37,15 45,13 59,15 62,23 65,42 70,49 70,59 62,62 65,68 55,72 42,75 10,75 5,68 4,50 4,25",
            "78,21 75,24 73,40 73,65 76,71 78,71"],
        5: ["0,21 10,20 22,18 40,17 44,21 47,34 53,46 55,58 54,69 42,72 27,76 0,76"],
        6: ["37,11 44,11 48,13 56,10 69,9 76,13 81,19 81,75 55,75 40,73 25,71 24,62 35,62 28,56 25,44 26,32 30,20"],
        7: ["21,9 26,9 37,13 52,15 65,20 70,28 70,48 66,60 61,66 62,75 0,75 0,66 5,63 6,45 10,33 11,23",
            "0,19 3,25 4,40 2,60 0,65", "81,31 77,39 71,50 67,60 68,68 74,75 81,75"],
        8: ["0,28 5,21 11,18 23,20 35,23 42,26 48,25 55,33 59,44 58,63 57,72 52,75 0,75",
            "81,12 74,13 67,17 65,28 64,45 66,58 68,68 74,74 81,75"],
        9: ["0,13 6,13 15,15 27,16 36,21 39,30 38,44 36,56 32,65 30,72 31,75 0,75", "14,0 31,0 29,1 20,2",
            "78,28 74,34 69,49 72,53 66,54 64,68 70,72 78,73", "69,16 75,15 76,21 69,22"],
        10: ["0,27 5,22 10,18 17,16 24,19 30,22 41,26 46,30 47,37 45,47 41,56 33,62 29,66 23,67 25,72 20,75 0,75"],
        11: ["57,7 64,8 70,13 74,22 75,30 73,42 67,50 63,54 51,57 49,49 46,43 43,28 44,16 49,10",
             "51,61 60,60 69,62 71,73 77,82 81,95 65,98 54,100 52,88",
             "24,64 31,65 38,70 40,77 39,85 35,92 29,93 21,90 18,81 18,72",
             "79,0 100,0 104,9 105,21 102,31 94,34 88,34 85,27 80,20 78,10",
             "90,46 95,43 103,43 107,53 110,66 113,76 95,78 92,66", "100,92 114,89 115,95 110,98 101,98",
             "101,83 107,83 107,86 101,86",
             "124,15 131,16 137,23 141,33 143,45 141,53 134,57 130,61 124,60 119,54 115,40 114,28 117,19",
             "127,70 134,66 144,67 150,75 154,86 157,94 146,98 134,98 128,86 132,84 136,83 139,78 137,73 133,71",
             "113,0 139,0 137,5 130,7 118,6", "148,0 161,0 161,6 152,6"],
        12: ["0,0 42,0 42,8 35,9 22,7 10,4 0,3",
             "2,39 11,32 22,31 28,35 35,44 39,55 40,65 37,77 30,82 22,86 10,85 2,82 1,60",
             "2,87 12,88 26,88 32,91 28,95 15,96 3,95"],
        13: ["0,0 14,0 10,5 0,8", "27,31 33,31 40,36 40,82 29,83 22,79 16,72 13,60 13,50 17,40 22,34"],
        14: ["15,0 33,0 32,3 20,3", "0,38 5,44 9,53 11,62 11,74 6,79 0,83",
             "47,3 55,1 63,3 68,10 70,22 70,34 67,45 60,51 53,53 48,48 43,39 40,29 40,20 44,12",
             "83,0 98,0 101,9 105,14 107,25 106,35 104,44 95,46 90,42 83,32 80,18 79,8",
             "16,50 22,48 28,49 34,56 39,67 42,77 41,89 32,93 22,96 16,95 13,85 11,68 12,55",
             "54,64 61,61 69,61 74,71 79,86 75,93 63,96 56,84",
             "93,62 99,58 108,57 112,66 117,78 118,88 111,94 100,92 93,80",
             "129,40 136,39 142,43 147,52 150,63 149,71 144,76 135,75 127,70 122,56 123,46"],
    },
    JOINTS: {
        1: ["10,19 12,14 16,11 23,11 29,13 31,19 30,25 25,31 18,30 12,26"],
        2: ["9,6 12,2 16,3 20,5 33,4 41,9 48,19 55,29 59,43 61,49 61,60 65,73 68,80 68,138 30,139 0,140 0,132 2,125"
            " 1,112 7,97 7,78 13,67 14,51 11,44 10,29 8,14"],
        3: ["17,9 23,9 30,13 34,21 37,36 36,49 35,56 34,72 36,90 36,110 36,129 38,137 36,141 29,142 25,146 2,146"
            " 1,138 6,121 11,102 12,83 16,74 20,69 20,59 18,45 18,31 16,17"],
        4: ["15,5 28,4 33,10 36,19 37,32 36,46 38,52 38,86 36,94 38,100 39,125 40,146 0,146 0,139 9,129 12,113 14,99"
            " 19,95 15,89 13,83 13,66 12,49 13,46 10,39 8,20 10,10"],
        5: ["6,4 11,5 17,14 21,14 21,18 25,25 27,40 28,47 29,61 33,75 35,86 34,95 32,103 34,130 38,141 34,144 10,144"
            " 9,125 8,101 10,92 10,72 8,50 10,44 8,32 4,26 2,15"],
    },
}  # fmt: skip
PUNCHED_HOLES = {(CARD, 11): (1327, 778), (CARD, 14): (286, 773)}  # centres in px
HOLE_RADIUS = 63


@functools.cache
def images(transaction):
    """Grey images at 500 ppi, by number."""
    message = nistitl.Message()
    message.parse((data_folder() / transaction).read_bytes())
    records = [record for record in message if record.type in (13, 14)]
    return {number: np.array(Image.open(io.BytesIO(record.DATA))) for number, record in enumerate(records, 1)}


def skin(transaction, number):
    """True on the skin, and within `MARGIN` of it."""
    outside = np.ones_like(images(transaction)[number])
    for outline in OUTLINES[transaction][number]:
        corners = np.array([corner.split(",") for corner in outline.split()], np.int32)
        cv2.fillPoly(outside, [corners * STEP], 0)
    if centre := PUNCHED_HOLES.get((transaction, number)):
        cv2.circle(outside, centre, HOLE_RADIUS, 1, cv2.FILLED)
    return cv2.distanceTransform(outside, cv2.DIST_L2, 5) <= MARGIN


def count_minutiae(transaction, number, mark=False):
    """How many minutiae lie off the skin, and how many there are."""
    template = read(images(transaction)[number], mark, ppi=500)
    if template is None:
        return 0, 0
    x, y = template.source_minutiae[:, :2].astype(int).T
    return int((~skin(transaction, number)[y, x]).sum()), len(x)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mark", action="store_true", help="read each image as a mark")
    mark = parser.parse_args().mark
    for name, transaction in {"card": CARD, "joints": JOINTS}.items():
        counts = [count_minutiae(transaction, number, mark) for number in OUTLINES[transaction]]
        off, total = np.sum(counts, axis=0)
        print(f"{name} (real): {off} of {total} minutiae lie off the skin, {off / total:.1%}")
        print("  by image:", *(f"{off}/{total}" for off, total in counts))
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
