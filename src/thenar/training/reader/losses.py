"""How far the reader's answers are from a batch's."""

import torch
from torch.nn import functional

from thenar.training.reader.model import CONFIDENCE, FLOW, FOLD, SKIN

OFF_SKIN_WEIGHT = 0.15  # of the pattern, which should be flat there
FALSE_SKIN_WEIGHT = 2  # printing that is taken for skin makes strangers match
MINUTIA_WEIGHT = 5  # times the incoherence of the true pattern, which peaks at minutiae
FLOW_WEIGHT, SKIN_WEIGHT, CONFIDENCE_WEIGHT = 0.25, 0.3, 0.2
DISAGREEMENT_WEIGHT = 0.2


def reading_loss(pattern: torch.Tensor, maps: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    """The four terms: pattern, flow, skin and confidence."""
    true_pattern, trust, skin = answers.split(1, 1)
    off_skin = (skin < 0.1).float()
    flow, coherence = _flow(true_pattern)
    emphasis = functional.interpolate(1 + MINUTIA_WEIGHT * (1 - coherence).clamp(0, 0.4), scale_factor=FOLD)
    pattern_error = trust * emphasis * (pattern - true_pattern) ** 2 + OFF_SKIN_WEIGHT * off_skin * pattern**2

    cell_trust, cell_off_skin, cell_skin = _cells(torch.cat([trust, off_skin, (skin > 0.9).float()], 1)).split(1, 1)
    flow_error = cell_trust * ((maps[:, FLOW] - flow) ** 2).sum(1, keepdim=True)
    skin_error = cell_skin * functional.softplus(
        -maps[:, SKIN]
    ) + FALSE_SKIN_WEIGHT * cell_off_skin * functional.softplus(maps[:, SKIN])
    # The reader learns to tell how well it has just done.
    success = ((_agreement(pattern.detach(), true_pattern) - 0.4) / 0.55).clamp(0, 1) * (1 - cell_off_skin)
    confidence_error = functional.binary_cross_entropy_with_logits(
        maps[:, CONFIDENCE], success, (cell_trust + cell_off_skin).clamp(max=1)
    )
    return torch.stack(
        [
            pattern_error.mean(),
            FLOW_WEIGHT * flow_error.mean(),
            SKIN_WEIGHT * skin_error.mean(),
            CONFIDENCE_WEIGHT * confidence_error,
        ]
    )


def disagreement(first: tuple[torch.Tensor, ...], second: tuple[torch.Tensor, ...]) -> torch.Tensor:
    """Between two readings of the same views, each a pattern and its maps. It needs no answers."""
    (pattern_a, maps_a), (pattern_b, maps_b) = first, second
    chances = slice(SKIN.start, CONFIDENCE.stop)
    apart = functional.mse_loss(maps_a[:, chances].sigmoid(), maps_b[:, chances].sigmoid())
    return DISAGREEMENT_WEIGHT * (functional.mse_loss(pattern_a, pattern_b) + apart)


def _cells(values: torch.Tensor) -> torch.Tensor:
    """Summing whole rows first is quicker than pooling alone."""
    return functional.avg_pool2d(values.unflatten(2, (-1, FOLD)).sum(3), (1, FOLD), divisor_override=FOLD**2)


def _around(cells: torch.Tensor, side: int) -> torch.Tensor:
    return functional.avg_pool2d(cells, side, 1, side // 2, count_include_pad=False)


def _agreement(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    product, power_a, power_b = _around(_cells(torch.cat([a * b, a * a, b * b], 1)), 3).split(1, 1)
    return product / (power_a * power_b + 1e-4).sqrt()


def _flow(pattern: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each cell, the ridges' doubled angle as a unit vector, and how coherent they are within it."""
    scharr = torch.outer(torch.tensor([3.0, 10, 3]), torch.tensor([-1.0, 0, 1])) / 32
    padded = functional.pad(pattern, (1, 1, 1, 1), "replicate")
    gx, gy = functional.conv2d(padded, torch.stack([scharr, scharr.T])[:, None]).split(1, 1)
    tensor = _cells(torch.cat([gy * gy - gx * gx, 2 * gx * gy, gx * gx + gy * gy], 1))
    doubled, energy = tensor[:, :2], tensor[:, 2:]
    smooth = doubled + 3 * _around(doubled, 3)
    return smooth / (_length(smooth) + 1e-4), _length(doubled) / (energy + 1e-4)


def _length(vectors: torch.Tensor) -> torch.Tensor:
    return torch.hypot(vectors[:, :1], vectors[:, 1:])
