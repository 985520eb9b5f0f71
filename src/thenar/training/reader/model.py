"""The ridge reader in PyTorch: a U-Net on cells of 8 px, which steers a bank of linear filters."""

import torch
from torch import nn
from torch.nn import functional

from thenar.extraction.ridges.view import CHANNELS

FOLD = 4  # half-resolution pixels along a cell
FINE, MIDDLE, COARSE = 48, 64, 96  # channels on grids of 8, 16 and 32 px
FLOW, SKIN, CONFIDENCE = slice(0, 2), slice(2, 3), slice(3, 4)


class Conv(nn.Module):
    """A convolution whose weights are one matrix, as the Muon optimiser needs."""

    def __init__(self, before: int, after: int, side: int = 3, stride: int = 1, gain: float = 1.3) -> None:
        super().__init__()
        self.side, self.stride = side, stride
        inputs = side * side * before
        self.weight = nn.Parameter(torch.randn(after, inputs) * gain / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(after))

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        kernels = self.weight.view(len(self.weight), self.side, self.side, -1).permute(0, 3, 1, 2)
        return functional.conv2d(maps, kernels, self.bias, self.stride, self.side // 2)


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = Conv(width, width)
        self.second = Conv(width, width, gain=0.3)

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        return torch.relu(maps + self.second(torch.relu(self.first(maps))))


class RidgeReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        folded = CHANNELS * FOLD**2
        self.fine = nn.Sequential(Conv(folded, FINE), nn.ReLU(), Conv(FINE, FINE), nn.ReLU())
        self.middle = nn.Sequential(Conv(FINE, MIDDLE, stride=2), nn.ReLU(), Residual(MIDDLE))
        self.coarse = nn.Sequential(
            Conv(MIDDLE, COARSE, stride=2), nn.ReLU(), Residual(COARSE), Residual(COARSE), Conv(COARSE, MIDDLE, 1)
        )
        self.middle_again = nn.Sequential(Residual(MIDDLE), Conv(MIDDLE, FINE, 1))
        self.fine_again = nn.Sequential(Conv(FINE, FINE), nn.ReLU())
        self.filters = Conv(folded, FINE, gain=0.7)
        self.gates = Conv(FINE, FINE, 1, gain=0.5)
        self.pattern = Conv(FINE, FOLD**2, gain=0.2)
        self.maps = Conv(FINE, 4, 1, gain=0.2)

    def forward(self, view: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The pattern at half resolution, and for each cell the flow and the logits of skin and confidence."""
        cells = functional.pixel_unshuffle(view, FOLD)
        fine = self.fine(cells)
        middle = self.middle(fine)
        middle = self.middle_again(middle + _doubled(self.coarse(middle)))
        fine = self.fine_again(fine + _doubled(middle))
        # The context chooses among filters, as an orientation chooses a Gabor filter.
        steered = fine + self.filters(cells) * torch.sigmoid(self.gates(fine))
        return functional.pixel_shuffle(self.pattern(steered), FOLD), self.maps(fine)


def _doubled(maps: torch.Tensor) -> torch.Tensor:
    return functional.interpolate(maps, scale_factor=2, mode="nearest")
