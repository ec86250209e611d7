import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unseen
from tests.support import bundles
from tests.support.service import Service, cli, hanoi, play, refused, shared_set
from unseen.evidence.audit import AuditError


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    with Service(str(folder / "unseen.db")) as service:
        run = bundles.varied_evaluation(
            service.operator, shared_set(service.operator, levels=[3, 4], items=3, samples=2)
        )
        service.operator.retire_item_set(run.item_set.id)
        run.export(folder / "bundle.jsonl")
    return folder / "bundle.jsonl", run


@pytest.fixture
def lines(exported):
    return bundles.lines_of(exported[0])


def first(lines, kind):
    return next(line for line in lines if line["type"] == kind)


@pytest.mark.parametrize(
    "source",
    [
        {},
        {"sealed": True},
        {"seed": 7, "levels": 3, "items": 70},
        {"levels": 3, "items": 70},
        {"variant": "classic", "levels": [3, 4]},
        {"parameters": {"length": 40}},
    ],
)
def test_an_export_passes_its_audit(service, tmp_path, source):
    run = play(hanoi(service.operator, **source), right=2)
    cli("export", run.id, "--db", service.db, "-o", tmp_path / "bundle.jsonl")
    held = ["--commitment", run.item_set.commitment, "--receipt", run.receipt]
    assert "Audit passed" in cli("audit", tmp_path / "bundle.jsonl", *held).output
    assert bundles.lines_of(tmp_path / "bundle.jsonl")[-1]["summary"] == run.summary().to_dict()


def test_every_puzzle_and_an_import_pass(operator, tmp_path):
    spec = [{"puzzle": p.name, "level": p.levels[1], "items": 2} for p in unseen.catalog()]
    run = operator.create_evaluation("m", spec=spec)
    run.finalize()
    imported = [{"puzzle": i.puzzle, "instance": i.answer_key.instance} for i in run.items()]
    copy = operator.create_evaluation("m", imported=imported)
    copy.submit_many((item.id, 0, "no idea") for item in copy.items())
    copy.finalize()
    for each, origin in ((run, "the revealed seed"), (copy, "imported, so there is no seed")):
        each.export(tmp_path / "bundle.jsonl")
        assert origin in cli("audit", tmp_path / "bundle.jsonl").output


def test_a_long_bundle_arrives_whole(operator, tmp_path):
    run = hanoi(operator, items=1100)
    run.submit_many(
        (item.id, 0, "é" * (900_000 if at == 5 else 9)) for at, item in enumerate(run.items())
    )
    run.finalize()
    run.export(tmp_path / "bundle.jsonl")
    assert "1,100 attempts" in cli("audit", tmp_path / "bundle.jsonl").output


def test_an_open_evaluation_is_not_exported(operator, tmp_path):
    with refused("FAILED_PRECONDITION", "NOT_FINALIZED"):
        hanoi(operator).export(tmp_path / "bundle.jsonl")


def test_skipped_indices_are_listed(operator, tmp_path):
    hanoi(operator, levels=3, items=30)
    run = play(hanoi(operator, levels=3, items=15), right=0)
    run.export(tmp_path / "bundle.jsonl")
    lines = bundles.lines_of(tmp_path / "bundle.jsonl")
    used = {line["draw"] for line in lines if line["type"] == "item"}
    (skipped,) = bundles.check(lines).skipped
    assert {index for span in skipped.spans for index in span} == set(range(max(used))) - used
    assert 0 < skipped.on_trust < sum(map(len, skipped.spans))
    assert "on the operator's word" in cli("audit", tmp_path / "bundle.jsonl").output


def test_no_value_can_change_unnoticed(lines):
    bundles.check(lines)
    # The summary's many numbers are all compared by the same code.
    for holder, key in [*bundles.places(lines[:-1]), *list(bundles.places(lines[-1]))[::10]]:
        # No hash covers the wording of a verdict, which any release may change.
        if isinstance(holder[key], dict | list) or key == "message":
            continue
        original = holder[key]
        holder[key] = bundles.another(original)
        with pytest.raises(unseen.UnseenError):
            bundles.check(lines)
        holder[key] = original


def test_no_line_can_be_dropped_doubled_or_moved(lines):
    for at in range(len(lines)):
        before, line, after = lines[:at], lines[at : at + 1], lines[at + 1 :]
        changes = [before + after, before + line + line + after]
        for changed in changes + [before + after[:1] + line + after[1:]] * bool(after):
            with pytest.raises(AuditError):
                bundles.check(changed)


@pytest.mark.parametrize(
    ("kind", "change", "named"),
    [
        (
            "item",
            {"draw": 10**6 + 1, "instance": "{}"},
            "line 2: item 0 differs from what the seed gives",
        ),
        ("attempt", {"reply": "no idea"}, "line 8: sample 0 of item 0: verdict.solved is True"),
        ("attempt", {"output_tokens": 1}, "the receipt does not match"),
        ("item", {"repeat": True}, "cell 0"),
        ("header", {"version": 99}, "newer version"),
    ],
)
def test_the_first_difference_is_named(lines, kind, change, named):
    first(lines, kind).update(change)
    with pytest.raises(unseen.UnseenError, match=named):
        bundles.check(lines)


def test_a_better_score_in_the_summary_is_named(lines):
    lines[-1]["summary"]["points"][1]["accuracy"] = 1.0
    with pytest.raises(AuditError, match=r"summary\.points\[1\]\.accuracy is 1\.0 in the bundle"):
        bundles.check(lines)


def test_a_summary_may_lack_only_the_keys_that_were_added_later(lines):
    del lines[-1]["summary"]["statistics_version"]
    bundles.check(lines)
    del lines[-1]["summary"]["points"][0]["pass_all_k"]
    with pytest.raises(AuditError, match="'pass_all_k' is missing"):
        bundles.check(lines)


def test_a_consistent_forgery_fails_against_values_held_elsewhere(exported, lines):
    run = exported[1]
    lines[0]["item_set"]["title"] = "another"
    bundles.rehash(lines)
    bundles.check(lines)
    for name, held in (("commitment", run.item_set.commitment), ("receipt", run.receipt)):
        with pytest.raises(AuditError, match=f"{name} is not the one given"):
            bundles.check(lines, **{name: held})


def test_an_operator_can_t_commit_to_items_that_the_seed_doesn_t_give(lines):
    one, two = lines[1], lines[2]
    one["instance"], two["instance"] = two["instance"], one["instance"]
    bundles.rehash(lines)
    with pytest.raises(AuditError, match="differs from what the seed gives"):
        bundles.check(lines)


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n\r\n")])
def test_a_bundle_may_be_saved_again_by_other_tools(lines, tmp_path, encoding, ending):
    text = ending.join(json.dumps(line, ensure_ascii=False, sort_keys=True) for line in lines)
    (tmp_path / "copy").write_bytes(text.encode(encoding))
    cli("audit", tmp_path / "copy")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hello",
        "[]",
        '{"type": []}',
        '{"type": "item", "type": "header"}',
        "[" * 100_000,
        "9" * 9999,
    ],
)
def test_what_is_no_bundle_gets_one_line(tmp_path, text):
    (tmp_path / "file").write_text(text)
    assert len(cli("audit", tmp_path / "file", status=1).output.splitlines()) == 1


@settings(max_examples=150)
@given(random=st.randoms(use_true_random=True))
def test_no_damage_crashes_the_audit(exported, random):
    bundles.survive(bundles.damaged(bundles.lines_of(exported[0]), random))


def test_a_private_lexicon_must_be_the_one_committed_to(db, tmp_path, private_lexicon):
    with Service(db, private_lexicon) as service:
        run = hanoi(service.operator, puzzles="crossword", levels=3, items=2)
        run.finalize()
        run.export(bundle := tmp_path / "bundle.jsonl")
    for name, rows in (("same.csv", private_lexicon), ("other.csv", private_lexicon[1:])):
        (tmp_path / name).write_text("".join(f"{word},{clue}\n" for word, clue in rows))
    assert "--lexicon" in cli("audit", bundle, status=1).output
    assert (
        "the lexicon given is not the one"
        in cli("audit", bundle, "--lexicon", tmp_path / "other.csv", status=1).output
    )
    cli("audit", bundle, "--lexicon", tmp_path / "same.csv")
