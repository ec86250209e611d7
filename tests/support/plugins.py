"""Plug-ins for tests, and a way to install them in a temporary folder."""

import re
import runpy
import shutil
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from uuid import uuid4

from tests.support.pages import ROOT

SECRET = "kept-back"


class Sums:
    name, description, version, levels = "sums", "Add the numbers.", 1, range(2, 10)

    def __init__(self, **changes):
        vars(self).update(changes)

    def generate(self, level, rng):
        numbers = [rng.randrange(10**6) for _ in range(level)]
        return {"numbers": numbers, "total": sum(numbers), "note": SECRET}

    def prompt(self, instance):
        return f'Add up {instance["numbers"]}. End with a line "Answer: ...".'

    def solve(self, instance):
        return str(instance["total"])

    def check(self, instance, answer):
        return answer == str(instance["total"])


def example_plugin():
    return runpy.run_path(str(ROOT / "examples" / "plugin" / "unseen_swaps.py"))["puzzle"]


def right_reply(prompt):
    return f"Answer: {sum(map(int, re.findall('[0-9]+', prompt)))}"


def raising(error):
    def method(*_):
        raise error

    return method


def declare(folder, **entry_points):
    """Write what an installer would for a package with these entry points."""
    name = f"package{uuid4().hex}"
    info = Path(folder, f"{name}-1.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    lines = (f"{key} = {value}\n" for key, value in entry_points.items())
    (info / "entry_points.txt").write_text("[unseen.puzzles]\n" + "".join(lines))


@contextmanager
def installed(**puzzles):
    """Each object as the entry point of its keyword, in this process."""
    module = ModuleType(f"plugins{uuid4().hex}")
    vars(module).update(puzzles)
    with TemporaryDirectory() as folder:
        declare(folder, **{name: f"{module.__name__}:{name}" for name in puzzles})
        sys.modules[module.__name__] = module
        sys.path.append(folder)
        try:
            yield
        finally:
            sys.path.remove(folder)
            del sys.modules[module.__name__]


def install(package, folder):
    """Put a package's modules and entry points in a folder that is on the path."""
    project = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    declare(folder, **project["entry-points"]["unseen.puzzles"])
    for module in package.glob("*.py"):
        shutil.copy(module, folder)


if __name__ == "__main__":
    # FOLDER, then the arguments of `pip install`.
    install(Path(sys.argv[-1]), sys.argv[1])
