"""Works out what a new item set will hold, from a spec or from the caller's own instances."""

import json
import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from unseen import _core
from unseen._catalog import FRESH, VARIANTS, facts, find_variant
from unseen._types import InputError
from unseen.evidence import limits
from unseen.evidence.items import Item, is_reserved, item_record
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import Cell
from unseen.evidence.refusals import Refusal
from unseen.store import item_sets, rounds
from unseen.store.keys import Charge
from unseen.supply import exclusion, ledger, plugins, quotas
from unseen.supply.context import Call
from unseen.v1 import evaluation_pb2, item_set_pb2


@dataclass
class NewItems:
    """A set's cells and items, before anything is written."""

    origin: str
    seed: str = field(repr=False)
    cells: list[Cell] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    claims: list[tuple[str, str]] = field(default_factory=list)
    """(section, fingerprint) of what goes into the ledger."""
    costs: list[Charge] = field(default_factory=list)
    fingerprints: set[str] = field(default_factory=set)
    _bytes: int = 0

    def add(
        self, cell: int, item: _core.Item, draw: int | None, repeat: bool, samples: int | None
    ) -> None:
        plugins.require_solution(item)
        repeat = repeat or item.fingerprint in self.fingerprints
        self.fingerprints.add(item.fingerprint)
        self.items.append(item_record(item, len(self.items), cell, draw, repeat, samples))
        self.cells[cell]["items"] += 1
        self.cells[cell]["repeats"] += repeat
        self._bytes += len(self.items[-1].instance)
        limits.at_most("the item set", self._bytes, LIMITS.set_bytes, "bytes")

    def resume(self, items: Sequence[Item]) -> None:
        """Take up the stored items that `cells` already count."""
        self.items = list(items)
        self.fingerprints = {item.fingerprint for item in items}
        self._bytes = sum(len(item.instance) for item in items)

    def next_draw(self, cell: int) -> int:
        """The index after those that the cell has used."""
        if not self.cells[cell]["items"]:
            return 0
        return 1 + max(item.draw or 0 for item in self.items if item.cell == cell)


@dataclass
class _LedgerView:
    """Adaptive sets with one seed share their items, so to each, the others' are still new."""

    call: Call
    section: str
    shared_seed: str | None
    ours: set[str] = field(default_factory=set)
    """Those that came up, and are in the ledger under that seed."""

    def look_up(self, fingerprints: Collection[str]) -> Mapping[str, bool]:
        known = _look_up(self.call, self.section, fingerprints)
        if known and self.shared_seed:
            with self.call.database.read() as connection:
                self.ours |= rounds.claimed_under(connection, self.shared_seed, self.section, known)
        return {key: held for key, held in known.items() if key not in self.ours}


def generate(call: Call, spec: item_set_pb2.Spec, samples: int, *, shared: bool) -> NewItems:
    drawn = start(spec, shared=shared)
    plans = plan(call, spec, drawn.seed)
    total = sum(wanted for _, _, wanted in plans)
    check_size(total, total * samples)
    drawn.cells = [cell for cell, _, _ in plans]
    fill(call, drawn, spec, [(generator, wanted) for _, generator, wanted in plans], shared=shared)
    return drawn


def start(spec: item_set_pb2.Spec, *, shared: bool) -> NewItems:
    """With a seed, and nothing else yet."""
    seeded = spec.HasField("seed")
    if shared and spec.adaptive_items:
        raise InputError("a shared set can't be adaptive: all its entrants get the same items")
    if seeded and spec.require_unseen:
        raise InputError("require_unseen can't go with a seed, which gives the same items again")
    if seeded and shared and not spec.seed.strip():
        raise InputError("the seed is empty, which anyone could guess: give one, or leave it out")
    seed = limits.name("seed", spec.seed) if seeded else secrets.token_hex(32)
    return NewItems("seeded" if seeded else "secret", seed)


def fill(
    call: Call,
    drawn: NewItems,
    spec: item_set_pb2.Spec,
    orders: Sequence[tuple[_core.Generator, int]],
    *,
    shared: bool,
) -> None:
    """Add items after those that `drawn` has. `orders` holds each cell's generator and count."""
    excluded = exclusion.checked(spec.exclude)
    with call.database.read() as connection:
        quotas.check(connection, call.caller, sum(wanted for _, wanted in orders))
        allowance = quotas.Allowance(connection, call.caller)

    for index, (cell, (generator, wanted)) in enumerate(zip(drawn.cells, orders, strict=True)):
        if not wanted:
            continue
        call.check_wanted()
        puzzle, level = cell["puzzle"], cell["level"]
        left = allowance.left(puzzle, level)
        section = _ledger_section(call, cell)
        famous = find_variant(cell["puzzle"], cell["variant"]).famous
        sieve = exclusion.Exclusion(cell, excluded)
        if not famous and drawn.origin == "secret":
            view = _LedgerView(call, section, drawn.seed if spec.adaptive_items else None)
            draws = ledger.choose(
                sieve.sift(ledger.each_draw(generator, call.check_wanted, drawn.next_draw(index))),
                wanted,
                shared=shared,
                allowance=left,
                taken=drawn.fingerprints,
                look_up=view.look_up,
            )
            new = [draw.item.fingerprint for draw in draws if not draw.repeat]
            if spec.require_unseen and len(new) < wanted:
                raise Refusal(
                    "LEVEL_EXHAUSTED",
                    f"{puzzle} level {level} has {len(new)} unseen items left for this set, "
                    f"and {wanted} were asked for",
                )
            if not draws:
                raise Refusal(
                    "LEVEL_EXHAUSTED",
                    f"{puzzle} level {level} has no item to spare, as sealed sets hold the rest or "
                    "this key has had its share: give a seed, or choose another level",
                )
            new = [fingerprint for fingerprint in new if fingerprint not in view.ours]
        else:
            draws = sieve.first(generator, cell["items"] + wanted, call.check_wanted)[-wanted:]
            fresh = {draw.item.fingerprint for draw in draws if not famous}
            new = _unclaimed(call, section, fresh - drawn.fingerprints, shared, left)
        if sieve.met:
            cell["excluded"] = sorted(sieve.met.union(cell.get("excluded", ())))
        for draw in draws:
            drawn.add(index, draw.item, draw.at, draw.repeat, None)
        drawn.claims += [(section, fingerprint) for fingerprint in new]
        drawn.costs.append(Charge(puzzle, level, wanted, len(new)))
        allowance.spend(drawn.costs[-1])


def take(call: Call, imported: Sequence[evaluation_pb2.ImportedItem], samples: int) -> NewItems:
    """The caller's own instances. They are no part of the ledger, which they could probe."""
    if not imported:
        raise InputError("imported must hold at least one item")
    counts = [limits.number("an item's samples", i.samples, samples, samples) for i in imported]
    check_size(len(imported), sum(counts))
    with call.database.read() as connection:
        quotas.check(connection, call.caller, len(imported))
    drawn = NewItems("imported", secrets.token_hex(32))
    places: dict[tuple[str, str, int], int] = {}
    for position, (entry, own_samples) in enumerate(zip(imported, counts, strict=True)):
        call.check_wanted()
        try:
            item = plugins.load_callers(call, entry.puzzle, entry.instance_json)
            # A served instance may load and yet lack the solution that grading needs.
            _core.verify(item, "")
        except InputError as error:
            raise InputError(f"imported item {position}: {error}") from None
        variant = entry.variant or FRESH
        if variant not in VARIANTS:
            raise InputError(f"imported item {position}: variant must be fresh or classic")
        place = (item.puzzle, variant, item.level)
        if place not in places:
            places[place] = len(drawn.cells)
            drawn.cells.append(_cell(*place, "{}", _level_size(*place)))
        drawn.add(places[place], item, None, False, own_samples)
    drawn.costs = [Charge(c["puzzle"], c["level"], c["items"], 0) for c in drawn.cells]
    return drawn


def check_size(items: int, slots: int) -> None:
    limits.at_most("the item set", items, LIMITS.set_items, "items")
    limits.at_most("the evaluation", slots, LIMITS.evaluation_slots, "items times samples")


def plan(call: Call, spec: item_set_pb2.Spec, seed: str) -> list[tuple[Cell, _core.Generator, int]]:
    """Each cell, still empty, with its generator and how many items it gets."""
    if not spec.cells:
        raise InputError("the spec must hold at least one cell")
    limits.at_most("the spec", len(spec.cells), LIMITS.set_cells, "cells")
    plans = {}
    for cell in spec.cells:
        call.check_wanted()
        place = (cell.puzzle, cell.variant or FRESH, cell.level)
        generator = _core.Generator(*place, _parameters(call, cell), seed)
        if cell.items < 1 and not spec.adaptive_items:
            raise InputError(f"items must be at least 1, not {cell.items}")
        if (place, generator.parameters) in plans:
            raise InputError(f"the spec holds {cell.puzzle} level {cell.level} twice")
        plans[place, generator.parameters] = (
            _cell(*place, generator.parameters, generator.size),
            generator,
            1 if generator.size == (1, True) else cell.items,
        )
    return list(plans.values())


def _parameters(call: Call, cell: item_set_pb2.Cell) -> str:
    parameters = limits.json_object("parameters", cell.parameters_json)
    # Never for an entrant, who could harvest its clues and words by practising.
    table = facts(cell.puzzle).private_table
    if table and call.lexicon is not None and call.caller.operator:
        parameters.setdefault(table, call.lexicon)
    return json.dumps(parameters)


def _cell(
    puzzle: str, variant: str, level: int, parameters: str, size: tuple[float, bool] | None
) -> Cell:
    return Cell(
        puzzle=puzzle,
        variant=variant,
        level=level,
        parameters=json.loads(parameters),
        items=0,
        repeats=0,
        level_size=size[0] if size else None,
        level_size_exact=bool(size and size[1]),
    )


def _level_size(puzzle: str, variant: str, level: int) -> tuple[float, bool] | None:
    """None also for a level that instances can have, but the generator doesn't offer."""
    try:
        return _core.Generator(puzzle, variant, level, "{}", "").size
    except InputError:
        return None


def _ledger_section(call: Call, cell: Cell) -> str:
    """The puzzle's name, or a section apart for a lexicon that an entrant brings.

    A lexicon can be made to give one chosen solution. Finding that in the ledger would confirm a
    guess at a sealed item.
    """
    table = facts(cell["puzzle"]).private_table
    lexicon = cell["parameters"].get(table) if table and not call.caller.operator else None
    return f"{cell['puzzle']} {lexicon}" if lexicon else cell["puzzle"]


def _look_up(call: Call, section: str, fingerprints: Collection[str]) -> Mapping[str, bool]:
    with call.database.read() as connection:
        return item_sets.look_up(connection, section, fingerprints)


def _unclaimed(call: Call, section: str, seen: set[str], shared: bool, left: float) -> list[str]:
    """Which of a seeded cell's items to enter in the ledger, so that later sets avoid them.

    The reserve and the allowance hold here too, or a seed would be a way round them.
    """
    candidates = (f for f in sorted(seen) if shared or not is_reserved(f))
    new: list[str] = []
    while some := list(islice(candidates, 500)):
        known = _look_up(call, section, some)
        new += [fingerprint for fingerprint in some if fingerprint not in known]
    return new[: int(min(len(new), max(left, 0)))]
