import base64
import csv
import io
import re
from dataclasses import replace
from itertools import islice

import pytest

from tests.support.runs import run_of
from unseen import InputError
from unseen.report import charts, figures, marks, ranks, table_files, wording
from unseen.report.table import Table
from unseen.stats import compare, summarize
from unseen.stats.records import Cell


def run(name, *solved, rest="0", **settings):
    levels = {3 + place: ["1"] * n + [rest] * (40 - n) for place, n in enumerate(solved)}
    made = run_of(levels, name=name, settings=settings)
    spent = [one._replace(input_tokens=100, output_tokens=400) for one in made.attempts]
    return replace(made, attempts=spent)


def table_of(*runs, unrankable=()):
    by_id, summaries = {each.evaluation: each for each in runs}, list(map(summarize, runs))

    def compared(*pair):
        try:
            return compare(*(by_id[summary["evaluation"]] for summary in pair))
        except InputError:
            return None

    return Table(ranks.groups(summaries, compared, unrankable), wording.run_names(summaries))


def places(table):
    return [[line[:2] for line in lines] for _, lines in table.words().bodies]


def charts_of(table):
    found = figures.charts([row.summary for row in table.rows], [], table.groups)
    return {chart.name: chart for chart in found}


def test_models_share_a_rank_unless_one_is_clearly_behind():
    table = table_of(run("c", 20, 2), run("b", 39, 20), run("a", 40, 21))
    assert places(table) == [[["=1", "a"], ["=1", "b"], ["3", "c"]]]
    assert table.numbers()[2]["difference"] == -39 / 80


def test_only_runs_of_the_same_items_are_ranked_together():
    other = run("other", 40, 40)
    other = replace(other, items=[i._replace(fingerprint=f"x{i.fingerprint}") for i in other.items])
    skipping = run("skipping", 40, 0)
    skipping.cells[1] = skipping.cells[1]._replace(skipped=True)
    table = table_of(other, run("a", 30, 9), skipping, run("longer", 40, 9, 0), run("b", 9, 0))
    ranked, unranked = places(table)
    assert ranked == [["1", "a"], ["2", "b"]]
    assert unranked == [["", "other"], ["", "skipping"], ["", "longer"]]
    assert [key.label for key in charts_of(table)["cost"].legend] == ["A a", "B b"]


def test_an_adaptive_runs_mean_is_shown_nowhere():
    rounds = {"rule": 1, "planned_items": 80, "drawn_items": 80}
    table = table_of(run("a", 30, 9), run("b", 9, 0), replace(run("c", 40, 9), adaptive=rounds))
    row = table.numbers()[2]
    assert (row["rank"], row["accuracy"], row["note"]) == (None, None, "adaptive")
    assert row["toy collapse"] == pytest.approx(3.645, abs=0.001)


def test_a_puzzle_that_filler_can_pass_decides_no_rank():
    filler = Cell("filler", "fresh", 3, rankable=False)
    a, b = (run_of({3: [x] * 20, filler: [y] * 20}, name=n) for n, x, y in ("a10", "b01"))
    assert places(table_of(b, a, unrankable={"filler"})) == [[["1", "a"], ["2", "b"]]]


@pytest.mark.parametrize("solved", [0, 20, 21])
@pytest.mark.parametrize("rest", "ter-")
def test_a_model_whose_place_the_setup_could_explain_has_no_rank(rest, solved):
    stopped = run("stopped", solved, rest=rest)
    table = table_of(run("a", 20), stopped)
    assert [row.rank for row in table.rows] == [None, None]
    assert table.headline()[0].startswith("No rank for stopped:")
    table = table_of(run("a", 20), stopped, run("b", 2))
    assert sorted(places(table)[0]) == [["1", "a"], ["2", "b"], ["?", "stopped"]]


def test_names_stay_text_in_both_files():
    table = table_of(run("=1+1", 40), run(r"\input{x}_&%$#^~ <a>--b", 9))
    rows = list(csv.DictReader(io.StringIO(table_files.as_csv(table.numbers())[1:])))
    assert (rows[0]["model"], float(rows[1]["difference"])) == ("'=1+1", -31 / 40)
    assert (
        r"2 & \textbackslash{}input\{x\}\_\&\%\$\#\textasciicircum{}\textasciitilde{} "
        r"\textless{}a\textgreater{}-{}-{}b & 22\% (12-38\%)"
    ) in table_files.as_latex(table.words())


@pytest.mark.parametrize("of", ["evaluations", "item set"])
def test_the_page_saves_the_files_that_the_flags_write(world, tmp_path, of):
    ids = [world.shared.id] if of == "item set" else [world.plain.id, world.thinker.id]
    page, numbers, words = (tmp_path / name for name in ("r.html", "r.csv", "r.tex"))
    world.command("report", *ids, "-o", page, "--csv", numbers, "--latex", words, "--failures", 0)
    links = re.findall(r'download="[^"]+" href="data:[^,]+,([^"]+)"', page.read_text("utf-8"))
    assert list(map(base64.b64decode, links)) == [numbers.read_bytes(), words.read_bytes()]
    best = next(csv.DictReader(io.StringIO(numbers.read_text("utf-8-sig"))))
    assert (best["rank"], best["model"]) == ("1", "alpha" if of == "item set" else "thinker")


def test_two_outputs_cannot_share_a_file(world, tmp_path):
    path = tmp_path / "r"
    assert "their own" in world.command("report", "-o", path, "--csv", path, status=1).stderr


def test_cost_is_in_dollars_where_there_are_prices():
    priced = [run(name, 30, input_price=2, output_price=10) for name in "ab"]
    assert table_of(*priced).numbers()[0]["dollars_per_sample"] == pytest.approx(0.0042)
    for runs, titles in [
        (priced, ["in dollars"]),
        ([*priced, run("c", 9)], ["in dollars", "in tokens"]),
        ([run("c", 9), run("d", 9, input_price="free")], ["in tokens"]),
    ]:
        assert [panel.title for panel in charts_of(table_of(*runs))["cost"].panels] == titles


@pytest.mark.filterwarnings("error")
def test_many_checkpoints_make_a_few_figures_with_a_line_for_each_training_run():
    runs = [
        run(f"{family}-{step}", min(40, 10 * n + head), 9 * n + head, step=step)
        for family, head in (("sft", 0), ("rl", 9))
        for n, step in enumerate((100, 200, 300), 1)
    ]
    shown = [chart for chart in charts_of(table_of(*runs)).values() if not chart.folded]
    assert [chart.name for chart in shown] == ["accuracy-grid", "collapse-by-step", "cost"]
    assert {key.label for key in shown[1].legend} == {"sft-*", "rl-*"}
    grid, steps, cost = (charts.inline_svg(chart.panels[0], "x") for chart in shown)
    assert "sft-100" in grid
    assert "training step" in steps
    assert "tokens a sample" in cost


def test_no_two_runs_have_one_colour_or_letter():
    assert len(set(islice(marks.colors(), 60))) == len(set(map(marks.tag, range(60)))) == 60
