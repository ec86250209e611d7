import json
import random
from statistics import fmean

import pytest
from click.testing import CliRunner

import unseen
from unseen import _core
from unseen.cli import main
from unseen.integrations.rewards import compute_score, make_trl_reward, trl_reward, verl_row

HANOI = {"start": [[3, 2, 1], [], []], "goal": [[], [], [3, 2, 1]]}
PLAN = [[1, 0, 2], [2, 0, 1], [1, 2, 1], [3, 0, 2], [1, 1, 0], [2, 1, 2], [1, 0, 2]]
RIGHT = f"moves = {PLAN}"


def names(keep):
    return [puzzle.name for puzzle in unseen.catalog() if keep(puzzle)]


def trl(completion, reward=trl_reward, **options):
    (value,) = reward(["prompt"], [completion], ["hanoi"], [json.dumps(HANOI)], **options)
    return value


def partial(moves):
    return compute_score("hanoi", f"moves = {moves}", HANOI, partial_credit=True)


@pytest.mark.parametrize("off", [None, 0, [None]])
def test_an_option_may_be_off_as_configuration_files_write_it(off):
    assert trl(RIGHT, starts_in_thinking=off) == 1


@pytest.mark.parametrize("puzzle", names(lambda puzzle: puzzle.rankable))
def test_a_solution_earns_one_and_an_echo_of_the_prompt_nothing(puzzle):
    (item,) = unseen.generate(puzzle, level=5, count=1, seed=1)
    replies = [unseen.solve(item).text, item.prompt]
    for instance in (item.instance, json.dumps(item.instance)):
        columns = {"puzzle": [puzzle] * 2, "instance": [instance] * 2, "level": [5, 5]}
        assert trl_reward(prompts=[], completions=replies, trainer_state=None, **columns) == [1, 0]
        assert [compute_score(puzzle, reply, instance, None, x=1) for reply in replies] == [1, 0]


@pytest.mark.parametrize("puzzle", names(lambda puzzle: not puzzle.rankable))
def test_a_puzzle_that_filler_passes_is_rewarded_only_on_request(puzzle):
    (item,) = unseen.generate(puzzle, level=4, count=1, seed=1)
    arguments = (puzzle, unseen.solve(item).text, item.instance)
    with pytest.warns(UserWarning, match="include_unrankable"):
        assert compute_score(*arguments) == 0
    assert compute_score(*arguments, include_unrankable=True) == 1


@pytest.mark.parametrize(
    ("completion", "reward"),
    [
        ([{"role": "assistant", "content": RIGHT}], 1),
        ([{"role": "assistant", "content": [{"type": "text", "text": RIGHT}]}], 1),
        ([{"role": "assistant", "content": RIGHT}, {"role": "assistant", "content": "no"}], 0),
        ([{"role": "assistant", "content": None}, {"role": "tool", "content": RIGHT}], 0),
        ([{"role": "assistant", "content": "", "reasoning_content": RIGHT}], 0),
        (f"\0\ud800\n{RIGHT}", 1),
        ([], 0),
        (None, 0),
    ],
    ids=range(8),
)
def test_only_the_models_last_words_count(completion, reward):
    assert trl(completion) == reward


def test_a_cut_off_draft_earns_nothing():
    options = {"starts_in_thinking": True, "partial_credit": True}
    reward = make_trl_reward(**options)
    assert reward.__name__ == "trl_reward"
    assert trl(RIGHT) == 1
    assert trl(RIGHT, reward) == trl(f"moves = {PLAN[:5]}", reward) == 0
    assert trl(f"hmm</think>{RIGHT}", reward) == 1
    assert trl([{"role": "assistant", "content": RIGHT, "reasoning_content": "hmm"}], reward) == 1
    assert compute_score("hanoi", RIGHT, HANOI, **options) == 0
    assert compute_score("hanoi", RIGHT, HANOI, extra_info=options) == 0


def test_an_option_may_be_a_column():
    rows = ([], [RIGHT] * 2, ["hanoi"] * 2, [HANOI] * 2)
    assert trl_reward(*rows, starts_in_thinking=[False, True]) == [1, 0]


def test_an_instance_may_carry_the_empty_keys_of_other_puzzles():
    assert compute_score("hanoi", RIGHT, HANOI | {"numbers": None}) == 1


def test_bad_data_is_an_error_and_not_a_zero():
    with pytest.raises(ValueError, match="chess"):
        compute_score("chess", RIGHT, HANOI)
    with pytest.raises(ValueError, match="instance has 1 values for 2 completions"):
        trl_reward([], [RIGHT] * 2, ["hanoi"] * 2, [HANOI])


def test_partial_credit_is_opt_in_and_follows_the_distance_to_the_goal():
    assert compute_score("hanoi", f"moves = {PLAN[:4]}", HANOI) == 0
    assert [partial(PLAN[:n]) for n in range(1, 8)] == pytest.approx(
        [1 / 14, 2 / 14, 3 / 14, 4 / 14, 5 / 14, 6 / 14, 1]
    )


def test_moves_that_go_nowhere_or_follow_an_illegal_one_earn_nothing():
    circles = [[1, 0, 1], [1, 1, 2], [1, 2, 0]] * 50
    assert partial(circles) == 0
    assert partial(circles + PLAN[:4]) == pytest.approx(partial(PLAN[:4]) * 4 / 154)
    assert partial([*PLAN[:2], [3, 0, 1], *PLAN[2:]]) == partial(PLAN[:2])


@pytest.mark.parametrize("puzzle", names(lambda puzzle: puzzle.stepwise))
def test_random_play_earns_next_to_no_partial_credit(puzzle):
    draw, rewards = random.Random(0), []
    for item in unseen.generate(puzzle, level=5, count=30, seed=2):
        state = _core.start(_core.public_view(item))
        for _ in range(100):
            if _core.is_final(state) or not (step := _core.stray_step(state, draw.getrandbits(32))):
                break
            state = _core.advance(state, [step])
        reply = _core.answer(item, _core.steps_taken(state))
        rewards.append(compute_score(puzzle, reply, item.instance, partial_credit=True))
    # A walk that does reach the goal has solved its item.
    assert fmean(reward for reward in rewards if reward < 1) < 0.05


def test_a_crossword_earns_credit_for_words_and_none_for_lucky_letters():
    (item,) = unseen.generate("crossword", level=5, count=1, seed=3, variant="classic")
    rows = item.instance["solution"]

    def reward(grid):
        return compute_score("crossword", "\n".join(grid), item.instance, partial_credit=True)

    assert reward([rows[0][0] * 5] * 5) == 0
    assert reward([*rows[:4], "QQQQQ"]) == pytest.approx(0.5 * 4 / 10)


def test_copying_a_crossword_s_revealed_letters_earns_nothing():
    (item,) = unseen.generate("crossword", 5, seed=1, reveal=0.9)
    reply = "Answer:\n" + "\n".join(item.instance["pattern"]).replace(".", "Q")
    assert unseen.verify(item, reply).outcome == "wrong"
    assert compute_score("crossword", reply, item.instance, partial_credit=True) == 0


def credit_for_first(count, item):
    steps = _core.plan(_core.start(item))[:count]
    return compute_score(item.puzzle, _core.answer(item, steps), item.instance, partial_credit=True)


def test_drawn_rules_earn_credit_for_progress_that_is_proved():
    (book,) = unseen.generate("rulebook", 6, seed=1)
    assert credit_for_first(2, book) == pytest.approx(0.5 * 2 / book.optimal_length)
    (hand,) = unseen.generate("operators", 12, seed=1)
    assert credit_for_first(9, hand) == pytest.approx(0.5 * 9 / 11)


@pytest.mark.parametrize(("puzzle", "level"), [("rulebook", 40), ("operators", 12)])
def test_progress_that_only_the_planted_plan_knows_earns_nothing_and_no_long_search(
    puzzle, level, monkeypatch
):
    (item,) = unseen.generate(puzzle, level, seed=1)
    reply = _core.answer(item, _core.plan(_core.start(item))[:2])
    monkeypatch.setattr(_core, "plan", lambda state: pytest.fail("it searched"))
    assert compute_score(puzzle, reply, item.instance, partial_credit=True) == 0


@pytest.fixture(scope="module")
def splits():
    """The rows of `unseen generate`, at a proved level and a planted one."""

    def rows(split):
        command = f"generate rulebook:5,14 --count 60 --seed 1 --solutions --param split={split}"
        return list(map(json.loads, CliRunner().invoke(main, command).stdout.splitlines()))

    return {split: rows(split) for split in ("train", "test")}


@pytest.mark.parametrize("split", ["train", "test"])
def test_both_hooks_reward_each_split_of_rulebook(splits, split):
    rows = splits[split]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    right = columns.pop("solution")
    for replies, reward in [(right, 1), (right[1:] + right[:1], 0), (columns["prompt"], 0)]:
        assert trl_reward(columns["prompt"], replies, **columns) == [reward] * 120
        for row, reply in zip(map(verl_row, rows), replies, strict=True):
            truth = row["reward_model"]["ground_truth"]
            assert compute_score(row["data_source"], reply, truth, {"index": 0}) == reward
    assert verl_row(rows[0])["prompt"] == [{"role": "user", "content": rows[0]["prompt"]}]


def test_every_test_item_has_a_kind_of_rule_that_no_train_item_has(splits):
    def kinds(row):
        rules = json.loads(row["instance"])["rules"]
        return {(frozenset(rule["if"]), rule["then"]) for rule in rules}

    trained = set().union(*map(kinds, splits["train"]))
    assert all(kinds(row) - trained for row in splits["test"])
    # It is no accident of a small sample: other train items mostly have only kinds that were seen.
    others = unseen.generate("rulebook", 5, 60, seed=2, split="train")
    assert sum(kinds({"instance": json.dumps(it.instance)}) <= trained for it in others) > 20


def test_options_given_as_text_mean_what_they_say():
    instance = {"start": [[2, 1], [], []], "goal": [[], [], [2, 1]]}
    part, whole = "moves = [[1, 0, 1]]", "moves = [[1, 0, 1], [2, 0, 2], [1, 1, 2]]"
    assert compute_score("hanoi", part, instance, partial_credit="false") == 0
    assert compute_score("hanoi", part, instance, partial_credit="True") > 0
    column = ["False", "true"]
    assert trl_reward(None, [whole] * 2, "hanoi", instance, starts_in_thinking=column) == [1, 0]
    assert compute_score("hanoi", f"<<{whole}>>", instance, markers="thinking=<<...>>") == 0
    with pytest.raises(unseen.InputError, match="true or false, not 'maybe'"):
        compute_score("hanoi", part, instance, partial_credit="maybe")
