"""What the library gives or raises can go to another process, and is the same there."""

import copy
import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import unseen
from tests.support.crosswords import lexicon_rows
from tests.support.plugins import Sums, installed
from unseen import _core
from unseen.client import LimitError
from unseen.evidence.refusals import Refusal
from unseen.models.base import RejectedError

PUZZLES = {puzzle.name: puzzle for puzzle in unseen.catalog()}


def copies(value):
    pickles = [pickle.dumps(value, protocol) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    return [*map(pickle.loads, pickles), copy.copy(value), copy.deepcopy(value)]


def shown(value):
    """Every public attribute, as text, which tells 3 from 3.0."""
    fields = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
    return repr({name: field for name, field in fields.items() if not callable(field)})


def check(*values):
    for value in values:
        others = copies(value)
        assert shown(others[0]) == shown(value)
        for other in others:
            assert (other, type(other)) == (value, type(value))
            assert isinstance(value, unseen.Verdict) or hash(other) == hash(value)


def results(item, other):
    """Verdicts and candidates of right, wrong and broken replies."""
    right, wrong = unseen.solve(item), unseen.solve(other)
    replies = [right.text, wrong.text, right.text[:-9], f"```\n{right.text}\n```", "é\0", None]
    verdicts = unseen.verify_many([item] * len(replies), replies)
    cut_off = [unseen.verify(item, "So", reason) for reason in ("length", "content_filter")]
    return [right, *verdicts, *cut_off, *unseen.analyze_trace(item, f"{wrong.text}\n{right.text}")]


@pytest.mark.parametrize("name", PUZZLES)
def test_items_solutions_verdicts_and_candidates(name):
    item, other = unseen.generate(name, 4, 2, seed=1)
    check(item, _core.public_view(item), PUZZLES[name], *results(item, other))
    assert unseen.solve(item) != unseen.solve(other)


@pytest.mark.parametrize("name", [name for name, puzzle in PUZZLES.items() if puzzle.stepwise])
def test_a_state_keeps_its_steps_and_its_violation(name):
    item, other = unseen.generate(name, 4, 2, seed=1)
    plan = _core.plan(unseen.simulate(item))
    lists = [[], plan[:1], plan, [*plan[:1], "what?"], plan[::-1], plan[:1] * 2]
    replies = [unseen.solve(item).text, unseen.solve(other).text]
    states = [unseen.simulate(item, steps) for steps in lists + replies]
    check(*states, *(state.violation for state in states if state.violation))
    assert len({*states[:4], unseen.simulate(other)}) == 5
    for state in states:
        assert _core.broken_rule(copy.copy(state)) == _core.broken_rule(state)
    assert _core.advance(copy.copy(states[1]), plan[1:]) == states[2]


def test_a_reply_in_disguise_passes_on_the_copy():
    (item,) = unseen.generate("hanoi", 3, seed=1)
    plan = map(json.loads, _core.plan(unseen.simulate(item)))
    reply = "\n".join("Move disk {} from peg {} to peg {}".format(*move) for move in plan)
    disguised, other = _core.in_disguise(item, reply), copy.copy(item)
    assert disguised != reply
    assert _core.disguised_prompt(other) == _core.disguised_prompt(item)
    assert unseen.verify(other, disguised).solved


def test_a_private_lexicon_gives_a_pickle_only_the_items_words():
    lexicon = [[word, f"private {at}"] for at, (word, *_) in enumerate(lexicon_rows())]
    (item,) = unseen.generate("crossword", 4, seed=1, lexicon=lexicon)
    check(item)
    assert pickle.dumps(item).count(b"private") == item.prompt.count("private") == 8
    assert unseen.verify(copy.copy(item), unseen.solve(item).text).solved


def test_a_plug_in_is_needed_only_to_solve_and_to_verify():
    with installed(sums=Sums()):
        item, other = unseen.generate("sums", 3, 2, seed=1)
        values = [item, *results(item, other)]
        assert unseen.verify(copy.copy(item), unseen.solve(item).text).solved
    check(*values)
    with pytest.raises(unseen.PluginError, match="isn't installed here"):
        unseen.verify(copy.copy(item), "Answer: 1")


def test_outcomes():
    assert all(other is outcome for outcome in unseen.Outcome for other in copies(outcome))


def test_errors_keep_their_kind_message_and_fields():
    limit = LimitError("later", "RESOURCE_EXHAUSTED", "BUSY")
    limit.retry_after = 1.5
    limit.add_note("while testing")
    public = [unseen.InputError("bad"), unseen.BudgetError(), unseen.PluginError("a", "b"), limit]
    for error in [*public, RejectedError("no", "words"), Refusal("BAD_INPUT", "bad")]:
        for other in copies(error):
            assert (type(other), other.args, vars(other)) == (type(error), error.args, vars(error))


def test_a_spawned_process_takes_items_and_gives_results():
    (item,) = unseen.generate("rulebook", 40, seed=1)  # Only its planted plan solves it.
    reply = unseen.solve(item).text
    calls = [(unseen.solve, item), (unseen.verify, item, reply), (unseen.simulate, item, reply)]
    calls += [(unseen.analyze_trace, item, reply), (unseen.generate, "hanoi", 5, 3, 1)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for function, *arguments in calls:
            assert pool.submit(function, *arguments).result() == function(*arguments)
        with pytest.raises(unseen.InputError, match="level must be from 1 to 20"):
            pool.submit(unseen.generate, "hanoi", 99).result()
