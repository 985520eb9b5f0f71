"""Who a token is for: one of the gallery's users, or whoever holds one of the environment's two."""

import asyncio
import hmac
import os
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from thenar.base.errors import ThenarError
from thenar.gallery.users import ROLES, Role, Users, new_token, token_digest

Shared = Literal["full", "read-only"]
VARIABLES: dict[Shared, str] = {"full": "THENAR_TOKEN", "read-only": "THENAR_READ_TOKEN"}
SHARED_ROLES: dict[Shared, Role] = {"full": "registrar", "read-only": "reader"}
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
SHORTEST_EXPOSED = 16  # characters, of a token that other machines could guess at


class Caller(NamedTuple):
    token: Shared | Literal["personal"]
    role: Role
    user: str | None = None

    def may_act_as(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


@dataclass(frozen=True)
class Tokens:
    shared: dict[Shared, str] = field(repr=False)
    made: tuple[Shared, ...]  # those that were not given, and so must be shown
    users: Users

    @classmethod
    def from_environment(cls, users: Users, exposed: bool) -> Self:
        """With neither THENAR_TOKEN nor any user, each token that is not given is made."""
        given = {kind: token for kind, name in VARIABLES.items() if (token := os.environ.get(name, "").strip())}
        for kind, token in given.items():
            if not (token.isascii() and token.isprintable()):
                raise ThenarError(f"{VARIABLES[kind]} must be printable ASCII, as HTTP headers are")
            if exposed and len(token) < SHORTEST_EXPOSED:
                raise ThenarError(f"{VARIABLES[kind]} could be guessed; give {SHORTEST_EXPOSED} characters or more")
        if len(set(given.values())) < len(given):
            raise ThenarError(f"{' and '.join(VARIABLES.values())} are the same; give each its own")
        has_users = users.store.exists() and users.all()
        made = () if "full" in given or has_users else tuple(kind for kind in VARIABLES if kind not in given)
        return cls(given | {kind: new_token() for kind in made}, made, users)

    async def caller_of(self, authorization: str) -> Caller | None:
        """Digests are compared, so that the time tells nothing of a token's length either."""
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return None
        offered = token_digest(token.strip())
        for kind, known in self.shared.items():
            if hmac.compare_digest(offered, token_digest(known)):
                return Caller(kind, SHARED_ROLES[kind])
        user = await asyncio.to_thread(self.users.holder, token.strip())
        return Caller("personal", user.role, user.name) if user else None
