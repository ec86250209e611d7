"""Checks a bundle offline: every item against the seed, every verdict, both hashes, the summary."""

import json
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any

from unseen import _core, _wire, stats
from unseen._types import UnseenError
from unseen.evidence import grading, stats_input, versions
from unseen.evidence.bundle_reader import Line
from unseen.evidence.hashes import Digest
from unseen.evidence.items import LEXICON, is_reserved, is_solvable, item_record
from unseen.evidence.records import Cell, EvaluationRecord, SetRecord, of_attempt, to_attempt
from unseen.stats import records
from unseen.v1.grading_pb2 import Verdict

# A bundle can claim any index, so the skipped ones are drawn again only up to this many a cell.
_EXPLAINED_DRAWS = 100_000


class AuditError(UnseenError):
    """The first thing in a bundle that doesn't re-derive."""


@dataclass(frozen=True)
class Skipped:
    """The indices under a cell's highest that its set did not use."""

    cell: Cell
    spans: list[range]
    on_trust: int
    """Those that only the operator's ledger can account for."""


@dataclass(frozen=True)
class Findings:
    item_set: SetRecord
    evaluation: EvaluationRecord
    receipt: str
    items: int
    attempts: int
    skipped: list[Skipped]


def audit(
    bundle: Iterable[Line],
    *,
    commitment: str | None = None,
    receipt: str | None = None,
    lexicon: list[list[str]] | None = None,
) -> Findings:
    """`commitment` and `receipt` are values that were kept somewhere other than the bundle."""
    lines = iter(bundle)
    header = _next(lines, "header")
    item_set, evaluation = header.fields["item_set"], header.fields["evaluation"]
    _require_held("commitment", evaluation["commitment"], commitment)
    _require_held("receipt", header.fields["receipt"], receipt)
    with _at(header):
        _check_terms(item_set, evaluation)
        items = _Items(item_set, lexicon)
    for _ in range(sum(cell["items"] for cell in item_set["cells"])):
        with _at(line := _next(lines, "item")):
            items.add(line.fields)
    items.close(evaluation["commitment"])

    attempts = _Attempts(evaluation, items)
    while (line := _next(lines, "attempt", "summary")).type == "attempt":
        with _at(line):
            attempts.add(line.fields)
    if str(attempts.receipt) != header.fields["receipt"]:
        raise AuditError("the receipt does not match the evaluation and its attempts")

    summary = stats.summarize(
        stats_input.assemble(item_set, evaluation, items.records, attempts.records)
    )
    with _at(line):
        # A later release may add to the summary, but never change what an earlier one said.
        whole = item_set["release"] == _core.__version__
        _require_equal("summary", line.fields["summary"], json.loads(json.dumps(summary)), whole)
    for extra in lines:
        raise AuditError(f"line {extra.number}: nothing may follow the summary")
    counts = (len(items.records), len(attempts.records))
    return Findings(item_set, evaluation, header.fields["receipt"], *counts, items.skipped())


class _Items:
    """Derives each item again, and hashes them as the commitment did."""

    def __init__(self, item_set: SetRecord, lexicon: list[list[str]] | None) -> None:
        self._set = item_set
        self._cells = item_set["cells"]
        self._imported = item_set["origin"] == "imported"
        self._generators = [
            _generator(cell, item_set["seed"], lexicon)
            for cell in self._cells
            if not self._imported
        ]
        self._commitment = Digest("commitment", item_set)
        self._draws: list[list[int]] = [[] for _ in self._cells]
        self._repeats = [0] * len(self._cells)
        self._fingerprints: set[str] = set()
        self.loaded: list[_core.Item] = []
        self.records: list[records.Item] = []

    def add(self, stated: dict[str, Any]) -> None:
        position, index, draw = len(self.records), stated["cell"], stated["draw"]
        if stated["position"] != position:
            raise AuditError(f"item {position} is missing or out of place")
        if index >= len(self._cells) or (draw is None) != self._imported:
            raise AuditError(f"item {position} has no place in the spec")
        if (stated["samples"] or 0) > (self._set["samples"] if self._imported else 0):
            raise AuditError(f"item {position} has a number of samples that its set doesn't allow")
        cell = self._cells[index]
        if self._imported:
            item = _core.load(cell["puzzle"], stated["instance"])
        else:
            (item,) = self._generators[index].draw([draw])
        kept = item_record(item, position, index, draw, stated["repeat"], stated["samples"])
        if kept.instance != stated["instance"] or item.level != cell["level"]:
            source = "its cell" if self._imported else f"what the seed gives at index {draw}"
            raise AuditError(f"item {position} differs from {source}")
        if item.fingerprint in self._fingerprints and not kept.repeat:
            raise AuditError(f"item {position} repeats an earlier one, and isn't flagged")
        self._fingerprints.add(item.fingerprint)
        self._draws[index].append(draw)
        self._repeats[index] += kept.repeat
        self._commitment.add(stated)
        # Graded as the service did: from the instance, so that no planted plan helps the solver.
        self.loaded.append(item if self._imported else _core.load(cell["puzzle"], kept.instance))
        self.records.append(stats_input.item_of(kept, item))

    def close(self, commitment: str) -> None:
        for index, (cell, draws) in enumerate(zip(self._cells, self._draws, strict=True)):
            if (len(draws), self._repeats[index]) != (cell["items"], cell["repeats"]):
                raise AuditError(f"cell {index} doesn't hold the items and repeats that it states")
            if not self._imported:
                self._check_against_generator(index)
        if str(self._commitment) != commitment:
            raise AuditError("the commitment does not match the seed, spec and items")

    def _check_against_generator(self, index: int) -> None:
        cell, generator, draws = self._cells[index], self._generators[index], self._draws[index]
        if not self._uses_ledger(cell) and draws != [at for at, _ in generator.batch(len(draws))]:
            raise AuditError(f"cell {index} doesn't hold the first items of its seed")
        # A later release may count a level better.
        if self._set["release"] == _core.__version__:
            stated = [cell["level_size"], cell["level_size_exact"]]
            _require_equal(
                f"cell {index}: level_size", stated, [*(generator.size or (None, False))]
            )

    def skipped(self) -> list[Skipped]:
        found = []
        for index, cell in enumerate([] if self._imported else self._cells):
            used = [-1, *sorted(set(self._draws[index]))]
            spans = [range(a + 1, b) for a, b in pairwise(used) if b > a + 1]
            if spans:
                on_trust = self._on_trust(index, spans) if self._uses_ledger(cell) else 0
                found.append(Skipped(cell, spans, on_trust))
        return found

    def _on_trust(self, cell: int, spans: list[range]) -> int:
        kinds = (record.solvable for record in self.records if record.cell == cell)
        last_of_kind = dict(sorted(zip(kinds, self._draws[cell], strict=True)))

        def explained(draw: int) -> bool:
            (item,) = self._generators[cell].draw([draw])
            return (
                item.fingerprint in self._fingerprints
                or (is_reserved(item.fingerprint) and not self._set["shared"])
                or draw > last_of_kind.get(is_solvable(item), -1)
            )

        return sum(map(len, spans)) - sum(map(explained, islice(chain(*spans), _EXPLAINED_DRAWS)))

    def _uses_ledger(self, cell: Cell) -> bool:
        return bool(self._set["origin"] == "secret" and cell["variant"] == "fresh")


class _Attempts:
    """Grades each attempt again, and hashes them as the receipt did."""

    def __init__(self, evaluation: EvaluationRecord, items: _Items) -> None:
        self._evaluation = evaluation
        self._items = items
        self._last = (-1, -1)
        self.receipt = Digest("receipt", evaluation)
        self.records: list[records.Attempt] = []

    def add(self, stated: dict[str, Any]) -> None:
        slot = position, sample = stated["item"], stated["sample"]
        name = f"sample {sample} of item {position}"
        if slot <= self._last:
            raise AuditError(f"{name} comes twice, or out of order")
        self._last = slot
        member = self._items.records[position] if position < len(self._items.records) else None
        if not member or sample >= (member.samples or self._evaluation["samples"]):
            raise AuditError(f"{name} has no place in the evaluation")
        if member.cell in self._evaluation["skipped_cells"]:
            raise AuditError(f"{name} lies in a cell that is marked as skipped")
        attempt = to_attempt(stated)
        item = self._items.loaded[position]
        _, verdict, record = grading.grade(item, attempt, *grading.verify([item], [attempt]))
        found = _wire.to_dict(Verdict.FromString(verdict))
        _require_equal(f"{name}: verdict", stated["verdict"], found)
        self.receipt.add(of_attempt(position, attempt, stated["errors"]))
        self.records.append(
            records.Attempt(**record | {"item": position, "errors": stated["errors"]})
        )


def _check_terms(item_set: SetRecord, evaluation: EvaluationRecord) -> None:
    cells = item_set["cells"]
    if not cells or any(index >= len(cells) for index in evaluation["skipped_cells"]):
        raise AuditError("the spec lacks a cell")
    if item_set["shared"] and evaluation["samples"] != item_set["samples"]:
        raise AuditError("the evaluation doesn't take the samples that its shared set fixes")
    for name, version in versions.current(cell["puzzle"] for cell in cells).items():
        if not name.endswith(".prompt") and item_set["versions"].get(name) != version:
            raise AuditError(
                f"the bundle's {name} version isn't {version}, as here: "
                f"audit it with unseen {item_set['release']!a:.40}"
            )


def _generator(cell: Cell, seed: str, lexicon: list[list[str]] | None) -> _core.Generator:
    parameters = dict(cell["parameters"])
    if LEXICON in parameters:
        if lexicon is None:
            raise AuditError("the items come from a private lexicon: give it with --lexicon")
        parameters[LEXICON] = lexicon
    place = (cell["puzzle"], cell["variant"], cell["level"])
    generator = _core.Generator(*place, json.dumps(parameters), seed)
    derived = json.loads(generator.parameters)
    if derived.get(LEXICON) != cell["parameters"].get(LEXICON):
        raise AuditError("the lexicon given is not the one that the items came from")
    _require_equal("parameters", cell["parameters"], derived)
    return generator


def _next(lines: Iterator[Line], *types: str) -> Line:
    line = next(lines, None)
    if line is None:
        raise AuditError(f"the bundle ends too soon: the next {types[-1]} line is missing")
    if line.type not in types:
        wanted = " or ".join(types)
        raise AuditError(f"line {line.number}: its type is {line.type}, where {wanted} must come")
    return line


@contextmanager
def _at(line: Line) -> Iterator[None]:
    try:
        yield
    except UnseenError as error:
        raise AuditError(f"line {line.number}: {error}") from None


def _require_held(name: str, stated: str, held: str | None) -> None:
    if held is not None and f"sha256:{held.strip().lower().removeprefix('sha256:')}" != stated:
        raise AuditError(f"the bundle's {name} is not the one given, but {stated!a:.80}")


def _require_equal(path: str, stated: Any, derived: Any, whole: bool = True) -> None:
    if isinstance(stated, dict) and isinstance(derived, dict):
        for key in derived | stated if whole else stated:
            if key not in stated or key not in derived:
                raise AuditError(
                    f"{path}: {key!a:.60} is {'extra' if key in stated else 'missing'}"
                )
            _require_equal(f"{path}.{key}", stated[key], derived[key], whole)
    elif isinstance(stated, list) and isinstance(derived, list) and len(stated) == len(derived):
        for index, element in enumerate(stated):
            _require_equal(f"{path}[{index}]", element, derived[index], whole)
    elif not _same(stated, derived):
        raise AuditError(f"{path} is {stated!a:.80} in the bundle, but comes to {derived!a:.80}")


def _same(stated: Any, derived: Any) -> bool:
    # Machines may round the last digit of a sum differently.
    if type(derived) is float and type(stated) is float:
        return math.isclose(stated, derived, rel_tol=1e-9, abs_tol=1e-12)
    return bool(stated == derived) and isinstance(stated, bool) == isinstance(derived, bool)
