import re
from pathlib import Path

from Cython.Build import cythonize
from pybind11.setup_helpers import ParallelCompile, Pybind11Extension
from setuptools import Extension, setup

# No fused multiply-adds, so that every instruction set rounds alike.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]


def files(*patterns):
    return sorted(path.as_posix() for pattern in patterns for path in Path().glob(pattern))


core = Pybind11Extension(
    "thenar._core",
    files("csrc/**/*.cpp"),
    depends=files("csrc/**/*.h", "csrc/**/*.inc", "csrc/*.def"),
    cxx_std=17,
    extra_compile_args=[*FLAGS, "-fopenmp", "-Wall", "-Wextra"],
    extra_link_args=["-fopenmp"],
)
pixel_loops = cythonize(
    Extension("*", ["src/thenar/**/*.pyx"], extra_compile_args=FLAGS),
    build_dir="build",
    compiler_directives={
        "boundscheck": False,
        "wraparound": False,
        "cdivision": True,
        "initializedcheck": False,
    },
)

with ParallelCompile():
    setup(
        version=re.search(r'"(.+)"', Path("csrc/version.h").read_text())[1], ext_modules=[core, *pixel_loops]
    )
