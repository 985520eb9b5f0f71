"""The `user` commands."""

from typing import Annotated

from typer import Argument, Option, Typer

from thenar.cli import options as o
from thenar.cli.output import columns, finish
from thenar.gallery.gallery import Gallery
from thenar.gallery.users import Role
from thenar.operations import users

app = Typer(help="Say who may use a gallery through the service.")
Name = Annotated[str, Argument(help="As conclusions and the audit log will give it.")]


@app.command()
def add(
    path: o.GalleryFile,
    name: Name,
    role: Annotated[
        Role,
        Option(help="A reader searches. An examiner also files and concludes. A registrar also enrols and erases."),
    ],
    as_json: o.Json = False,
) -> None:
    """Add a user, and show their token once."""
    added = users.add(Gallery(path), name, role)
    finish(added, as_json, [f"Token of {added.user.name} ({role}): {added.token}"])


@app.command("list")
def list_users(path: o.GalleryFile, as_json: o.Json = False) -> None:
    """List the users, with their roles."""
    listed = users.list_users(Gallery(path))
    finish(listed, as_json, columns(listed.users))


@app.command()
def remove(path: o.GalleryFile, name: Name, as_json: o.Json = False) -> None:
    """Remove a user, whose token stops working at once. Their conclusions stay."""
    removed = users.remove(Gallery(path), name)
    finish(removed, as_json, [f"Removed {removed.user.name}"])
