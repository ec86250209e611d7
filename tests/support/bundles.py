"""Making bundles, and damaging them. To fuzz the audit for ten minutes:

python -m tests.support.bundles 600
"""

import copy
import io
import json
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

import unseen
from tests.support.service import solution
from unseen.client import Attempt
from unseen.evidence import audit, bundle_reader
from unseen.evidence.hashes import Digest

FIXTURES = Path(__file__).parents[1] / "fixtures"
_ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 7, 10_000, 2**31 - 1, 2**31, 2**63 - 1, 2**64, 10**400),
    *(0.0, 0.5, 1.0, 1e308, float("inf"), float("nan")),
    *("", "\0", "\ud800", "{}", "[" * 999, "hanoi", "classic", "imported", "seeded", "x" * 999),
    *([], {}, [0], [[]], {"lexicon": "x"}, {"length": 1}, {"\ud800": 1}),
]


def varied_evaluation(operator, item_set):
    """A finalised evaluation on a set of two samples an item, with every kind of slot in it."""
    run = operator.create_evaluation("m", item_set=item_set, settings={"temperature": 0.7})
    for at, item in enumerate(list(run.items())[:-1]):
        right = "no idea"
        with suppress(ValueError):
            right = solution(item)
        details = {"thinking": f"Maybe {right}", "output_tokens": 90, "latency_seconds": 1.5}
        second = [
            Attempt(item.id, 1, right[: len(right) // 2], finish_reason="length"),
            Attempt(item.id, 1, "a\0b \u2028 é \U0001f600", rating=5),
            Attempt(item.id, 1, error="503"),
        ]
        first = [Attempt(item.id, 0, error="429"), Attempt(item.id, 0, right, **details)]
        run.submit_many([*first, second[at % 3]])
    run.finalize()
    return run


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def check(lines, **options):
    text = lines if isinstance(lines, str) else "\n".join(map(json.dumps, lines))
    return audit.audit(bundle_reader.read(io.StringIO(text)), **options)


def places(value):
    """(container, key) of everything inside a JSON value."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def another(value):
    """A different value, of the same type where there is one."""
    if isinstance(value, bool):
        return not value
    return 1 if value is None else value + ("x" if isinstance(value, str) else 1)


def rehash(lines):
    """Make both hashes fit again, as a forger would."""
    header = lines[0]

    def digest(purpose, subject, kind):
        found = Digest(purpose, subject)
        for line in lines:
            if line["type"] == kind:
                found.add({k: v for k, v in line.items() if k not in ("type", "verdict")})
        return str(found)

    header["evaluation"]["commitment"] = digest("commitment", header["item_set"], "item")
    header["receipt"] = digest("receipt", header["evaluation"], "attempt")


def damaged(lines, random):
    """The text of a bundle with some values changed, its hashes mended, and perhaps a bad byte."""
    lines = copy.deepcopy(lines)
    for _ in range(random.randint(1, 3)):
        line = lines[0] if random.random() < 0.5 else random.choice(lines)
        holder, key = random.choice(list(places(line)))
        if random.random() < 0.1:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(random.choice(_ODD_VALUES))
    # Without this, the hashes would stop nearly every case before the statistics.
    with suppress(AttributeError, KeyError, TypeError):
        rehash(lines)
    text = "\n".join(map(json.dumps, lines))
    if random.random() < 0.1:
        at = random.randrange(len(text))
        text = (
            text[:at]
            + random.choice(['"', "\n", "\0", "}", "\\", ""])
            + text[at + random.choice([0, 1, 999]) :]
        )
    return text


def survive(text):
    """The audit may pass or refuse, in one printable line, but do nothing else."""
    try:
        check(text)
    except unseen.UnseenError as error:
        message = str(error)
        assert message.isprintable(), message


if __name__ == "__main__":
    seeds = [lines_of(path) for path in sorted(FIXTURES.glob("*.jsonl"))]
    start = cases = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    while time.process_time() < float(sys.argv[1]):
        try:
            survive(damaged(seeds[cases % len(seeds)], random.Random(cases)))
        except BaseException as failure:
            failure.add_note(f"in case {cases}")
            raise
        cases += 1
    print(f"{cases - start:,} cases")
