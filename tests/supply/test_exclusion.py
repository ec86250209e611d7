import json

import pytest

import unseen
from tests.support.service import cli


def write(path, items, instance=lambda item: item.instance):
    rows = ({"puzzle": item.puzzle, "instance": instance(item)} for item in items)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def pegs_reversed(item):
    return {key: pegs[::-1] for key, pegs in item.instance.items()}


@pytest.mark.parametrize("seed", ["", "--seed 1"])
def test_training_items_stay_out_and_the_bundle_audits(evals, client, tmp_path, seed):
    train = unseen.generate("hanoi", 3, 50, seed=1)
    path = write(tmp_path / "train.jsonl", train, pegs_reversed)
    summary = evals.summary(
        f"--model simulated:0 --puzzle hanoi:3 --items 8 --exclude {path} {seed}"
    )
    run = client.get_evaluation(summary["evaluation"])
    served = [item.fingerprint for item in run.items()]
    known = [item.fingerprint for item in train]
    assert len(set(served)) == 8
    assert not set(served) & set(known)
    if seed:
        expected = unseen.generate("hanoi", 3, 8, seed=1, exclude=known)
        assert served == [item.fingerprint for item in expected]
    run.export(tmp_path / "bundle")
    audit = cli("audit", tmp_path / "bundle")
    assert f"{run.item_set.cells[0].excluded} items were excluded on request" in audit.output
    assert "operator's word" not in audit.output


@pytest.mark.parametrize("seed", ["", "--seed 1"])
def test_a_level_with_nothing_left_is_refused(evals, tmp_path, seed):
    path = write(tmp_path / "all.jsonl", unseen.generate("hanoi", 2, 40))
    refused = evals.run(f"--model simulated:0 --puzzle hanoi:2 --exclude {path} {seed}", status=1)
    assert "too few items that aren't excluded" in refused.output


def test_what_would_exclude_nothing_is_refused(evals, client, tmp_path):
    (tmp_path / "bad.csv").write_text("fingerprint\n1.23E+31\n")
    flags = f"--model simulated:0 --exclude {tmp_path / 'bad.csv'}"
    assert "line 2" in evals.run(f"{flags} --puzzle hanoi:3", status=1).output
    assert "can't go with --exclude" in evals.run(f"{flags} --item-set set-1", status=1).output
    with pytest.raises(unseen.UnseenError, match="32 hex digits"):
        client.create_evaluation("m", puzzles="hanoi", levels=3, exclude="a" * 32)
