"""A small network as the core runs it, in integers. csrc/kernels/network.h reads the bytes."""

from collections.abc import Sequence

import numpy as np

HIDDEN_SHIFT = 8  # bits that a hidden layer's sums lose, on their way to a byte
OUTPUTS_AT_ONCE = 64
LARGEST_INPUT = LARGEST_WEIGHT = 127
LARGEST_ACTIVATION = 0.9999  # the quantile of a hidden unit that must fit in an input

Layer = tuple[np.ndarray, np.ndarray]  # weights shaped (outputs, inputs), and biases


def in_integers(layers: Sequence[Layer], inputs: np.ndarray, output_unit: float | None = None) -> bytes:
    """From layers that take the core's bytes, with a ReLU between them, and some typical `inputs`.

    An output of 1 becomes `output_unit`. With none, only its sign is kept.
    """
    content = []
    gains = np.full(inputs.shape[1], 1 << HIDDEN_SHIFT)
    for depth, (weights, biases) in enumerate(layers, 1):
        weights = weights * (1 << HIDDEN_SHIFT) / gains
        gains = LARGEST_WEIGHT / np.abs(weights).max(1).clip(1e-9)
        rounding = 0
        if depth < len(layers):
            largest = np.quantile(inputs @ weights.T + biases, LARGEST_ACTIVATION, 0).clip(1e-3)
            gains = np.minimum(gains, (LARGEST_INPUT << HIDDEN_SHIFT) / largest)
            rounding = 1 << HIDDEN_SHIFT - 1
        elif output_unit:
            if output_unit > gains.min():
                raise ValueError(f"the last layer's weights allow a unit of only {gains.min():.0f}")
            gains[:] = output_unit
        whole = np.rint(weights * gains[:, None])
        usual = inputs.mean(0)  # the biases make up for what rounding the weights does to it
        offsets = np.rint(gains * (biases + weights @ usual) - whole @ usual + rounding)
        content += _laid_out(whole, offsets)
        inputs = ((inputs @ whole.T + offsets) // (1 << HIDDEN_SHIFT)).clip(0, LARGEST_INPUT)
    return b"".join(content)


def _laid_out(weights: np.ndarray, biases: np.ndarray) -> list[bytes]:
    spare = -len(biases) % OUTPUTS_AT_ONCE
    blocks = np.pad(weights, [(0, spare), (0, 0)]).reshape(-1, OUTPUTS_AT_ONCE, weights.shape[1] // 4, 4)
    return [blocks.transpose(0, 2, 1, 3).astype(np.int8).tobytes(), np.pad(biases, (0, spare)).astype("<i4").tobytes()]
