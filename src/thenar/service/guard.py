"""What every request must pass before any route sees it, and what every answer carries."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import unquote_to_bytes, urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.routing import Match
from starlette.types import Message, Receive, Scope, Send

from thenar.base.errors import BusyError, ThenarError
from thenar.service.access import Tokens
from thenar.service.audit import AuditLog, Visit
from thenar.service.bodies import Body, Room
from thenar.service.failures import Forbidden, Unauthorised, Wording
from thenar.service.metrics import Metrics

STOPPED = "the service stopped before it could answer; a change may or may not have been made"
HEALTH = "/healthz"
LONGEST_ADDRESS = 64  # characters; a proxy passes on whatever it is told
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """Only the paths that are named as public need no token."""

    def __init__(
        self,
        app: Starlette,
        *,
        tokens: Tokens,
        hosts: Collection[str],
        public: Collection[str],
        room: Room,
        audit_log: AuditLog,
        metrics: Metrics,
        wording: Wording,
    ) -> None:
        self._app = app
        self._tokens = tokens
        self._hosts = {host.lower().strip("[]") for host in hosts}
        self._public = public
        self._room = room
        self._audit_log = audit_log
        self._metrics = metrics
        self._wording = wording

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.monotonic()
        visit = scope["visit"] = self._visit_of(scope)
        public = scope["path"] in self._public
        headers = Headers(scope=scope)
        body = Body(receive, self._room)

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
                visit.status = message["status"]
                if not public:  # logged before the client has its answer
                    self._audit_log.close(visit)
                    self._metrics.count(visit, time.monotonic() - started)
                if "close" in headers.get("connection", "").lower() or scope["http_version"] == "1.0":
                    await body.drain()
            await send(message)

        try:
            if scope["path"] != HEALTH:  # a container's probe knows the service only by its address
                self._check_address(scope, headers)
            if not public:
                caller = scope["caller"] = await self._tokens.caller_of(headers.get("authorization", ""))
                if not caller:
                    raise Unauthorised('the token is missing or wrong; send the header "Authorization: Bearer TOKEN"')
                visit.token, visit.user = caller.token, caller.user
            self._room.check_size(int(headers.get("content-length", 0)))
            await self._app(scope, body, answer)
        except ThenarError as error:
            await self._wording.error(error)(scope, receive, answer)
        except asyncio.CancelledError:  # as uvicorn does to what is left once the service must stop
            if visit.status is None:
                await self._wording.error(BusyError(STOPPED))(scope, receive, answer)
        finally:
            body.release()

    def _visit_of(self, scope: Scope) -> Visit:
        """The route is looked up here, so that the log also says what a refused request was for."""
        visit = Visit(client=(scope.get("client") or [""])[0][:LONGEST_ADDRESS])
        for route in self._app.routes:
            match, _ = route.matches(scope)
            if match == Match.FULL:
                visit.action = getattr(route, "name", visit.action)
                break
        return visit

    def _check_address(self, scope: Scope, headers: Headers) -> None:
        """Another site's page could otherwise reach the service through the user's browser."""
        host = headers.get("host", "").lower()
        name = None
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname
        if name not in self._hosts or "@" in host:
            raise ThenarError("this service does not answer to that host name; start it with --allow-host NAME")
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            raise Forbidden("pages from another origin may not use this service; open its own page")
        try:  # bytes that are not UTF-8 would be replaced, so two identities could decode alike
            unquote_to_bytes(scope["raw_path"]).decode()
            unquote_to_bytes(scope["query_string"]).decode()
        except UnicodeDecodeError:
            raise ThenarError("the address is not in UTF-8; encode a name as that before escaping it") from None
