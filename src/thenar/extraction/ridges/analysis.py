"""From an image at 500 ppi to its skin, ridge pattern, flow and confidence."""

from dataclasses import dataclass, replace

import numpy as np

from thenar.extraction.ridges import mask as masks
from thenar.extraction.ridges.band import block_means, halve, shrink
from thenar.extraction.ridges.fields import as_field, as_pairs, unit
from thenar.extraction.ridges.grounds import without_patterned_ground
from thenar.extraction.ridges.marks import read_mark, read_turned
from thenar.extraction.ridges.network import Network, Reading, shipped_network
from thenar.extraction.ridges.residue import find_residue
from thenar.extraction.ridges.spacing import local_period
from thenar.extraction.ridges.view import Look, look_at
from thenar.model.parameters import DEFAULTS, Parameters

PATTERNED = 0.15  # of an image's detail; with more in sharp peaks of the spectrum, its ground has a pattern
LARGEST_PATTERNED = 1024**2  # half-resolution px; a ground is not the same all over a larger image
NARROW = 160  # px; the reader is less certain in a strip, where it sees less around each place
LITTLE_SKIN = 150  # blocks; a print with less is read again without its ground, and must gain as many
OUTLINED_LENIENCE = 0.5  # times the least quality


@dataclass(frozen=True)
class Ridges:
    size: tuple[int, int]  # the image's width and height
    reading: Reading
    band: np.ndarray  # half resolution; even contrast, ridges positive
    contrast: np.ndarray  # half resolution; grey levels
    brightness: np.ndarray  # grey levels; this and the rest are by block
    field: np.ndarray  # doubled angles, as complex numbers of size 1
    period: np.ndarray  # px
    quality: np.ndarray  # 0 to 1
    mask: np.ndarray
    residue: np.ndarray  # ridges that an earlier print left, which the mask leaves out
    readings: tuple[Reading, ...] = ()  # of a mark; `reading` is their mean

    @property
    def orientation(self) -> np.ndarray:
        """Radians from 0 to pi, counter-clockwise as seen."""
        return np.angle(self.field) / 2 % np.pi

    @property
    def typical_contrast(self) -> float:
        """Grey levels, within the mask."""
        return float(np.median(block_means(self.contrast)[self.mask]))


def analyse(
    image: np.ndarray,
    parameters: Parameters = DEFAULTS,
    region: np.ndarray | None = None,
    mark: bool = False,
    network: Network | None = None,
) -> Ridges:
    """With a `region`, which has a value for each pixel, nothing outside it is looked at. A `mark` is read harder."""
    network = network or shipped_network()
    half = halve(image)
    inside = None if region is None else halve(region.astype(np.uint8))
    as_print = masks.STRIP if min(image.shape) < NARROW else masks.PRINT
    proof = masks.OUTLINED if region is not None else masks.MARK if mark else as_print
    least = parameters.min_ridge_quality * (1 if region is None else OUTLINED_LENIENCE)

    def conclude(look: Look, reading: Reading, proof: masks.Proof = proof) -> Ridges:
        quality = masks.ridge_quality(reading, block_means(look.contrast))
        mask = masks.foreground(quality, shrink(reading.skin, 2), least, proof)
        if inside is not None:
            mask &= block_means(inside) > 0.5
        brightness = block_means(half)
        residue = np.zeros_like(mask)
        if mask.any() and not mark:  # a mark may be the faintest thing in its picture
            residue = find_residue(mask, quality, _amplitude(look, reading), brightness)
            mask &= ~residue
        field = unit(as_field(shrink(as_pairs(reading.flow), 2)))
        period = local_period(reading.pattern, reading.confidence**2)
        size = image.shape[1], image.shape[0]
        return Ridges(size, reading, look.band, look.contrast, brightness, field, period, quality, mask, residue)

    plain = look_at(half, inside)
    if mark:
        look, mean, readings = read_mark(network, [plain, *_looks_past_the_ground(half, inside)])
        return replace(conclude(look, mean), readings=tuple(readings))
    ridges = conclude(plain, _read_print(network, plain))
    if ridges.mask.sum() >= LITTLE_SKIN:
        return ridges
    stricter = proof if region is not None else masks.PAST_GROUND
    retried = [conclude(look, network.read(look.view), stricter) for look in _looks_past_the_ground(half, inside)]
    return next((found for found in retried if found.mask.sum() > ridges.mask.sum() + LITTLE_SKIN), ridges)


def _read_print(network: Network, look: Look) -> Reading:
    """Doubtful skin must show at another turn too. Printing that passes for skin seldom does so in the same place."""
    reading = network.read(look.view)
    if not masks.PRINT.certainty <= masks.certainty_of(shrink(reading.skin, 2)).max() <= masks.BEYOND_DOUBT:
        return reading
    return reading._replace(skin=(reading.skin + read_turned(network.read, look.view, 45, False).skin) / 2)


def _amplitude(look: Look, reading: Reading) -> np.ndarray:
    """Grey levels by block, of the ridges alone. The contrast counts noise and creases too."""
    along = block_means(look.band * look.contrast * reading.pattern)
    return along.clip(0) / np.sqrt(block_means(reading.pattern**2) + np.float32(1e-3))


def _looks_past_the_ground(half: np.ndarray, inside: np.ndarray | None) -> list[Look]:
    """One look, or none if the ground has no pattern."""
    if half.size > LARGEST_PATTERNED:
        return []
    cleaned, share = without_patterned_ground(half)
    return [look_at(cleaned, inside)] if share > PATTERNED else []
