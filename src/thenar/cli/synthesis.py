"""The `synth` and `demo` commands."""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from thenar.base.printable import counted, printable
from thenar.cli import options as o
from thenar.cli import serving
from thenar.cli.output import finish, progress
from thenar.operations.executor import Executor
from thenar.service import running


def synth(
    folder: Annotated[Path, Argument(help="Where to write.")],
    palms: Annotated[int, Option(min=1, help="How many palms; left and right take turns.")] = 4,
    impressions: Annotated[int, Option(min=1, help="How many prints of each.")] = 2,
    seed: o.Seed = 0,
    kind: Annotated[
        Literal["palm", "full", "upper", "lower", "writer", "latent"], Option(help="What is captured.")
    ] = "palm",
    max_rotation: Annotated[float, Option(min=0, max=180, help="Degrees either way.")] = 20,
    first_subject: Annotated[int, Option(min=1, help="The number of the first subject.")] = 1,
    minutiae_only: Annotated[bool, Option("--minutiae-only", help="Write templates, with no images.")] = False,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Make synthetic prints, as FOLDER/<subject>_<l or r>_<k>.png, with their truth in FOLDER/truth."""
    from thenar.operations.synthesis import synthesise
    from thenar.synthesis.folder import Plan

    plan = Plan(palms, impressions, seed, kind, max_rotation, first_subject, minutiae_only)
    made = synthesise(folder, plan, executor=Executor(workers, progress=progress))
    finish(made, as_json, [f"Wrote {counted(made.written, 'synthetic print')} to {folder}"])


def demo(
    output: Annotated[Path, Option("--output", "-o", help="Where to leave the prints and pictures.")] = Path(
        "thenar-demo"
    ),
    seed: o.Seed = 0,
    serve: Annotated[bool, Option("--serve", help="Open the examiner's page on a gallery of them instead.")] = False,
    port: serving.Port = running.PORT,
    as_json: o.Json = False,
) -> None:
    """Make synthetic palms, match a second impression and a stranger, and leave pictures."""
    from thenar.operations.demo import run_demo

    if serve:
        _serve_demo(output, seed, port)
        return
    shown = run_demo(output, seed, progress)
    finish(shown, as_json, [f"{t.who:10}{t.verdict} (score {t.score:.1f}); see {t.picture}" for t in shown.trials])


def _serve_demo(folder: Path, seed: int, port: int) -> None:
    from thenar.operations.demo import stock_gallery

    def announce(started: running.Started) -> None:
        serving.announce(gallery.path, started)
        print(printable(f"A synthetic mark to search for is in {mark}. Ctrl-C stops the service."), flush=True)
        if sys.stdout.isatty():  # a token that was given must not show in the list of processes
            address = serving.link(started) if "full" in started.tokens.made else started.url
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    running.require_extra()
    gallery, mark = stock_gallery(folder, seed, progress)
    running.serve(gallery, running.Settings(port=port), announce, mark.read_bytes())
