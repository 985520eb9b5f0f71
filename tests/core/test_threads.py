import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from random_minutiae import pair

from thenar import Parameters, compare, score_matrix


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_splitting_one_comparison_changes_nothing(preset):
    a, b = pair(1, 1500)
    alone, split = (compare(a, b, parameters=Parameters(preset), workers=workers) for workers in (1, 4))
    assert (alone.score, alone.similarity) == (split.score, split.similarity)
    assert np.array_equal(alone.pairs, split.pairs)


def test_threads_may_share_templates_under_different_parameters():
    a, b = pair(2, 300)
    choices = [Parameters(), Parameters("paper")] * 40
    with ThreadPoolExecutor(8) as pool:
        scores = list(pool.map(lambda parameters: compare(a, b, parameters=parameters).score, choices))
    assert scores == [compare(a, b, parameters=parameters).score for parameters in choices]


def test_other_threads_run_during_a_batch():
    prints = [template for seed in range(10) for template in pair(seed, 1000)]
    progress, stop, interval = [], threading.Event(), sys.getswitchinterval()

    def count():
        while not stop.wait(0.0005):
            progress.append(1)

    sys.setswitchinterval(100)  # so that only a release of the GIL lets the counter run
    try:
        threading.Thread(target=count).start()
        before = len(progress)
        score_matrix(prints, prints, workers=1)
        assert len(progress) > before
    finally:
        stop.set()
        sys.setswitchinterval(interval)


FORK = """
import os, signal, numpy, thenar
prints = [thenar.Template.from_minutiae(numpy.random.default_rng(s).random((200, 3)) * (700, 700, 6)) for s in range(8)]
before = thenar.score_matrix(prints, prints, workers=4)
if not os.fork():
    signal.alarm(60)
    os._exit(int((thenar.score_matrix(prints, prints, workers=4) != before).any()))
assert os.wait()[1] == 0
assert (thenar.score_matrix(prints, prints, workers=4) == before).all()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_child_forked_after_threaded_work_does_not_hang():
    assert subprocess.run([sys.executable, "-c", FORK], timeout=120).returncode == 0
