"""Running a route: on which queue, what goes to a worker, and what the audit log is told."""

import asyncio
import functools
import hashlib
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from thenar.formats.signatures import kind_of
from thenar.gallery.gallery import Gallery
from thenar.operations.executor import Executor
from thenar.service.audit import AuditLog, Visit
from thenar.service.bodies import departure
from thenar.service.failures import Wording
from thenar.service.forms import Form
from thenar.service.queue import Queue, Work
from thenar.service.routes import Call, Route
from thenar.service.workers import Workers

AUDITED = {"prints", "look_alikes", "unsolved", "keep_images", "check", "conclusion", "blind", "replaces", "case"}
NUMBERS = {"mark", "print"}  # audited too, where they are not a switch or a file
MOST_AUDITED = 20  # of a person's prints
LARGEST_TEMPLATE = 1 << 20  # bytes


@dataclass(frozen=True)
class Jobs:
    gallery: Gallery
    say: Wording
    queues: dict[Work, Queue]
    workers: Workers
    audit_log: AuditLog
    sample: bytes

    async def run(self, route: Route, form: Form, request: Request) -> Response:
        visit: Visit = request.scope["visit"]
        visit.details |= form.model_dump(include=AUDITED, exclude_defaults=True)
        visit.details |= {name: value for name in NUMBERS if type(value := getattr(form, name, None)) is int}
        decodes = route.decodes_kept_images or not all(map(_is_template, form.uploads()))
        work = _work_of(route, form, decodes)
        loop = asyncio.get_running_loop()
        gone = asyncio.ensure_future(departure(request.receive))

        def in_worker(job: Callable[..., Any], *arguments: object) -> Any:
            running = self.workers.run(functools.partial(job, *arguments), gone, is_probe=work == "search by an image")
            return asyncio.run_coroutine_threadsafe(running, loop).result()

        def job(threads: int) -> Response:
            decode = in_worker if decodes else operator.call
            executor = Executor(threads) if route.only_decodes else Executor(threads, decode=decode)
            caller = request.scope["caller"]
            call = Call(self.gallery, self.say, executor, caller, request.path_params, visit.details, self.sample)
            if probes := form.uploads("probe"):
                visit.details["probes"] = [hashlib.sha256(probe).hexdigest() for probe in probes]
            self._note_subject(call)
            if route.changes:
                self.audit_log.begin(visit)
            answer = decode(route.job, form, call) if route.only_decodes else route.job(form, call)
            if "subject" not in visit.details:  # it may have been enrolled just now
                self._note_subject(call)
            return answer

        try:
            return await self.queues[work].run(job, gone)
        finally:
            gone.cancel()

    def _note_subject(self, call: Call) -> None:
        """A person or a case stands in the log by the numbers of its prints, which mean nothing once it is erased."""
        if "id" in call.path and (numbers := self.gallery.numbers_of(call.identity)):
            call.audited["subject"] = numbers[:MOST_AUDITED]


def _is_template(content: bytes) -> bool:
    """The core reads those, within bounds of its own."""
    return len(content) <= LARGEST_TEMPLATE and kind_of(content) == "template"


def _work_of(route: Route, form: Form, decodes: bool) -> Work:
    if route.changes:
        return "change"
    if not route.searches or getattr(form, "exhaustive", False):
        return "other"
    if not decodes:
        return "search by templates"
    return "search by an image" if len(form.uploads()) == 1 and not getattr(form, "one_person", False) else "other"
