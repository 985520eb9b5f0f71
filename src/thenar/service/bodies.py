"""Reading a request's body within the limits."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.types import Message, Receive

from thenar.base.errors import LimitError
from thenar.service.failures import TooSlow
from thenar.service.queue import LARGEST_REQUEST

SILENCE = 60  # seconds for which an upload may stall
LONGEST_DRAIN = 5  # seconds
TOO_LARGE = f"the request is over the limit of {LARGEST_REQUEST >> 30} GiB; give one subject's prints"


class Body:
    """It stands in for ASGI's `receive`."""

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._received = 0
        self._ended = False
        self.claim: Callable[[int], None] = lambda size: None

    async def __call__(self) -> Message:
        try:
            message = await asyncio.wait_for(self._receive(), None if self._ended else SILENCE)
        except TimeoutError:
            raise TooSlow(f"the upload stalled for {SILENCE} seconds; send it again") from None
        self._ended = not message.get("more_body")
        size = len(message.get("body", b""))
        self._received += size
        if self._received > LARGEST_REQUEST:
            raise LimitError(TOO_LARGE)
        self.claim(size)
        return message

    async def drain(self) -> None:
        """Closing a connection with unread bytes resets it, and the client would never see why it was refused."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_DRAIN):
                while not self._ended:
                    self._ended = not (await self._receive()).get("more_body")


async def departure(receive: Receive) -> None:
    """Returns when the client has gone."""
    while (await receive())["type"] != "http.disconnect":
        pass
