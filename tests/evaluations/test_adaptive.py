"""Adaptive evaluations through the client, and their bundles through the audit."""

import copy
from collections import Counter

import pytest

import unseen
from tests.support import bundles
from tests.support.service import solution
from tests.support.upgrades import ONLY_LATER, later_grader
from unseen.client import Attempt, ServiceError
from unseen.evidence import rounds
from unseen.evidence.hashes import Digest
from unseen.evidence.mismatches import AuditError

TERMS = {"puzzles": "hanoi", "levels": "3-8", "adaptive": 24}


def reply(item, up_to):
    return solution(item) if item.level <= up_to else "?"


def answer_round(run, up_to=5):
    done = {each.attempt.item_id for each in run.attempts() if not each.attempt.error}
    run.submit_many(
        (item.id, sample, reply(item, up_to))
        for item in run.items()
        if item.id not in done
        for sample in range(item.samples)
    )


def play(run, up_to=5):
    answer_round(run, up_to)
    while run.draw_round():
        answer_round(run, up_to)
    run.finalize()
    return run


def exported(run, tmp_path):
    run.export(tmp_path / "bundle.jsonl")
    return bundles.lines_of(tmp_path / "bundle.jsonl")


def rehash(lines):
    """As a forger would."""
    header = lines[0]
    header["evaluation"]["commitment"] = rounds.commitment(header["item_set"])
    receipt = Digest("receipt", header["evaluation"])
    for line in (line for line in lines if line["type"] == "attempt"):
        receipt.add({k: v for k, v in line.items() if k not in ("type", "verdict")})
    header["receipt"] = str(receipt)
    return lines


def test_the_items_go_to_the_collapse_and_no_mean_is_given(service, tmp_path):
    run = service.operator.create_evaluation("m", samples=2, **TERMS)
    promised = run.item_set.commitment
    assert (run.item_set.item_count, run.slot_count) == (4, 48)
    summary = play(run).summary().to_dict()
    counts = Counter(item.level for item in run.items())
    assert counts.total() == 24 == len({item.fingerprint for item in run.items()})
    assert {level for level, _ in counts.most_common(2)} == {5, 6}
    assert {point["level"]: point["items"] for point in summary["points"]} == counts
    assert summary["collapse"][0]["level"] == 5.5
    assert summary["complete"]
    assert summary["adaptive"] == {"rule": 1, "planned_items": 24, "drawn_items": 24}
    (curve,) = summary["curves"]
    assert (summary["overall"], curve["accuracy"], curve["by_k"]) == (None, None, [])
    findings = bundles.check(exported(run, tmp_path), commitment=promised, receipt=run.receipt)
    assert (findings.agrees, findings.replay.rounds, findings.replay.on_trust) == (True, 6, 0)


def test_no_round_is_drawn_until_every_sample_has_a_reply(service):
    run = service.operator.create_evaluation("m", **TERMS)
    assert not run.draw_round()
    run.submit_many(Attempt(item.id, 0, error="503") for item in run.items())
    assert not run.draw_round()
    answer_round(run)
    assert run.draw_round()
    assert not run.draw_round()
    assert run.item_set.item_count == 8


def test_a_run_that_is_closed_early_counts_only_what_was_drawn(service, tmp_path):
    run = service.operator.create_evaluation("m", **TERMS)
    answer_round(run)
    run.finalize()
    assert not run.draw_round()
    summary = run.summary().to_dict()
    assert not summary["complete"]
    assert sum(sum(point["outcomes"].values()) for point in summary["points"]) == 4
    assert bundles.check(exported(run, tmp_path)).replay.planned_items == 24


def test_models_share_items_where_their_levels_meet_and_nobody_else_gets_them(service, tmp_path):
    operator, terms = service.operator, TERMS | {"levels": "6-9"}
    first = operator.create_evaluation("a", **terms)
    second = operator.create_evaluation("b", same_items_as=first)
    play(first, 6), play(second, 7)
    other = play(operator.create_evaluation("c", **terms), 6)
    for level in (6, 7, 8):
        a, b, c = (
            [i.fingerprint for i in r.items() if i.level == level] for r in (first, second, other)
        )
        assert a[: len(b)] == b[: len(a)] != []
        assert not set(c) & {*a, *b}
    assert not any(cell.repeats for cell in second.item_set.cells)
    assert operator.compare(first, second).first.adaptive
    assert bundles.check(exported(second, tmp_path)).agrees
    assert not second.reused
    assert operator.create_evaluation("d", same_items_as=first).reused


def test_a_run_survives_a_change_of_grader(service, tmp_path):
    operator = service.operator
    closed, going = (operator.create_evaluation(name, **TERMS) for name in "ab")
    for run in (closed, going):
        run.submit_many((item.id, 0, ONLY_LATER + reply(item, 5)) for item in run.items())
        assert run.draw_round()
    play(closed)
    assert bundles.check(exported(operator.regrade(closed), tmp_path)).replay.on_trust == 0
    with later_grader():
        for run, trusted in ((play(going), 1), (operator.regrade(closed), 5)):
            findings = bundles.check(exported(run, tmp_path))
            assert (findings.agrees, findings.replay.on_trust) == (True, trusted)
            assert run.summary().collapse[0].level == 5.5
        assert bundles.check(exported(closed, tmp_path)).disagreements


def test_exclusions_hold_in_every_round(service, tmp_path):
    known = {item.fingerprint for item in unseen.generate("hanoi", 6, 8, seed=3)[2:]}
    run = play(service.operator.create_evaluation("m", seed=3, exclude=known, **TERMS))
    assert sum(item.level == 6 for item in run.items()) > 4
    assert known.isdisjoint(item.fingerprint for item in run.items())
    assert bundles.check(exported(run, tmp_path)).agrees


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"sealed": True}, "can't be sealed"),
        ({"levels": 4}, "two levels"),
        ({"variant": "classic"}, "a paper's"),
        ({"method": {"stop_after_collapse": True}}, "its own levels"),
        ({"adaptive": -1}, "adaptive_items"),
    ],
)
def test_terms_that_cant_be_adaptive_are_refused(service, change, why):
    with pytest.raises(ServiceError, match=why):
        service.operator.create_evaluation("m", **TERMS | change)


def test_a_bundle_that_departs_from_the_rule_fails(service, tmp_path, monkeypatch):
    honest = rounds.pick

    def easy(cells, earlier, *rest):
        return [4, 0, 0, 0, 0, 0] if len(earlier) == 2 else honest(cells, earlier, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(rounds, "pick", easy)
        run = play(service.operator.create_evaluation("m", **TERMS))
    with pytest.raises(AuditError, match="round 3 departs from the rule"):
        bundles.check(exported(run, tmp_path))


def test_forged_rounds_and_terms_fail(service, tmp_path):
    run = play(service.operator.create_evaluation("m", **TERMS))
    lines = exported(run, tmp_path)
    forgeries = {
        "samples solved": lambda h: h["evaluation"]["rounds"][1]["solved"].reverse(),
        "graders that can't": lambda h: h["evaluation"]["rounds"][1]["graders"].update(hanoi=99),
        "belongs to no round": lambda h: h["evaluation"]["rounds"].pop(),
        "not those of round 2": lambda h: h["evaluation"]["rounds"][1].update(digest=""),
        "departs from the rule": lambda h: h["item_set"]["adaptive"].update(items=90),
        "picked by rule 2": lambda h: h["item_set"]["adaptive"].update(rule=2),
        "only an adaptive set": lambda h: h["item_set"].pop("adaptive"),
    }
    for why, forge in forgeries.items():
        forged = copy.deepcopy(lines)
        forge(forged[0])
        with pytest.raises(AuditError, match=why):
            bundles.check(rehash(forged))
    lines[0]["item_set"]["adaptive"]["items"] = 28
    with pytest.raises(AuditError, match="commitment does not match"):
        bundles.check(lines)
