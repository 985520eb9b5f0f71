"""An orientation code of the creases, and the agreement of two codes once they are aligned.

A code has two complex channels on a 64 x 64 grid: the first two harmonics, over orientation, of the
response to dark lines.
"""

import functools

import cv2
import numpy as np
import scipy.fft

from thenar.hand.gist import prefilter

ALONG, ACROSS, WAVELENGTH = 5.0, 2.2, 10.0  # px; the line filter
SECOND_HARMONIC = 0.7  # its weight
SLIP = 2  # cells by which a block may move on its own
SIZE, COARSE = 64, 32
ORIENTATIONS = 6
MAX_SHIFT = 16  # coarse cells: half the side
PADDED = COARSE + MAX_SHIFT
BLOCKS = 4
BATCH = 24  # spectra whose products stay in the processor's cache
WARPS = [(0.0, 1.0)] + [
    (turn, scale) for turn in (-12, -6, 0, 6, 12) for scale in (0.92, 1, 1.08) if (turn, scale) != (0, 1)
]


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


def warp(code: np.ndarray, degrees: float, scale: float) -> np.ndarray:
    matrix = cv2.getRotationMatrix2D(((SIZE - 1) / 2,) * 2, degrees, scale)
    turned = cv2.warpAffine(code.astype(np.float32), matrix, (SIZE, SIZE)).view(np.complex64)
    return (turned * np.exp(1j * np.radians(degrees) * np.array([2, 4])).astype(np.complex64)).view(np.float32)


def spectrum(code: np.ndarray) -> np.ndarray:
    """Of the code at half size and unit energy, ready for `best_shifts`."""
    coarse = cv2.resize(code.astype(np.float32), (COARSE, COARSE), interpolation=cv2.INTER_AREA)
    return scipy.fft.rfft2(coarse.transpose(2, 0, 1) / (np.linalg.norm(coarse) + np.float32(1e-9)), (PADDED, PADDED))


def _inverse_transforms() -> tuple[np.ndarray, np.ndarray]:
    """Down and across, to the wanted shifts alone. At this size a matrix product beats an FFT."""
    # Chance agreement falls with the root of the overlap.
    gains = (1 - np.abs(_SHIFTS) / COARSE) ** -0.5 / PADDED
    down = np.exp(2j * np.pi * np.outer(_SHIFTS, np.arange(PADDED)) / PADDED) * gains[:, None]
    across = down[:, : PADDED // 2 + 1].conj()
    across[:, 1:-1] *= 2  # for the half of the spectrum that is not kept
    return down.astype(np.complex64), across.astype(np.complex64).view(np.float32).T.copy()


_SHIFTS = np.arange(-MAX_SHIFT, MAX_SHIFT + 1)
_DOWN, _ACROSS = _inverse_transforms()


def best_shifts(probes: np.ndarray, references: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of spectra, the best correlation over all shifts, and that shift in the full code's cells."""
    best = np.empty((len(probes), len(references)), np.float32)
    places = np.empty(best.shape, int)
    for k, probe in enumerate(probes.conj()):
        for at in range(0, len(references), BATCH):
            some = slice(at, at + BATCH)
            products = references[some, 0] * probe[0]
            for channel in range(1, 4):
                products += references[some, channel] * probe[channel]
            maps = ((_DOWN @ products).view(np.float32) @ _ACROSS).reshape(len(products), -1)
            best[k, some], places[k, some] = maps.max(1), maps.argmax(1)
    return best, 2 * _SHIFTS[np.stack(np.divmod(places, len(_SHIFTS)), -1)]


def agreement(probe: np.ndarray, reference: np.ndarray, shift: np.ndarray) -> float:
    """From 0 to about 1, for a warped probe. Each block may slip a little further, as skin does."""
    slip, cell = SLIP, SIZE // BLOCKS
    margin = 2 * MAX_SHIFT + slip
    top, left = margin - slip + shift
    padded = np.pad(reference, ((margin, margin), (margin, margin), (0, 0)))[
        top : top + SIZE + 2 * slip, left : left + SIZE + 2 * slip
    ]
    windows = np.lib.stride_tricks.sliding_window_view(padded.astype(np.float32), probe.shape)[:, :, 0]
    blocks = (BLOCKS, cell, BLOCKS, 4 * cell)
    sums = np.einsum("yxacbd,acbd->yxab", windows.reshape(*windows.shape[:2], *blocks), probe.reshape(blocks))
    # A block's slip is chosen with its neighbours' help, which leaves chance less to pick from.
    around = np.pad(sums, ((0, 0), (0, 0), (1, 1), (1, 1)))
    votes = sums + 0.5 * (
        around[..., :-2, 1:-1] + around[..., 2:, 1:-1] + around[..., 1:-1, :-2] + around[..., 1:-1, 2:]
    )
    total = np.take_along_axis(sums.reshape(-1, BLOCKS**2), votes.reshape(-1, BLOCKS**2).argmax(0)[None], 0).sum()
    overlap = np.prod(1 - np.abs(shift) / SIZE)
    return float(total / (np.linalg.norm(probe) * np.linalg.norm(reference.astype(np.float32)) * overlap**0.35 + 1e-9))
