"""The service under load, beside the library.

Usage: python -m bench.timing.load [--seconds 120] [--palms 10000] [--probes 599]

Clients on loopback search a gallery of synthetic palms, and one request in five enrols. They share the machine with the
service. The two take turns of a quarter of the time each, so that a drifting host slows both alike.
"""

import argparse
import itertools
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import thenar
from bench.accuracy.search import palm_dealer, palm_gallery
from bench.common.sketches import sketch
from thenar.base.parallel import threads

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from servers import serving

CLIENTS, TURNS, ENROLS_EVERY = 16, 4, 5


def throughput(jobs, seconds):
    """Each job is repeated on a thread of its own. Gives how often each outcome came, and the time taken."""
    start = time.monotonic()

    def repeat(job):
        outcomes = Counter()
        while time.monotonic() < start + seconds:
            outcomes[job()] += 1
        return outcomes

    with ThreadPoolExecutor(len(jobs)) as pool:
        return sum(pool.map(repeat, jobs), Counter()), time.monotonic() - start


def megabytes(pid):
    """Less the mapped cache, which grows with the gallery."""
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1e3


def main(folder, seconds, palms, probes):
    gallery = palm_gallery(folder, palms)
    contents = [sketch(index, 2).to_bytes() for index in range(probes)]
    numbers = itertools.count(len(gallery) * ENROLS_EVERY)

    def request():
        """The identity to enrol, or None, and the template's bytes."""
        number = next(numbers)
        if number % ENROLS_EVERY:
            return None, contents[number % probes]
        return f"new {number}", palm_dealer().deal(number).to_bytes()

    def by_library():
        identity, content = request()
        template = thenar.Template.from_bytes(content)
        if identity:
            gallery.enroll(identity, template)
        else:
            assert len(gallery.search(template, workers=1)[0].points)  # which the service's answer has too
        return 200

    def by_service(client):
        identity, content = request()
        path, field = (f"/v1/identities/{identity}/prints", "print") if identity else ("/v1/search", "probe")
        answer = client.post(path, files={field: content})
        if answer.status_code == 503:
            time.sleep(float(answer.headers["retry-after"]))
        return answer.status_code

    with serving(folder, command=("serve", gallery.path.name)) as server, ExitStack() as stack:
        clients = [stack.enter_context(server.client()) for _ in range(CLIENTS)]
        jobs = {
            "library": [by_library] * (threads(-1) + 1),
            "service": [lambda client=client: by_service(client) for client in clients],
        }
        for some in jobs.values():
            throughput(some, 10)  # until the templates that a search keeps have filled their room
        outcomes, taken, memory = {name: Counter() for name in jobs}, Counter(), [megabytes(server.process.pid)]
        for _, (name, some) in itertools.product(range(TURNS), jobs.items()):
            counts, elapsed = throughput(some, seconds / TURNS)
            outcomes[name] += counts
            taken[name] += elapsed
            memory += [megabytes(server.process.pid)] * (name == "service")
    rates = {name: outcomes[name][200] / taken[name] for name in jobs}
    print(f"Library: {rates['library']:.1f} a second. Service: {rates['service']:.1f}")
    print(f"The service's answers by status: {dict(outcomes['service'])}")
    print(f"That is {rates['service'] / rates['library']:.0%}. Its memory in MB:", *(f"{size:.0f}" for size in memory))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--palms", type=int, default=10_000)
    parser.add_argument("--probes", type=int, default=599, help="a few would have their shortlists in memory")
    parser.add_argument("--folder", type=Path, help="of bench/accuracy/search.py, to use its gallery, which then grows")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.folder or Path(scratch), options.seconds, options.palms, options.probes)
