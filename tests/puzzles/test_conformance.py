"""What holds for every puzzle. Registering a puzzle puts it under these tests."""

import json
import pickle
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen
from unseen import _core

ROOT = Path(__file__).parents[2]
PUZZLES = {puzzle.name: puzzle for puzzle in unseen.catalog()}
CELLS = [
    (name, variant, level)
    for name, puzzle in PUZZLES.items()
    for variant, levels in [("fresh", puzzle.levels), ("classic", puzzle.classic_levels)]
    for level in levels
]
every_puzzle = pytest.mark.parametrize("name", PUZZLES)
every_stepwise = pytest.mark.parametrize("name", [n for n, it in PUZZLES.items() if it.stepwise])
PIECES = [
    *"[](){},.:=+-*/#|\\\"'\n\r\t 0129RA_a\0\ud800é₁²…■",
    *["moves = ", "Answer:", "<think>", "</think>", "<answer>", "</answer>", "\\boxed{", "\\frac"],
    *["[1,0,2]", "...", "```", "Move disk 1 from 0 to 2", "impossible", "9" * 30, "h1. ", "//"],
]


@cache
def sample(name, count=1, seed=0):
    return unseen.generate(name, 4, count, seed=seed)


@pytest.mark.parametrize(("name", "variant", "level"), CELLS)
def test_every_level_makes_items_that_reload_and_whose_solution_passes(name, variant, level):
    item = unseen.generate(name, level, seed="conformance", variant=variant)[0]
    assert (item.puzzle, item.level) == (name, level)
    copy = unseen.load(name, json.dumps(item.instance))
    assert (copy, copy.prompt, copy.fingerprint) == (item, item.prompt, item.fingerprint)
    if planted := _core.planted(item):
        assert _core.planted(copy) is _core.planted(_core.public_view(item)) is None
        copy = _core.with_planted(copy, planted)
    solution = unseen.solve(copy)
    assert unseen.verify(item, solution.text).solved
    assert copy.optimal_length == item.optimal_length
    assert item.optimal_length in (None, solution.length)
    assert _core.move_limit(item) in (None, solution.length)
    assert not unseen.verify(item, item.prompt).solved
    assert unseen.verify(item, "").outcome == "no_answer"


@every_puzzle
def test_items_pickle_and_hash(name):
    items = sample(name, 5)
    assert pickle.loads(pickle.dumps(items)) == items
    assert len({*items, *unseen.generate(name, 4, 5, seed=0)}) == 5


@every_puzzle
def test_a_pickle_of_the_top_level_is_solved_as_its_item_is(name):
    (item,) = unseen.generate(name, PUZZLES[name].levels[-1], seed=0)
    assert unseen.solve(pickle.loads(pickle.dumps(item))).text == unseen.solve(item).text


@every_puzzle
def test_the_catalogue_says_what_is_new_and_drawn_rules_stand_in_the_prompt(name):
    puzzle, (item,) = PUZZLES[name], sample(name)
    rules = _core.drawn_rules(item)
    assert bool(rules) == (puzzle.freshness == "rules") == (puzzle.recipe is None)
    assert all(rule in item.prompt for rule in rules)


@pytest.mark.parametrize("name", [n for n, it in PUZZLES.items() if not it.classic_levels])
def test_a_puzzle_with_no_classic_variant_says_so(name):
    with pytest.raises(unseen.InputError, match="no classic variant"):
        unseen.generate(name, 4, variant="classic")


@every_puzzle
def test_a_longer_batch_extends_a_shorter_one_and_seeds_share_nothing(name):
    assert sample(name, 12, seed=42)[:5] == sample(name, 5, seed="42")
    level = min(PUZZLES[name].levels[-1], 7)
    batches = [unseen.generate(name, level, 3, seed=seed) for seed in (42, 43, None, None)]
    assert len({item.fingerprint for batch in batches for item in batch}) == 12


@every_puzzle
def test_a_solution_passes_in_any_wrapping_but_thinking(name):
    item = sample(name)[0]
    text = unseen.solve(item).text
    for reply in [f"<think>hmm</think>{text}", f"```\n{text}\n```", text.replace("\n", "\r\n")]:
        assert unseen.verify(item, reply, "length").solved
    assert unseen.verify(item, f"<think>{text}</think>").outcome == "no_answer"
    assert unseen.verify(item, f"<think>{text}").outcome == "truncated"
    assert unseen.verify(item, text[: len(text) // 2], "length").outcome == "truncated"
    assert [it.verdict.solved for it in unseen.analyze_trace(item, text)] == [True]
    assert unseen.verify(item, _core.canonical_answer(_core.public_view(item), text)).solved


@every_puzzle
def test_a_later_marked_answer_replaces_a_right_one_even_if_unreadable(name):
    item = sample(name)[0]
    right = f"<answer>\n{unseen.solve(item).text}\n</answer>"
    assert unseen.verify(item, right).solved
    assert not unseen.verify(item, f"{right}\n<answer>I am not sure at all</answer>").solved


@every_puzzle
def test_the_served_view_has_the_same_prompt_and_reloads(name):
    item = sample(name)[0]
    served = _core.public_view(item)
    assert "solution" not in served.instance
    assert unseen.load(name, served.instance).prompt == item.prompt


@every_puzzle
def test_a_broken_instance_is_refused_by_its_field(name):
    instance = sample(name)[0].instance
    with pytest.raises(ValueError, match="surplus"):
        unseen.load(name, instance | {"surplus": 1})
    for field in instance:
        for value in [-1, 10**30, "?", [[["x"]]], {"x": 1}]:
            if (name, field, value) == ("operators", "target", -1):
                continue  # A formula may subtract, so this is a real target.
            with pytest.raises(ValueError, match=field):
                unseen.load(name, instance | {field: value})


@every_puzzle
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_no_text_raises(name, text):
    item = sample(name)[0]
    verdict = unseen.verify(item, text)
    assert not verdict.solved
    assert verdict.message
    assert (verdict.first_error is not None) == (verdict.outcome == "illegal")
    assert not any(it.verdict.solved for it in unseen.analyze_trace(item, text))
    if PUZZLES[name].stepwise:
        assert not unseen.simulate(item, [text]).is_goal


@every_puzzle
def test_no_looping_reply_raises(name):
    item = sample(name)[0]
    replies = [piece * 100_000 for piece in PIECES]
    assert not any(unseen.verify_many([item] * len(replies), replies))


@every_stepwise
def test_a_plan_plays_to_the_goal_and_amounts_to_an_answer(name):
    for item in sample(name, 5):
        state = unseen.simulate(item, [])
        steps = _core.plan(state)
        for step in steps:
            assert not state.is_goal
            assert _core.solvable(state) == "yes"
            assert _core.read_steps(item, f"\n{step}") == [(step, 1)]
            assert _core.drawing(state)
            state = _core.advance(state, [step])
            assert state.violation is None
        assert state.is_goal
        assert unseen.simulate(item, "\n".join(steps)).key == state.key
        assert unseen.verify(item, _core.answer(item, steps)).solved


@every_stepwise
def test_the_steps_on_offer_are_legal_and_others_are_named(name):
    item = sample(name)[0]
    state = unseen.simulate(item, [])
    for seed in range(3):
        for step in _core.legal_steps(state) or ():
            assert _core.advance(state, [step]).violation is None
        if step := _core.stray_step(state, seed):
            state = _core.advance(state, [step])
    refused = unseen.simulate(item, ["no step at all"])
    assert (refused.violation.step, refused.violation.reason) == (1, "unreadable_step")
    assert refused.key == unseen.simulate(item, []).key


def test_every_reason_code_is_documented():
    docs = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/**/*.md"))
    code = "".join(file.read_text("utf-8") for file in ROOT.glob("rust/core/src/**/*.rs"))
    before = r"Violation::new\(|Malformed\(|Outcome::\w+,|::illegal\([^,]+,|[ |]\("
    reasons = set(re.findall(rf'(?:{before})\s*"([a-z]+_[a-z_]+)",', code))
    assert "larger_on_smaller" in reasons
    assert {reason for reason in reasons if f"`{reason}`" not in docs} == set()
