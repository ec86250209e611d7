"""Checks a retired set's bundle: every entry, their list against the closing hash, the ranking."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from unseen import stats
from unseen._results import Place
from unseen._types import Outcome
from unseen.evidence import audit_summary, hashes, mismatches, standings, versions
from unseen.evidence.audit import (
    Findings,
    as_hash,
    at,
    check_evaluation,
    check_items,
    next_line,
    require_held,
)
from unseen.evidence.audit_items import Items, Skipped
from unseen.evidence.bundle_reader import Line
from unseen.evidence.mismatches import AuditError
from unseen.evidence.records import Closing, Graders, SetRecord, Void
from unseen.stats.records import STATISTICS_VERSION, Run


class Entry(NamedTuple):
    findings: Findings
    run: Run | None
    """With the outcomes that the board's graders gave, if the bundle has those."""
    board_differs: int
    """Second verdicts, from another grader than today's, that today's doesn't give."""
    standing: str = ""
    rank: int | None = None
    accuracy: float | None = None


@dataclass(frozen=True)
class SetFindings:
    item_set: SetRecord
    retirement: Closing
    closing: str
    """The one that was given, or else the latest."""
    latest_closing: str
    later_voids: list[Void]
    """Those that came after `closing`."""
    other_graders: bool
    entries: list[Entry]
    skipped: list[Skipped]
    unchecked: dict[str, str]

    @property
    def confirmable(self) -> bool:
        whole = all(entry.findings.confirmable for entry in self.entries)
        return whole and not (self.later_voids or self.other_graders)

    @property
    def agrees(self) -> bool:
        return all(entry.findings.agrees and not entry.board_differs for entry in self.entries)


def audit(
    bundle: Iterable[Line],
    *,
    commitment: str | None = None,
    closing: str | None = None,
    lexicon: list[list[str]] | None = None,
) -> SetFindings:
    """`commitment` and `closing` are values that were kept somewhere other than the bundle."""
    lines = iter(bundle)
    header = next_line(lines, "set")
    item_set, retirement = header.fields["item_set"], header.fields["retirement"]
    require_held("commitment", retirement["commitment"], commitment)
    with at(header):
        chain = _closings(header.fields)
        _check_terms(item_set, header.fields["graders"])
    if closing is not None and as_hash(closing) not in chain:
        raise AuditError(f"the bundle's closing hash is not the one given, but {chain[-1]!a:.80}")
    items = check_items(header, lines, retirement["commitment"], lexicon)

    entries = []
    while (line := next_line(lines, "entry", "ranking")).type == "entry":
        entries.append(_check_entry(line, lines, header, items))
    for extra in lines:
        raise AuditError(f"line {extra.number}: nothing may follow the ranking")
    listed = ((e.findings.evaluation, e.findings.receipt, e.findings.void) for e in entries)
    if hashes.closing(retirement, listed) != chain[0]:
        raise AuditError(
            "the closing hash does not match the entries: one was left out, added or changed, "
            "or a void was"
        )
    voids = [amendment["void"] for amendment in header.fields["amendments"]]
    entries = _with_standings(header, _with_voids(entries, voids))
    with at(line):
        entries = _check_ranking(line.fields, entries)
    held = chain[-1] if closing is None else as_hash(closing)
    return SetFindings(
        item_set=item_set,
        retirement=retirement,
        closing=held,
        latest_closing=chain[-1],
        later_voids=voids[chain.index(held) :],
        other_graders=header.fields["graders"] != retirement["graders"],
        entries=entries,
        skipped=items.skipped(),
        unchecked=items.unchecked,
    )


def _closings(header: dict[str, Any]) -> list[str]:
    """The hash from retirement, then the one after each later void."""
    chain = [header["closing"]]
    for amendment in header["amendments"]:
        chain.append(hashes.amended(chain[-1], amendment["void"]))
        if chain[-1] != amendment["closing"]:
            raise AuditError("an amended closing hash does not match its void")
    return chain


def _check_terms(item_set: SetRecord, graders: Graders) -> None:
    cells = item_set["cells"]
    if not item_set["shared"] or "adaptive" in item_set or not all(c["items"] for c in cells):
        raise AuditError("the set is not a shared one")
    if graders.keys() != {cell["puzzle"] for cell in cells}:
        raise AuditError("the board's graders are not those of the set's puzzles")


def _check_entry(line: Line, lines: Iterator[Line], header: Line, items: Items) -> Entry:
    record, board = line.fields["evaluation"], header.fields["graders"]
    name = f"line {line.number}: entry {record['id']!a:.60}"
    of_this_set = record["commitment"] == header.fields["retirement"]["commitment"]
    if not of_this_set or record["reused"] or record.keys() & {"regraded_from", "rounds"}:
        raise AuditError(f"{name} was not started on this set while it was live")
    try:
        findings, own, run, attempts = check_evaluation(
            line, lines, header.fields["item_set"], items
        )
    except AuditError as error:
        raise AuditError(f"entry {record['id']!a:.60}: {error}") from None
    if (outcomes := line.fields.get("board_outcomes")) is None:
        return Entry(findings, run if own == board else None, 0)
    if own == board or len(outcomes) != len(attempts.stored):
        raise AuditError(f"{name} has second verdicts that fit no attempt")

    todays, differs = versions.todays_graders(findings.item_set["cells"]), 0
    for outcome, stored, today in zip(outcomes, attempts.stored, attempts.today, strict=True):
        puzzle = items.loaded[stored.item].puzzle
        if board[puzzle] == own[puzzle] or Outcome.ERROR in (outcome, stored.outcome):
            forged = outcome != stored.outcome
        elif not findings.confirmable or puzzle in items.unchecked:
            forged = False
        else:
            differs += outcome != today.outcome
            forged = outcome != today.outcome and board[puzzle] == todays[puzzle]
        if forged:
            raise AuditError(
                f"{name}: the board's grader doesn't give item {stored.item} {outcome}"
            )
    second = [each._replace(outcome=o) for each, o in zip(attempts.stored, outcomes, strict=True)]
    return Entry(findings, replace(run, attempts=second), differs)


def _with_voids(entries: Sequence[Entry], voids: Sequence[Void]) -> list[Entry]:
    by_id = {entry.findings.evaluation["id"]: entry for entry in entries}
    if len(by_id) < len(entries):
        raise AuditError("an entry comes twice")
    for void in voids:
        entry = by_id.get(void["evaluation"])
        if entry is None or entry.findings.void:
            raise AuditError(f"the void of {void['evaluation']!a:.60} names no entry that stood")
        by_id[void["evaluation"]] = entry._replace(findings=replace(entry.findings, void=void))
    return list(by_id.values())


def _with_standings(header: Line, entries: Sequence[Entry]) -> list[Entry]:
    found = standings.of(
        header.fields["item_set"]["cells"],
        [entry.findings.evaluation for entry in entries],
        {entry.findings.void["evaluation"] for entry in entries if entry.findings.void},
        as_marked=header.fields["retirement"]["before_closings"],
    )
    return [each._replace(standing=found[each.findings.evaluation["id"]]) for each in entries]


def _check_ranking(stated: dict[str, Any], entries: Sequence[Entry]) -> list[Entry]:
    """Ranks the entries again, and returns them with their ranks and scores."""
    ranked = ((e.findings.evaluation["method"], e) for e in entries if e.standing == "ranked")
    boards = [(its, stats.rank(map(_run, rivals))) for its, rivals in standings.by_division(ranked)]
    alone = [stats.rank([_run(each)]) for each in entries if each.standing == "unverified"]
    places: dict[str, Place] = {
        place["evaluation"]: place
        for ranking in [*(ranking for _, ranking in boards), *alone]
        for place in ranking["entries"]
    }
    placed = []
    for entry in entries:
        place = places.get(entry.findings.evaluation["id"])
        rank = place["rank"] if place and entry.standing == "ranked" else None
        placed.append(entry._replace(rank=rank, accuracy=place["accuracy"] if place else None))
    derived = {
        "statistics_version": stated["statistics_version"],
        "entries": [
            {
                "evaluation_id": e.findings.evaluation["id"],
                "standing": e.standing,
                "accuracy": e.accuracy,
            }
            for e in placed
        ],
        "boards": [{"division": its, "ranking": ranking} for its, ranking in boards],
    }
    as_read, optional = json.loads(json.dumps(derived)), audit_summary.ADDED_KEYS
    for mismatch in mismatches.find(stated, as_read, "ranking", optional=optional):
        later = stated["statistics_version"] > STATISTICS_VERSION
        raise AuditError(f"{mismatch}" + ", and later statistics made it: upgrade unseen" * later)
    return placed


def _run(entry: Entry) -> Run:
    if entry.run is None:
        name = entry.findings.evaluation["id"]
        raise AuditError(f"entry {name!a:.60} lacks its verdicts under the board's graders")
    return entry.run
