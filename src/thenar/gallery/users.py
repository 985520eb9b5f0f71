"""The people who may use a gallery through the service. Only a digest of each one's token is stored."""

import hashlib
import secrets
import sqlite3
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from thenar.base.errors import NotFoundError, ThenarError
from thenar.model.identities import normalise, plain

if TYPE_CHECKING:
    from thenar.gallery.store import Store

Role = Literal["reader", "examiner", "registrar"]  # each may do all that those before it may
ROLES: tuple[Role, ...] = get_args(Role)
LONGEST_NAME = 100  # characters


class User(NamedTuple):
    name: str
    role: Role


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_digest(token: str) -> bytes:
    """A made token is too long to guess, so it needs no slow hash."""
    return hashlib.sha256(token.encode()).digest()


@dataclass(frozen=True)
class UserTable:
    db: sqlite3.Connection

    def all(self) -> list[User]:
        return [User(*row) for row in self.db.execute("SELECT name, role FROM users ORDER BY name")]

    def named(self, name: str) -> User | None:
        return next((user for user in self.all() if plain(user.name).casefold() == plain(name).casefold()), None)

    def holder(self, token: str) -> User | None:
        row = self.db.execute("SELECT name, role FROM users WHERE token_digest = ?", (token_digest(token),)).fetchone()
        return User(*row) if row and row[1] in ROLES else None

    def add(self, user: User, token: str) -> None:
        self.db.execute("INSERT INTO users VALUES (?, ?, ?)", (*user, token_digest(token)))

    def remove(self, user: User) -> None:
        self.db.execute("DELETE FROM users WHERE name = ?", (user.name,))


@dataclass(frozen=True)
class Users:
    store: "Store"

    def all(self) -> list[User]:
        with self.store.reading() as db:
            return db.users.all()

    def holder(self, token: str) -> User | None:
        with self.store.reading() as db:
            return db.users.holder(token)

    def add(self, name: str, role: Role) -> tuple[User, str]:
        """Gives the user's token, which cannot be had again."""
        user, token = User(normalise(name), role), new_token()
        if not (plain(name) and user.name.isprintable() and len(user.name) <= LONGEST_NAME):
            raise ThenarError(f"a user's name is 1 to {LONGEST_NAME} characters that can be printed")
        with self.store.writing(create=True) as db:
            if held := db.users.named(name):
                raise ThenarError(
                    f"{self.store.path}: {held.name!r} is a user already; for a new token or role, remove them first"
                )
            db.users.add(user, token)
        return user, token

    def remove(self, name: str) -> User:
        with self.store.writing() as db:
            user = db.users.named(name)
            if user is None:
                raise NotFoundError(f"{self.store.path}: there is no user {name!r}; check the list of users")
            db.users.remove(user)
        return user
