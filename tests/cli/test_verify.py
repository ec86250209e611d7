"""`unseen verify` on files as people save them."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

from unseen.cli import main

INSTANCE = {"start": [[2, 1], [], []], "goal": [[], [], [2, 1]]}
REPLIES = [
    'Voilà, "done" {\n\nmoves = [[1,0,1],[2,0,2],[1,1,2]]',
    "moves = [[2,0,2]]" + " " * 200_000,
]
ROWS = [{"puzzle": "hanoi", "instance": INSTANCE, "response": reply} for reply in REPLIES]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


def as_csv(delimiter, header=("puzzle", "instance", "response")):
    out = io.StringIO()
    cells = [["hanoi", json.dumps(INSTANCE), reply] for reply in REPLIES]
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows([header, *cells])
    return out.getvalue()


FILES = {
    "lines": "\n".join(LINES),
    "blank lines": "\n\n" + "\n \n".join(LINES) + "\n\n",
    "instance as text": "\n".join(
        json.dumps(it | {"instance": json.dumps(INSTANCE)}) for it in ROWS
    ),
    "array": json.dumps(ROWS),
    "indented array": json.dumps(ROWS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "fenced array": f"Here you are:\n\n```json\n{json.dumps(ROWS, indent=2)}\n```\n",
    "fenced array on one line": f"```\n{json.dumps(ROWS)}\n```",
    "fenced lines": "\n".join(["```jsonl", *LINES, "```"]),
    "fenced csv": f"~~~csv\n{as_csv(',')}~~~\n",
    "instance as pandas prints it": "\n".join(
        json.dumps(it | {"instance": repr(INSTANCE)}) for it in ROWS
    ),
    "csv": as_csv(","),
    "tsv": as_csv("\t"),
    "spreadsheet": "My replies;;\n;;\n" + as_csv(";", ["Puzzle", " Instance", "RESPONSE"]) + ";;\n",
}


def verify(data, *arguments):
    result = CliRunner().invoke(main, ["verify", *arguments], input=data)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("kind", FILES)
def test_every_way_of_saving_gives_the_same_verdicts(tmp_path, kind, encoding, newline):
    path = tmp_path / "replies"
    path.write_bytes(FILES[kind].replace("\n", newline).encode(encoding))
    result, verdicts = verify(None, str(path))
    assert result.exit_code == 0, result.stderr
    assert [verdict["outcome"] for verdict in verdicts] == ["solved", "illegal"]


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        ('{"puzzle": hanoi}', "not valid JSON"),
        ("42", "not a JSON object"),
        ('{"a": ' + "[" * 100_000 + "]" * 100_000 + "}", "not valid JSON: it nests too deeply"),
        ('{"puzzle": "hanoi", "instance": {}}', "no response field"),
        (json.dumps(ROWS[0] | {"puzzle": "chess"}), "unknown puzzle"),
        (json.dumps(ROWS[0] | {"instance": {"start": 1}}), "instance field start"),
        (json.dumps(ROWS[0] | {"response": [1]}), "response must be text"),
    ],
    ids=lambda text: text[:20],
)
@pytest.mark.parametrize("frame", ["{}\n{}\n{}", "[{},\n{},\n{}]"])
def test_a_bad_row_is_named_and_spoils_no_other(frame, bad, complaint):
    result, verdicts = verify(frame.format(LINES[0], bad, LINES[1]))
    assert [verdict["line"] for verdict in verdicts] == [1, 3]
    assert f"line 2: {complaint}" in result.stderr
    assert result.exit_code == 1


@pytest.mark.parametrize("first", ["garbage", "[1, 2]", '{"cut off'])
def test_a_bad_first_row_is_no_worse(first):
    result, verdicts = verify(f"{first}\n{LINES[0]}\n")
    assert [verdict["line"] for verdict in verdicts] == [2]
    assert result.stderr.startswith("line 1: ")


def test_a_csv_row_is_numbered_by_the_line_it_starts_on():
    result, verdicts = verify(as_csv(",") + "hanoi,{},a,b\n")
    assert [verdict["line"] for verdict in verdicts] == [2, 5]
    assert "line 6: 4 cells under 3 columns" in result.stderr


def test_an_array_that_is_cut_off_keeps_its_whole_rows():
    result, verdicts = verify(json.dumps(ROWS)[:-10])
    assert (len(verdicts), result.exit_code) == (1, 1)


@pytest.mark.parametrize(
    ("data", "complaint"), [(b"PK\x03\x04...", "save it as CSV"), (b"a,b\n1,2\n", "header row")]
)
def test_another_kind_of_file_is_refused(data, complaint):
    result, _ = verify(data)
    assert result.exit_code == 1
    assert complaint in result.stderr


def test_a_missing_file_is_one_line(tmp_path):
    result, _ = verify(None, str(tmp_path / "none"))
    assert result.stderr == f"Error: can't read {tmp_path}/none: No such file or directory\n"


def test_options_and_ids_reach_the_verdict():
    _, verdicts = verify(json.dumps(ROWS[0] | {"id": "a"}), "--starts-in-thinking")
    assert (verdicts[0]["id"], verdicts[0]["outcome"]) == ("a", "truncated")


@pytest.mark.parametrize("text", ["{'start': array([1])}", "{'start': {1}}", "{'start': [[2, 1"])
def test_a_python_instance_is_only_read_as_plain_values(text):
    result, _ = verify(json.dumps(ROWS[0] | {"instance": text}))
    assert "line 1: the instance has single quotes" in result.stderr
