"""Starts the fuzzers' corpora from the labelled cases and from small items of every puzzle."""

import json
from pathlib import Path

import unseen

HERE = Path(__file__).parent

lines = (HERE / "../../tests/data/answers.jsonl").read_bytes().splitlines()
cases = [(case["response"], case["instance"]) for case in map(json.loads, lines)]
for puzzle in unseen.catalog():
    # The first is the item that src/lib.rs draws, so one reply passes.
    items = unseen.generate(puzzle.name, max(3, puzzle.levels[0]), 30, seed="fuzz")
    cases += [(unseen.solve(item).text, item.instance) for item in items]

for number, (reply, instance) in enumerate(cases):
    for target, text in [("reply", reply), ("instance", json.dumps(instance))]:
        folder = HERE / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"case-{number}").write_text(text, "utf-8")
