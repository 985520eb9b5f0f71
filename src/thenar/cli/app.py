"""The `thenar` command. Its modules parse arguments and print, and load the heavy code only when run."""

import sys
from typing import NoReturn

import typer

from thenar.base.errors import ThenarError
from thenar.cli import evaluation, gallery, hand, prints, synthesis, training, writing
from thenar.cli.output import tell

app = typer.Typer(help="Palmprint matching.", add_completion=False, pretty_exceptions_enable=False)
for command in (
    prints.compare,
    writing.extract,
    writing.convert,
    prints.inspect,
    gallery.enroll,
    gallery.search,
    evaluation.evaluate,
    synthesis.synth,
    synthesis.demo,
    prints.info,
):
    app.command()(command)
app.add_typer(gallery.app, name="gallery")
app.add_typer(hand.app, name="hand")
app.add_typer(training.app, name="train")


def main(arguments: list[str] | None = None) -> NoReturn:
    """Exit with 0, with 1 for "no match", or with 2 for any error."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        sys.exit(app(arguments or ["--help"], prog_name="thenar", standalone_mode=False) or 0)
    except (ThenarError, OSError) as error:
        tell(f"error: {error}")
    except typer.TyperException as error:
        tell(f"error: {error.format_message()} See --help.")
    except Exception as error:  # left alone, Python would exit with 1, which means "no match"
        tell(f"error: unexpected {type(error).__name__}: {error}")
    sys.exit(2)
