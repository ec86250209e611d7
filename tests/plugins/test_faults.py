"""A faulty plug-in gives a clear error, and harms nothing else."""

import random
import warnings

import pytest

import unseen
from tests.support.plugins import Sums, declare, installed, raising
from tests.support.service import cli


def _use():
    (item,) = unseen.generate("sums", 2)
    return unseen.verify(item, unseen.solve(item).text)


@pytest.mark.parametrize("method", ["generate", "prompt", "solve", "check"])
@pytest.mark.parametrize("error", [ValueError("boom"), SystemExit("boom")])
def test_raising(method, error):
    message = f"plug-in sums raised {type(error).__name__} in {method}: boom"
    with (
        installed(sums=Sums(**{method: raising(error)})),
        pytest.raises(unseen.PluginError, match=message) as caught,
    ):
        _use()
    assert caught.value.__cause__ is error


def test_ctrl_c_is_no_fault():
    with installed(sums=Sums(check=raising(KeyboardInterrupt))), pytest.raises(KeyboardInterrupt):
        _use()


@pytest.mark.parametrize(
    ("method", "result", "message"),
    [
        ("generate", [1], "returned list from generate, which must return dict"),
        ("generate", {"a": {1}}, "isn't JSON"),
        ("generate", {"a": float("nan")}, "isn't JSON"),
        ("generate", {"_unseen": 1}, "reserved"),
        ("prompt", None, "returned NoneType from prompt"),
        ("prompt", "\ud800", "isn't valid Unicode"),
        pytest.param("prompt", "x" * 70_000, "the limit is 65536", id="long"),
        ("solve", 12, "returned int from solve"),
        ("solve", " ", "no text"),
        ("check", "no", "returned str from check, which must return bool"),
    ],
)
def test_wrong_results(method, result, message):
    with (
        installed(sums=Sums(**{method: lambda *_: result})),
        pytest.raises(unseen.PluginError, match=message),
    ):
        _use()


@pytest.mark.parametrize(
    ("puzzle", "message"),
    [
        (Sums(name="hanoi"), "takes the name of the built-in hanoi"),
        (Sums(), "its name, sums, must be that of its entry point"),
        (Sums(name="bad", version="1"), "its version"),
        (Sums(name="bad", levels=range(0)), "its levels"),
        (Sums(name="bad", check=None), "no method check"),
        (Sums, "is a class"),
    ],
)
def test_unfit_objects(sums, puzzle, message):
    with installed(bad=puzzle):
        with pytest.raises(unseen.PluginError, match=message):
            unseen.generate("bad", 2)
        with pytest.warns(UserWarning, match=message):
            assert unseen.catalog()[-1].name == "sums"
        assert _use()


def test_a_command_warns_of_an_unfit_plugin_in_one_line(db):
    run = cli("eval", "--model", "simulated:0", "--puzzle", "hanoi:3", "--items", 1, "--db", db)
    with installed(bad=Sums(name="hanoi")):
        said = cli("report", run.stderr.split()[1], "-o", f"{db}.html", "--db", db).stderr
    (line,) = (line for line in said.splitlines() if "plug-in" in line)
    assert line.startswith("warning: plug-in bad")


def test_a_module_that_exits(sums, tmp_path, monkeypatch):
    (tmp_path / "exits.py").write_text("raise SystemExit('no licence')")
    declare(tmp_path, bad="exits:puzzle")
    monkeypatch.syspath_prepend(tmp_path)
    output = cli("generate", "bad:2", status=1).output
    assert "plug-in bad (exits:puzzle) raised SystemExit while loading: no licence" in output
    with warnings.catch_warnings(action="error"):
        assert _use()


def test_names_that_are_taken(sums):
    with installed(hanoi=Sums(name="hanoi"), sums=Sums()):
        assert "disk" in unseen.generate("hanoi", 3)[0].prompt
        with pytest.raises(unseen.PluginError, match="take the same name"):
            _use()
        assert "name of the built-in hanoi" in cli("check-plugin", status=1).output


def test_another_version_checks_nothing():
    with installed(sums=Sums()):
        (item,) = unseen.generate("sums", 2)
    with pytest.raises(unseen.PluginError, match="isn't installed"):
        unseen.verify(item, "Answer: 1")
    with installed(sums=Sums(version=2)), pytest.raises(unseen.PluginError, match="version 1"):
        unseen.verify(item, "Answer: 1")


@pytest.mark.parametrize(
    ("changes", "claim"),
    [
        ({"generate": lambda level, _: Sums().generate(level, random)}, "a seed gives the same"),
        ({"generate": lambda *_: {"numbers": [], "total": 0}}, "a level holds more"),
        ({"prompt": lambda _: "Answer: ..."}, "different instances"),
        ({"prompt": str}, "the prompt asks"),
        ({"solve": lambda _: "0"}, "every solution"),
        ({"prompt": lambda it: f"Answer: {it['total']}"}, "a copy of the prompt"),
        ({"check": lambda it, answer: int(answer) == it["total"]}, "nonsense"),
        ({"check": lambda _, answer: answer.isdigit()}, "no single answer"),
    ],
)
def test_conformance_finds(changes, claim):
    with installed(sums=Sums(levels=range(2, 3), **changes)):
        assert f"FAIL  {claim}" in cli("check-plugin", "sums", status=1).output
