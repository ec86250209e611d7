"""Prompts in disguise. After a change to one, raise its puzzle's prompt version and record it."""

import json
import random
import re
from itertools import product

import pytest

import unseen
from tests.support.golden import assert_recorded
from tests.support.scripted_model import ScriptedModel
from unseen import _core

USUAL_WORDS = {
    "hanoi": "hanoi|tower|dis[kc]|peg|rod|stack|top|bottom|small|large",
    "blocks": "block|world|stack|table|tower|top|bottom",
    "checkers": "checker|jump|slide|red|blue|colou?r|cell|row",
    "river": "river|cross|boat|bank|actor|agent|rival|row|people|person",
    "game24": "game|number|target|arithmetic|expression|card",
}
puzzles = pytest.mark.parametrize("puzzle", USUAL_WORDS)


def traces(puzzle, text):
    return re.findall(USUAL_WORDS[puzzle], text.lower())


@puzzles
def test_no_usual_word_is_left_and_the_words_vary(puzzle):
    items = unseen.generate(puzzle, 4, 60, seed=1) + unseen.generate(puzzle, 4, variant="classic")
    prompts = [_core.disguised_prompt(item) for item in items]
    assert not traces(puzzle, "".join(prompts))
    assert len({re.sub(r"[^a-z]", "", prompt[:80]) for prompt in prompts}) > 30
    for item, prompt in zip(items, prompts, strict=True):
        assert _core.disguised_prompt(unseen.load(puzzle, item.instance)) == prompt
        assert not unseen.verify(item, prompt)
        assert unseen.verify(item, f"{prompt}\n{unseen.solve(item).text}")


@pytest.mark.parametrize(
    ("puzzle", "piece", "place"),
    [("hanoi", "disk", "peg"), ("blocks", "block", "stack"), ("checkers", "checker", "cell")],
)
def test_a_reply_in_disguise_is_read_as_leniently_as_one_in_the_usual_words(puzzle, piece, place):
    (item,) = unseen.generate(puzzle, 3, seed=3)
    right = json.loads(unseen.solve(item).text.partition("=")[2])
    forms = (
        "Move {piece} {0} from {place} {1} to {place} {2}",
        "{Piece} {0}: {place} {1} -> {place} {2}",
        "[{piece} {0}, {place} {1}, {place} {2}]",
    )
    for form, moves in product(forms, (right, right[:-1])):
        words = {"piece": piece, "Piece": piece.title(), "place": place}
        usual = "\n".join(form.format(*move, **words) for move in moves)
        disguised = _core.in_disguise(item, usual)
        assert not traces(puzzle, disguised)
        expected = "solved" if moves == right else "wrong"
        replies = (usual, disguised, disguised.upper())
        assert [unseen.verify(item, it).outcome for it in replies] == [expected] * 3
        assert _core.canonical_answer(item, disguised) == _core.canonical_answer(item, usual)
        assert len(_core.read_steps(item, disguised)) == len(moves)
        assert _core.replay(item, disguised).text == _core.replay(item, usual).text


@puzzles
def test_states_and_broken_rules_are_disguised_too(puzzle):
    item, *others = unseen.generate(puzzle, 4, 12, seed=2)
    steps = [step for it in (item, *others) for step in _core.plan(_core.start(it))]
    choose, state, reasons = random.Random(0).choice, _core.start(item), set()
    for _ in range(400):
        state = _core.advance(
            _core.start(item) if _core.is_final(state) else state, [choose(steps)]
        )
        reasons.add(state.violation and state.violation.reason)
        text = state.text + " " + (state.violation.message if state.violation else "")
        assert not traces(puzzle, _core.in_disguise(item, text)), text
    assert reasons - {None}


@pytest.mark.parametrize("strategy", ["cot", "stepwise", "tot-bfs"])
def test_every_call_of_a_strategy_is_in_disguise(evals, client, strategy):
    with ScriptedModel(lambda call: "Steps:\n[1, 0, 1]\n[1, 2, 1]\n[1, 1, 0]\n[3, 1, 1]") as model:
        summary = evals.summary(
            f"--model m --base-url {model.url} --puzzle hanoi:3 --items 1 --seed 1 "
            f"--prompt disguised --strategy {strategy} --max-calls 6"
        )
    sent = [message["content"] for call in model.calls for message in call.body["messages"]]
    assert not traces("hanoi", " ".join(sent).replace("stopped", ""))
    run = client.get_evaluation(summary["evaluation"])
    assert run.method.prompt_style == "disguised"
    assert sent[0].startswith(next(iter(run.items())).prompt.partition("End your reply")[0])


def test_other_puzzles_refuse_it(evals, client):
    flags = "--model simulated:0 --puzzle rulebook:4 --prompt disguised"
    assert "rulebook has no disguised prompt" in evals.run(flags, status=1).output
    with pytest.raises(unseen.UnseenError, match="writing has no disguised prompt"):
        client.create_evaluation(
            "m", puzzles="writing", levels=2, method={"prompt_style": "disguised"}
        )


def test_the_prompts_are_as_recorded():
    items = (unseen.generate(puzzle, 3, seed="golden")[0] for puzzle in USUAL_WORDS)
    assert_recorded("disguised", (f"## {i.puzzle}\n{_core.disguised_prompt(i)}\n" for i in items))
