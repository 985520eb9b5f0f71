"""Random runs of every change, against a plain model, with fewer and more prints than are searched unscreened."""

import itertools
import shutil
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from random_minutiae import pair

from thenar import Gallery, compare
from thenar.extraction.edits import Edits
from thenar.extraction.inputs import ReadOptions
from thenar.operations import enrolment
from thenar.operations.inputs import Input

UNSCREENED = 300
CROWD = 297
FINGERS = [pair(seed, 60) for seed in range(6)]
LIFT = pair(50, 90)[0]
LEFT_OUT = {
    "left": LIFT.minutiae[:, 0] > 200,
    "right": LIFT.minutiae[:, 0] < 270,
    "whole": np.zeros(len(LIFT), bool),
}
PEOPLE = ["ann", "bob", "cat"]
CASES = ["case 1", "case 2"]

facts = st.dictionaries(st.sampled_from(["county", "year"]), st.sampled_from(["a", "b"]), max_size=2)
positions = st.sampled_from([0, 2, 3, 7])
fingers = st.integers(0, len(FINGERS) - 1)
picks = st.lists(st.integers(0, 99), max_size=2)


class Machine(RuleBasedStateMachine):
    """The model maps each identity and template to its facts."""

    def __init__(self, crowd, folder, sizes):
        super().__init__()
        folder.mkdir()
        self.paths = (folder / f"{number}.db" for number in itertools.count())
        self.gallery = Gallery(shutil.copy(crowd, next(self.paths)))
        self.model = {}
        self.copies = []
        self.sizes = sizes

    def held(self, gallery):
        rows = [row for row in gallery.prints() + gallery.prints(unsolved=True) if row.identity in PEOPLE + CASES]
        stored = {row.print: gallery.stored(row.print) for row in rows}
        return {number: ((one.identity, one.template), one.facts.meta) for number, one in stored.items()}

    def choose(self, identity, picks):
        """Some of the identity's prints by their numbers, or all of them for None."""
        own = {number: key for number, (key, _) in self.held(self.gallery).items() if key[0] == identity}
        if picks is None:
            return None, list(own.values())
        numbers = {list(own)[pick % len(own)] for pick in picks}
        return numbers, [own[number] for number in numbers]

    def anyone(self, pick):
        names = sorted({identity for identity, _ in self.model})
        return names[pick % len(names)]

    @initialize(count=st.integers(0, 5))
    def start(self, count):
        for finger in range(count):
            self.enrol(PEOPLE[finger % 3], finger, 3, {})

    @rule(identity=st.sampled_from(PEOPLE), finger=fingers, position=positions, meta=facts)
    def enrol(self, identity, finger, position, meta):
        key = identity, FINGERS[finger][0].with_position(position)
        assert bool(self.gallery.enroll(*key, meta=meta)) == (key not in self.model)
        self.model[key] = self.model.get(key, {}) | meta

    @rule(case=st.sampled_from(CASES), part=st.sampled_from(list(LEFT_OUT)), meta=facts)
    def file(self, case, part, meta):
        deleted = tuple(np.flatnonzero(LEFT_OUT[part]).tolist())
        lift = Input(LIFT.to_bytes(), "lift", edits=Edits(deleted) if deleted else None)
        done = enrolment.enroll(
            self.gallery, [(case, lift)], ReadOptions(), filing=enrolment.Filing(meta, unsolved=True)
        )
        key = case, lift.read(ReadOptions(mark=True)).template
        assert (done.enrolled, done.replaced) == (key not in self.model, 0)
        self.model[key] = self.model.get(key, {}) | meta

    @precondition(lambda self: self.model)
    @rule(who=st.integers(0, 9), to=st.integers(0, 9), picks=st.none() | picks)
    def rename(self, who, to, picks):
        identity = self.anyone(who)
        names = PEOPLE if identity in PEOPLE else CASES
        new = names[to % len(names)]
        numbers, keys = self.choose(identity, picks)
        assert self.gallery.rename(identity, new, prints=numbers, join=True) == len(keys)
        moved = {template: self.model.pop((identity, template)) for _, template in keys}
        for template, meta in moved.items():
            self.model[new, template] = self.model.get((new, template), {}) | meta

    @precondition(lambda self: self.model)
    @rule(who=st.integers(0, 9), picks=st.none() | picks)
    def remove(self, who, picks):
        identity = self.anyone(who)
        numbers, keys = self.choose(identity, picks)
        assert self.gallery.remove(identity, prints=numbers) == len(keys)
        for key in keys:
            del self.model[key]

    @rule()
    def backup(self):
        self.gallery.backup(path := next(self.paths))
        self.copies.append((path, dict(self.model)))

    @precondition(lambda self: self.copies)
    @rule(which=st.integers(0, 9))
    def merge(self, which):
        path, model = self.copies[which % len(self.copies)]
        assert self.gallery.merge(path, join=True) == len(model.keys() - self.model.keys())
        for key, meta in model.items():
            self.model[key] = meta | self.model.get(key, {})

    @precondition(lambda self: self.copies)
    @rule()
    def restore(self):
        path, model = self.copies[-1]
        shutil.copyfile(path, self.gallery.path)
        self.model = dict(model)

    @rule(without_cache=st.booleans())
    def reopen(self, without_cache):
        if without_cache:
            Path(f"{self.gallery.path}.cache").unlink(missing_ok=True)
        self.gallery = Gallery(self.gallery.path)

    @invariant()
    def nothing_vanishes_and_nothing_appears(self):
        held = self.held(self.gallery)
        assert (len(held), dict(held.values())) == (len(self.model), self.model)
        assert len(self.gallery) == CROWD + sum(identity in PEOPLE for identity, _ in self.model)

    @invariant()
    def a_search_agrees_with_compare(self):
        self.sizes.add(len(self.gallery))
        probes = [mate.with_position(2) for _, mate in FINGERS]
        for probe, found in zip(probes, self.gallery.search_many(probes, 3), strict=True):
            best = {}
            for identity, template in self.model:
                if identity in PEOPLE and (result := compare(probe, template, threshold=self.gallery.threshold)):
                    best[identity] = max(result.score, best.get(identity, 0))
            assert {one.identity: one.score for one in found if one.match} == best

    def teardown(self):
        assert self.gallery.check() == []


def test_a_gallery_follows_its_model(tmp_path):
    crowd = Gallery(tmp_path / "crowd.db")
    crowd.enroll_many((f"stranger {k}", pair(100 + k, 16)[0].with_position(2)) for k in range(CROWD))
    folders = (tmp_path / str(number) for number in itertools.count())
    sizes = set()
    run_state_machine_as_test(
        lambda: Machine(crowd.path, next(folders), sizes), settings=settings(max_examples=10, stateful_step_count=25)
    )
    assert min(sizes) < UNSCREENED
    assert {UNSCREENED, UNSCREENED + 1} <= sizes
