"""The audit of a bundle's items, against the seed and the commitment."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any

from unseen import _core
from unseen._catalog import facts, find_puzzle, find_variant, is_plugin
from unseen._types import InputError, PluginError
from unseen.evidence import rounds, stats_input
from unseen.evidence.hashes import Digest
from unseen.evidence.items import is_reserved, is_solvable, item_record
from unseen.evidence.mismatches import AuditError, require_equal
from unseen.evidence.records import Cell, SetRecord
from unseen.stats import records

# A bundle can claim any index, so the skipped ones are drawn again only up to this many a cell.
_EXPLAINED_DRAWS = 100_000


@dataclass(frozen=True)
class Skipped:
    """The indices under a cell's highest that its set did not use."""

    cell: Cell
    spans: list[range]
    on_trust: int
    """Those that only the operator's ledger can account for."""


class Items:
    """Derives each item again, and hashes them as the commitment did."""

    def __init__(self, item_set: SetRecord, lexicon: list[list[str]] | None) -> None:
        self._set = item_set
        self._cells = item_set["cells"]
        self._imported = item_set["origin"] == "imported"
        self.unchecked = _unusable_plugins(item_set)
        """Why, for each plug-in whose items and verdicts must be taken as stated."""
        self._generators = {
            index: _generator(cell, item_set["seed"], lexicon)
            for index, cell in enumerate(self._cells)
            if self._derives(cell)
        }
        self._commitment = Digest("commitment", item_set)
        self._draws: list[list[int]] = [[] for _ in self._cells]
        self._repeats = [0] * len(self._cells)
        self._fingerprints: set[str] = set()
        self.stated: list[dict[str, Any]] = []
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
        item = self._derived(index, draw) or _core.load(cell["puzzle"], stated["instance"])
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
        self.stated.append(stated)
        # Graded as the service did: from the instance, so that no planted plan helps the solver.
        self.loaded.append(item if self._imported else _core.load(cell["puzzle"], kept.instance))
        self.records.append(stats_input.item_of(kept, item))

    def _derives(self, cell: Cell) -> bool:
        return not self._imported and cell["puzzle"] not in self.unchecked

    def _derived(self, index: int, draw: int) -> _core.Item | None:
        cell = self._cells[index]
        with self.excusing(cell["puzzle"]):
            if self._derives(cell):
                return self._generators[index].draw([draw])[0]
        return None

    @contextmanager
    def excusing(self, puzzle: str) -> Iterator[None]:
        """A plug-in's fault here says nothing of the bundle, and only leaves its part unchecked."""
        try:
            yield
        except PluginError as error:
            self.unchecked.setdefault(puzzle, str(error))

    def close(self, commitment: str) -> None:
        for index, (cell, draws) in enumerate(zip(self._cells, self._draws, strict=True)):
            if (len(draws), self._repeats[index]) != (cell["items"], cell["repeats"]):
                raise AuditError(f"cell {index} doesn't hold the items and repeats that it states")
            if self._derives(cell):
                with self.excusing(cell["puzzle"]):
                    self._check_against_generator(index)
        if "adaptive" in self._set:
            if rounds.commitment(self._set) != commitment:
                raise AuditError("the commitment does not match the seed, spec and rule")
        elif str(self._commitment) != commitment:
            raise AuditError("the commitment does not match the seed, spec and items")

    def _check_against_generator(self, index: int) -> None:
        cell, generator, draws = self._cells[index], self._generators[index], self._draws[index]
        if not self._uses_ledger(cell):
            first = generator.batch(len(draws), cell.get("excluded", ()))
            if draws != [at for at, _ in first]:
                raise AuditError(f"cell {index} doesn't hold the first items of its seed")
        # A later release may count a level better.
        if self._set["release"] == _core.__version__:
            stated = [cell["level_size"], cell["level_size_exact"]]
            require_equal(f"cell {index}: level_size", stated, [*(generator.size or (None, False))])

    def skipped(self) -> list[Skipped]:
        found = []
        for index, cell in enumerate([] if self._imported else self._cells):
            used = [-1, *sorted(set(self._draws[index]))]
            spans = [range(a + 1, b) for a, b in pairwise(used) if b > a + 1]
            if spans:
                on_trust = sum(map(len, spans))
                if self._derives(cell):
                    with self.excusing(cell["puzzle"]):
                        on_trust = self._on_trust(index, spans) if self._uses_ledger(cell) else 0
                found.append(Skipped(cell, spans, on_trust))
        return found

    def _on_trust(self, cell: int, spans: list[range]) -> int:
        kinds = (record.solvable for record in self.records if record.cell == cell)
        last_of_kind = dict(sorted(zip(kinds, self._draws[cell], strict=True)))

        excluded = set(self._cells[cell].get("excluded", ()))

        def explained(draw: int) -> bool:
            (item,) = self._generators[cell].draw([draw])
            return (
                item.fingerprint in self._fingerprints
                or item.fingerprint in excluded
                or (is_reserved(item.fingerprint) and not self._set["shared"])
                or draw > last_of_kind.get(is_solvable(item), -1)
            )

        return sum(map(len, spans)) - sum(map(explained, islice(chain(*spans), _EXPLAINED_DRAWS)))

    def _uses_ledger(self, cell: Cell) -> bool:
        famous = find_variant(cell["puzzle"], cell["variant"]).famous
        return self._set["origin"] == "secret" and not famous


def _unusable_plugins(item_set: SetRecord) -> dict[str, str]:
    found = {}
    for name in sorted(filter(is_plugin, {cell["puzzle"] for cell in item_set["cells"]})):
        try:
            here = find_puzzle(name).generator_version
        except InputError:
            found[name] = "its plug-in isn't installed"
        except PluginError as error:
            found[name] = str(error)
        else:
            if (made_by := item_set["versions"].get(f"{name}.generator")) != here:
                found[name] = f"version {made_by} of its plug-in made it, and {here} is installed"
    return found


def _generator(cell: Cell, seed: str, lexicon: list[list[str]] | None) -> _core.Generator:
    parameters = dict(cell["parameters"])
    table = facts(cell["puzzle"]).private_table
    if table and table in parameters:
        if lexicon is None:
            raise AuditError("the items come from a private lexicon: give it with --lexicon")
        parameters[table] = lexicon
    place = (cell["puzzle"], cell["variant"], cell["level"])
    generator = _core.Generator(*place, json.dumps(parameters), seed)
    derived = json.loads(generator.parameters)
    if table and derived.get(table) != cell["parameters"].get(table):
        raise AuditError("the lexicon given is not the one that the items came from")
    require_equal("parameters", cell["parameters"], derived)
    return generator
