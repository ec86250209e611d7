"""The modules of the Rust core import downward, with no circles."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

CORE = Path(__file__).parents[2] / "rust/core/src"
LAYERS = ["text", "reading", "verdict", "puzzle", "grade", "moves", "puzzles", "registry", "item"]


def sources():
    """Each module's code, less its comments and its unit tests."""
    found = {}
    for path in CORE.rglob("*.rs"):
        parts = path.relative_to(CORE).with_suffix("").parts
        code = path.read_text("utf-8").split("#[cfg(test)]\nmod tests")[0]
        found[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = re.sub(r"//.*", "", code)
    return found


def imports(modules):
    """What each module names by `crate::` or `super::`. A parent counts as using its children."""
    graph = {module: {it for it in modules if it and it[:-1] == module} for module in modules}
    for module, code in modules.items():
        for path, group in re.findall(
            r"\b((?:crate|super)(?=::)(?:::\w+)*)(?:::[{*]([^;]*))?", code
        ):
            base = () if path.startswith("crate") else module[: -path.count("super")]
            base += tuple(name for name in path.split("::") if name not in ("crate", "super"))
            for name in re.findall(r"\w+", group) or [""]:
                target = (*base, name)
                while target not in modules:
                    target = target[:-1]
                graph[module].add(target)
    return graph


def test_there_is_no_circle():
    TopologicalSorter(imports(sources())).prepare()


def test_no_layer_imports_a_higher_one():
    rank = {(name,): place for place, name in enumerate(LAYERS)}
    assert rank.keys() <= sources().keys()
    for module, targets in imports(sources()).items():
        higher = [it for it in targets if rank.get(it[:1], 0) > rank.get(module[:1], len(rank))]
        assert higher == [], module


@pytest.mark.parametrize(
    ("module", "line"),
    [
        (("error",), "use crate::fields::Fields;"),
        (("puzzles", "hanoi", "solve"), "use super::{generate, Anything};"),
        (("puzzles", "hanoi", "instance"), "super::rules::anything();"),
    ],
)
def test_a_new_circle_is_found(module, line):
    modules = sources()
    modules[module] += line
    with pytest.raises(CycleError):
        TopologicalSorter(imports(modules)).prepare()
