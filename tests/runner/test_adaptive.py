"""`unseen eval --adaptive`."""

import pytest

from tests.support.scripted_model import ScriptedModel
from tests.support.service import cli

RUN = "--model simulated:0.03 --puzzle hanoi --levels 3-8 --seed 1 --adaptive 20"


def results(summary):
    points = [(p["level"], p["items"], p["outcomes"]) for p in summary["points"]]
    return points, summary["collapse"], summary["usage"]["output_tokens"]


def test_a_run_that_is_stopped_and_resumed_gives_the_same_result(local):
    whole = local.summary(f"{RUN} --samples 2")
    assert sum(point["items"] for point in whole["points"]) == 20
    part = local.summary(f"{RUN} --samples 2 --concurrency 1 --max-total-tokens 9000")
    assert not part["complete"]
    answered = part["usage"]["replies"]
    assert local.summary("--resume --dry-run")["calls"] == 40 - answered < 40
    resumed = local.summary("--resume")
    assert resumed["complete"]
    assert results(resumed) == results(whole)


def test_no_mean_accuracy_is_printed(local):
    printed = local.run(RUN).stdout
    assert "Adaptive: the results picked the levels" in printed
    assert "Mean accuracy" not in printed


def test_a_comparison_gives_collapse_levels_and_no_means(local):
    first = local.summary(RUN)["evaluation"]
    second = local.summary(f"--model simulated:0.06 --same-items-as {first}")
    assert second["adaptive"]["drawn_items"] == 20
    printed = cli("compare", first, second["evaluation"], *local.service).stdout
    assert "no mean accuracy is given" in printed
    assert "% against" not in printed


def test_several_models_each_get_their_own_levels(local):
    flags = "--model simulated:0 --model simulated:1 --puzzle hanoi:3-8 --adaptive 16"
    able, unable = local.summary(flags)
    assert [each["collapse"][0]["status"] for each in (able, unable)] == ["above", "below"]
    assert (able["points"][-1]["level"], unable["points"][-1]["level"]) == (8, 5)


def test_a_study_grows_without_paying_twice(local, tmp_path):
    path = tmp_path / "study.toml"

    def study(budget, names, flags=""):
        top = f'base_url = "{model.url}"\npuzzles = ["hanoi:5-8"]\nadaptive = {budget}'
        path.write_text(f"{top}\nmodels = {names!r}")
        return local.summary(f"--config {path} {flags}")

    with ScriptedModel(lambda call: "no") as model:
        (first,) = study(8, ["a"])
        assert [each["calls"] for each in study(8, ["a", "b"], "--dry-run")] == [0, 8]
        assert study(8, ["a", "b"])[0]["evaluation"] == first["evaluation"]
        assert (len(model.calls), len({call.prompt for call in model.calls})) == (16, 8)
        assert [each["adaptive"]["drawn_items"] for each in study(12, ["a", "b"])] == [12, 12]
        assert len(model.calls) == 24


def test_a_dry_run_counts_the_budget_once_for_each_puzzle(local):
    forecast = local.summary(f"{RUN} --puzzle checkers:2-4 --samples 3 --dry-run")
    assert forecast["calls"] == 120
    assert [(c["level"], c["top_level"]) for c in forecast["cells"]] == [(3, 8), (2, 4)]


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (f"{RUN} --sealed", "a sealed run withholds"),
        (f"{RUN} --items 5", "can't go with --items"),
        (f"{RUN} --stop-after-collapse", "can't go with --stop-after-collapse"),
        (f"{RUN} --variant classic", "a paper's"),
        (f"{RUN} --levels 4", "two levels"),
        ("--model simulated:0 --adaptive 9 --item-set set-0123456789ab", "fixes the items"),
    ],
)
def test_what_cant_be_adaptive_is_refused_before_anything_is_made(local, tmp_path, flags, why):
    assert why in local.run(flags, status=1).stderr
    assert not (tmp_path / "unseen.db").exists()
