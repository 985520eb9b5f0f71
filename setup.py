import os
import re
import subprocess
import sys
from pathlib import Path

from Cython.Build import cythonize
from pybind11.setup_helpers import ParallelCompile, Pybind11Extension
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


def files(*patterns):
    return sorted(path.as_posix() for pattern in patterns for path in Path().glob(pattern))


class BuildWithCore(build_ext):
    """CMake builds libthenar into the package, and the bindings link to it there."""

    def run(self):
        package = Path("src" if self.inplace else self.build_lib, "thenar").resolve()
        folder = Path(self.build_temp, "core")
        for arguments in (
            ["-S", ".", "-B", folder, "--fresh", "-DTHENAR_WHEEL=ON"],
            ["--build", folder, "--parallel", str(os.cpu_count() or 1)],
            ["--install", folder, "--prefix", package],
        ):
            subprocess.run(["cmake", *arguments], check=True)
        self.library_dirs.append(str(package / "lib"))
        super().run()


bindings = Pybind11Extension(
    "thenar._core",
    files("csrc/python/*.cpp"),
    depends=files("csrc/python/*.h", "csrc/include/*.h", "csrc/interface/private.h"),
    cxx_std=17,
    libraries=["thenar"],
    extra_compile_args=["-O1", "-Wall", "-Wextra"],
    extra_link_args=[f"-Wl,-rpath,{'@loader_path' if sys.platform == 'darwin' else '$ORIGIN'}/lib"],
)
pixel_loops = cythonize(
    Extension("*", ["src/thenar/**/*.pyx"], extra_compile_args=["-O3", "-g0", "-ffp-contract=off"]),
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
    )
