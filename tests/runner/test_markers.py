"""An operator's markers and the count of guesses, from an import to its audit."""

import json

from tests.support.service import cli

MARKER = "thinking=<plan>...</plan>"
REPLIES = ["<plan>Answer: 5 * 7 + 11 - 2", "<plan>Answer: 2 + 5</plan>5 * 7 + 11 - 2", "2+5+7+11"]


def test_markers_are_kept_for_a_regrade_and_an_audit(tmp_path):
    file, bundle, db = tmp_path / "in.jsonl", tmp_path / "out.jsonl", ("--db", tmp_path / "runs.db")
    row = {"puzzle": "game24", "instance": {"numbers": [2, 5, 7, 11], "target": 44}, "model": "m"}
    file.write_text("".join(json.dumps(row | {"response": it}) + "\n" for it in REPLIES))
    summary = json.loads(cli("import", file, "--marker", MARKER, "--json", *db).stdout)
    assert summary["points"][0]["outcomes"] == {"solved": 1, "wrong": 1, "truncated": 1}
    assert summary["guesses"] == {"samples": 2, "solved": 1}

    again = json.loads(cli("regrade", summary["evaluation"], "--json", *db).stdout)
    assert (again["points"], again["guesses"]) == (summary["points"], summary["guesses"])
    assert "Guessed: " in cli("show", summary["evaluation"], *db).stdout

    cli("export", summary["evaluation"], "-o", bundle, *db)
    cli("audit", bundle)
    text = bundle.read_text()
    for honest, forged in [(MARKER, "end=<|halt|>"), (MARKER, "bad"), ('"guess"', '"marker"')]:
        assert honest in text
        bundle.write_text(text.replace(honest, forged))
        cli("audit", bundle, status=1)

    for hidden in ("found_by", "guesses"):
        lines = [json.loads(line) for line in text.splitlines()]
        lines[-1]["summary"].pop("guesses")
        for line in lines:
            line.get("verdict", {}).pop(hidden, None)
        bundle.write_text("".join(json.dumps(line) + "\n" for line in lines))
        assert f"'{hidden}' is missing" in cli("audit", bundle, status=1).output


def test_a_run_stores_its_markers(tmp_path):
    words = ["eval", "--model", "simulated:0", "--puzzle", "hanoi:2", "--items", 1, "--json"]
    words += ["--db", tmp_path / "runs.db", "--marker"]
    summary = json.loads(cli(*words, "thinking=moves...never").stdout)
    assert summary["points"][0]["outcomes"] == {"truncated": 1}
    assert "thinking=OPEN...CLOSE" in cli(*words, "<plan>", status=2).output
