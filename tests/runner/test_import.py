import csv
import json

import pytest
from click.testing import CliRunner

import unseen
from tests.support.postgres import connected
from unseen.cli import main
from unseen.client import Evaluation

(ITEM,) = unseen.generate("hanoi", level=3, seed=1)
ROW = {"puzzle": "hanoi", "instance": ITEM.instance, "response": "No."}


@pytest.fixture
def command(tmp_path):
    def command(*words, rows=(), status=0, db=str(tmp_path / "unseen.db")):
        stored = ["--db", db] * (words[0] not in ("audit", "verify"))
        text = "".join(json.dumps(row) + "\n" for row in rows)
        result = CliRunner().invoke(main, [*map(str, words), *stored], input=text)
        assert result.exit_code == status, result.output
        return result

    return command


def test_the_prompt_that_the_model_saw_is_kept_everywhere(command, tmp_path):
    chat = [{"role": "user", "content": "Als Chat"}]
    rows = [ROW | {"prompt": "Löse <b>dies</b>"}, ROW | {"prompt": chat}, ROW]
    summary = json.loads(command("import", "-", "--json", rows=rows).stdout)
    run, item = summary["evaluation"], f"{summary['item_set']}.0"
    theirs, as_chat, ours = (command("show", run, item, sample).stdout for sample in range(3))
    assert ("Löse <b>dies</b>" in theirs, ITEM.prompt in theirs) == (True, False)
    assert "Als Chat" in as_chat
    assert (ITEM.prompt in ours, "our prompt" in ours) == (True, True)

    command("export", run, "-o", sheet := tmp_path / "run.csv")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        first, second, third = (row["prompt"] for row in csv.DictReader(file))
    assert (first, json.loads(second), third) == ("Löse <b>dies</b>", chat, "")

    command("export", run, "-o", bundle := tmp_path / "run.jsonl")
    command("audit", bundle)
    for reader in ("import", "verify"):
        (line,) = command(reader, bundle, status=1).output.splitlines()
        assert "is a bundle" in line
    bundle.write_text(bundle.read_text().replace("dies", "das"))
    assert "receipt" in command("audit", bundle, status=1).output

    pytest.importorskip("matplotlib")
    command("report", run, "-o", page := tmp_path / "run.html")
    assert "Löse &lt;b&gt;dies&lt;/b&gt;" in page.read_text()


def test_a_wrong_kind_of_file_is_named_once(command):
    items = [{"puzzle": "hanoi", "instance": ITEM.instance}] * 50
    (line,) = command("import", "-", rows=items, status=1).output.splitlines()
    assert "not a file of replies" in line
    assert "no response field" in line
    mixed = command("import", "-", "--skip-bad-rows", rows=[*items, ROW])
    assert len(mixed.stderr.splitlines()) == 50


def test_names_that_look_alike_get_a_warning(command):
    def imported(*names):
        result = command("import", "-", "--json", rows=[ROW | {"model": name} for name in names])
        return len(result.stdout.splitlines()), result.stderr

    assert imported("Modèle", "Mode\u0300le", "other") == (2, "")
    count, warning = imported("GPT", "gpt", "modele")
    assert count == 3
    assert "'GPT' and 'gpt'" in warning
    assert "'modele' and 'Modèle'" in warning


def test_an_import_that_breaks_off_shows_nothing_and_is_cleared(command, db, monkeypatch, clock):
    submit = Evaluation.submit_many

    def interrupted(run, attempts):
        submit(run, attempts)
        if run.model == "second":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Evaluation, "submit_many", interrupted)
        rows = [ROW | {"model": "first"}, ROW | {"model": "second"}]
        command("import", "-", rows=rows, status=130, db=db)
    assert "ev-" not in command("list", db=db).stdout

    def stored():
        with connected(db) as connection:
            counts = (
                f"SELECT count(*) FROM {name}" for name in ("evaluations", "attempts", "items")
            )
            return {connection.exec_driver_sql(query).scalar() for query in counts}

    command("import", "-", rows=[ROW], db=db)
    assert stored() == {3}
    clock.days += 2
    command("import", "-", rows=[ROW], db=db)
    assert stored() == {2}
    assert command("list", db=db).stdout.count("ev-") == 2
