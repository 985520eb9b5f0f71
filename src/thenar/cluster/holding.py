"""A worker's side of a search: the prints that it holds of each gallery."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from thenar import _core
from thenar.cluster.watch import check_release
from thenar.matching.comparison import core_matcher
from thenar.matching.search import Generation, Ranking, Request, remove_from
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.template import CURRENT_EXTRACTOR, Template

MAX_SETTINGS = 2  # for which a gallery is packed at once; each takes the whole memory again

Settings = tuple[Parameters, Calibration | None]


class Task(NamedTuple):
    settings: Settings
    probes: Sequence[Template]
    request: Request
    searched: int  # prints, on all workers


class Share(NamedTuple):
    """One worker's part of a search's result."""

    rankings: list[Ranking]  # for each probe
    outdated: int  # prints by an earlier extractor


class Layout(NamedTuple):
    """What decides a worker's share of the prints."""

    generation: Generation
    workers: tuple[str, ...]


@dataclass
class Held:
    """The prints that are packed for one choice of settings."""

    index: _core.Index
    layout: Layout | None = None  # of which the index holds the whole share
    share: int = 0  # how many prints that is; a search that began later may have added more


class Shard:
    """Clients see a changing gallery at different moments, so it may hold more prints than one of them asks for."""

    def __init__(self, threads: int) -> None:
        self.lock = threading.Lock()
        self._threads = threads
        self._held: dict[object, Held] = {}  # by settings, with the latest used at the end

    def held(self) -> np.ndarray:
        return np.unique(np.concatenate([np.zeros(0, np.uint64), *(held.index.ids() for held in self._held.values())]))

    def forget(self, keys: list[int]) -> None:
        for held in self._held.values():
            if remove_from(held.index, keys):
                held.layout = None

    def surplus(self, keys: np.ndarray) -> np.ndarray:
        return np.setdiff1d(self.held(), keys)

    def lacking(self, settings: Settings, keys: np.ndarray) -> list[int]:
        return keys[~np.isin(keys, self._for(settings).index.ids())].tolist()

    def add(self, settings: Settings, contents: dict[int, bytes]) -> None:
        keys = self.lacking(settings, np.array(list(contents), np.uint64))
        self._for(settings).index.add(keys, [Template.from_bytes(contents[key]).core for key in keys], self._threads)

    def search_if_current(self, task: Task, layout: Layout) -> Share | Layout | None:
        """Unless it holds just its share of this layout, it answers with the one that it has."""
        held = self._for(task.settings)
        if held.layout == layout and len(held.index) == held.share:
            return self._search(task)
        return held.layout

    def search_grown(self, task: Task, layout: Layout, earlier: Layout, added: np.ndarray) -> Share | Layout | None:
        """The same, once it has been sent the prints that its share gained since the earlier layout."""
        held = self._for(task.settings)
        if held.layout == earlier and not self.lacking(task.settings, added):
            held.layout = layout
            held.share += len(added)
        return self.search_if_current(task, layout)

    def search_among(self, task: Task, layout: Layout, keys: np.ndarray) -> tuple[Share, list[int]]:
        """The results for those of its share's keys that it holds, and the keys that it lacks."""
        lacking = self.lacking(task.settings, keys)
        held = self._for(task.settings)
        held.layout = None if lacking else layout
        held.share = len(keys)
        among = task.request.among
        only = keys if among.only is None else np.intersect1d(keys, among.only)
        return self._search(task._replace(request=task.request._replace(among=among._replace(only=only)))), lacking

    def _search(self, task: Task) -> Share:
        index = self._for(task.settings).index
        rankings = [task.request.run(index, probe, task.searched, self._threads) for probe in task.probes]
        return Share(rankings, index.older_than(CURRENT_EXTRACTOR.revision))

    def _for(self, settings: Settings) -> Held:
        parameters, calibration = settings
        name = parameters, calibration and calibration.text
        held = self._held.pop(name, None)
        self._held[name] = held or Held(_core.Index(core_matcher(parameters, calibration)))
        if len(self._held) > MAX_SETTINGS:
            del self._held[next(iter(self._held))]
        return self._held[name]


SHARDS: dict[tuple[str, bytes], Shard] = {}  # by worker and gallery


async def serve(version: str, gallery: bytes, method: Callable, arguments: tuple, dask_worker: Any) -> Any:
    check_release(version)
    shard = SHARDS.setdefault((dask_worker.address, gallery), Shard(dask_worker.state.nthreads))

    def work() -> Any:
        with shard.lock:
            return method(shard, *arguments)

    return await asyncio.to_thread(work)  # the event loop must stay free for heartbeats
