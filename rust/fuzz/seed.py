"""Starts the fuzzers' corpora from the labelled cases."""

import json
from pathlib import Path

HERE = Path(__file__).parent

for number, line in enumerate((HERE / "../../tests/data/answers.jsonl").read_bytes().splitlines()):
    case = json.loads(line)
    for target, text in [("reply", case["response"]), ("instance", json.dumps(case["instance"]))]:
        folder = HERE / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"case-{number}").write_text(text, "utf-8")
