"""The public functions' arguments and errors."""

import signal
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

import unseen
from unseen import _core

ITEM = unseen.generate("hanoi", 2, variant="classic")[0]
RIGHT = unseen.solve(ITEM).text


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"puzzle": "chess"}, 'unknown puzzle "chess"; the puzzles are hanoi'),
        ({"puzzle": None}, "puzzle must be a string"),
        ({"level": 21}, "level must be from 1 to 20 for fresh hanoi, not 21"),
        ({"level": -1}, "level must be from 1 to 20"),
        ({"level": "3"}, "level must be a whole number"),
        ({"level": 10**30}, "level must be a whole number"),
        ({"count": -1}, "count must be from 0"),
        ({"seed": 1.5}, "seed must be a whole number or a string"),
        ({"variant": "new"}, "variant must be fresh or classic"),
        ({"size": 1}, 'unknown parameter "size"; hanoi takes length'),
        ({"length": 8}, "length must be from 1 to 7 at level 3"),
        ({"length": "long"}, "length must be a whole number"),
        ({"length": 7, "variant": "classic"}, "length applies to the fresh variant only"),
        ({"length": object()}, "parameters can't be written as JSON"),
        ({"exclude": "ab" * 16}, "not one string"),
        ({"exclude": ["nope"]}, "a fingerprint is 32 hex digits"),
    ],
)
def test_generate_names_what_is_wrong(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        unseen.generate(**{"puzzle": "hanoi", "level": 3} | arguments)


@pytest.mark.parametrize(
    ("instance", "complaint"),
    [
        ("{", "not valid JSON"),
        ("[" * 5000, "not valid JSON"),
        ([1], "must be a JSON object"),
        ({"start": [[1], [], []]}, "goal is missing"),
        (" " * 100_000, "the limit is 65536"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_load_names_what_is_wrong(instance, complaint):
    with pytest.raises(ValueError, match=complaint):
        unseen.load("hanoi", instance)


def test_load_takes_instances_as_table_libraries_give_them():
    instance = {"start": [np.array([2.0, 1.0]), [], []], "goal": ((), (), (2, 1)), "target": None}
    assert unseen.load("hanoi", instance) == ITEM


def test_excluded_items_are_passed_over_until_none_is_left():
    first = [item.fingerprint for item in unseen.generate("hanoi", 3, 60, seed=1)]
    rest = [item.fingerprint for item in unseen.generate("hanoi", 3, 8, seed=2, exclude=first)]
    assert len({*first, *rest}) == 68
    with pytest.raises(ValueError, match="has only 8 items that are not excluded"):
        unseen.generate("hanoi", 3, 9, exclude=first)


def test_verify_many_takes_one_finish_reason_or_one_each():
    def outcomes(*options):
        return [it.outcome for it in unseen.verify_many([ITEM] * 3, [RIGHT, "", None], *options)]

    assert outcomes() == ["solved", "no_answer", "no_answer"]
    assert outcomes("length") == ["solved", "truncated", "truncated"]
    assert outcomes([None, "max_tokens", "stop"]) == ["solved", "truncated", "no_answer"]
    assert outcomes(None, True) == ["truncated"] * 3
    with pytest.raises(ValueError, match="2 items but 1 replies"):
        unseen.verify_many([ITEM, ITEM], [RIGHT])


def test_a_reply_past_the_limit_gets_a_verdict():
    assert unseen.verify(ITEM, RIGHT.rjust(_core.MAX_REPLY_BYTES)).solved
    assert unseen.verify(ITEM, RIGHT.rjust(_core.MAX_REPLY_BYTES + 1)).reason == "reply_too_long"


@pytest.mark.parametrize(
    "steps",
    [
        [[1, 0, 1], (2, 0, 2), "Move disk 1 from peg 1 to peg 2"],
        "1,0,1\n2,0,2\n\n1,1,2\n",
        RIGHT,
    ],
)
def test_simulate_takes_steps_in_any_form(steps):
    assert unseen.simulate(ITEM, steps).is_goal


def test_simulate_stops_before_the_step_that_breaks_a_rule():
    state = unseen.simulate(ITEM, [[1, 0, 2], [2, 0, 2], [1, 2, 1]])
    assert state.violation.message == "step 2 puts disk 2 on disk 1"
    assert state.text == "Peg 0: [2]\nPeg 1: []\nPeg 2: [1]"


def test_pass_at_k_is_the_share_of_subsets_with_a_right_sample():
    for c in range(7):
        for k in range(1, 7):
            subsets = list(combinations(range(6), k))
            share = sum(min(subset) < c for subset in subsets) / len(subsets)
            assert unseen.pass_at_k(6, c, k) == share
    assert unseen.pass_at_k(10_000, 1, 5_000) == 0.5


@pytest.mark.parametrize("arguments", [(4, 1, 5), (4, 5, 1), (4, -1, 1), (4, 1, 0)])
def test_pass_at_k_refuses_impossible_counts(arguments):
    with pytest.raises(ValueError, match="must be from"):
        unseen.pass_at_k(*arguments)


def test_importing_loads_nothing_heavy():
    code = "import sys, unseen; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"grpc", "numpy", "sqlalchemy", "click"} & set(loaded)


def test_ctrl_c_interrupts_a_long_call():
    code = """
import signal, unseen
item = unseen.generate("hanoi", 18)[0]
replies = [unseen.solve(item).text] * 1_000_000
signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.alarm(1)
unseen.verify_many([item] * len(replies), replies)
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert run.returncode == -signal.SIGINT
    assert "verify_many" in run.stderr


@pytest.mark.parametrize(
    ("finish_reason", "outcome"),
    [
        ("model_length", "truncated"),
        ("MAX_TOKENS", "truncated"),
        ("content_filter", "refused"),
        ("content_filter: RECITATION", "refused"),
        ("refusal", "refused"),
        ("SAFETY", "refused"),
        ("end_turn", "no_answer"),
    ],
)
def test_a_reply_that_the_provider_stopped_is_not_the_models_failure(finish_reason, outcome):
    (item,) = unseen.generate("hanoi", level=3, seed=1)
    assert unseen.verify(item, "Let me see.", finish_reason).outcome == outcome
    assert unseen.verify(item, unseen.solve(item).text, finish_reason).solved
