"""Running Python as if some libraries were not installed, in its worker processes too."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

_HOOK = """
import sys
from importlib.machinery import PathFinder

class Finder(PathFinder):
    def find_spec(name, *more):
        return None if name in {libraries!r} else PathFinder.find_spec(name, *more)

sys.meta_path[sys.meta_path.index(PathFinder)] = Finder
"""


def python_without(libraries, *arguments, cwd=None):
    with TemporaryDirectory() as folder:
        Path(folder, "sitecustomize.py").write_text(_HOOK.format(libraries=list(libraries)))
        inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        path = os.pathsep.join([folder, *map(os.path.abspath, inherited)])
        environment = os.environ | {"PYTHONPATH": path, "PYTHONUTF8": "1"}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
