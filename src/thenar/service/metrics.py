"""The counts that /metrics gives."""

from collections.abc import Collection

from prometheus_client import CollectorRegistry, Counter, Gauge, disable_created_metrics, generate_latest

from thenar.gallery.gallery import Gallery
from thenar.service.audit import Visit
from thenar.service.queue import Queue


class Metrics:
    def __init__(self, gallery: Gallery, queues: Collection[Queue]) -> None:
        disable_created_metrics()  # or each count would have a second series, with its starting time
        self._registry = registry = CollectorRegistry()
        self._requests = Counter("thenar_requests", "Requests answered", ["action", "status"], registry=registry)
        self._seconds = Counter("thenar_request_seconds", "Time taken to answer", ["action"], registry=registry)
        queued = Gauge("thenar_queued_requests", "Waiting or running", registry=registry)
        queued.set_function(lambda: sum(queue.admitted for queue in queues))
        Gauge("thenar_prints", "Prints enrolled", registry=registry).set_function(gallery.count)

    def count(self, visit: Visit, seconds: float) -> None:
        self._requests.labels(visit.action, visit.status).inc()
        self._seconds.labels(visit.action).inc(seconds)

    def text(self) -> str:
        """It reads the gallery, and so may block."""
        return generate_latest(self._registry).decode()
