"""Turns rows of past replies into the items and attempts of an evaluation."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from unseen import InputError, UnseenError, _core
from unseen._catalog import CLASSIC, FRESH, VARIANTS, by_name
from unseen._files import Row
from unseen._files.replies import past_reply, reply_rows, text_field
from unseen._spec import levels_of
from unseen._types import Outcome
from unseen.client import Attempt, Client, Evaluation
from unseen.client._attempts import message_of
from unseen.client._requests import text
from unseen.evidence import grading, limits

# For the ids that go with an attempt.
_SPARE_BYTES = 1000
_RUNS_COMPARED = 200
_TOKEN_COUNTS = ("input_tokens", "output_tokens", "thinking_tokens")
# Spreadsheets group thousands, and data frames write a column with gaps as floats.
_COUNT = re.compile(r"(\d{1,12}|\d{1,3}(?:[, \u00a0\u202f]\d{3}){1,3})(?:\.00?)?")
_EXPONENT = re.compile(r"(\d)[.,](\d{1,11})[eE]\+?(\d{1,2})")


class Entry(NamedTuple):
    model: str
    item: _core.Item
    variant: str
    attempt: Attempt | None
    """Not yet tied to an item or a sample. None for a sample that is missing."""


@dataclass(frozen=True)
class ImportPlan:
    file: str
    model: str | None = None
    variant: str | None = None
    """For rows that don't say."""
    starts_in_thinking: bool = False
    skip_bad_rows: bool = False


def read_entries(plan: ImportPlan, tell: Callable[[str], None]) -> dict[str, list[Entry]]:
    """Each model's entries. `tell` hears of every bad row."""
    by_model: dict[str, list[Entry]] = {}
    bad = 0
    for row in reply_rows(plan.file):
        try:
            entry = _entry(row, plan)
        except UnseenError as error:
            tell(f"line {row.line}: {error}")
            bad += 1
        else:
            by_model.setdefault(entry.model or Path(plan.file).stem, []).append(entry)
    if not by_model:
        raise InputError(f"{plan.file} has no row that can be imported")
    if bad and not plan.skip_bad_rows:
        raise InputError("nothing was imported: mend the rows above, or give --skip-bad-rows")
    return by_model


def _entry(row: Row, plan: ImportPlan) -> Entry:
    """Raises InputError, whose message leaves the line number to the caller."""
    reply = past_reply(row)
    item, fields = reply.item, reply.fields
    # An instance as it was served may load, and yet lack the solution that grading needs.
    _core.verify(item, "")
    named, stated, error = (
        (text_field(fields, name) or "").strip() for name in ("model", "variant", "error")
    )
    famous = _famous(item.puzzle, item.level) == item.fingerprint
    variant = stated.lower() or plan.variant or (CLASSIC if famous else FRESH)
    if variant not in VARIANTS:
        raise InputError(f"variant must be fresh or classic, not {variant!r:.40}")
    levels_of(by_name()[item.puzzle], variant)  # Refuses a variant that the puzzle lacks.
    model = plan.model or limits.name("model", unicodedata.normalize("NFC", text(named)))
    if not reply.response and str(fields.get("outcome")).strip().lower() == Outcome.MISSING:
        return Entry(model, item, variant, None)
    read, written, thought = (_count(name, fields.get(name)) for name in _TOKEN_COUNTS)
    attempt = Attempt("", 0, input_tokens=read, output_tokens=written, thinking_tokens=thought)
    attempt = attempt._replace(prompt=_prompt(fields.get("prompt")))
    if error and not reply.response:
        attempt = attempt._replace(error=error)
    else:
        attempt = attempt._replace(
            reply=reply.response,
            thinking=reply.thinking,
            finish_reason=reply.finish_reason,
            starts_in_thinking=plan.starts_in_thinking or reply.starts_in_thinking,
        )
    # What the service would refuse must show now, before an evaluation is made and left unfilled.
    room = limits.LIMITS.request_bytes - _SPARE_BYTES
    grading.check(message_of(attempt, room)[0])
    return Entry(model, item, variant, attempt)


def _prompt(value: object) -> str | None:
    """A list of chat messages, or any other JSON, is kept as its JSON text."""
    if value is None or isinstance(value, str):
        return value or None
    # A data frame has NaN for an empty cell.
    return None if isinstance(value, float) else json.dumps(value, ensure_ascii=False, indent=1)


def store(
    client: Client,
    by_model: Mapping[str, Sequence[Entry]],
    label: str | None,
    tell: Callable[[str], None],
    markers: Sequence[str] = (),
) -> list[Evaluation]:
    """An evaluation for each model. None shows until every reply is stored."""
    stored = [run.model for run in islice(client.list_evaluations(), _RUNS_COMPARED)]
    for names in _lookalikes([*by_model, *stored]):
        if names[0] in by_model:
            tell(
                f"warning: the model names {' and '.join(map(repr, names))} differ only in case, "
                "accents or spacing, and count as different models; --model gives all rows one name"
            )
    runs = [_stage(client, model, label, entries, markers) for model, entries in by_model.items()]
    for run in runs:
        run.finalize()
    return runs


def _lookalikes(names: Iterable[str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        letters = unicodedata.normalize("NFKD", name.casefold())
        key = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf", "Zs"))
        groups.setdefault(key, []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _stage(
    client: Client, model: str, label: str | None, entries: Sequence[Entry], markers: Sequence[str]
) -> Evaluation:
    by_item: dict[tuple[str, str, str], list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.item.puzzle, entry.item.level)):
        key = (entry.item.puzzle, _core.instance_json(entry.item), entry.variant)
        by_item.setdefault(key, []).append(entry)
    run = client.create_evaluation(
        model,
        label=label,
        staged=True,
        method={"markers": list(markers)},
        samples=max(map(len, by_item.values())),
        imported=[
            {"puzzle": puzzle, "instance_json": instance, "variant": variant, "samples": len(own)}
            for (puzzle, instance, variant), own in by_item.items()
        ],
    )
    run.submit_many(
        [
            entry.attempt._replace(item_id=item.id, sample=sample)
            for item, own in zip(run.items(), by_item.values(), strict=True)
            for sample, entry in enumerate(own)
            if entry.attempt is not None
        ]
    )
    return run


def _count(name: str, value: object) -> int | None:
    written = "" if value is None else str(value).strip()
    if written.lower() in ("", "nan", "na", "n/a", "null", "none"):
        return None
    # An exponent is taken only with all the digits: 1.23E+03 has been rounded.
    if (found := _EXPONENT.fullmatch(written)) and len(found[2]) == int(found[3]):
        return int(found[1] + found[2])
    if not (found := _COUNT.fullmatch(written)):
        raise InputError(f"{name} must be a whole number, such as 1200, not {written!r:.40}")
    return int(re.sub(r"\D", "", found[1]))


@cache
def _famous(puzzle: str, level: int) -> str | None:
    """The fingerprint of a classic level's instance, where it has just one."""
    if level not in by_name()[puzzle].classic_levels:
        return None
    generator = _core.Generator(puzzle, CLASSIC, level, "{}", "")
    return generator.draw([0])[0].fingerprint if generator.size == (1, True) else None
