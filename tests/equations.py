"""The published equations in plain NumPy: the slow twin of the core."""

import numpy as np
from scipy.special import expit, ndtr


def wrap(angle):
    return (angle + np.pi) % (2 * np.pi) - np.pi


def cylinder_sums(minutiae, p):
    """Each cell's sum over mu_psi, shaped (minutia, layer, row, column). A bit is set from 1 up."""
    at, theta = minutiae[:, 0] - 1j * minutiae[:, 1], minutiae[:, 2]
    steps = (np.arange(8) - 3.5) * p.radius / 4
    cells = steps + 1j * steps[:, None]
    layers = -np.pi + (np.arange(5) + 0.5) * 2 * np.pi / 5
    sums = []
    for i in range(len(at)):
        others = np.arange(len(at)) != i
        d = np.abs((at[i] + cells * np.exp(1j * theta[i]))[..., None] - at[others])
        spatial = np.exp(-(d**2) / (2 * p.sigma_s**2)) / (p.sigma_s * np.sqrt(2 * np.pi)) * (d <= 3 * p.sigma_s)
        offset, sigma = wrap(layers[:, None] - (theta[i] - theta[others])), np.radians(p.sigma_d)
        mass = ndtr((offset + np.pi / 5) / sigma) - ndtr((offset - np.pi / 5) / sigma)
        sums.append(np.einsum("rcn,kn->krc", spatial, mass) * (np.abs(cells) <= p.radius))
    return np.array(sums) / p.mu_psi


def unpack(words):
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").astype(bool)


def similarities(a, b):
    return 1 - np.sqrt((a[:, None] ^ b).sum(2)) / np.add.outer(np.sqrt(a.sum(1)), np.sqrt(b.sum(1)))


def gate(a, b, shift, turn):
    """On the core's grid of 8 px and 256 directions."""
    places = [np.floor(t.pose.to_palm(t.minutiae[:, :2]) / 8) for t in (a, b)]
    turns = [np.floor((t.minutiae[:, 2] - t.pose.rotation) * 128 / np.pi + 1e-6) for t in (a, b)]
    near = (np.abs(places[0][:, None] - places[1]) <= shift // 8).all(2)
    return near & (np.abs((np.subtract.outer(*turns) + 128) % 256 - 128) <= turn * 256 // 360)


def normalise(s):  # eq. 1
    return (1 - (s.sum(0) - s + s.sum(1, keepdims=True) - s) / (sum(s.shape) - 2)) * s


def relax(a, b, initial, p):
    """Equations 2 to 5, for the paired rows of `a` and `b`: the similarity, and the pairs that make it."""
    lines = [np.subtract.outer(*[m[:, 0] - 1j * m[:, 1]] * 2).T for m in (a, b)]
    longer = np.maximum(*map(np.abs, lines))
    base = np.minimum(longer, p.max_stretch / p.distance_mu) if p.max_stretch else longer
    d1 = np.abs(np.abs(lines[0]) - np.abs(lines[1])) / np.maximum(base, 1e-9)
    d2 = np.abs(wrap(np.subtract.outer(a[:, 2], a[:, 2]) - np.subtract.outer(b[:, 2], b[:, 2])))
    d3 = np.abs(wrap((a[:, 2:] - np.angle(lines[0])) - (b[:, 2:] - np.angle(lines[1]))))
    rho = (
        expit(p.distance_tau * (d1 - p.distance_mu))
        * expit(p.direction_tau * (d2 - np.radians(p.direction_mu)))
        * expit(p.radial_tau * (d3 - np.radians(p.radial_mu)))
        * longer**2
        / np.maximum(longer**2 + p.independence**2, 1e-9)
    )
    s = initial
    for _ in range(int(p.iterations)):
        s = p.w_r * s + (1 - p.w_r) * rho @ s / (len(s) - 1)
    best = np.argsort(-s / initial, kind="stable")[: int(p.n_p)]
    return s[best].sum() / p.n_p, best
