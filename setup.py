"""The part of the build that pyproject.toml cannot state. See docs/compiling.md."""

import sys
from pathlib import Path

from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent))
from compiling.commands import BuildExtensions, BuildSource
from compiling.extensions import SHARED

if __name__ == "__main__":
    # One extension is enough to tie the wheel to its platform. The command finds the others.
    setup(ext_modules=[Extension(SHARED, [])], cmdclass={"build_py": BuildSource, "build_ext": BuildExtensions})
