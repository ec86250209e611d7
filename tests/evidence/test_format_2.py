"""What was stored in format 2 must still open whole, and be described as it was then."""

import json
import shlex

import pytest

from tests.support import upgrades
from tests.support.bundles import lines_of
from tests.support.plugins import example_plugin, installed
from tests.support.service import Service, cli, refused
from tests.support.upgrades import FORMAT_2, changes
from unseen.evidence import bundle_reader
from unseen.integrations.curriculum import Curriculum

SAID = json.loads((FORMAT_2 / "said.json").read_text())
# The others pass. A later grader that differs on one of their replies moves it here, with a 3.
AUDIT_STATUS = {"deleted.jsonl": 4, "set-regraded.jsonl": 3, "set-retired-earlier.jsonl": 3}


@pytest.fixture(autouse=True)
def _swaps():
    with installed(swaps=example_plugin()):
        yield


@pytest.fixture
def old(db, tmp_path, clock):
    upgrades.restore(db, FORMAT_2 / "runs.sqlite", scratch=tmp_path / "scratch")
    upgrades.turn_back(clock, db)
    with Service(db) as service:
        yield service


def run_named(service, name):
    return service.operator.get_evaluation(SAID["runs"][name])


def audit(path, published, status=0):
    return cli("audit", path, *(f"--{k}={v}" for k, v in published.items()), status=status)


@pytest.mark.parametrize("name", SAID["bundles"])
def test_a_bundle_is_what_was_published(name):
    audit(FORMAT_2 / name, SAID["bundles"][name]["published"], AUDIT_STATUS.get(name, 0))


@pytest.mark.parametrize("name", ["secret.jsonl", "set.jsonl"])
def test_a_later_format_is_refused_by_its_version_whatever_else_it_holds(name, tmp_path):
    header, *rest = lines_of(FORMAT_2 / name)
    header |= {"version": bundle_reader.VERSION + 1, "novelty": 1}
    (later := tmp_path / name).write_text("\n".join(map(json.dumps, [header, *rest])))
    assert "written by a newer version: upgrade unseen" in cli("audit", later, status=1).output


def test_the_service_says_what_it_did(old):
    said = SAID["service"]
    now = upgrades.statements(old.operator)
    assert now["evaluations"].keys() == said["evaluations"].keys()
    assert list(changes(now, said)) == []


def test_the_database_exports_what_it_did(old, tmp_path):
    for name, said in SAID["bundles"].items():
        cli("export", said["id"], "--db", old.db, "-o", tmp_path / name)
        assert list(changes(lines_of(tmp_path / name), lines_of(FORMAT_2 / name), name)) == []


def test_unfinished_work_goes_on(old, tmp_path):
    stopped, staged, sealed = (run_named(old, name) for name in ("stopped", "staged", "sealed"))
    cli("eval", "--resume", stopped.id, "--db", old.db)
    assert run_named(old, "stopped").attempt_count == 10 > stopped.attempt_count
    staged.finalize()
    assert staged.summary().overall.value == 1
    assert staged.id in {run.id for run in old.operator.list_evaluations()}
    old.operator.retire_item_set(sealed.item_set)
    for run in (stopped, staged, sealed):
        run.export(tmp_path / "bundle")
        audit(tmp_path / "bundle", {"commitment": run.item_set.commitment})
    audit(tmp_path / "bundle", {"receipt": sealed.receipt})


def test_a_finished_probe_and_study_are_not_paid_for_again(old, monkeypatch):
    monkeypatch.chdir(FORMAT_2)
    for command, said in SAID["commands"].items():
        now = json.loads(cli(*shlex.split(command), "--db", old.db).stdout)
        assert list(changes(now, said)) == []
    assert len(list(old.operator.list_evaluations())) == len(SAID["service"]["evaluations"])


def test_keys_open_what_they_did(old):
    alice, site = (old.client(SAID["tokens"][name]) for name in ("alice", "site"))
    assert list(alice.get_evaluation(SAID["runs"]["shared"]).attempts())
    with refused("NOT_FOUND", "NOT_FOUND"):
        alice.get_evaluation(SAID["runs"]["secret"])
    assert site.leaderboard(SAID["bundles"]["set.jsonl"]["id"]).entries
    with refused("PERMISSION_DENIED", "READ_ONLY"):
        site.create_evaluation("m", puzzles="hanoi", levels=3)


def test_a_saved_curriculum_goes_on():
    curriculum = Curriculum(["rulebook:4-8", "hanoi:3-8"])
    curriculum.load_state_dict(json.loads((FORMAT_2 / "curriculum.json").read_text()))
    assert curriculum.levels == SAID["curriculum"]["levels"]
    assert [item.fingerprint for item in curriculum.draw(6)] == SAID["curriculum"]["next"]
