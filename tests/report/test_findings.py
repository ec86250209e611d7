"""No sentence is surer than its data."""

from dataclasses import replace

import pytest

from tests.support.runs import run_of
from unseen.cli._tables import print_comparison
from unseen.report import comparisons, findings, wording
from unseen.stats import compare, rank, summarize
from unseen.stats.records import Cell


def run(name, *levels, **fields):
    return run_of(
        {3 + place: list(marks) for place, marks in enumerate(levels)}, name=name, **fields
    )


def overall(first, second, **margin):
    return comparisons.sentences(compare(first, second), "a", "b", **margin)[0]


def test_a_cut_off_thinker_is_told_first_and_does_not_lose(capsys):
    quick = run("quick", "1" * 30, "1" * 20 + "0" * 10)
    thinker = run("slow", "t" * 30, "t" * 30, token_cap=400)
    thinker = replace(thinker, attempts=[a._replace(thinking_tokens=400) for a in thinker.attempts])
    print_comparison(compare(quick, thinker))
    said = capsys.readouterr().out
    assert said.index("60 cut off (the cap was 400 tokens)") < said.index("%")
    assert "No conclusion on quick against slow" in said
    assert not [word for word in ("wins", "leads", "ahead", "plain", "thinking") if word in said]
    assert "no conclusion" in findings.of_summary(summarize(thinker))[0]
    assert "ranks the scores and not" in findings.of_ranking(rank([quick, thinker])["entries"])


def test_cut_offs_past_a_real_collapse_do_not_undo_it():
    summary = summarize(run("a", "1" * 20, "0" * 20, "t" * 20, "t" * 20, "t" * 20))
    assert "collapses at level 3.5" in findings.of_summary(summary)[0]
    assert "about zero by level 4" in findings.of_summary(summary)[0]


def test_a_level_is_not_at_zero_for_being_cut_off():
    summary = summarize(run("a", "1" * 40, "1" * 5 + "0" * 35, "t" * 40))
    assert findings.of_summary(summary)[0].endswith("with no level shown to be at about zero.")


def test_cut_offs_make_no_generalisation_gap():
    levels = {Cell("toy", "classic", 3): ["1" * 20], 3: ["t"] * 20}
    (sentence,) = findings.generalisation(summarize(run_of(levels)))
    assert sentence.endswith("no conclusion.")


def test_equal_is_told_from_too_few_items():
    few, many = run("a", "1" * 8), run("a", "1" * 60)
    assert overall(few, few).startswith("Too few items to say")
    assert overall(many, many).startswith("a and b are equal within 10 points")
    assert overall(many, many, margin=2).startswith("Too few items to say")
    (point,) = compare(few, few)["points"]
    assert (
        comparisons.standing(point, "a", "b") == "both over 50%, too few items to call them equal"
    )


def test_two_models_under_one_half_are_not_said_to_collapse_together():
    found = compare(run("a", *["1" * 20] * 3, "0" * 20), run("b", "1" * 20, *["0" * 20] * 3))
    said = comparisons.sentences(found, "a", "b")[1]
    assert "a crosses 50% at level 5.5, and is at about zero by level 6; b crosses" in said
    assert "+2.0 levels (95% interval +1.9 to +2.1), so a collapses later" in said
    assert "both collapse" not in "".join(comparisons.by_level(found, "a", "b"))


def test_a_finding_names_only_levels_that_were_run():
    first, second = (run_of({level: [mark] * 40 for level in (3, 6)}) for mark in "10")
    (said,) = comparisons.by_level(compare(first, second), "a", "b")
    assert said == "toy: at levels 3 and 6, a leads."


@pytest.mark.parametrize(
    ("high", "shown"),
    [(-0.003, "-0.3"), (0.0004, "+0.04"), (0.005, "+0.5"), (0, "0"), (0.2, "+20")],
)
def test_rounding_never_hides_a_sign(high, shown):
    assert wording.signed_interval({"low": -0.08, "high": high}) == f"-8 to {shown}"
