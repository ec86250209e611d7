"""`unseen.evaluate`."""

import asyncio
import itertools
import threading

import pytest

import unseen
from tests.support.evaluating import outcomes

(KNOWN,) = unseen.generate("hanoi", 3, variant="classic")


@pytest.fixture
def evaluate(tmp_path):
    def call(answer, **given):
        usual = {"puzzles": ["hanoi"], "levels": [3, 4], "variant": "classic", "samples": 2}
        return unseen.evaluate(answer, **usual | given, db=tmp_path / "unseen.db")

    return call


def knows_one(prompt):
    return unseen.solve(KNOWN).text if prompt == KNOWN.prompt else "No idea."


async def knows_one_later(prompt):
    await asyncio.sleep(0)
    return knows_one(prompt)


@pytest.mark.parametrize("answer", [knows_one, knows_one_later, lambda p: knows_one_later(p)])
@pytest.mark.parametrize("in_a_notebook", [False, True])
def test_a_function_is_scored(evaluate, answer, in_a_notebook):
    async def cell():
        return evaluate(answer)

    run = asyncio.run(cell()) if in_a_notebook else evaluate(answer)
    rows = [(row["level"], row["sample"], row["solved"]) for row in run.rows()]
    assert rows == [(3, 0, True), (3, 1, True), (4, 0, False), (4, 1, False)]
    assert (run.rows()[0]["prompt"], run.rows()[2]["reply"]) == (KNOWN.prompt, "No idea.")
    summary = run.summary().to_dict()
    assert (summary["evaluation"], summary["overall"]["value"]) == (run.id, 0.5)


@pytest.mark.parametrize("concurrency", [1, 3])
@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (lambda prompt: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda prompt: next(iter(())), "StopIteration"),
        (lambda prompt: None, "the function must return a str, not NoneType"),
    ],
)
def test_every_exception_is_its_samples_error(evaluate, answer, error, concurrency):
    run = evaluate(answer, samples=20, concurrency=concurrency)
    assert [(row["outcome"], row["error"]) for row in run.rows()] == [("error", error)] * 40
    assert outcomes(run.summary().to_dict()) == {"error": 40}


def test_a_plain_function_runs_on_the_callers_thread(evaluate):
    run = evaluate(lambda prompt: threading.current_thread().name)
    assert {row["reply"] for row in run.rows()} == {threading.current_thread().name}


def test_async_calls_overlap(evaluate):
    together = asyncio.Barrier(4)

    async def answer(prompt):
        await asyncio.wait_for(together.wait(), 60)
        return "met"

    assert [row["reply"] for row in evaluate(answer).rows()] == ["met"] * 4


def test_ctrl_c_keeps_the_replies_and_no_command_plays_the_rest(evaluate, local):
    calls = itertools.count()

    def answer(prompt):
        if next(calls) == 2:
            raise KeyboardInterrupt
        return "no"

    with pytest.raises(KeyboardInterrupt):
        evaluate(answer)
    assert "Python function" in local.run("--resume", 1).stderr
    assert outcomes(local.summary("--resume --finalize")) == {"no_answer": 2, "missing": 2}


def test_a_second_function_gets_the_same_items(evaluate, tmp_path):
    first = evaluate(knows_one, variant="fresh", items=2, samples=1)
    second = unseen.evaluate(str.upper, same_items_as=first, db=tmp_path / "unseen.db")
    assert [row["reply"] for row in second.rows()] == [r["prompt"].upper() for r in first.rows()]


@pytest.mark.parametrize("bad", [{"puzzles": ["nope"]}, {"levels": [99]}, {"items": 0}])
def test_bad_input_makes_nothing(evaluate, bad, tmp_path):
    with pytest.raises(unseen.InputError):
        evaluate(knows_one, **bad)
    assert not (tmp_path / "unseen.db").exists()
