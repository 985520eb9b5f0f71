"""Who may use a gallery through the service."""

from dataclasses import dataclass
from typing import Any

from thenar.gallery.gallery import Gallery
from thenar.gallery.users import Role, User
from thenar.operations.results import Result


@dataclass(frozen=True)
class Changed(Result):
    user: User
    token: str = ""  # of one who was added

    def to_json(self) -> dict[str, Any]:
        return self.user._asdict() | ({"token": self.token} if self.token else {})


@dataclass(frozen=True)
class Listed(Result):
    users: list[User]

    def to_json(self) -> dict[str, Any]:
        return {"users": [user._asdict() for user in self.users]}


def add(gallery: Gallery, name: str, role: Role) -> Changed:
    return Changed(*gallery.users.add(name, role), notes=["keep the token now, as it is not shown again"])


def remove(gallery: Gallery, name: str) -> Changed:
    return Changed(gallery.users.remove(name))


def list_users(gallery: Gallery) -> Listed:
    return Listed(gallery.users.all())
