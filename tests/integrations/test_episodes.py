"""The items and episodes behind both environments. tests/installed plays them in the real ones."""

import json
import random

import pytest

import unseen
from tests.support.plugins import Sums, installed, right_reply
from unseen import _core
from unseen.integrations._episodes.episode import Episode
from unseen.integrations._episodes.items import Items
from unseen.integrations._episodes.options import ItemOptions, PlayOptions
from unseen.integrations.rewards import compute_score
from unseen.models.base import Completion
from unseen.strategies import reading

STEPWISE = [puzzle.name for puzzle in unseen.catalog() if puzzle.stepwise]
HANOI = unseen.load("hanoi", {"start": [[2, 1], [], []], "goal": [[], [], [2, 1]]})
GAME24 = unseen.load("game24", {"numbers": [1, 2, 3, 4], "target": 24})
PLAN = ["[1, 0, 1]", "[2, 0, 2]", "[1, 1, 2]"]


def first(count, **options):
    return list(map(Items(ItemOptions(**options)).at, range(count)))


def start(item, **options):
    options = PlayOptions(**{"stepwise": True} | options)
    return Episode(item.puzzle, json.dumps(item.instance), options)


def turn(*steps):
    return "Steps:\n" + "\n".join(steps)


def test_the_default_is_the_train_split_of_rulebook_as_generate_makes_it():
    items = first(12, seed=3)
    assert [item.level for item in items[:5]] == [4, 5, 6, 7, 4]
    assert items[1::4] == unseen.generate("rulebook", 5, 3, seed=3, split="train")
    held_out = unseen.generate("rulebook", 5, 3, seed=3, split="test")
    assert first(3, seed="3", levels=5, split="test") == held_out
    assert first(1) != first(1)


def test_the_splits_share_no_item_even_of_a_small_level_and_other_seeds():
    train, test = (
        {item.fingerprint for item in first(900, puzzle="hanoi:3", split=split, seed=split)}
        for split in ("train", "test")
    )
    assert not train & test
    assert len(train) + len(test) == 68
    assert 5 < len(test) < 25


@pytest.mark.parametrize("puzzle", ["hanoi:3,5, game24", ["hanoi:3,5", "game24"]])
def test_puzzles_and_levels_take_turns_and_get_their_own_parameters(puzzle):
    items = first(4, puzzle=puzzle, levels=[4], parameters={"target": 30})
    cells = [(item.puzzle, item.level) for item in items]
    assert cells == [("hanoi", 3), ("hanoi", 5), ("game24", 4), ("hanoi", 3)]
    assert items[2].instance["target"] == 30


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: first(1, puzzle="chess"), "puzzle must be one of"),
        (lambda: first(1, levels=3), "not 3"),
        (lambda: first(1, parameters={"slak": 1}), "no parameter 'slak'"),
        (lambda: first(1, parameters={"split": "all"}), "option of the environment"),
        (lambda: [first(1, puzzle="hanoi:1", split=it) for it in ("train", "test")], "too few"),
        (lambda: Items(ItemOptions()).at(-1), "index must be"),
        (lambda: start(unseen.generate("writing", 3)[0], stepwise=False), "filler"),
    ],
)
def test_bad_options_are_refused(call, message):
    with pytest.raises(unseen.InputError, match=message):
        call()


def test_a_plug_in_is_played_in_one_turn_only():
    with installed(sums=Sums()):
        (item,) = first(1, puzzle="sums", split="test")
        episode = start(item, stepwise=False)
        episode.respond(right_reply(episode.prompt))
        assert episode.reward == 1
        with pytest.raises(unseen.InputError, match="sums can't be played stepwise; these can: "):
            start(item)


def test_a_path_in_the_options_is_not_opened(tmp_path):
    with pytest.raises(unseen.InputError, match="lexicon") as refusal:
        first(1, puzzle="crossword", parameters={"lexicon": str(tmp_path / "absent.tsv")})
    assert "No such file" not in str(refusal.value)


@pytest.mark.parametrize("puzzle", STEPWISE)
def test_a_solution_earns_one_however_it_is_sent_and_an_echo_nothing(puzzle):
    for item in first(5, puzzle=puzzle, levels=4, seed=1):
        plan = _core.plan(_core.start(item))
        whole = unseen.solve(item).text
        for replies in ([whole], [turn(*plan)], list(map(turn, plan)), plan):
            episode = start(item)
            for reply in replies:
                assert (episode.outcome, episode.reward) == (None, 0)
                feedback = episode.respond(reply)
            assert episode.reward == 1
            assert feedback.startswith("Solved: ")
        for stepwise in (False, True):
            episode = start(item, stepwise=stepwise, partial_credit=True)
            episode.respond(episode.prompt)
            episode.stop()
            assert episode.reward == 0


@pytest.mark.parametrize("puzzle", STEPWISE)
def test_any_plan_earns_in_steps_what_it_earns_in_one_reply(puzzle):
    rng, outcomes = random.Random(1), set()
    foreign = _core.plan(_core.start(*first(1, puzzle=puzzle, levels=5, seed=3)))
    for item in first(8, puzzle=puzzle, levels=4, seed=2):
        origin = _core.start(item)
        for _ in range(12):
            plan = _core.plan(origin)
            place = rng.randrange(len(plan))
            stray = _core.stray_step(_core.advance(origin, plan[:place]), rng.getrandbits(32))
            change = [[plan[place]], [], [stray], [plan[place]] * 2, [rng.choice(foreign)]]
            plan[place : place + 1] = rng.choice(change)
            plan += [rng.choice(plan)] * (rng.random() < 0.2)
            episode, sent = start(item, partial_credit=True), 0
            while sent < len(plan) and episode.outcome is None:
                some = plan[sent : sent + rng.randint(1, 3)]
                episode.respond(turn(*some))
                sent += len(some)
            episode.stop()
            outcomes.add(episode.outcome)
            end = unseen.simulate(item, plan[:sent])
            assert (episode.reward == 1) == (end.is_goal and not end.violation)
            whole = _core.answer(item, plan[: end.violation.step if end.violation else sent])
            # An expression may hide some of the steps. The next tests cover those plans.
            if puzzle != "game24" or _core.replay(item, whole) == end:
                expected = compute_score(puzzle, whole, item.instance, partial_credit=True)
                assert episode.reward == expected
    assert {"solved", "illegal"} < outcomes


def test_an_illegal_step_ends_the_episode_and_says_why():
    episode = start(HANOI)
    episode.respond(turn(PLAN[0]))
    assert episode.respond(turn("[2, 0, 1]")).startswith("Not solved: step 2 puts disk 2 on")
    assert (episode.outcome, episode.reward) == ("illegal", 0)
    with pytest.raises(unseen.InputError, match="is over"):
        episode.respond(turn(*PLAN[1:]))


def test_a_miscalculated_step_is_illegal_although_its_expression_is_right():
    episode = start(unseen.load("game24", {"numbers": [2, 3, 4], "target": 24}))
    episode.respond(turn("2 * 3 = 6", "6 * 4 = 25"))
    assert (episode.outcome, episode.reward) == ("illegal", 0)


@pytest.mark.parametrize(
    ("steps", "useful"),
    [
        (["2 * 3 = 7"], 0),
        (["2 * 3 = 6"], 1),
        (["2 * 3 = 6", "6 * 4 = 24", "24 * 1 = 25"], 2),
        (["4 + 1 = 5", "2 * 3 = 6"], 0),
        (["4 * 1 = 4", "2 * 3 = 6"], 2),
    ],
)
def test_partial_credit_goes_by_the_legal_steps_and_not_by_their_expression(steps, useful):
    episode = start(GAME24, partial_credit=True)
    episode.respond(turn(*steps))
    episode.stop()
    assert episode.reward == pytest.approx(0.5 * useful / 3)


@pytest.mark.parametrize("forgiven", [0, 1])
@pytest.mark.parametrize(
    "form",
    [
        "moves = [{a}]\nSteps:\n{b}",
        "\\boxed{{[{a}]}}\nSteps:\n{b}",
        "Steps:\n{b}\nmoves = [{a}]",
        "Steps:\n{b}\nAnswer: [{a}]",
    ],
)
def test_a_reply_with_two_plans_is_held_to_its_last(form, forgiven):
    right, wrong = ", ".join(PLAN), "[2, 0, 2]"
    rewards = []
    for a, b in [(right, wrong), (wrong, right)]:
        episode = start(HANOI, max_illegal_steps=forgiven)
        episode.respond(form.format(a=a, b=b))
        rewards.append(episode.reward)
    assert rewards == ([1, 0] if form.startswith("Steps") else [0, 1])


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("2 * 3 = 6\n6 * 4 = 24\n24 * 1 = 24\nAnswer: 24", "solved"),
        ("2 * 3 = 6\n6 * 4 = 24\n24 * 1 = 24\nAnswer: 2 * 3 * 4 * 9", "illegal"),
        ("Answer: 2 * 3 * 4 * 9", "illegal"),
        ("Answer: 2 * 3 * 4 * 1\nSteps:\n2 + 3 = 5", None),
        ("I solved it: the result is 24.", None),
    ],
)
def test_a_marked_answer_is_graded_whether_or_not_it_is_legal(reply, outcome):
    episode = start(GAME24)
    episode.respond(reply)
    assert episode.outcome == outcome


def test_a_marked_list_of_some_moves_is_a_turn_like_any_other():
    assert start(HANOI).respond(f"moves = [{PLAN[0]}]").startswith("I played your steps.")


@pytest.mark.parametrize("line_break", ["\r", "\r\n", "\x85", "\u2028", "\u2029"])
def test_any_line_break_is_one(line_break):
    text = line_break.join(["Not [2, 0, 1].", "", "Steps:", *PLAN])
    assert start(HANOI).respond(text).startswith("Solved")
    assert [step for step, _ in reading.steps(HANOI, Completion(text))] == PLAN


@pytest.mark.parametrize(("mistakes", "reward"), [(2, 1), (3, 0)])
def test_some_illegal_steps_can_be_forgiven(mistakes, reward):
    episode = start(HANOI, max_illegal_steps=2)
    feedback = episode.respond(turn(PLAN[0], "[2, 0, 1]", PLAN[1]))
    assert "I played 1 of your 3 steps and stopped at [2, 0, 1]" in feedback
    assert "Peg 0: [2]\nPeg 1: [1]" in feedback
    for _ in range(mistakes - 1):
        episode.respond(turn("[2, 0, 1]"))
    if reward:
        episode.respond(turn(*PLAN[1:]))
    assert (episode.outcome, episode.reward) == ("solved" if reward else "illegal", reward)


def test_an_unreadable_reply_costs_a_turn_and_three_in_a_row_the_episode():
    episode = start(HANOI)
    for reply in ("", "Hmm.", turn(PLAN[0]), None, "\0\ud800"):
        feedback = episode.respond(reply)
    assert feedback.startswith("I could read no step in that. Write each move as [disk, from, to]")
    assert episode.outcome is None
    episode.respond("Hmm.")
    assert episode.outcome == "wrong"


def test_the_turn_limit_ends_it_and_going_in_circles_earns_nothing():
    episode = start(HANOI, max_turns=4, partial_credit=True)
    for step in ["[1, 0, 1]", "[1, 1, 0]"] * 2:
        feedback = episode.respond(turn(step))
    assert "no turns are left" in feedback
    assert (episode.outcome, episode.reward) == ("wrong", 0)


@pytest.mark.parametrize(
    ("reply", "options"),
    [
        (f"<think>{turn('[2, 0, 1]')}</think>{PLAN[0]}", {}),
        (f"{turn('[2, 0, 1]')}</think>{PLAN[0]}", {"starts_in_thinking": True}),
        (f"<<{turn('[2, 0, 1]')}>>{PLAN[0]}", {"markers": ["thinking=<<...>>"]}),
        (f"Not [2, 0, 1], which is covered.\n{turn(PLAN[0])}", {}),
        ([{"content": PLAN[0], "reasoning_content": "[2, 0, 1]"}], {"starts_in_thinking": True}),
    ],
)
def test_steps_in_thinking_are_not_played(reply, options):
    assert start(HANOI, **options).respond(reply).startswith("I played your steps.")


def test_a_cut_off_draft_plays_nothing():
    assert "no step" in start(HANOI, starts_in_thinking=True).respond(turn(*PLAN))


def test_a_new_plan_from_the_start_takes_no_step_back():
    episode = start(HANOI)
    episode.respond(turn("[1, 0, 2]"))
    episode.respond(unseen.solve(HANOI).text)
    assert episode.outcome == "illegal"


@pytest.mark.parametrize("stepwise", [False, True])
def test_impossible_is_rewarded_only_where_it_is_true(stepwise):
    rewards = set()
    for item in first(10, puzzle="game24:4", seed=1, parameters={"unsolvable": 0.5}):
        episode = start(item, stepwise=stepwise)
        assert "impossible" in episode.prompt
        episode.respond("Answer: impossible")
        assert episode.reward == (unseen.solve(item) is None)
        rewards.add(episode.reward)
    assert rewards == {0, 1}


def test_a_crossword_s_solution_is_in_nothing_that_the_policy_is_told():
    (item,) = first(1, puzzle="crossword:5", seed=1)
    plan = _core.plan(_core.start(item))
    words = [step.split()[1] for step in plan]
    episode = start(item)
    told = [episode.prompt]
    for step, word in zip(plan, words, strict=True):
        told.append(episode.respond(turn(step.replace(word, "Q" * len(word)))))
    assert episode.outcome == "wrong"
    assert not [word for word in words if word in "".join(told)]
