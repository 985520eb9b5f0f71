"""Coin-sized pieces of real prints, at any turn, as a camera would show them."""

import cv2
import numpy as np
from PIL import Image

MARGIN = 10  # px of blank around a disc
LEAST_COVER = 0.9  # of a disc, that must lie on skin which both impressions show
FIRST_TO_SECOND = np.array([[0.949, -0.2386, 207], [0.2386, 0.949, -182]])  # how the two real impressions lie


def grey(path):
    return np.asarray(Image.open(path).convert("L"))


def disc(image, centre, diameter, degrees):
    side = diameter + 2 * MARGIN
    matrix = cv2.getRotationMatrix2D(np.asarray(centre, float).tolist(), degrees, 1)
    matrix[:, 2] += side / 2 - np.asarray(centre)
    turned = cv2.warpAffine(image, matrix, (side, side), flags=cv2.INTER_CUBIC, borderValue=255)
    inside = np.hypot(*(np.indices((side, side)) - side / 2)) < diameter / 2
    return np.where(inside, turned, 255).astype(np.uint8)


def inked_area(image):
    """Where a palm has ridges, judged by contrast alone, so that every release is given the same discs."""
    pixels = image.astype(np.float32)
    detail = cv2.GaussianBlur(pixels, (0, 0), 1.2) - cv2.GaussianBlur(pixels, (0, 0), 4)
    return cv2.GaussianBlur(detail**2, (0, 0), 16) > 6**2


def palm_discs(pair, source, diameter, count, seed):
    """Discs from the first (0) or second (1) of the real impressions, each with its centre."""
    rng = np.random.default_rng([seed, source, diameter])
    image = pair[source]
    direction = 0 if source else cv2.WARP_INVERSE_MAP
    in_mate = cv2.warpAffine(
        inked_area(pair[1 - source]).view(np.uint8), FIRST_TO_SECOND, image.shape[::-1], flags=direction
    )
    area = (inked_area(image) & in_mate).astype(np.float32)
    cover = cv2.boxFilter(area, -1, (round(0.85 * diameter),) * 2, borderType=cv2.BORDER_CONSTANT)
    centres = rng.choice(np.argwhere(cover > LEAST_COVER)[:, ::-1], count)
    return [(disc(image, centre, diameter, rng.uniform(0, 360)), centre) for centre in centres]


def middle_disc(image, diameter, rng):
    return disc(image, np.array(image.shape[::-1]) / 2, diameter, rng.uniform(0, 360))
