"""An orientation code of the creases, and the agreement of two codes once they are aligned.

A code has two complex channels on a 64 x 64 grid: the first two harmonics, over orientation, of the
response to dark lines. The alignment also serves the finer codes of scans.
"""

import functools

import cv2
import numpy as np
import scipy.fft

from thenar.hand.gist import prefilter

ALONG, ACROSS, WAVELENGTH = 5.0, 2.2, 10.0  # px; the line filter
SECOND_HARMONIC = 0.7  # its weight
SIZE = 64
ORIENTATIONS = 6
MAX_SHIFT = 16  # cells of a code at half size
BLOCK = 16  # cells a side
BATCH = 24  # spectra whose products stay in the processor's cache
SHIFTS = np.arange(-MAX_SHIFT, MAX_SHIFT + 1)


@functools.cache
def _kernels() -> list[np.ndarray]:
    y, x = np.mgrid[-12:13, -12:13]
    angles = (np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS)[:, None, None]
    along, across = x * np.cos(angles) - y * np.sin(angles), x * np.sin(angles) + y * np.cos(angles)
    envelope = np.exp(-0.5 * ((along / ALONG) ** 2 + (across / ACROSS) ** 2))
    lines = -envelope * np.cos(2 * np.pi * across / WAVELENGTH)
    lines -= envelope * lines.sum((1, 2), keepdims=True) / envelope.sum((1, 2), keepdims=True)
    return list(lines.astype(np.float32))


def encode(pixels: np.ndarray) -> np.ndarray:
    """Shaped (64, 64, 4), as int8."""
    image = prefilter(pixels)
    responses = np.dstack(
        [
            cv2.resize(cv2.filter2D(image, -1, kernel), (SIZE, SIZE), interpolation=cv2.INTER_AREA)
            for kernel in _kernels()
        ]
    )
    doubled = np.arange(ORIENTATIONS) * 2 * np.pi / ORIENTATIONS
    harmonics = np.column_stack(
        [
            np.cos(doubled),
            np.sin(doubled),
            SECOND_HARMONIC * np.cos(2 * doubled),
            SECOND_HARMONIC * np.sin(2 * doubled),
        ]
    )
    code = responses @ harmonics.astype(np.float32)
    code -= cv2.GaussianBlur(code, (0, 0), 8)
    size = np.linalg.norm(code, axis=2, keepdims=True)
    return np.round(127 * code / (size + 0.5 * size.mean() + 1e-9)).astype(np.int8)


def warp(code: np.ndarray, degrees: float, scale: float, harmonics: tuple[int, int]) -> np.ndarray:
    matrix = cv2.getRotationMatrix2D(((len(code) - 1) / 2,) * 2, degrees, scale)
    turned = cv2.warpAffine(code.astype(np.float32), matrix, code.shape[:2]).view(np.complex64)
    return (turned * np.exp(1j * np.radians(degrees) * np.array(harmonics)).astype(np.complex64)).view(np.float32)


def spectrum(code: np.ndarray) -> np.ndarray:
    """Of the code at half size and unit energy, ready for `best_shifts`."""
    size = len(code) // 2
    padded = size + MAX_SHIFT
    coarse = cv2.resize(code.astype(np.float32), (size, size), interpolation=cv2.INTER_AREA)
    return scipy.fft.rfft2(coarse.transpose(2, 0, 1) / (np.linalg.norm(coarse) + np.float32(1e-9)), (padded, padded))


@functools.cache
def _inverse_transforms(padded: int) -> tuple[np.ndarray, np.ndarray]:
    """Down and across, to the wanted shifts alone. At this size a matrix product beats an FFT."""
    # Chance agreement falls with the root of the overlap.
    gains = (1 - np.abs(SHIFTS) / (padded - MAX_SHIFT)) ** -0.5 / padded
    down = np.exp(2j * np.pi * np.outer(SHIFTS, np.arange(padded)) / padded) * gains[:, None]
    across = down[:, : padded // 2 + 1].conj()
    across[:, 1:-1] *= 2  # for the half of the spectrum that is not kept
    return down.astype(np.complex64), across.astype(np.complex64).view(np.float32).T.copy()


def best_shifts(probes: np.ndarray, references: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of spectra, the best correlation over all shifts, and that shift in the full code's cells."""
    down, across = _inverse_transforms(probes.shape[2])
    best = np.empty((len(probes), len(references)), np.float32)
    places = np.empty(best.shape, int)
    for k, probe in enumerate(probes.conj()):
        for at in range(0, len(references), BATCH):
            some = slice(at, at + BATCH)
            products = references[some, 0] * probe[0]
            for channel in range(1, 4):
                products += references[some, channel] * probe[channel]
            maps = ((down @ products).view(np.float32) @ across).reshape(len(products), -1)
            best[k, some], places[k, some] = maps.max(1), maps.argmax(1)
    return best, 2 * SHIFTS[np.stack(np.divmod(places, len(SHIFTS)), -1)]


def agreement(probe: np.ndarray, reference: np.ndarray, shift: np.ndarray, slip: int) -> float:
    """From 0 to about 1, for a warped probe. Each block may slip a little further, as skin does."""
    size = len(probe)
    count = size // BLOCK
    margin = 2 * MAX_SHIFT + slip
    top, left = margin - slip + shift
    padded = np.pad(reference, ((margin, margin), (margin, margin), (0, 0)))[
        top : top + size + 2 * slip, left : left + size + 2 * slip
    ]
    windows = np.lib.stride_tricks.sliding_window_view(padded.astype(np.float32), probe.shape)[:, :, 0]
    blocks = (count, BLOCK, count, 4 * BLOCK)
    sums = np.einsum("yxacbd,acbd->yxab", windows.reshape(*windows.shape[:2], *blocks), probe.reshape(blocks))
    # A block's slip is chosen with its neighbours' help, which leaves chance less to pick from.
    around = np.pad(sums, ((0, 0), (0, 0), (1, 1), (1, 1)))
    votes = sums + 0.5 * (
        around[..., :-2, 1:-1] + around[..., 2:, 1:-1] + around[..., 1:-1, :-2] + around[..., 1:-1, 2:]
    )
    total = np.take_along_axis(sums.reshape(-1, count**2), votes.reshape(-1, count**2).argmax(0)[None], 0).sum()
    overlap = np.prod(1 - np.abs(shift) / size)
    return float(total / (np.linalg.norm(probe) * np.linalg.norm(reference.astype(np.float32)) * overlap**0.35 + 1e-9))
