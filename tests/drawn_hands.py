"""Drawn photos for the tests of the hand pipeline."""

import cv2
import numpy as np


def creases(person, shift=(0, 0), degrees=0):
    """A region with this person's dark lines."""
    rng, skin = np.random.default_rng(person), np.full((256, 256), 190, np.uint8)
    for _ in range(150):
        start = rng.integers(0, 256, 2)
        cv2.line(skin, start.tolist(), (start + rng.integers(-40, 40, 2)).tolist(), int(rng.integers(110, 175)), 2)
    matrix = cv2.getRotationMatrix2D((128, 128), degrees, 1)
    matrix[:, 2] += np.subtract(shift, 64)
    noise = np.random.default_rng([person, degrees + 90]).normal(0, 4, (128, 128))
    return (cv2.GaussianBlur(cv2.warpAffine(skin, matrix, (128, 128)), (0, 0), 1) + noise).astype(np.uint8)


def drawn_hand():
    mask = np.zeros((600, 600), np.uint8)
    cv2.ellipse(mask, (300, 390), (105, 125), 0, 0, 360, 1, -1)
    for base, tip in [
        ((225, 320), (160, 180)),
        ((272, 290), (245, 100)),
        ((325, 290), (340, 85)),
        ((375, 320), (435, 130)),
    ]:
        cv2.line(mask, base, tip, 1, 38)
    cv2.line(mask, (380, 450), (510, 390), 1, 44)
    return np.where(mask, cv2.resize(creases(1), (600, 600)) // 2 + 110, 30).astype(np.uint8)
