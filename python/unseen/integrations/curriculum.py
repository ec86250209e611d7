"""A curriculum that moves each puzzle's level to hold a policy near a chosen pass rate."""

import json
import math
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from unseen._catalog import FRESH, find_puzzle
from unseen._core import Generator, Item, Verdict
from unseen._library import json_text, resolve_parameters, seed_text
from unseen._spec import build_cells, choose_levels, unsplit_warning
from unseen._stream import generator_for
from unseen._types import InputError

__all__ = ["Curriculum"]

_FORMAT = 1
# This many results move a puzzle by their pass rate less the target, in levels. More move it no
# further: the rate can fall from 1 to 0 in one level, and a longer stride would swing across that.
_FULL_STRIDE = 32
_MOST_EXCLUDED_IN_A_ROW = 10_000
_FINGERPRINT = re.compile("[0-9a-f]{32}")


@dataclass
class _Track:
    levels: list[int]
    position: float = 0.0
    """An index into `levels`. Its fraction is the share of items drawn from the next level up."""
    owed: float = 0.5
    """Gathers that fraction, and each whole one is an item from the upper level."""
    draws: int = 0

    def next_level(self) -> int:
        whole, fraction = divmod(self.position, 1)
        upper, self.owed = divmod(self.owed + fraction, 1)
        return self.levels[int(whole + upper)]

    def move(self, results: list[tuple[int, bool]], target: float) -> None:
        surplus = sum(passed for _, passed in results) - target * len(results)
        moved = self.position + surplus / max(len(results), _FULL_STRIDE)
        # Results that come late, or one by one, say nothing of levels far from their own.
        places = [self.levels.index(level) for level, _ in results]
        lowest = min(self.position, max(min(places) - 1, 0))
        highest = max(self.position, min(max(places) + 1, len(self.levels) - 1))
        self.position = float(min(max(moved, lowest), highest))


class Curriculum:
    """Draws training items at the levels where the policy passes about `target` of them.

    A puzzle is a name, or a name with the levels to use, as in "hanoi:3-10", and starts at its
    lowest. Items whose fingerprint is in `exclude` are passed over. Each of `parameters` goes to
    the puzzles that have it.
    """

    def __init__(
        self,
        puzzles: str | Iterable[str],
        *,
        target: float = 0.5,
        seed: int | str | None = None,
        exclude: Iterable[str] = (),
        **parameters: Any,
    ) -> None:
        entries = [puzzles] if isinstance(puzzles, str) else list(puzzles)
        if not entries or not all(isinstance(entry, str) for entry in entries):
            raise InputError('puzzles must be one name or more, such as "hanoi" or "hanoi:3-10"')
        if not isinstance(target, int | float) or not 0 < target < 1:
            raise InputError(f"target must be a pass rate above 0 and below 1, not {target!r:.40}")
        self._exclude = set(exclude)
        if not all(_FINGERPRINT.fullmatch(str(each)) for each in self._exclude):
            raise InputError(
                "exclude must be a list of fingerprints, each of 32 lower-case hex digits"
            )
        levels = choose_levels([_with_levels(entry) for entry in entries], None, {}, FRESH)
        for name in levels:
            parameters = resolve_parameters(name, parameters)
        self._parameters = json.loads(json_text("parameters", parameters))
        self._target, self._seed, self._turn = float(target), seed_text(seed), 0
        self._tracks = {name: _Track(own) for name, own in levels.items()}
        cells = build_cells(levels, FRESH, self._parameters, 0)
        self._cells = {(cell.puzzle, cell.level): cell for cell in cells}
        for cell in cells:
            cell.examples(0)  # Refuse a bad level now, not when training gets there.
        if not self._exclude and (warning := unsplit_warning(cells, "exclude=TEST_FINGERPRINTS")):
            warnings.warn(warning, stacklevel=2)

    @property
    def levels(self) -> dict[str, float]:
        """Each puzzle's mean level: at 5.25, a quarter of its items are of level 6."""
        means = {}
        for name, track in self._tracks.items():
            low, high = (track.levels[to(track.position)] for to in (math.floor, math.ceil))
            means[name] = low + (high - low) * (track.position % 1)
        return means

    def draw(self, count: int) -> list[Item]:
        """The next `count` items. The puzzles take turns."""
        if not isinstance(count, int) or count < 0:
            raise InputError(f"count must be a whole number from 0, not {count!r:.40}")

        @cache
        def generator(name: str, level: int) -> Generator:
            # The prefix keeps these items apart from a test set that has the same seed.
            return generator_for(self._cells[name, level], f"curriculum:{self._seed}")

        names, items = list(self._tracks), []
        for _ in range(count):
            name = names[self._turn % len(names)]
            track = self._tracks[name]
            level = track.next_level()
            for _ in range(_MOST_EXCLUDED_IN_A_ROW):
                (item,) = generator(name, level).draw([track.draws])
                track.draws += 1
                if item.fingerprint not in self._exclude:
                    break
            else:
                raise InputError(f"{name} level {level} has too few items that are not excluded")
            items.append(item)
            self._turn += 1
        return items

    def record(self, items: Iterable[Item], results: Iterable[Verdict | bool | float]) -> None:
        """Learn from one result for each item: a verdict, a bool, or a reward, where 1 passes."""
        items, results = list(items), list(results)
        if len(items) != len(results):
            raise InputError(f"{len(items)} items need as many results, not {len(results)}")
        by_puzzle: dict[str, list[tuple[int, bool]]] = {}
        for item, result in zip(items, results, strict=True):
            if not isinstance(item, Item):
                raise InputError("items must come from draw, or from unseen.load(puzzle, instance)")
            if (item.puzzle, item.level) not in self._cells:
                raise InputError(f"{item.puzzle} level {item.level} is not in this curriculum")
            by_puzzle.setdefault(item.puzzle, []).append((item.level, _passed(result)))
        for name, own in by_puzzle.items():
            self._tracks[name].move(own, self._target)

    def state_dict(self) -> dict[str, Any]:
        """The settings, the seed and the progress, as JSON data."""
        state = {
            "format": _FORMAT,
            "target": self._target,
            "seed": self._seed,
            "exclude": sorted(self._exclude),
            "parameters": self._parameters,
            "turn": self._turn,
            # A list keeps the order of turns through a writer that sorts keys.
            "puzzles": [{"name": name, **vars(track)} for name, track in self._tracks.items()],
        }
        copy: dict[str, Any] = json.loads(json.dumps(state))
        return copy

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Go on exactly where `state_dict` was called, with the settings of that time."""
        try:
            if state["format"] != _FORMAT:
                raise ValueError(f"its format is {state['format']!r:.20}, not {_FORMAT}")
            saved = state["puzzles"]
            restored = Curriculum(
                [f"{each['name']}:{','.join(map(str, each['levels']))}" for each in saved],
                target=state["target"],
                seed=state["seed"],
                exclude=state["exclude"],
                **state["parameters"],
            )
            restored._turn = int(state["turn"])
            for each, track in zip(saved, restored._tracks.values(), strict=True):
                track.position, track.owed = float(each["position"]), float(each["owed"])
                track.draws = int(each["draws"])
                in_range = 0 <= track.position <= len(track.levels) - 1 and 0 <= track.owed < 1
                if not in_range or not 0 <= track.draws < 2**63:
                    raise ValueError(f"the progress of {each['name']} is out of range")
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            why = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"can't restore this curriculum's state: {why}") from error
        vars(self).update(vars(restored))


def _with_levels(entry: str) -> str:
    name, _, own = entry.partition(":")
    levels = find_puzzle(name).levels
    return f"{name}:{own or ','.join(map(str, levels))}"


def _passed(result: Any) -> bool:
    if isinstance(result, Verdict):
        return result.solved
    if not hasattr(result, "__float__") or math.isnan(result):
        raise InputError(f"a result must be a verdict, a bool or a reward, not {result!r:.40}")
    return float(result) >= 1
