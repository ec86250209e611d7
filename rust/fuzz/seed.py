"""Starts the fuzzers' corpora from the labelled cases and from small items of every puzzle."""

import json
import re
from pathlib import Path

import unseen

HERE = Path(__file__).parent

lines = (HERE / "../../tests/data/answers.jsonl").read_bytes().splitlines()
cases = [(case["response"], case["instance"]) for case in map(json.loads, lines)]
for puzzle in unseen.catalog():
    # The first is the item that src/lib.rs draws, so one reply passes.
    items = unseen.generate(puzzle.name, max(3, puzzle.levels[0]), 30, seed="fuzz")
    cases += [(unseen.solve(item).text, item.instance) for item in items]

# The tokens and commands that the reader's tables hold, which mutation alone would rarely spell.
for table in ("families", "markup", "languages"):
    source = (HERE / f"../core/src/reading/{table}.rs").read_text("utf-8")
    for line in source.splitlines():
        if words := re.findall(r'"([^"]+)"', line):
            cases.append(("".join(f"{it} 1 \\{it}{{2}} <{it}> {it}:" for it in words), {}))

for number, (reply, instance) in enumerate(cases):
    for target, text in [("reply", reply), ("instance", json.dumps(instance))]:
        folder = HERE / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"case-{number}").write_text(text, "utf-8")
