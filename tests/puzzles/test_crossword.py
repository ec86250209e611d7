"""Generating, loading, serving and playing crosswords."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unseen
from tests.support.crosswords import (
    BLOCKED,
    OPEN,
    entries,
    fills,
    lexicon_rows,
    transposed,
    words,
)
from unseen import _core

CELLS = [("classic", 5), *[("fresh", level) for level in range(3, 8)]]
seeds = st.integers(0, 10**6)


def draws(level, count, variant="fresh"):
    return _core.Generator("crossword", variant, level, "{}", "draws").draw(range(count))


def clues(instance):
    rows = instance.get("solution") or instance["pattern"]
    return dict(zip(entries(rows), instance["across"] + instance["down"], strict=True))


def flipped(instance):
    """The same puzzle, transposed."""
    rows = transposed(instance["solution"])
    clue_of = dict(zip(words(instance["solution"]).values(), clues(instance).values(), strict=True))
    listed = {
        name: [clue_of[word] for label, word in words(rows).items() if label[0] == way]
        for name, way in [("across", "h"), ("down", "v")]
    }
    return {"solution": rows, **listed}


@pytest.mark.parametrize(("variant", "level"), CELLS)
def test_grids_are_fully_crossed_lexicon_words_with_their_own_clues(variant, level):
    lexicon = {word: own for word, *own in lexicon_rows()}
    for item in unseen.generate("crossword", level, 100, seed=1, variant=variant):
        rows = item.instance["solution"]
        assert [len(row) for row in rows] == [level] * level
        assert ("#" in "".join(rows)) == (variant == "fresh" and level > 3)
        found = words(rows)
        assert len(set(found.values())) == len(found)
        assert all(clue in lexicon[found[label]] for label, clue in clues(item.instance).items())
        crossings = Counter(cell for cells in entries(rows).values() for cell in cells)
        assert list(crossings.values()) == [2] * len("".join(rows).replace("#", ""))


@pytest.mark.parametrize("variant", ["fresh", "classic"])
def test_no_word_is_in_a_twentieth_of_level_5_grids(variant):
    items = draws(5, 5000, variant)
    uses = Counter(word for item in items for word in words(item.instance["solution"]).values())
    assert max(uses.values()) < 0.05 * len(items)
    if variant == "fresh":
        assert len({item.fingerprint for item in items}) > 0.99 * len(items)


def test_the_smallest_level_runs_out_at_its_stated_size():
    size, exact = _core.Generator("crossword", "fresh", 3, "{}", "").size
    items = unseen.generate("crossword", 3, int(size) + 1, seed=1)
    assert (len({item.fingerprint for item in items}), exact) == (size, True)


@given(seeds, st.integers(3, 7))
def test_fingerprints_ignore_transposition(seed, level):
    item, other = unseen.generate("crossword", level, 2, seed=seed)
    twin = unseen.load("crossword", flipped(item.instance))
    assert item.fingerprint == twin.fingerprint != other.fingerprint
    served = [_core.public_view(it).fingerprint for it in (item, twin, other)]
    assert served[0] == served[1] != served[2]


def test_the_prompt_places_every_clue():
    item = unseen.generate("crossword", 7, seed=2)[0]
    for label, cells in entries(item.instance["solution"]).items():
        place = f"row {cells[0][0]}, column {cells[0][1]}, {len(cells)} letters"
        assert f"\n{label} ({place}): {clues(item.instance)[label]}\n" in item.prompt


@pytest.mark.parametrize(("share", "shown"), [(0.01, 1), (0.5, 7), (1, 13)])
def test_revealed_letters_are_served_and_shown(share, shown):
    item = unseen.generate("crossword", 4, seed=3, reveal=share)[0]
    pattern = _core.public_view(item).instance["pattern"]
    assert sum(map(str.isalpha, "".join(pattern))) == shown
    assert re.fullmatch("".join(pattern), "".join(item.instance["solution"]))
    assert "\n".join(map(" ".join, pattern)) in item.prompt
    assert unseen.load("crossword", item.instance).prompt == item.prompt
    assert unseen.verify(item, item.prompt).outcome == "no_answer"
    assert unseen.verify(item, unseen.solve(item).text).solved


def test_a_served_item_can_be_looked_up_but_not_checked():
    item = unseen.generate("crossword", 6, seed=4)[0]
    served = unseen.load("crossword", _core.public_view(item).instance)
    assert unseen.solve(served).text == unseen.solve(item).text
    assert _core.plan(unseen.simulate(served)) == _core.plan(unseen.simulate(item))
    with pytest.raises(ValueError, match="solution"):
        unseen.verify(served, unseen.solve(item).text)
    with pytest.raises(ValueError, match="built-in lexicon"):
        unseen.solve(_core.public_view(unseen.load("crossword", OPEN)))


@pytest.mark.parametrize("steps", [[], ["h1. BAT"], ["h1. BAT", "h2. ORE", "h3. WEN"]])
def test_nothing_served_depends_on_the_solution(steps):
    def shown(instance):
        served = _core.public_view(unseen.load("crossword", instance))
        state = unseen.simulate(served, steps)
        about = state.text, state.key, state.metrics, state.is_goal, _core.parts(state)
        return served.fingerprint, served.prompt, about, _core.stray_step(state, 1)

    assert shown(OPEN) == shown(OPEN | {"solution": ["CAT", "ORE", "DEN"]})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"solution": ["BAT", "ORE"]}, "solution must be a square"),
        ({"solution": ["BAT", "ORE", "WE"]}, "solution must be a square"),
        ({"solution": ["BAT", "O.E", "WET"]}, "solution must be a square"),
        ({"solution": ["BAT", "ORE", "Wé"]}, "solution must be a square"),
        ({"solution": ["BAT", "ARE", "TEN"]}, "BAT twice"),
        ({"solution": ["BA#", "OR#", "##T"]}, "each in an entry"),
        ({"solution": ["###"] * 3}, "cells to fill"),
        ({"solution": None}, "solution is missing"),
        ({"pattern": ["C..", "...", "..."]}, "pattern must be the solution"),
        ({"pattern": ["#..", "...", "..."]}, "pattern must be the solution"),
        ({"across": ["a", "b"]}, "across must be a list of 3"),
        ({"down": ["a", " ", "c"]}, "down must be a list of 3"),
    ],
)
def test_a_bad_instance_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        unseen.load("crossword", OPEN | change)


@pytest.mark.parametrize(
    "step",
    [
        *["v2. SHE", "V2: she", "v2 she", "2 down: SHE", "2-Down. S H E", "Down 2 = SHE", "2D SHE"],
        *["- **v2.** SHE (high)", "v2. she (certain)", "v2. she - high", "3. v2: SHE", "v2.SHE."],
        *["v2. That woman: she", "v2 (3 letters): SHE (that woman)", "So v2 must be SHE, I think"],
        *[["v2", "SHE"], ["v2", "she"], ["2 down", "SHE"], ["down", 2, "SHE"], [2, "down", "she"]],
        *['{"v2": "she"}', "| v2 | That woman | SHE |", "v2 → `SHE`"],
    ],
)
def test_forms_of_a_step(step):
    state = unseen.simulate(unseen.load("crossword", BLOCKED), [step])
    assert (state.violation, state.key) == (None, "#.S./..H./..E./.###")


@pytest.mark.parametrize(
    "text",
    ["v2. That woman", "h3. Spotted", "h1 and v1 cross", "v2. S _ E", "v2. SHE or HER", "SHE"],
)
def test_text_that_is_no_step(text):
    assert _core.read_steps(unseen.load("crossword", BLOCKED), text) == []


def test_a_clue_that_ends_in_a_quotation_is_no_step():
    across = ['Lead-in to "man" or "boy"', 'Slangy "rock"', "Not dry"]
    down = ["Violinist's stick", "Exist, for several", "Lunar New Year in Hanoi"]
    item = unseen.load("crossword", {"pattern": ["..."] * 3, "across": across, "down": down})
    assert _core.read_steps(item, unseen.simulate(item).text) == []


@given(seeds, st.integers(3, 7))
def test_a_prompt_or_an_empty_state_holds_no_step(seed, level):
    item = unseen.generate("crossword", level, seed=seed)[0]
    for text in [item.prompt, unseen.simulate(item).text, _core.step_format(item)]:
        assert _core.read_steps(item, text) == []


@pytest.mark.parametrize(
    ("steps", "reason", "conflicts"),
    [
        (["h1. ASH", "h4. ASK"], "unknown_entry", 0),
        (["h1. ASH", "h2. ACHES"], "wrong_length", 0),
        (["h1. ASH", "v2. THE"], "crossing_conflict", 1),
        (["h1. ASH", "h1. OAK"], "crossing_conflict", 3),
    ],
)
def test_an_illegal_step_is_refused_alike_in_play_and_in_an_answer(steps, reason, conflicts):
    item = unseen.load("crossword", BLOCKED)
    state = unseen.simulate(item, steps)
    assert (state.violation.step, state.violation.reason) == (2, reason)
    assert (state.key, state.metrics["conflicts"]) == ("#ASH/..../..../.###", conflicts)
    verdict = unseen.verify(item, _core.answer(item, steps))
    assert (verdict.first_error, verdict.reason) == (2, reason)


def test_a_wrong_word_is_legal_but_ends_all_hope():
    state = unseen.simulate(unseen.load("crossword", BLOCKED), ["h1. OAK"])
    assert (state.violation, _core.solvable(state)) == (None, "no")
    assert _core.parts(state)[:2] == [
        "h1 (3 letters): Fire's residue: O A K",
        "v1 (3 letters): Top card: O _ _",
    ]


@settings(max_examples=25)
@given(seeds, st.integers(3, 5), st.data())
def test_fills_agree_with_a_plain_search(seed, level, data):
    item = unseen.generate("crossword", level, seed=seed)[0]
    plan = _core.plan(unseen.simulate(item))
    state = unseen.simulate(item, data.draw(st.permutations(plan))[2:])
    if data.draw(st.booleans()):
        state = _core.advance(state, [_core.stray_step(state, seed)])
    rows = state.key.split("/")
    choices = {
        label: [word for word, *_ in lexicon_rows() if re.fullmatch(shape, word)]
        for label, shape in words(rows).items()
    }
    assert state.metrics == {"conflicts": 0, "fills": fills(rows, choices), "fills_exact": 1}


def test_an_empty_grid_has_all_its_fills_or_says_that_it_has_more():
    small, large = [unseen.simulate(draws(level, 1)[0]).metrics for level in (3, 7)]
    size, _ = _core.Generator("crossword", "fresh", 3, "{}", "").size
    assert small == {"conflicts": 0, "fills": 2 * size, "fills_exact": 1}
    assert large["fills_exact"] == 0
