"""What the puzzles beyond Hanoi ask of the service."""

import json
import re

import pytest

import unseen
from tests.support.corpus import CASES
from tests.support.crosswords import words
from tests.support.service import cli, refused, solution

HALF_UNSOLVABLE = {"puzzles": "river", "levels": 3, "parameters": {"unsolvable": 0.5}}


def is_unsolvable(item):
    return unseen.solve(unseen.load(item.puzzle, item.instance)) is None


def exported(run, tmp_path):
    run.finalize()
    run.export(tmp_path / "bundle.jsonl")
    return tmp_path / "bundle.jsonl"


@pytest.mark.parametrize("variant", ["fresh", "classic"])
def test_every_puzzle_is_graded_exported_and_audited(operator, tmp_path, variant):
    puzzles = [p for p in unseen.catalog() if variant == "fresh" or p.classic_levels]
    spec = [{"puzzle": p.name, "level": max([4, *p.classic_levels[:1]])} for p in puzzles]
    run = operator.create_evaluation("m", spec=spec, variant=variant, items=2, samples=2)
    for item in run.items():
        assert "solution" not in item.instance
        assert run.submit(item.id, 0, solution(item), thinking="\0\udfff").solved
        assert not run.submit(item.id, 1, "a\0b\ud800\u2028").solved
    assert "Audit passed" in cli("audit", exported(run, tmp_path)).output
    assert [point.accuracy for point in run.summary().points] == [0.5] * len(spec)


def test_every_field_of_a_verdict_crosses_the_wire(operator):
    for row in CASES:
        item, reply = unseen.load(row["puzzle"], row["instance"]), row["response"]
        found = operator.verify(row["puzzle"], row["instance"], reply)
        assert found.verdict.to_dict() == unseen.verify(item, reply).to_dict()


def test_the_seed_alone_places_unsolvable_items_however_full_the_ledger(operator, tmp_path):
    operator.create_evaluation(
        "m", **HALF_UNSOLVABLE | {"parameters": {"unsolvable": 1}}, items=300
    )
    run = operator.create_evaluation("m", **HALF_UNSOLVABLE, items=40)
    assert {item.repeat for item in run.items()} == {None}
    assert "Audit passed" in cli("audit", exported(run, tmp_path)).output

    generator = unseen._core.Generator("river", "fresh", 3, '{"unsolvable":0.5}', run.item_set.seed)
    kinds = [unseen.solve(item) is None for item in generator.draw(range(40))]
    assert [is_unsolvable(item) for item in run.items()] == kinds
    assert [item.repeat for item in run.items()] == kinds
    (point,) = run.summary().points
    assert (point.unsolvable.count, point.solvable.count) == (sum(kinds), 40 - sum(kinds))
    with refused("RESOURCE_EXHAUSTED", "LEVEL_EXHAUSTED"):
        operator.create_evaluation("m", **HALF_UNSOLVABLE, items=40, require_unseen=True)


def test_an_empty_ledger_leaves_no_skipped_index_on_the_operator_s_word(operator, tmp_path):
    run = operator.create_evaluation("m", **HALF_UNSOLVABLE | {"levels": 4}, items=80)
    report = cli("audit", exported(run, tmp_path)).output
    assert "Skipped indices" in report
    assert not re.search(r"operator's\s+word", report)


def test_an_entrant_s_lexicon_confirms_no_guess_at_a_sealed_grid(service):
    crossword = {"puzzles": "crossword", "levels": 4, "items": 1}
    service.operator.create_item_set(**crossword, seed=1)
    (held,) = unseen.generate("crossword", 4, seed=1)
    guess = [[word, label] for label, word in words(held.instance["solution"]).items()]
    run = service.entrant("eve").create_evaluation("m", **crossword, parameters={"lexicon": guess})
    assert [item.repeat for item in run.items()] == [False]


def test_writing_counts_in_no_ranking(operator):
    def board(*puzzles):
        item_set = operator.create_item_set(puzzles=puzzles, levels=4, items=2)
        run = operator.create_evaluation("m", item_set=item_set)
        run.submit_many((i.id, 0, solution(i)) for i in run.items() if i.puzzle == "writing")
        run.finalize()
        found = operator.leaderboard(item_set)
        return len(found.boards), found.entries[0].standing, found.entries[0].accuracy

    assert board("writing", "blocks") == (1, "ranked", 0)
    assert board("writing") == (0, "unrankable", None)


def test_an_audit_counts_the_level_itself(operator, tmp_path):
    bundle = exported(operator.create_evaluation("m", puzzles="blocks", levels=3), tmp_path)
    header, *lines = bundle.read_text().splitlines()
    fields = json.loads(header)
    fields["item_set"]["cells"][0]["level_size"] = 1e9
    bundle.write_text("\n".join([json.dumps(fields), *lines]))
    assert "cell 0: level_size" in cli("audit", bundle, status=1).output


def test_a_bundle_can_be_printed(service, tmp_path):
    run = service.operator.create_evaluation("m", puzzles="game24", levels=4)
    bundle = exported(run, tmp_path).read_text()
    assert cli("export", run.id, "--db", service.db, "-o", "-").stdout == bundle
