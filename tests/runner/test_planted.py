"""Where `unseen eval` finds planted plans for the simulated player, and where it doesn't."""

import pytest

import unseen
from tests.support.evaluating import Evals, outcomes
from tests.support.planted import TOP, each_drawn_puzzle
from tests.support.service import Service
from unseen import _core
from unseen.stats.records import TOKENS_PER_STEP

PLAYER = "--model simulated:0"
GAVE_UP = "the simulated player gives up"


@pytest.fixture
def service(tmp_path):
    with Service(str(tmp_path / "unseen.db")) as running:
        yield running


@each_drawn_puzzle
def test_a_database_in_the_process_gives_the_plans(service, puzzle):
    local, cell = Evals("--db", service.db), f"--puzzle {puzzle}:{TOP[puzzle]} --items 3"
    stopped = local.summary(f"{PLAYER} {cell} --max-total-tokens 1 --concurrency 1")
    assert outcomes(stopped) == {"solved": 1, "missing": 2}
    sealed = service.operator.create_item_set(puzzles=puzzle, levels=TOP[puzzle], items=3)
    for flags in (
        f"{PLAYER} --same-items-as {stopped['evaluation']}",
        f"--resume {stopped['evaluation']}",
        f"{PLAYER} --item-set {sealed.id}",
    ):
        assert outcomes(local.summary(flags)) == {"solved": 3}


@each_drawn_puzzle
def test_a_server_gives_none_until_the_seed_is_known(service, puzzle):
    remote, cell = Evals("--server", service.address), f"--puzzle {puzzle}:{TOP[puzzle]} --items 1"
    result = remote.run(f"{PLAYER} {cell} --samples 3")
    assert result.stderr.count(GAVE_UP) == 1
    (run,) = service.operator.list_evaluations()
    assert outcomes(run.summary().to_dict()) == {"no_answer": 3}
    assert outcomes(remote.summary(f"{PLAYER} --same-items-as {run.id}")) == {"solved": 3}
    assert outcomes(remote.summary(f"{PLAYER} {cell} --seed 5")) == {"solved": 1}


def test_a_forecast_goes_by_the_move_limit(tmp_path):
    level = TOP["rulebook"]
    limits = map(_core.move_limit, unseen.generate("rulebook", level, 5, seed=0, slack=9))
    flags = f"{PLAYER} --puzzle rulebook:{level} --param slack=9 --items 5 --dry-run"
    forecast = Evals("--db", tmp_path / "none.db").summary(flags)
    assert forecast["least_output_tokens"] == round(sum(limits) * TOKENS_PER_STEP)
