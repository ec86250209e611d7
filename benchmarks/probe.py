"""How often `unseen probe` flags simulated players that are clean, and those that aren't.

The items and the statistics are the product's own. To save time, a reply isn't written out: it is
right with the chance that the simulated player has, (1 - slip) ** steps. The last table checks that
shortcut with whole probes.
"""

import argparse
import json
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from click.testing import CliRunner

import unseen
from unseen import _core
from unseen._prompts import prompt_of
from unseen.cli import main as command
from unseen.models.simulated.slip_rates import SlipRates
from unseen.probe.design import Design, Question, design
from unseen.probe.findings import Finding, find
from unseen.probe.gaps import Score
from unseen.probe.leaked import Leaked
from unseen.probe.levels import usual_levels
from unseen.probe.matching import steps_of

CLEAN = "simulated:0.04"
FIVE = ("hanoi", "checkers", "river", "blocks", "game24")
TESTS = ("leak", "famous", "wording", "transfer")


class Case(NamedTuple):
    title: str
    model: str = CLEAN
    baseline: str = CLEAN
    puzzles: tuple[str, ...] = ("hanoi",)
    levels: tuple[int, ...] = ()
    items: int | None = None
    spread: float = 0
    """Items differ in difficulty: the standard deviation of the logarithm of their slip."""
    repeats_itself: bool = False
    """Every reply to a prompt is the same, as at temperature 0."""


CLEAN_CASES = [
    Case("clean"),
    Case("better everywhere: a quarter of the baseline's slips", "simulated:0.01"),
    Case("clean, five puzzles", puzzles=FIVE),
    Case("clean, `hanoi:4 --items 5`", levels=(4,), items=5),
    Case("items of uneven difficulty, `hanoi:5`", levels=(5,), spread=1),
    Case("the same reply each time, `hanoi:5`", levels=(5,), repeats_itself=True),
    Case("the same, and nearly always wrong, `hanoi:7`", levels=(7,), repeats_itself=True),
]


@cache
def designed(puzzles: tuple[str, ...], levels: tuple[int, ...], items: int | None) -> Design:
    leaked = [
        Leaked(item, None)
        for name in puzzles
        for level in levels or usual_levels(name)
        for item in unseen.generate(name, level, 60 if levels else 20, seed="leaked")
    ]
    return design(Question(dict.fromkeys(puzzles, levels), items, leaked, True), "benchmark")


def probes(case: Case, count: int, random: np.random.Generator) -> list[list[Finding]]:
    plan = designed(case.puzzles, case.levels, case.items)
    ease: dict[unseen.Item, np.ndarray] = {}
    results = {}
    for arm in plan.arms:
        slips = SlipRates.from_name(case.baseline if arm.for_baseline else case.model)
        slips.memorised.update(arm.items if arm.leaked else ())
        results[arm.name] = []
        for item in arm.items:
            slip = slips.slip(item, prompt_of(item, "disguised" if arm.disguised else "standard"))
            factor = ease.setdefault(item, random.lognormal(0, case.spread, count))
            steps = steps_of(item) or 0
            chance = (1 - np.minimum(slip * factor, 1)) ** steps
            tries = 1 if case.repeats_itself else arm.samples
            solved = random.binomial(tries, chance) * (arm.samples // tries)
            results[arm.name].append(
                [Score(item.level, steps, int(k), arm.samples) for k in solved]
            )
    return [
        find(plan.comparisons, {arm: [it[n] for it in its] for arm, its in results.items()})
        for n in range(count)
    ]


def false_alarms(count: int, random: np.random.Generator) -> None:
    print(f"| Player | Tests | Flagged, of {count} probes |\n|---|---|---|")
    for case in CLEAN_CASES:
        found = probes(case, count, random)
        flagged = np.mean([any(each.flagged for each in probe) for probe in found])
        tests = sum(each.comparison.why is None for each in found[0])
        print(f"| {case.title} | {tests} | {flagged:.1%} |", flush=True)


def power(count: int, random: np.random.Generator) -> None:
    print(f"\n| Contaminated, {count} probes each | Half the slips | A quarter | A tenth |")
    print("|---|---|---|---|")
    for index, name in enumerate(TESTS):
        cells = []
        for slip in (0.02, 0.01, 0.004):
            case = Case(name, f"{CLEAN},{name}={slip}")
            own = [probe[index] for probe in probes(case, count, random)]
            gap = np.mean([each.gap.value for each in own if each.gap])
            cells.append(f"{np.mean([each.flagged for each in own]):.0%} (gap {gap:.2f})")
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def whole_probes() -> None:
    print("\n| Whole probe of | Flagged |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        leaked, items = Path(folder, "leaked.jsonl"), unseen.generate("hanoi", 5, 60, seed=1)
        rows = ({"puzzle": it.puzzle, "instance": _core.instance_json(it)} for it in items)
        leaked.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        for model in (CLEAN, "simulated:0.01", *(f"{CLEAN},{name}=0.004" for name in TESTS)):
            flags = f"probe --model {model} --baseline {CLEAN} --puzzle hanoi --seed 1 --json"
            files = ["--leaked", str(leaked), "--db", f"{folder}/probe.db"]
            result = CliRunner().invoke(command, flags.split() + files, catch_exceptions=False)
            flagged = [it["name"] for it in json.loads(result.stdout)["tests"] if it["flagged"]]
            print(f"| `{model}` | {', '.join(flagged) or 'nothing'} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probes", type=int, default=1000, help="For each clean player.")
    count = parser.parse_args().probes
    generator = np.random.default_rng(0)
    false_alarms(count, generator)
    power(count // 5, generator)
    whole_probes()
