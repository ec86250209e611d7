import html
import json
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from tests.support.following import follow
from tests.support.runs import run_of
from unseen.report import attempts, charts, figures, findings, thinking, wording
from unseen.stats import compare, summarize
from unseen.stats.records import Cell


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def test_the_findings_come_first_and_name_the_three_regimes(pages):
    text = Page(pages / "report.html").text
    first, _, rest = text.partition("Accuracy by level")
    assert "hanoi: collapses at level 5.5" in first
    assert "at level 5, thinker leads; at level 6, both under 50%" in first
    assert "Effort falls as difficulty rises" in first
    assert "can't fit the cap of 150 tokens" in first
    assert re.search(r"temperature\s*0.625", rest)
    assert "grader" in rest


def test_every_analysis_with_data_has_a_figure(pages):
    ids = Page(pages / "report.html").values("id")
    assert len(ids) == len(set(ids))
    assert set(ids) >= {
        *("accuracy", "difference-1", "outcomes", "effort", "candidates", "overthinking"),
        *("first-illegal-move", "move-error-rate", "accuracy-by-length", "pass-at-k"),
        "pass-at-budget",
    }
    assert "generalisation" not in ids


def test_a_failed_attempt_has_its_prompt_reply_and_board(world, pages):
    page = Page(pages / "report.html")
    failed = next(world.plain.attempts(unsolved_only=True))
    (item,) = world.plain.items(item_id=failed.attempt.item_id)
    for part in (
        item.prompt,
        "moves = [[5, 0, 0]]",
        failed.grading.verdict.message,
        "Before move 1",
    ):
        assert part in page.text
    assert "rect" in page.tags


@pytest.mark.parametrize("name", ["report.html", "leaderboard.html"])
def test_a_page_refers_to_nothing_outside_itself(pages, name):
    page = Page(pages / name)
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    targets = [target for target in page.values("href", "src") if not target.startswith("data:")]
    assert {target[1:] for target in targets} <= set(page.values("id"))


def test_users_text_stays_text(world, pages):
    text = Page(pages / "report.html").text
    assert f"=1+1 {world.markup}\\x1b[2J\\x00\\u202e" in text
    assert "Spring <i>cup</i>" in Page(pages / "leaderboard.html").text


def test_the_leaderboard_shows_ties_and_no_item(world, pages):
    text = Page(pages / "leaderboard.html").text
    assert re.findall(r"(=?\d)\s*(alpha|beta|gamma)\s*\d+%", text)[0] == ("1", "alpha")
    assert text.count("=2") == 2
    assert world.shared.commitment in text
    assert "moves =" not in text


def test_few_failures_are_spread_over_many_levels(world):
    run = world.client.create_evaluation("m", puzzles=["hanoi"], levels=range(5, 14), items=1)
    run.submit_many([(item.id, 0, "no") for item in run.items()])
    assert [shown.item.level for shown in attempts.failures(run, 3)] == [5, 8, 11]


def test_a_sealed_evaluation_shows_no_attempt(world, tmp_path):
    world.command("report", world.sealed.id, "-o", tmp_path / "sealed.html")
    text = Page(tmp_path / "sealed.html").text
    assert "withheld" in text
    assert "moves =" not in text


def test_figures_are_saved_in_three_formats(world, tmp_path):
    run = world.client.create_evaluation(world.markup, puzzles=["hanoi"], levels=[9], items=1)
    world.command("report", run.id, "-o", tmp_path / "r.html", "--figures", tmp_path)
    assert "undetermined" in Page(tmp_path / "r.html").text
    assert (tmp_path / "accuracy.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "accuracy.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "accuracy.svg").getroot().tag.endswith("svg")


def test_the_manuals_page_is_true_and_reports_the_latest_run_as_simulated(tmp_path):
    follow("report.md", tmp_path)
    assert "Simulated. " in Page(tmp_path / "report.html").text


def test_an_unknown_id_writes_nothing(world, tmp_path):
    result = world.command("report", "nothing", "-o", tmp_path / "r.html", status=1)
    assert "no evaluation or item set 'nothing'" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "levels",
    [
        {3: ["11", "11"], 4: ["11", "11"]},
        {3: ["0"]},
        {3: ["ee"], 4: ["--"]},
        {Cell("toy", "fresh", 3, skipped=True): ["-"]},
        {Cell("toy", "classic", 3): ["10"], 3: ["10", "00"]},
    ],
)
def test_thin_results_are_drawn_and_told_without_nan(levels):
    summary = summarize(run_of(levels))
    drawn = [charts.inline_svg(p, "x") for c in figures.charts([summary], [], []) for p in c.panels]
    told = [*findings.of_summary(summary), *findings.caveats(summary)]
    assert drawn
    assert not re.search(r"\b(nan|inf|None)\b", "".join(drawn + told))


def test_a_crossing_without_bounds_is_not_called_a_collapse():
    run = run_of({3: ["1"] * 6 + ["0"] * 4, 4: ["1"] * 4 + ["0"] * 6})
    assert "too little data to bound it" in findings.of_summary(summarize(run))[0]


@pytest.mark.parametrize(
    ("levels", "finding"),
    [
        ({3: ["1"] * 10, 4: ["1"] * 10}, "no collapse up to level 4."),
        ({3: ["1"] * 10, 4: ["1", "1", "0"]}, "level 4, on too little data to rule one out."),
        ({3: ["0"] * 10, 4: ["0"] * 10}, "under 50% at level 3, and is at about zero by level 3."),
        ({3: ["0"]}, "at level 3, on too little data to be sure."),
        ({3: ["1", "0", "1"]}, "undetermined: only one level."),
    ],
)
def test_a_finding_is_no_surer_than_its_level(levels, finding):
    assert findings.of_summary(summarize(run_of(levels)))[0].endswith(finding)


def test_help_and_unknown_level_sizes_are_told():
    levels = {Cell("toy", "fresh", 3, size=(1e9, False)): ["1"], 4: ["1"]}
    unknown, assisted = findings.caveats(summarize(run_of(levels, settings={"assisted": True})))
    assert unknown.startswith("Of unknown size")
    assert unknown.endswith("toy level 4.")
    assert assisted.startswith("Assisted")


def test_two_strategies_of_one_model_are_told_apart():
    search = run_of({3: ["1"] * 20}, strategy="tot", evaluation="a")
    found = compare(search, run_of({3: ["0"] * 20}, strategy="cot", evaluation="b"))
    names = wording.run_names([found["first"], found["second"]])
    assert names == {"a": "m with tot", "b": "m with cot"}


@pytest.mark.parametrize("calls", [1, 10])
def test_the_cap_is_drawn_only_against_single_calls(calls):
    run = run_of({3: ["1", "0"]}, token_cap=100)
    attempts = [one._replace(calls=calls, output_tokens=50 * calls) for one in run.attempts]
    (chart,) = thinking.effort([summarize(replace(run, attempts=attempts))])
    assert ("token cap" in [key.label for key in chart.legend]) == (calls == 1)


MEASURE = """<body><script>
addEventListener("load", () => {
  document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument;
    page.querySelectorAll("details").forEach(details => details.open = true);
    const visible = () => [...page.querySelectorAll(".attempt")].filter(a => a.offsetHeight).length;
    const all = visible(), filter = page.querySelector(".filter [value]");
    if (filter) { filter.value = "wrong"; filter.click(); }
    return {
      title: page.title,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      narrowest: Math.min(...[...page.querySelectorAll(".panels svg")].map(svg => svg.clientWidth)),
      hidden: all - visible(),
    };
  }));
});
</script>"""


def test_chromium_lays_the_pages_out_wide_and_narrow(pages, tmp_path):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium")
    frames = [
        f'<iframe src="{name}.html" width="{width}"></iframe>'
        for name in ("report", "leaderboard")
        for width in (1280, 360)
    ]
    (pages / "frames.html").write_text(MEASURE + "".join(frames))
    flags = "--headless --no-sandbox --disable-background-networking --allow-file-access-from-files"
    command = [chromium, *flags.split(), f"--user-data-dir={tmp_path}", "--dump-dom"]
    dom = subprocess.run(
        [*command, (pages / "frames.html").as_uri()], capture_output=True, text=True, check=True
    ).stdout
    measured = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))
    assert [frame["overflow"] for frame in measured] == [0] * 4
    assert all(frame["narrowest"] >= 280 for frame in measured)
    assert all(frame["title"].endswith("unseen") for frame in measured)
    assert measured[0]["hidden"] == 16
