"""What the flags of `unseen eval` ask for, checked against one another and against a stored run."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from unseen import strategies
from unseen._spec import Cell, build_cells, choose_levels, gap_cells
from unseen._types import InputError
from unseen.cli import _connect
from unseen.cli._eval_options import DEFAULT_ITEMS, GAP_SAMPLES
from unseen.client import AsyncEvaluation
from unseen.models.access import endpoint_url, public_url
from unseen.models.settings import Connection, Sampling
from unseen.runner.presets import PRESETS
from unseen.runner.setup import Setup, pick
from unseen.strategies.base import Options, Strategy

_RECIPE = ("puzzle", "levels", "items", "variant", "parameters", "gap", "seed", "require_unseen")
_SETS = ("item_set", "same_items_as")
_JUDGE_ACCESS = ("judge_base_url", "judge_api_key_env")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class EvalRequest:
    flags: dict[str, Any] = field(repr=False)
    """Every flag's value, with the defaults and the preset filled in."""
    typed: dict[str, str]
    """The spelling of those that were on the command line."""
    service: _connect.Connection

    def __post_init__(self) -> None:
        # An unset shell variable must not turn into a default, such as a new run or another host.
        for name, flag in self.typed.items():
            if self.flags.get(name) == "" and name not in ("label", "judge"):
                raise InputError(f"{flag} is empty")
        if self.flags["finalize"] and not self.flags["resume"]:
            raise InputError("--finalize needs --resume")
        sets, recipe = self._typed_among(*_SETS), self._typed_among(*_RECIPE)
        if sets and len(sets + recipe) > 1:
            raise InputError(f"{sets[0]} fixes the items, so it can't go with {(sets + recipe)[1]}")
        if self.flags["resume"]:
            return
        if idle := self._typed_among(*sorted(strategies.unread(self._strategy))):
            raise InputError(f"{idle[0]} does nothing for --strategy {self.flags['strategy']}")
        if (idle := self._typed_among(*_JUDGE_ACCESS)) and not self.flags["judge"]:
            raise InputError(f"{idle[0]} needs --judge")
        if "judge" in self.typed and not self.flags["judge"].removeprefix("anthropic:").strip():
            raise InputError("--judge needs a name")

    @property
    def _strategy(self) -> Strategy:
        return strategies.build(pick(Options, self.flags))

    @property
    def samples(self) -> int | None:
        samples: int | None = self.flags["samples"]
        # A classic level is one item, so its interval rests on the samples alone.
        return samples or (GAP_SAMPLES if self.flags["gap"] else None)

    def cells(self) -> list[Cell] | None:
        """What to generate, or None where the items exist already."""
        flags = self.flags
        if flags["resume"] or self._typed_among(*_SETS):
            return None
        variant = "fresh" if flags["gap"] and "variant" not in self.typed else flags["variant"]
        preset = PRESETS[flags["preset"]].levels if flags["preset"] else {}
        if not flags["puzzle"]:
            preset = {name: its for name, its in preset.items() if self._strategy.plays(name)}
        levels = choose_levels(flags["puzzle"], flags["levels"], preset, variant)
        # A classic preset asks for one item, which can't stand for a fresh level.
        items = DEFAULT_ITEMS if flags["gap"] and "items" not in self.typed else flags["items"]
        cells = build_cells(levels, variant, flags["parameters"], items)
        return gap_cells(cells) if flags["gap"] else cells

    def creation(self, setup: Setup, cells: list[Cell] | None) -> dict[str, Any]:
        """The arguments of `create_evaluation`."""
        passed = (*_SETS, "seed", "require_unseen", "label", "entrant", "sealed")
        return {
            "spec": None if cells is None else [cell._asdict() for cell in cells],
            "samples": self.samples,
            **{name: self.flags[name] for name in passed},
            **setup.declaration(self.address(setup, self.connection())),
        }

    @staticmethod
    def address(setup: Setup, connection: Connection) -> str | None:
        """The model's endpoint, as it is stored."""
        backend = setup.sampling.backend
        return None if backend == "simulated" else public_url(endpoint_url(backend, connection))

    def connection(self, resumed: AsyncEvaluation | None = None) -> Connection:
        given = pick(Connection, self.flags)
        stored = resumed.settings.get("base_url") if resumed else None
        if resumed is None or given.base_url or not stored:
            return given
        setup = Setup.from_flags(resumed.settings)
        with suppress(InputError):
            if stored == self.address(setup, given):
                return given
        # Whoever made the evaluation chose this address, and the key would be sent there.
        ours = self.service.server is None and resumed.operator_run
        if not (ours or urlsplit(stored).hostname in _LOOPBACK):
            raise InputError(f"give --base-url again; the service has {stored!r} for this run")
        return pick(Connection, self.flags | {"base_url": stored})

    def judge_connection(self, setup: Setup, judge: Sampling, model: Connection) -> Connection:
        """The model's own endpoint and key, unless the judge is elsewhere."""
        url, variable = (self.flags[name] for name in _JUDGE_ACCESS)
        if url is None and setup.sampling.backend in (judge.backend, "simulated"):
            url, variable = model.base_url, variable or model.api_key_env
        return replace(model, base_url=url, api_key_env=variable)

    def setup_of(self, run: AsyncEvaluation) -> Setup:
        """A stored run's own settings. Other ones would mix two experiments in one score."""
        if (run.settings or {}).get("model") != run.model:
            raise InputError(f"evaluation {run.id} wasn't started by unseen eval")
        setup = Setup.from_flags(run.settings)
        fixed = setup.flags() | {"label": run.label, "entrant": run.entrant, "samples": run.samples}
        for name, flag in self.typed.items():
            if name in fixed and self.flags[name] != fixed[name]:
                was = "without it" if fixed[name] in (None, "") else f"with {fixed[name]!r}"
                raise InputError(f"{flag} can't change in a resumed run, which began {was}")
        return setup

    def ignored_on_resume(self) -> list[str]:
        return self._typed_among(*_RECIPE, *_SETS)

    def resume_command(self, run: AsyncEvaluation) -> str:
        """Holds no secret: a database URL or an address with one is left for the user to fill."""
        service = self.service
        words = ["unseen", "eval", "--resume", run.id]
        if service.server:
            words += ["--server", service.server, *["--tls"] * bool(service.tls)]
            words += ["--ca-file", service.ca_file] if service.ca_file else []
        elif "db" in self.typed:
            words += ["--db", "URL" if "://" in service.db else service.db]
        for name in ("base_url", "judge_base_url"):
            if url := self.flags[name]:
                words += [f"--{name.replace('_', '-')}", url if url == public_url(url) else "URL"]
        if variable := self.flags["judge_api_key_env"]:
            words += ["--judge-api-key-env", variable]
        for name in ("api_key_env", "concurrency", "retries", "timeout"):
            if self.flags[name] != getattr(Connection, name):
                words += [f"--{name.replace('_', '-')}", str(self.flags[name]).removesuffix(".0")]
        return shlex.join(words + ["--stream"] * self.flags["stream"])

    def _typed_among(self, *names: str) -> list[str]:
        return [self.typed[name] for name in names if name in self.typed]
