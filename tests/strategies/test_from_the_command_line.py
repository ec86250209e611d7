"""Strategies through `unseen eval`, the service and the report."""

import json
import re

import pytest

import unseen
from tests.support.evaluating import outcomes
from tests.support.following import follow
from tests.support.pages import blocks
from tests.support.playing import play, simulated
from tests.support.scripted_model import ScriptedModel, failure
from unseen import strategies
from unseen.client import Attempt, InvalidRequestError
from unseen.report import gathering, page

GAME = "--model simulated:0.4 --puzzle game24:4 --items 12 --seed 3"
WRITING = "--model simulated:0 --puzzle writing:2 --items 1 --retries 0"


def test_a_search_is_recorded_as_assisted_and_graded(evals, client):
    summary = evals.summary(f"{GAME} --strategy tot-bfs --breadth 2")
    method = client.get_evaluation(summary["evaluation"]).method
    assert (method.strategy, method.assisted) == ("tot-bfs", True)
    assert summary["settings"]["breadth"] == 2
    assert "chains" not in summary["settings"]
    search = summary["search"]
    assert search["searches"] == 12
    assert 0 < search["pruned_solvable"]["value"] < 1
    assert sum(search["lost_at_depth"].values()) == 12 - outcomes(summary)["solved"]


def test_the_preset_gives_each_puzzle_its_search(evals):
    summary = evals.summary("--model simulated:0 --preset tot --items 1")
    points = {point["puzzle"]: point for point in summary["points"]}
    assert outcomes(summary) == {"solved": 3}
    assert summary["settings"]["temperature"] == 0.7
    assert points["writing"]["usage"]["calls"] == 20
    assert {name for name in points if points[name]["search"]} == {"game24", "crossword"}
    narrowed = evals.summary("--model simulated:0 --preset tot --items 1 --strategy tot-dfs")
    assert outcomes(narrowed) == {"solved": 2}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (f"{WRITING} --strategy tot-bfs", "writing has none"),
        (f"{GAME} --strategy cot --breadth 3", "--breadth does nothing for --strategy cot"),
        (f"{GAME} --judge simulated:0", "--judge rates passages"),
        (f"{WRITING} --judge-base-url http://127.0.0.1:1/v1", "needs --judge"),
        (f"{WRITING} --model m --base-url http://127.0.0.1:1 --judge simulated:0", "at random"),
        (f"{WRITING} --judge ''", "--judge needs a name"),
    ],
)
def test_a_mistake_gets_one_line(evals, flags, cause):
    (line,) = evals.run(flags, status=1).stderr.splitlines()
    assert cause in line


def test_the_judge_gives_the_mean_of_what_it_can(evals):
    replies = ["Rating: 9", "**Rating:** 6/10", "Rating: 3", "Lovely.", failure(500, "down")]
    with ScriptedModel(lambda call: replies[call.number - 1]) as judge:
        result = evals.run(f"{WRITING} --judge critic --judge-base-url {judge.url} --json")
    (point,) = json.loads(result.stdout)["points"]
    assert (point["judged_rating"]["value"], point["accuracy"]) == (6, 1)
    assert point["usage"]["calls"] == 1
    assert "5 more calls" in result.stderr
    assert {call.body["model"] for call in judge.calls} == {"critic"}


def test_a_judge_that_stops_the_run_loses_no_answer(evals, client):
    with ScriptedModel(lambda call: failure(401, "bad key")) as judge:
        result = evals.run(f"{WRITING} --judge critic --judge-base-url {judge.url}", status=1)
    assert f"--judge-base-url {judge.url}" in result.stderr
    run = client.get_evaluation(re.search(r"--resume (\S+)", result.stderr)[1])
    assert outcomes(run.summary().to_dict()) == {"solved": 1}


def test_a_resumed_search_keeps_its_settings(evals):
    stopped = evals.summary(f"{GAME} --strategy tot-dfs --no-prune --max-total-tokens 1")
    assert not stopped["complete"]
    resumed = evals.summary(f"--resume {stopped['evaluation']}")
    assert resumed["search"]["searches"] == 12
    assert resumed["search"]["pruned_solvable"] is None


def test_the_report_draws_every_tree_and_the_costs(evals, client):
    search = evals.summary(f"{GAME} --strategy tot-dfs")
    chain = evals.summary(
        f"--model simulated:0.4 --strategy cot --samples 4 --same-items-as {search['evaluation']}"
    )
    report = gathering.gather(client, [search["evaluation"], chain["evaluation"]], 0, False)
    assert {"cost-tokens", "cost-latency"} <= {chart.name for chart in report.charts}
    (forest,) = report.searches
    signs = "".join(dot.faults for drawing in forest.drawings for dot in drawing.dots)
    pruned = search["search"]["pruned_solvable"]
    assert signs.count("×") == round(pruned["value"] * pruned["count"]) > 0
    html = page.html(report)
    assert html.count('<div class="tree">') == 12
    assert "the best of k in hindsight" in html


def test_a_trace_from_any_client_is_graded_and_stays_text(client):
    (trace,) = blocks("strategies.md", "json", {"10 * 13 = 130": "<script>\\u0000\\ud800"})
    run = client.create_evaluation(model="m", puzzles=["game24"], levels=[4], items=1, samples=2)
    (item,) = run.items()
    entries = [Attempt(item.id, at, "", search_trace_json=it) for at, it in enumerate([trace, "{"])]
    assert isinstance(run.submit_many(entries, return_errors=True)[1], InvalidRequestError)
    html = page.html(gathering.gather(client, [run.id], 0, False)).encode()
    assert b"<script>" not in html
    assert b"&lt;script&gt;" in html


def test_the_page_is_true(tmp_path):
    follow("strategies.md", tmp_path)
    assert 'id="searches"' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_pages_swapped_part_plays(monkeypatch):
    monkeypatch.setattr(strategies, "STRATEGIES", dict(strategies.STRATEGIES))
    exec(*blocks("strategies.md", "python"), {})
    (item,) = unseen.generate("hanoi", level=3, count=1, variant="classic")
    played = play("blind-bfs", item, simulated(0))
    assert (played.verdict.solved, played.meter.usage.calls) == (True, 7)
