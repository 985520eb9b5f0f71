"""The network of the learned codes, and its training."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from thenar.base.parallel import Progress, silent
from thenar.training.integers import Layer, in_integers

INPUTS, HIDDEN, BITS = 896, 256, 128  # as in csrc/descriptors/codes.cpp
PREFIXES = 64, 128  # bits; each is a code by itself
INPUT_UNIT = 24
BATCH = 1024  # pairs
LEARNING_RATE, WEIGHT_DECAY, WARM_UP = 3e-3, 0.1, 50
TEMPERATURE = 0.06
SHARPNESS = 1.0, 4.0  # of the tanh that stands for a sign, at the start and at the end

Examples = Callable[[], tuple[np.ndarray, np.ndarray]]


class CodeNetwork(nn.Module):
    def __init__(self, usual_inputs: torch.Tensor) -> None:
        super().__init__()
        self.usual_inputs = usual_inputs
        self.hidden = nn.Linear(INPUTS, HIDDEN)
        self.output = nn.Linear(HIDDEN, BITS, bias=False)
        self.balance = nn.BatchNorm1d(BITS, affine=False, momentum=0.02)  # so that each bit is set half the time

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            hidden = self.hidden((inputs - self.usual_inputs) / INPUT_UNIT).relu()
        return self.balance(self.output(hidden.float()))

    @torch.no_grad()
    def folded(self) -> list[Layer]:
        """Plain layers, whose outputs have the same signs."""
        weights = self.hidden.weight / INPUT_UNIT
        hidden = weights.numpy(), (self.hidden.bias - weights @ self.usual_inputs).numpy()
        return [hidden, (self.output.weight.detach().numpy(), -self.balance.state_dict()["running_mean"].numpy())]


def contrastive_loss(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """InfoNCE: each code of a reading must pick its mate from among the known prints' codes."""
    mates = torch.arange(len(first))
    likenesses = (first[:, :bits] @ second[:, :bits].T / (bits * TEMPERATURE) for bits in PREFIXES)
    return torch.stack([nn.functional.cross_entropy(likeness, mates) for likeness in likenesses]).mean()


def fit_network(examples: Examples, steps: int, seed: int, progress: Progress = silent) -> bytes:
    torch.manual_seed(seed)
    sample = torch.from_numpy(np.concatenate(examples()))
    sample = sample[torch.randperm(len(sample))[: 32 * BATCH]].float()
    network = CodeNetwork(sample.mean(0))
    weights = [values for values in network.parameters() if values.ndim == 2]
    biases = [values for values in network.parameters() if values.ndim == 1]
    optimisers = [
        torch.optim.Muon(weights, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(biases, weight_decay=0),
    ]
    batches: list[torch.Tensor] = []
    for step in progress(range(steps), "Learning", steps):
        if not batches:
            both = torch.from_numpy(np.stack(examples()))
            batches = list(torch.randperm(both.shape[1]).tensor_split(max(both.shape[1] // BATCH, 1)))
        sharpness = np.interp(step, (0, steps), SHARPNESS)
        codes = torch.tanh(sharpness * network(both[:, batches.pop()].flatten(0, 1)))
        contrastive_loss(*codes.chunk(2)).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / WARM_UP, 1 - step / steps)
            optimiser.step()
            optimiser.zero_grad()
    return in_integers(network.folded(), sample.numpy())
