"""The part of the build that pyproject.toml cannot state: the modules that Cython compiles."""

import sys
from pathlib import Path

from setuptools import setup

sys.path.insert(0, str(Path(__file__).parent))
from compiling.extensions import extensions

if __name__ == "__main__":
    setup(ext_modules=extensions(Path("src"), Path("build/cython")))
