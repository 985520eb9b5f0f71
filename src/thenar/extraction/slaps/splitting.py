"""From the record of a slap or a card to a record for each of its fingers."""

import functools
from dataclasses import replace

import cv2
import numpy as np
from scipy import ndimage

from thenar.base.errors import UnreadableError
from thenar.extraction.pipeline import Settings, resolution_of
from thenar.extraction.resolution import to_standard
from thenar.extraction.ridges.analysis import analyse
from thenar.extraction.ridges.band import block_means, blur, halve, ridge_band
from thenar.extraction.slaps.naming import fingers_of_any_image, fingers_of_slap
from thenar.extraction.slaps.pieces import Piece, depth_of
from thenar.formats.images import square_pixels
from thenar.formats.record import Box, Record
from thenar.model.positions import SLAPS, single_finger
from thenar.model.template import BLOCK, PPI

MARGIN = 2  # blocks around a finger
LEAST_BOX = 64  # px
INKED = 0.3  # of the contrast of the clearest tenth of an image
THIN = 4  # blocks; lines and lettering are no deeper
PALM_DEPTH, PALM_SHARE = 22, 0.85  # blocks from the edge of the ink; the share of the ink that is in one piece


def split(record: Record, settings: Settings) -> list[tuple[Box, Record]]:
    """Each finger with its place. There are none in a palm or in one finger."""
    if boxes := _stated_boxes(record):
        return [(box, _finger(record, position, box, None)) for position, box in boxes]
    source = square_pixels(record)
    ppi, ppi_source = resolution_of(record, settings, source)
    image = to_standard(source, ppi)
    if record.position not in SLAPS and _is_one_broad_piece(image):
        return []
    ridges = analyse(image, settings.parameters, network=settings.network)
    if record.position in SLAPS:
        named = fingers_of_slap(ridges, SLAPS[record.position], record.missing_fingers)
    else:
        named = fingers_of_any_image(ridges)

    settled = replace(record, declared_ppi=ppi, ppi_source=ppi_source)
    fingers = []
    for position, tip in named:
        box, own = _place(tip, ridges.mask, BLOCK * ppi / PPI, source.shape)
        fingers.append((box, _finger(settled, position, box, own)))
    return fingers


def _stated_boxes(record: Record) -> list[tuple[int, Box]]:
    """The record's own boxes, cut to the image, unless one of them makes no sense."""
    width, height = record.size[0], round(record.size[1] * record.aspect)
    boxes = []
    for position, box in record.segments:
        if any(box) or position not in record.missing_fingers:
            within = box._replace(width=min(box.width, width - box.left), height=min(box.height, height - box.top))
            boxes.append((single_finger(position), within))
    sound = all(min(box.width, box.height) >= LEAST_BOX for _, box in boxes)
    return boxes if sound and record.position in SLAPS else []


def _is_one_broad_piece(image: np.ndarray) -> bool:
    """A glance at the contrast, which spares most palms a second pass of the ridge reader."""
    contrast = block_means(ridge_band(halve(image))[1])
    inked = contrast > INKED * np.quantile(contrast, 0.9)
    solid = ndimage.binary_dilation(depth_of(inked) > THIN, iterations=THIN)
    islands, count = ndimage.label(solid)
    if not count:
        return False
    largest = islands == np.bincount(islands[solid]).argmax()
    return largest.sum() > PALM_SHARE * solid.sum() and depth_of(ndimage.binary_fill_holes(largest)).max() > PALM_DEPTH


def _place(tip: Piece, skin: np.ndarray, block: float, shape: tuple[int, ...]) -> tuple[Box, np.ndarray]:
    """The box in the source's pixels, and which of the blocks in it are this finger's or the paper around it."""
    own = np.zeros(skin.shape, bool)
    own[tip.index] = True
    own |= ndimage.binary_dilation(own, np.ones((3, 3)), MARGIN) & ~ndimage.binary_dilation(skin & ~own)
    ((rows, columns),) = ndimage.find_objects(own.astype(int))
    left, top = round(columns.start * block), round(rows.start * block)
    right, bottom = min(round(columns.stop * block), shape[1]), min(round(rows.stop * block), shape[0])
    return Box(left, top, right - left, bottom - top), own[rows, columns]


def _finger(whole: Record, position: int, box: Box, own: np.ndarray | None) -> Record:
    return Record(
        functools.partial(_cut_out, whole, box, own),
        declared_ppi=whole.declared_ppi,
        ppi_source=whole.ppi_source,
        position=position,
        size=(box.width, box.height),
        format=whole.format,
    )


def _cut_out(whole: Record, box: Box, own: np.ndarray | None) -> np.ndarray:
    """What reaches into the box from its neighbours fades to the tone of the paper."""
    pixels = square_pixels(whole)[box.top : box.top + box.height, box.left : box.left + box.width]
    if not pixels.size:
        raise UnreadableError("its box lies outside the image; ask for the file again")
    if own is None:
        return np.ascontiguousarray(pixels)
    weight = blur(cv2.resize(own.astype(np.float32), pixels.shape[::-1]), 2.0)
    paper = np.quantile(pixels, 0.9)
    return (paper + weight * (pixels - paper)).round().astype(np.uint8)
