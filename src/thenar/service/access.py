"""The tokens, and the role that each gives."""

import hashlib
import hmac
import os
import secrets
from dataclasses import dataclass, field
from typing import Literal, Self

from thenar.base.errors import ThenarError

Role = Literal["full", "read-only"]
VARIABLES: dict[Role, str] = {"full": "THENAR_TOKEN", "read-only": "THENAR_READ_TOKEN"}
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
SHORTEST_EXPOSED = 16  # characters, of a token that other machines could guess at


@dataclass(frozen=True)
class Tokens:
    by_role: dict[Role, str] = field(repr=False)
    made: tuple[Role, ...] = ()  # those that were not given, and so must be shown

    @classmethod
    def from_environment(cls, exposed: bool) -> Self:
        """Without THENAR_TOKEN, each token that is not given is made. With it, none is made."""
        given = {role: token for role, name in VARIABLES.items() if (token := os.environ.get(name, "").strip())}
        for role, token in given.items():
            if not (token.isascii() and token.isprintable()):
                raise ThenarError(f"{VARIABLES[role]} must be printable ASCII, as HTTP headers are")
            if exposed and len(token) < SHORTEST_EXPOSED:
                raise ThenarError(f"{VARIABLES[role]} could be guessed; give {SHORTEST_EXPOSED} characters or more")
        if len(set(given.values())) < len(given):
            raise ThenarError(f"{' and '.join(VARIABLES.values())} are the same; give each its own")
        made = () if "full" in given else tuple(role for role in VARIABLES if role not in given)
        return cls(given | {role: secrets.token_urlsafe(32) for role in made}, made)

    def role_of(self, authorization: str) -> Role | None:
        """Digests are compared, so that the time tells nothing of a token's length either."""
        scheme, _, token = authorization.partition(" ")
        offered = _digest(token.strip())
        roles = [role for role, known in self.by_role.items() if hmac.compare_digest(offered, _digest(known))]
        return roles[0] if roles and scheme.lower() == "bearer" else None


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
