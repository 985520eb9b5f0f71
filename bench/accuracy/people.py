"""Fused searches and double enrolments of real fingers. Usage: python -m bench.accuracy.people"""

import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np

import thenar
from bench.common.real_data import fingers, person
from bench.common.templates import read_all

PLANTED = 10


def minex():
    """Each person's first and second impressions, by finger. Only fingers that have both count."""
    paths = fingers("minex")
    read = {path.stem: template for path, template in zip(paths, read_all(paths), strict=True) if template}
    people = {}
    for path in paths:
        name = path.stem[:-1]
        if f"{name}a" in read and f"{name}b" in read:
            people.setdefault(str(person(path)), {})[int(name.split("_")[1])] = read[f"{name}a"], read[f"{name}b"]
    return people


def fusion(people, folder):
    """Real. Each person is enrolled with two fingers, and sought with one and with both, for every pair of fingers."""
    missed, trials, false, best_stranger = np.zeros(2, int), np.zeros(2, int), np.zeros(2, int), np.zeros(2)
    for chosen in combinations(sorted({finger for own in people.values() for finger in own}), 2):
        present = {name: [own[k] for k in chosen] for name, own in people.items() if set(chosen) <= set(own)}
        gallery = thenar.Gallery(folder / f"{chosen}.db")
        gallery.enroll_many((name, first) for name, pairs in present.items() for first, _ in pairs)
        for name, pairs in present.items():
            probes = [second for _, second in pairs]
            for fused, found in [*((0, gallery.search(one)) for one in probes), (1, gallery.search_person(probes))]:
                trials[fused] += 1
                missed[fused] += not any(one.match and one.identity == name for one in found)
                false[fused] += sum(one.match and one.identity != name for one in found)
                best_stranger[fused] = max(best_stranger[fused], *(one.score for one in found if one.identity != name))
    for k, label in enumerate(("One finger", "Two fused")):
        print(
            f"{label}: {missed[k]} of {trials[k]} missed ({missed[k] / trials[k]:.1%}), {false[k]} false matches; "
            f"the best stranger scores {best_stranger[k]:.0f}"
        )


def planted(people, folder):
    """Real. Everybody is enrolled once, and ten again by their second impressions: all fingers, or one."""
    again = list(people)[-PLANTED:]
    for label, count in (("eight fingers", 8), ("two fingers", 2), ("one finger", 1)):
        gallery = thenar.Gallery(folder / f"{label}.db")
        gallery.enroll_many((name, first) for name, own in people.items() for first, _ in list(own.values())[:count])
        gallery.enroll_many((f"{name} again", two[1]) for name in again for two in list(people[name].values())[:count])
        truth = {(name, f"{name} again") for name in again}
        found = {(one.first.identity, one.second.identity) for one in gallery.duplicates()}
        print(f"People with {label}: {len(found & truth)} of {len(truth)} found, and {len(found - truth)} others")


if __name__ == "__main__":
    everybody = minex()
    with tempfile.TemporaryDirectory() as scratch:
        fusion(everybody, Path(scratch))
        planted(everybody, Path(scratch))
