"""Reading a request's body within the limits on its size and its time."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from starlette.types import Message, Receive

from thenar.base.errors import BusyError, LimitError
from thenar.formats.reading import MAX_FILE_SIZE
from thenar.service.failures import FULL, TooSlow

LARGEST_REQUEST = MAX_FILE_SIZE + (1 << 20)  # bytes; the library's limit, and room for the other fields
SHARE_OF_MEMORY = 8  # uploads may take one part in so many, as each is copied on its way to a worker
ALWAYS_TAKEN = 256 << 10  # bytes of each request, so that large uploads keep no template out
SLOWEST_RATE = 8 << 10  # bytes a second
LEEWAY = 20  # seconds by which an upload may fall behind that rate, or stall
LONGEST_DRAIN = 5  # seconds


@dataclass
class Room:
    """For the bytes of all the uploads together, which are only ever in memory."""

    capacity: int
    held: int = 0

    @classmethod
    def within(cls, memory: int) -> "Room":
        return cls(min(memory // SHARE_OF_MEMORY, 2 * LARGEST_REQUEST))

    def check_size(self, size: int) -> None:
        if size > (largest := min(self.capacity, LARGEST_REQUEST)):
            raise LimitError(f"the request is over the limit of {largest >> 20:,} MiB; give one subject's prints")


class Body:
    """It stands in for ASGI's `receive`."""

    def __init__(self, receive: Receive, room: Room) -> None:
        self._receive = receive
        self._room = room
        self._received = 0
        self._claimed = 0
        self._ended = False
        self._deadline = time.monotonic() + LEEWAY

    async def __call__(self) -> Message:
        try:
            async with asyncio.timeout(None if self._ended else self._deadline - time.monotonic()):
                message = await self._receive()
        except TimeoutError:
            raise TooSlow(f"the upload fell {LEEWAY} seconds behind {SLOWEST_RATE >> 10} KiB a second") from None
        self._ended = not message.get("more_body")
        size = len(message.get("body", b""))
        self._deadline = min(self._deadline + size / SLOWEST_RATE, time.monotonic() + LEEWAY)
        self._received += size
        self._room.check_size(self._received)
        if self._received > ALWAYS_TAKEN:
            self._claim(size)
        return message

    def _claim(self, size: int) -> None:
        if self._room.held + size > self._room.capacity:
            raise BusyError(FULL)
        self._claimed += size
        self._room.held += size

    def release(self) -> None:
        self._room.held -= self._claimed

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
