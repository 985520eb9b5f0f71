"""The paper's network in PyTorch, with small heads for the hand, the centre and the masks."""

import copy
import itertools
from collections.abc import Iterable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from thenar.extraction.registration import view
from thenar.extraction.registration.network import CLASSES, FORMAT, OUTPUTS
from thenar.training.exporting import export

WIDTHS = (view.CHANNELS, 16, 24, 32, 48, 64, 96, 128, 256)
LEARNING_RATE = 4e-3


class RotationNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Pooling comes straight after each convolution, so that what follows works on a quarter as much.
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(before, after, 3 if depth else 9, padding="same", bias=False),
                nn.MaxPool2d(3, 2, 1),
                nn.BatchNorm2d(after),
                nn.ELU(),
            )
            for depth, (before, after) in enumerate(itertools.pairwise(WIDTHS))
        )
        self.verdict = nn.Sequential(nn.Flatten(), nn.Dropout(0.05), nn.Linear(WIDTHS[-1], CLASSES + 3))
        self.context = nn.Conv2d(WIDTHS[3] + WIDTHS[5], 12, 3, padding="same")
        self.masks = nn.Conv2d(WIDTHS[2] + 12, 2, 3, padding="same")

    def forward(self, views: torch.Tensor) -> tuple[torch.Tensor, ...]:
        maps = list(itertools.accumulate(self.layers, lambda seen, layer: layer(seen), initial=views))
        classes, right, centre = self.verdict(maps[-1]).split([CLASSES, 1, 2], 1)
        context = functional.elu(self.context(torch.cat([maps[3], _enlarge(maps[5], 4)], 1)))
        masks = self.masks(torch.cat([maps[2], _enlarge(context, 2)], 1))
        if self.training:
            return classes, right, centre, masks
        return classes.softmax(1), right.sigmoid(), centre, masks.sigmoid()


def _enlarge(maps: torch.Tensor, times: int) -> torch.Tensor:
    return functional.interpolate(maps, scale_factor=times, mode="nearest")


def fit(batches: Iterable[list[np.ndarray]], steps: int, seed: int) -> RotationNetwork:
    """Each batch holds views and their four targets, with channels last."""
    torch.manual_seed(seed)
    network = RotationNetwork().to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps + 1, pct_start=0.1)
    for batch in batches:
        views, classes, right, centre, masks = map(torch.from_numpy, batch)
        said = network(views.permute(0, 3, 1, 2))
        loss = (
            functional.cross_entropy(said[0], classes)
            + 0.3 * functional.binary_cross_entropy_with_logits(said[1], right)
            + 2 * functional.smooth_l1_loss(said[2], centre, beta=0.1)
            + 2 * functional.binary_cross_entropy_with_logits(said[3], masks.permute(0, 3, 1, 2))
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def to_onnx(network: RotationNetwork) -> bytes:
    plain = copy.deepcopy(network).to(memory_format=torch.contiguous_format)
    blank = torch.zeros(1, view.CHANNELS, view.SIZE, view.SIZE)
    model = export(plain, blank, FORMAT, input_names=["channels"], output_names=OUTPUTS)
    return model.SerializeToString()
