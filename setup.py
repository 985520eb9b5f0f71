import os
import re
import subprocess
import sys
from pathlib import Path

import pybind11
from Cython.Build import cythonize
from pybind11.setup_helpers import ParallelCompile
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# The hot loops use the vector extensions of GCC and Clang, so Windows builds with MinGW-w64.
WINDOWS = sys.platform == "win32"
if WINDOWS:
    cmake_options, macros, link_options = ["-GNinja", "-DCMAKE_CXX_COMPILER=g++"], [("MS_WIN64", "")], ["-static"]
else:
    cmake_options, macros, link_options = [], [], []
rpath = {"win32": [], "darwin": ["-Wl,-rpath,@loader_path/lib"]}.get(sys.platform, ["-Wl,-rpath,$ORIGIN/lib"])


def files(*patterns):
    return sorted(path.as_posix() for pattern in patterns for path in Path().glob(pattern))


class BuildWithCore(build_ext):
    """CMake builds libthenar into the package, and the bindings link to it there."""

    def run(self):
        package = Path("src" if self.inplace else self.build_lib, "thenar").resolve()
        folder = Path(self.build_temp, "core")
        for arguments in (
            ["-S", ".", "-B", folder, "--fresh", "-DTHENAR_WHEEL=ON", *cmake_options],
            ["--build", folder, "--parallel", str(os.cpu_count() or 1)],
            ["--install", folder, "--prefix", package],
        ):
            subprocess.run(["cmake", *arguments], check=True)
        self.library_dirs.append(str(package / "lib"))
        super().run()


bindings = Extension(
    "thenar._core",
    files("csrc/python/*.cpp"),
    depends=files("csrc/python/*.h", "csrc/include/*.h", "csrc/interface/private.h"),
    include_dirs=[pybind11.get_include()],
    define_macros=macros,
    libraries=[":libthenar.dll.a" if WINDOWS else "thenar"],  # -static would pass over an import library
    extra_compile_args=["-std=c++17", "-fvisibility=hidden", "-O1", "-g0", "-Wall", "-Wextra"],
    extra_link_args=link_options + rpath,
)
pixel_loops = cythonize(
    Extension(
        "*",
        ["src/thenar/**/*.pyx"],
        define_macros=macros,
        extra_compile_args=["-O3", "-g0", "-ffp-contract=off"],
        extra_link_args=link_options,
    ),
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
        version=re.search(r'THENAR_VERSION "(.+)"', Path("csrc/include/thenar.h").read_text())[1],
        ext_modules=[bindings, *pixel_loops],
        cmdclass={"build_ext": BuildWithCore},
        options={"build_ext": {"compiler": "mingw32"}} if WINDOWS else {},
    )
