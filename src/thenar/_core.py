"""Stands for the compiled core, which Python loads instead wherever it has been built.

The check of the layers reads only source. Without this file it would take `_core` for the whole package.
"""

raise ImportError('Thenar\'s core is not built; in the Thenar source folder, run: pip install "."')
