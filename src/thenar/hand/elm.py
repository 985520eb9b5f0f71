"""An Extreme Learning Machine: a random hidden layer, and a ridge solution for the output."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

HIDDEN = 1000
RIDGE = 1.0


@functools.lru_cache(maxsize=2)
def _hidden_layer(seed: int, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    # NumPy promises that this generator's stream never changes, which a saved model relies on.
    rng = np.random.RandomState(seed)
    return rng.normal(0, inputs**-0.5, (inputs, HIDDEN)).astype(np.float32), rng.uniform(-1, 1, HIDDEN).astype(
        np.float32
    )


def ridge_weights(hidden: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The ridge solution, from whichever is the smaller system: a row for each example, or one for each unit."""
    examples, units = hidden.shape
    if examples < units:
        targets = np.eye(classes.max() + 1)[classes]
        return hidden.T @ np.linalg.solve(hidden @ hidden.T + RIDGE * np.eye(examples), targets)
    sums = np.zeros((classes.max() + 1, units))
    np.add.at(sums, classes, hidden)
    return np.linalg.solve(hidden.T @ hidden + RIDGE * np.eye(units), sums.T)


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
        return cls(seed, blank.mean, spread, ridge_weights(hidden, classes).astype(np.float32))

    def outputs(self, features: np.ndarray) -> np.ndarray:
        """Near 1 for the likeliest class, and near 0 for the rest."""
        return self._hidden(features) @ self.weights

    def _hidden(self, features: np.ndarray) -> np.ndarray:
        weights, biases = _hidden_layer(self.seed, features.shape[-1])
        return expit((features - self.mean) / self.spread @ weights + biases)
