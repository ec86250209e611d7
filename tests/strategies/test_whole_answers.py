"""The baselines, the vote and the dialogue, against scripted replies."""

import pytest

import unseen
from tests.support.playing import Script, in_turn, play, simulated
from unseen.models.base import Completion
from unseen.models.intents import Outline, Solve, Vote

HANOI = unseen.generate("hanoi", level=2, count=1, variant="classic")[0]
RIGHT = "moves = [[1, 0, 1], [2, 0, 2], [1, 1, 2]]"
RIGHT_IN_PROSE = "\n".join(
    f"Move disk {d} from peg {a} to peg {b}" for d, a, b in [(1, 0, 1), (2, 0, 2), (1, 1, 2)]
)
WRONG = "moves = [[1, 0, 2]]"


def prompt(model, call):
    return model.requests[call].messages[-1].content


def test_io_and_cot_add_one_instruction_to_the_prompt():
    model = Script(lambda intent: RIGHT)
    assert all(play(name, HANOI, model).verdict.solved for name in ("plain", "io", "cot"))
    plain, io, cot = (prompt(model, call) for call in range(3))
    assert plain == HANOI.prompt
    assert "no working" in io.removeprefix(plain)
    assert "step by step" in cot.removeprefix(plain)


def test_self_consistency_votes_on_the_canonical_form():
    model = in_turn(WRONG, "no idea", "no idea", "no idea", RIGHT_IN_PROSE, f"```\n{RIGHT}\n```")
    assert play("cot-sc", HANOI, model, chains=6).answer.reply == RIGHT_IN_PROSE
    assert model.most_in_flight == 6


def test_self_consistency_submits_the_majority_even_when_it_is_wrong():
    assert play("cot-sc", HANOI, in_turn(RIGHT, WRONG, WRONG), chains=3).answer.reply == WRONG


@pytest.mark.parametrize(
    ("replies", "final"),
    [
        ([WRONG, RIGHT, "[[1, 0, 1]] is a fine start.\nVerdict: correct"], RIGHT),
        ([WRONG, "Verdict: correct"], WRONG),
        ([RIGHT, WRONG, WRONG], WRONG),
        ([RIGHT, "???", "???", "???"], RIGHT),
        (["Hmm.", "Verdict: correct", RIGHT, RIGHT_IN_PROSE], RIGHT),
    ],
)
def test_refine_goes_by_the_models_own_word(replies, final):
    model = in_turn(*replies)
    assert play("refine", HANOI, model).answer.reply == final
    assert len(model.requests) == len(replies)


OPENING = "[[1, 0, 1], [2, 0, 2]]"
CUT_SHORT = Completion(f"It starts {OPENING}. Now we", finish_reason="length")


@pytest.mark.parametrize(
    "replies",
    [
        (RIGHT, CUT_SHORT, "Verdict: correct"),
        (RIGHT, f"It starts {OPENING}, legally. The answer is correct."),
        (WRONG, f"Move 1 is illegal. Corrected:\n{RIGHT}\nVerdict: correct"),
    ],
)
def test_only_a_whole_correction_replaces_an_answer(replies):
    assert play("refine", HANOI, in_turn(*replies)).verdict.solved


def test_chains_that_were_cut_off_outvote_no_finished_one():
    assert play("cot-sc", HANOI, in_turn(CUT_SHORT, CUT_SHORT, RIGHT), chains=3).verdict.solved


def test_the_vote_elects_a_plan_and_then_an_answer():
    model = in_turn(
        *(f"plan {name}" for name in "ABCDE"),
        *("Best: 2", "Best: 4", "Best: 99", "The best choice is 4", "pass"),
        *(WRONG, "no answer", RIGHT, WRONG, WRONG),
        *("Best: 2", "Best: 1", "Best: 2", "Best: 3", "Best: 2"),
    )
    assert play("tot-vote", HANOI, model).answer.reply == RIGHT
    kinds = [type(request.intent) for request in model.requests]
    assert kinds == [Outline] * 5 + [Vote] * 5 + [Solve] * 5 + [Vote] * 5
    assert prompt(model, 10).endswith("plan D")
    assert model.most_in_flight == 5


@pytest.mark.parametrize("cap", [{"max_calls": 1}, {"max_calls": 6}, {"max_item_tokens": 50}])
def test_plans_never_use_up_the_cap(cap):
    model = Script(lambda intent: RIGHT if isinstance(intent, Solve) else "a plan")
    assert play("tot-vote", HANOI, model, **cap).verdict.solved


def test_the_dialogue_shows_the_state_and_what_was_illegal():
    model = in_turn("Steps:\n[1, 0, 1]\n[2, 0, 1]\n[1, 1, 2]", "eh?", "[2, 0, 2]\n[1, 1, 2]")
    assert play("stepwise", HANOI, model).answer.reply == RIGHT
    state = unseen.simulate(HANOI, ["[1, 0, 1]", "[2, 0, 1]"])
    assert state.text in prompt(model, 1)
    assert state.violation.message in prompt(model, 1)
    assert "no step" in prompt(model, 2)


@pytest.mark.parametrize("puzzle", [it.name for it in unseen.catalog() if it.stepwise])
def test_the_dialogue_takes_a_whole_answer(puzzle):
    (item,) = unseen.generate(puzzle, level=4, count=1, seed=1)
    assert play("stepwise", item, in_turn(unseen.solve(item).text)).verdict.solved


def test_the_dialogue_ends_when_it_goes_in_circles():
    model = in_turn(*["[1, 0, 1]", "[1, 1, 0]"] * 2)
    assert play("stepwise", HANOI, model).verdict.outcome == "wrong"


def test_the_dialogue_is_not_bound_by_one_replys_cap():
    item = unseen.generate("hanoi", level=7, count=1, variant="classic")[0]
    assert play("cot", item, simulated(0, max_tokens=60)).verdict.outcome == "truncated"
    assert play("stepwise", item, simulated(0, max_tokens=60)).verdict.solved


def test_thinking_is_not_sent_back():
    model = in_turn(Completion("<think>secret [2, 0, 2]</think>[1, 0, 1]"), "[2, 0, 2]\n[1, 1, 2]")
    assert play("stepwise", HANOI, model).verdict.solved
    assert "secret" not in repr(model.requests[1].messages)
