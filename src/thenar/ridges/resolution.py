"""Settling an image's resolution, with its ridges as the ruler."""

import cv2
import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from thenar.errors import ResolutionError
from thenar.formats.images import check_size
from thenar.ridges import Ridges
from thenar.template import PPI

LEAST_PPI = 200  # below it, ridges are under 4 px apart
LEAST_TRUSTED_TAG = 400
PLAUSIBLE_PERIOD = (5.8, 14.6)  # px at 500 ppi, for the median over a print
TYPICAL_PERIOD, LEAST_CONVINCING_PERIOD = 10.5, 6.9
PATCH = 128


def to_standard(image: np.ndarray, ppi: float) -> np.ndarray:
    """The image at 500 ppi."""
    if ppi < LEAST_PPI:
        raise ResolutionError(f"{ppi:g} ppi is too coarse to show minutiae; scan the print at 500 ppi")
    if ppi == PPI:
        return image
    width, height = (max(round(side * PPI / ppi), 1) for side in image.shape[::-1])
    check_size(width, height)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if ppi > PPI else cv2.INTER_CUBIC)


def typical_period(ridges: Ridges) -> float:
    """The print's ridge period in px, or 0 with no ridges. Mates share it, so the ratio of two is a scale."""
    period = ridges.period[ridges.mask]
    weight = ridges.quality[ridges.mask] ** 2
    if not weight.any():
        return 0
    # The middle of the range, without the creases and the wide ridges at the edges that one impression may lack.
    low, high = np.quantile(period, [0.1, 0.9], weights=weight, method="inverted_cdf")
    return float(np.exp(np.average(np.log(period.clip(low, high)), weights=weight)))


def settle_ppi(image: np.ndarray, tag: float | None) -> float:
    """The tag where the ridges bear it out, else 500 where they fit that."""
    estimate = None
    if tag and tag >= LEAST_TRUSTED_TAG and tag != PPI:
        period = measure_period(to_standard(image, tag))
        estimate = period and tag * period / TYPICAL_PERIOD
        # A palm wrongly tagged 1000 ppi would pass for a very fine finger, so a doubtful tag yields to 500.
        convincing = (period or 0) > LEAST_CONVINCING_PERIOD
        if (not period or fits_500(period)) and (convincing or not fits_500(measure_period(image))):
            return tag
    period = measure_period(image)
    if fits_500(period) or not (period or estimate):  # with no ridges to go by, extraction will say so
        return PPI
    estimate = PPI * period / TYPICAL_PERIOD if period else estimate or 0
    raise ResolutionError(
        f"the resolution is not stated reliably, and the ridges suggest about {round(estimate, -1):.0f} ppi "
        "rather than 500; give the true figure with --ppi or ppi="
    )


def fits_500(period: float | None) -> bool:
    return PLAUSIBLE_PERIOD[0] <= (period or 0) <= PLAUSIBLE_PERIOD[1]


def measure_period(image: np.ndarray) -> float | None:
    """The median distance between ridges, if it is from 3 to 36 px and enough of the image agrees on it."""
    if min(image.shape) < PATCH // 2:
        return None
    periods, clarities, count = _patch_periods(image)
    if len(periods) < max(4, count // 20):
        return None
    median = float(np.quantile(periods, 0.5, weights=clarities, method="inverted_cdf"))
    return median if clarities[np.abs(np.log(periods / median)) < 0.3].sum() > 0.6 * clarities.sum() else None


def _patch_periods(image: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The period and clarity of each patch that shows a wave, and how many patches there are."""
    image = np.pad(image, [(0, max(PATCH - side, 0)) for side in image.shape], "edge")
    step = max(PATCH // 4, int(np.sqrt(image.size / 200)))
    patches = sliding_window_view(image, (PATCH, PATCH))[::step, ::step].reshape(-1, PATCH, PATCH)
    patches = patches.astype(np.float32) - patches.mean((1, 2), np.float32, keepdims=True)
    taper = np.hanning(PATCH).astype(np.float32)
    fy, fx = np.fft.fftfreq(PATCH)[:, None], np.fft.rfftfreq(PATCH)
    frequency = np.hypot(fy, fx).astype(np.float32)
    # Shading and blots fall off with frequency; the weight levels them without favouring harmonics.
    weight = np.where((frequency > 1 / 42) & (frequency < 1 / 2.6), frequency, np.float32(0))
    power = np.abs(scipy.fft.rfft2(patches * np.outer(taper, taper))) ** 2 * weight
    periods, clarities = [], []
    for spectrum in power:
        y, x = np.unravel_index(cv2.blur(spectrum, (3, 3)).argmax(), spectrum.shape)
        radius = max(0.25 * frequency[y, x], 1.5 / PATCH)
        peak = spectrum * ((fy - fy[y]) ** 2 + (fx - fx[x]) ** 2 <= radius**2)
        share = peak.sum() / (spectrum.sum() + 1e3)
        # An edge or a crease is at least as strong at half the frequency, and a ridge pattern is not.
        # A long wave has few cycles in a patch, so it must stand out more.
        lower = spectrum[round(fy[y, 0] * PATCH / 2), round(x / 2)]
        if frequency[y, x] > 1 / 36 and share > max(0.25, 0.02 / frequency[y, x]) and spectrum[y, x] > 5 * lower:
            periods.append(peak.sum() / (peak * frequency).sum())
            clarities.append(share**2)
    return np.array(periods), np.array(clarities), len(power)
