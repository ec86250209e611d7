import copy
import io
import json
from random import Random
from types import SimpleNamespace

import pytest

from tests.support.bundles import lines_of, places, varied_evaluation
from tests.support.service import Service, play, shared_set, solution
from tests.support.upgrades import ONLY_LATER, later_grader, restore
from unseen import UnseenError
from unseen.evidence import audit_set, bundle_reader, hashes


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """A retired set with every kind of entry, exported before and after a late void."""
    folder = tmp_path_factory.mktemp("season")
    with Service(str(folder / "unseen.db")) as service:
        operator = service.operator
        item_set = shared_set(operator, items=6, samples=2)
        varied_evaluation(operator, item_set)
        cheat, late, _, _ = (
            play(operator.create_evaluation(model, item_set=item_set), right)
            for model, right in (("cheat", 6), ("late", 5), ("weak", 1), ("weak", 6))
        )
        play(service.entrant("alice").create_evaluation("own", item_set=item_set), 3)
        operator.create_evaluation("abandoned", item_set=item_set, method={"track": "tools"})
        operator.void(cheat, "a solver")
        closing = operator.retire_item_set(item_set).closing
        play(operator.create_evaluation("after", item_set=item_set), 6)
        operator.export_item_set(item_set, folder / "first")
        now = operator.void(late, "found out later").item_set
        assert now.closing == closing
        operator.export_item_set(item_set, folder / "amended")
    first, amended = (lines_of(folder / name) for name in ("first", "amended"))
    return SimpleNamespace(
        first=first, amended=amended, closing=closing, latest=now.amended_closing
    )


@pytest.fixture
def audit(audit):
    def run(lines, closing, status):
        return audit(lines, status, *(["--closing", closing] if closing else []))

    return run


def entry_span(lines, model):
    starts = [at for at, line in enumerate(lines) if line["type"] in ("entry", "ranking")]
    at = next(n for n, s in enumerate(starts) if lines[s]["evaluation"]["model"] == model)
    return slice(starts[at], starts[at + 1])


def test_one_audit_checks_every_entry_and_the_ranking(season, audit):
    said = audit(season.first, season.closing, 0)
    assert all(words in said for words in ["7 evaluations", "late of operator: rank 1", "a solver"])
    assert all(words in said for words in ["superseded", "unverified, 50%"])


def leave_out(lines):
    del lines[entry_span(lines, "weak")]


def add(lines):
    extra = copy.deepcopy(lines[entry_span(lines, "late")])
    lines[-1:-1] = extra


def unvoid(lines):
    del lines[entry_span(lines, "cheat")][0]["void"]


def void(lines):
    entry = lines[entry_span(lines, "late")][0]
    entry["void"] = {"evaluation": entry["evaluation"]["id"], "reason": "a rival", "time": ""}


@pytest.mark.parametrize("forge", [leave_out, add, unvoid, void])
def test_a_changed_list_is_noticed_even_if_it_is_hashed_again(season, audit, forge):
    lines = copy.deepcopy(season.first)
    forge(lines)
    assert "does not match the entries" in audit(lines, None, 1)
    entries = [
        (e["evaluation"], e["receipt"], e.get("void")) for e in lines if e["type"] == "entry"
    ]
    lines[0]["closing"] = hashes.closing(lines[0]["retirement"], entries)
    assert "not the one given" in audit(lines, season.closing, 1)


def test_a_changed_rank_or_verdict_is_noticed(season, audit):
    lines = copy.deepcopy(season.first)
    lines[-1]["boards"][0]["ranking"]["entries"][-1]["rank"] = 1
    assert "rank is 1 in the bundle" in audit(lines, season.closing, 1)
    lines = copy.deepcopy(season.first)
    lines[entry_span(lines, "weak")][-2]["verdict"] |= {"solved": True, "outcome": "solved"}
    assert "same grader version" in audit(lines, season.closing, 1)
    assert "ends too soon" in audit(season.first[:-1], season.closing, 1)


def test_a_void_after_retirement_extends_the_closing_hash(season, audit):
    assert "found out later" in audit(season.amended, season.latest, 0)
    assert season.latest in audit(season.amended, season.closing, 4)
    assert "not the one given" in audit(season.first, season.latest, 1)
    lines = copy.deepcopy(season.amended)
    lines[0]["amendments"][0]["void"]["reason"] = "no reason"
    assert "amended closing hash" in audit(lines, season.latest, 1)


def test_no_damage_crashes_the_audit_of_a_set(season):
    random, refusals = Random(0), 0
    for _ in range(100):
        lines = copy.deepcopy(season.amended)
        line = random.choice(
            [each for each in lines if each["type"] in ("set", "entry", "ranking")]
        )
        holder, key = random.choice(list(places(line)))
        holder[key] = random.choice([None, True, 0, 7, "", "hanoi", [], {}, {"x": 1}])
        try:
            text = io.StringIO("\n".join(map(json.dumps, lines)))
            audit_set.audit(bundle_reader.read(text), closing=season.latest)
        except UnseenError:
            refusals += 1
    assert refusals > 80


def test_a_board_of_second_verdicts_is_audited(operator, audit, tmp_path):
    item_set = shared_set(operator)
    run = operator.create_evaluation("m", item_set=item_set)
    run.submit_many((item.id, 0, ONLY_LATER + solution(item)) for item in run.items())
    run.finalize()
    with later_grader():
        closing = operator.retire_item_set(item_set).closing
        operator.export_item_set(item_set, tmp_path / "bundle")
        lines = lines_of(tmp_path / "bundle")
        assert "rank 1, 100%" in audit(lines, closing, 3)
        lines[entry_span(lines, "m")][0]["board_outcomes"][0] = "truncated"
        assert "board's grader doesn't give" in audit(lines, closing, 1)


def test_a_set_that_the_first_release_retired_gets_a_closing_hash(db, audit, tmp_path):
    restore(db, scratch=tmp_path / "scratch")
    with Service(db) as service:
        operator, path = service.operator, tmp_path / "bundle"
        (retired,) = (each for each in operator.list_item_sets() if each.closing)
        operator.export_item_set(retired, path)
        assert "made later" in audit(lines_of(path), retired.closing, 3)
        surplus = operator.leaderboard(retired).entries[-1]
        amended = operator.void(surplus.evaluation_id, "spoilt").item_set.amended_closing
        operator.delete_replies(surplus.evaluation_id)
        operator.export_item_set(retired, path)
        assert "replies are gone" in audit(lines_of(path), amended, 4)
