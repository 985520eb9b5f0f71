"""Consolidation, slowly and plainly, as a check on the core's. Points are x, y with y up; angles are radians."""

from dataclasses import dataclass

import numpy as np

NO_EVIDENCE = -10
BLOCK = 16  # the core predicts this many minutiae before it pairs any of them


def wrapped(angle):
    return (angle + np.pi) % (2 * np.pi) - np.pi


def rotation(angle):
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


class Print:
    def __init__(self, template):
        minutiae = template.columns
        self.template = template
        self.at = minutiae.xy * (1, -1)
        self.direction = minutiae.direction
        self.kind = minutiae.kind
        known = 0.05 + 0.009 * minutiae.quality if template.extracted else 0.6 + 0.002 * minutiae.quality
        self.repeats = np.where(minutiae.quality > 0, known, 0.7)
        closeness = (1 - ((self.at[:, None] - self.at) ** 2).sum(2) / 56**2).clip(0)
        alike = np.abs(wrapped(self.direction[:, None] - self.direction)) < np.pi / 4
        self.crowding = np.floor(16 * ((closeness * alike).sum(1) - 1) + 1e-9) / 16

    def covers(self, point):
        return self.template.covers(np.floor(point * (1, -1) + 0.5))


@dataclass
class Prediction:
    at: np.ndarray
    turn: float
    strain: float
    gap: float  # to the nearest anchor


def warp(point, starts, ends, turns, p):
    """Moving least squares: a free rotation and a strain that stiffness holds back, fitted to the anchors nearby."""
    others = (starts != point).any(1)
    if not others.any():
        return None
    offsets = starts[others] - point
    moves = (ends - starts)[others]
    distances = np.hypot(*offsets.T)
    weights = (1 + (distances / p.warp_scale) ** 2) ** -2
    mean_offset, mean_move, mean_turn = (np.average(values, 0, weights) for values in (offsets, moves, turns[others]))
    spread = (weights * (offsets - mean_offset).T) @ (offsets - mean_offset)
    flow = (weights * (moves - mean_move).T) @ (offsets - mean_offset)

    leverage = p.lever * weights.sum()
    sine = (flow[1, 0] - flow[0, 1] + leverage * mean_turn) / (np.trace(spread) + leverage)
    turning = np.array([[-(sine**2) / 2, -sine], [sine, -(sine**2) / 2]])
    stretching = (flow - turning @ spread) @ np.linalg.inv(spread + p.stiffness * np.eye(2))
    turn = (sine + mean_turn) / 2
    if distances.min() >= 2 * p.reach or abs(turn) >= 1:
        return None
    strain = (((stretching + stretching.T) / 2) ** 2).sum()
    return Prediction(point + mean_move - (turning + stretching) @ mean_offset, turn, strain, distances.min())


class Pairing:
    """Pairs of minutiae, with `b` laid on `a` by the seed."""

    def __init__(self, a, b, seed, p):
        self.a, self.b, self.p = a, b, p
        i, j = seed
        self.angle = b.direction[j] - a.direction[i]
        self.b_on_a = a.at[i] + (b.at - b.at[j]) @ rotation(self.angle)
        self.to_b = lambda point: b.at[j] + rotation(self.angle) @ (point - a.at[i])
        self.pairs = [(i, j)]

    def anchors(self, first=0):
        i, j = np.array(self.pairs[first:], int).reshape(-1, 2).T
        return self.a.at[i], self.b_on_a[j], wrapped(self.b.direction[j] - self.a.direction[i] - self.angle)

    def gaps(self):
        """From each minutia of `a` to the nearest pair."""
        return np.linalg.norm(self.a.at[:, None] - self.anchors()[0], axis=2).min(1, initial=np.inf)

    def possible_mates(self, i, prediction):
        """The odds against chance of each minutia of `b` that could be the mate."""
        a, b, p = self.a, self.b, self.p
        variance = p.position_noise**2 + (p.drift * prediction.gap) ** 2
        radius = min(int(p.search_spread * np.sqrt(variance)), p.max_search)
        distances = np.linalg.norm(b.at - self.to_b(prediction.at), axis=1)
        turns = wrapped(b.direction - a.direction[i] - self.angle - prediction.turn)
        for j in np.flatnonzero((distances < radius) & (np.abs(turns) < np.radians(p.max_turn))):
            in_place = (1 + distances[j] ** 2 / (p.tails * variance)) ** -4 / (2 * np.pi * variance)
            in_line = (1 + (turns[j] / np.radians(p.direction_noise)) ** 2 / p.tails) ** -4
            chance = p.chance_density * (1 + p.crowding_weight * (a.crowding[i] + b.crowding[j]) / 2)
            kinds = 1
            if a.kind[i] and b.kind[j]:
                kinds += p.kind_weight if a.kind[i] == b.kind[j] else -p.kind_weight
            yield a.repeats[i] * b.repeats[j] * kinds * in_place * in_line / chance, j

    def worth(self, odds, prediction):
        return np.log(odds) - self.p.strain_weight * prediction.strain

    def miss(self, repeats, prediction):
        return self.p.miss_weight * max(1 - (prediction.gap / self.p.reach) ** 2, 0) * np.log(1 - repeats)

    def miss_in_a(self, i, prediction):
        return self.miss(self.a.repeats[i], prediction) if self.b.covers(self.to_b(prediction.at)) else 0


def next_front(pairing, visited):
    """The unvisited minutiae next to the pairs, and whether the first step fell short of them."""
    p = pairing.p
    gaps = np.where(visited, np.inf, pairing.gaps())
    doublings = 0
    while True:
        limit_squared = min(p.first_step**2 * 2**doublings, p.reach**2)
        front = np.flatnonzero(np.round(gaps**2) < limit_squared)
        if len(front) >= 2 or limit_squared == p.reach**2:
            return front, doublings > 0
        doublings += 1


def visit(pairing, i, prediction):
    taken = {j for _, j in pairing.pairs}
    free = [(odds, j) for odds, j in pairing.possible_mates(i, prediction) if j not in taken]
    odds, j = max(free, default=(0, None))
    if odds < pairing.p.growth_odds:
        return 2 * pairing.miss_in_a(i, prediction)
    pairing.pairs.append((i, j))
    return pairing.worth(odds, prediction)


def grow(pairing):
    p = pairing.p
    visited = np.arange(len(pairing.a.at)) == pairing.pairs[0][0]
    total = peak = before_last_front = 0
    while total > p.give_up_share * peak - p.give_up:
        front, distant = next_front(pairing, visited)
        if not len(front):
            break
        visited[front] = True
        first = 0 if distant else max(min(before_last_front, len(pairing.pairs) - int(p.front_anchors)), 0)
        before_last_front = len(pairing.pairs)
        for block in np.split(front, range(BLOCK, len(front), BLOCK)):
            predictions = {i: warp(pairing.a.at[i], *pairing.anchors(first), p) for i in block}
            total += sum(visit(pairing, i, prediction) for i, prediction in predictions.items() if prediction)
        peak = max(peak, total)
    return peak


def pair_afresh(pairing):
    p = pairing.p
    anchors = pairing.anchors()
    predictions = {i: warp(pairing.a.at[i], *anchors, p) for i in np.flatnonzero(pairing.gaps() < p.reach)}
    predictions = {i: prediction for i, prediction in predictions.items() if prediction}
    possible = [
        (odds, i, j) for i, prediction in predictions.items() for odds, j in pairing.possible_mates(i, prediction)
    ]
    mates = {}
    total = 0
    for odds, i, j in sorted(possible, reverse=True):
        if odds >= p.review_odds and i not in mates and j not in mates.values():
            mates[i] = j
            total += pairing.worth(odds, predictions[i])
    pairing.pairs = list(mates.items())
    return total + sum(pairing.miss_in_a(i, prediction) for i, prediction in predictions.items() if i not in mates)


def misses_in_b(pairing):
    in_a, in_b, turns = pairing.anchors()
    total = 0
    for j in set(range(len(pairing.b.at))) - {j for _, j in pairing.pairs}:
        prediction = warp(pairing.b_on_a[j], in_b, in_a, -turns, pairing.p)
        if prediction and pairing.a.covers(prediction.at):
            total += pairing.miss(pairing.b.repeats[j], prediction)
    return total


def consolidate(a, b, seeds, min_growth, p):
    """The evidence, the best growth before refinement, and the pairs. `a` is the smaller template."""
    a, b = Print(a), Print(b)
    best_evidence, best_growth, best_pairs = NO_EVIDENCE, 0, []
    explained = set()
    for seed in seeds[: int(p.seeds)]:
        if seed in explained or best_growth >= p.beyond_doubt:
            continue
        pairing = Pairing(a, b, seed, p)
        evidence = growth = grow(pairing)
        best_growth = max(best_growth, growth)
        if len(pairing.pairs) < 3 or growth < max(best_growth - p.review_margin, min_growth):
            continue
        if growth < p.beyond_doubt:
            pair_afresh(pairing)
            evidence = pair_afresh(pairing) + misses_in_b(pairing)
        explained |= set(pairing.pairs)
        if evidence > best_evidence:
            best_evidence, best_pairs = evidence, pairing.pairs
    return best_evidence, best_growth, best_pairs


def statistic(a, b, relaxed, support, p):
    """What the calibration is given, and the pairs, under the open gate. `relaxed` is the pairs, best first."""
    strictness = np.clip((len(b) - 150) / 450, 0, 1)
    needed = strictness * p.min_support_open
    if support < needed:
        return NO_EVIDENCE + support, []
    seeds = relaxed if support >= 2 * needed else relaxed[: int(p.doubtful_seeds)]
    evidence, growth, pairs = consolidate(a, b, seeds, strictness * p.min_growth, p)
    return max(evidence, NO_EVIDENCE + strictness * min(growth, p.max_unreviewed)) + support, pairs
