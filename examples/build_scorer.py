"""Builds scorer.pyx against the library in the Python package: python build_scorer.py build_ext --inplace"""

from Cython.Build import cythonize
from setuptools import Extension, setup

import thenar

scorer = Extension(
    "scorer",
    ["scorer.pyx"],
    include_dirs=[thenar.get_include()],
    library_dirs=[thenar.get_library_dir()],
    runtime_library_dirs=[thenar.get_library_dir()],
    libraries=["thenar"],
)
setup(ext_modules=cythonize(scorer), py_modules=[])
