"""Where C, C++ and Cython code finds the core that came with this package."""

from pathlib import Path


def get_include() -> str:
    """The folder that holds thenar.h."""
    return str(Path(__file__).parents[1] / "include")


def get_library_dir() -> str:
    """The folder that holds libthenar. Link with -lthenar, and add it to the run-time path.

    On Windows it holds the import library, and the DLL is in the folder above.
    """
    return str(Path(__file__).parents[1] / "lib")
