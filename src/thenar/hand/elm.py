"""An Extreme Learning Machine: a random hidden layer, and a ridge solution for the output."""

import functools
from dataclasses import dataclass

import numpy as np

HIDDEN = 1000
RIDGE = 1.0


@functools.lru_cache(maxsize=2)
def _hidden_layer(seed: int, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    # NumPy promises that this generator's stream never changes, which a saved model relies on.
    rng = np.random.RandomState(seed)
    return rng.normal(0, inputs**-0.5, (inputs, HIDDEN)).astype(np.float32), rng.uniform(-1, 1, HIDDEN).astype(
        np.float32
    )


@dataclass(frozen=True)
class Elm:
    seed: int
    mean: np.ndarray
    spread: np.ndarray
    weights: np.ndarray  # hidden units by classes

    @classmethod
    def fit(cls, features: np.ndarray, classes: np.ndarray, seed: int) -> "Elm":
        spread = features.std(0) + 0.05 * features.std() + 1e-6  # one example has none of its own
        blank = cls(seed, features.mean(0), spread, np.empty(0))
        hidden = blank._hidden(features).astype(float)
        sums = np.zeros((classes.max() + 1, HIDDEN))
        np.add.at(sums, classes, hidden)
        weights = np.linalg.solve(hidden.T @ hidden + RIDGE * np.eye(HIDDEN), sums.T)
        return cls(seed, blank.mean, spread, weights.astype(np.float32))

    def outputs(self, features: np.ndarray) -> np.ndarray:
        """Near 1 for the likeliest class, and near 0 for the rest."""
        return self._hidden(features) @ self.weights

    def _hidden(self, features: np.ndarray) -> np.ndarray:
        weights, biases = _hidden_layer(self.seed, features.shape[-1])
        return 0.5 + 0.5 * np.tanh(0.5 * ((features - self.mean) / self.spread @ weights + biases))
