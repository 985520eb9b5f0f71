"""Taking a patterned ground, such as stripes, halftone or weave, out of an image."""

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur

SHADING = 8  # half-resolution px; what varies more slowly is left alone
NEIGHBOURHOOD = 15  # bins of the spectrum, against which each is judged
PEAK = 3.5  # times its neighbourhood's median; ridges bend too much to rise so far
STEPS_A_NEPER = 16  # OpenCV's quick median takes bytes
BLACK = 8  # grey levels; keeps the logarithm from blowing up the noise in black areas


def without_patterned_ground(half: np.ndarray) -> tuple[np.ndarray, float]:
    """The image with the sharp peaks of its spectrum cut down, and the share of its detail that they held.

    A ground multiplies the light that the print lets through, so it is taken away from the logarithm.
    """
    import scipy.fft  # quicker than NumPy's on a large image, but slow to import, and a clear print never needs it

    level = cv2.log(half + np.float32(BLACK))
    spectrum = scipy.fft.fftshift(scipy.fft.fft2(level - blur(level, SHADING)))
    amplitude = np.abs(spectrum) + np.float32(1e-2)
    steps = (STEPS_A_NEPER * np.log(amplitude / 1e-2)).clip(0, 255).astype(np.uint8)
    usual = 1e-2 * np.exp(cv2.medianBlur(steps, NEIGHBOURHOOD) / np.float32(STEPS_A_NEPER))
    excess = np.where(amplitude > PEAK * usual, 1 - usual / amplitude, 0)
    ground = scipy.fft.ifft2(scipy.fft.ifftshift(spectrum * excess)).real
    share = float(((amplitude * excess) ** 2).sum() / (amplitude**2).sum())
    return cv2.exp(level - ground) - np.float32(BLACK), share
