"""Where an operation's work runs."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from thenar.base.parallel import Progress, silent
from thenar.cluster.tasks import on_cluster, slots
from thenar.extraction.inputs import ReadOptions

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Executor:
    workers: int = -1  # threads of this machine; -1 is one a core
    client: "Client | None" = None
    progress: Progress = silent
    # Calls each function that decodes files. The service does that in another process, so all must be picklable.
    decode: Callable[..., Any] = operator.call

    @property
    def slots(self) -> int:
        """How many inputs to read at once."""
        return slots(self.client, self.workers)

    def assign(self, options: ReadOptions) -> ReadOptions:
        """The same options, extracting on the cluster if there is one."""
        return on_cluster(options, self.client)


LOCAL = Executor()
