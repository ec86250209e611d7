"""Turns the flags of `unseen eval` into a plan, and refuses those that don't go together."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from unseen import strategies
from unseen._catalog import FRESH
from unseen._files.items import read_fingerprints
from unseen._types import InputError
from unseen.cli._eval_options import LATEST
from unseen.client import AsyncEvaluation
from unseen.models.access import public_url
from unseen.models.settings import Connection
from unseen.runner import plan
from unseen.runner.plan import from_fields
from unseen.runner.presets import DEFAULT_ITEMS, GAP_SAMPLES
from unseen.runner.service import Service
from unseen.strategies.base import Options, Strategy

_RECIPE = (
    "puzzle",
    "levels",
    "items",
    "variant",
    "parameters",
    "gap",
    "seed",
    "require_unseen",
    "exclude",
    "adaptive",
)
_SETS = ("item_set", "same_items_as")
_NAMELESS = ("", "anthropic:", "responses:")
_JUDGE_ACCESS = ("judge_base_url", "judge_api_key_env")


@dataclass(frozen=True)
class EvalFlags:
    flags: Mapping[str, Any] = field(repr=False)
    """Every flag's value, with the defaults and the preset filled in."""
    typed: dict[str, str]
    """The spelling of those that were on the command line."""
    service: Service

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
        if self.flags["adaptive"] and (fixed := self._typed_among("items", "gap")):
            raise InputError(
                f"--adaptive decides each level's items, so it can't go with {fixed[0]}"
            )
        if (self.flags["input_price"] is None) != (self.flags["output_price"] is None):
            raise InputError("give both --input-price and --output-price, or neither")
        strategy = strategies.build(from_fields(Options, self.flags))
        if idle := self._typed_among(*sorted(strategies.unread(strategy))):
            raise InputError(f"{idle[0]} does nothing for --strategy {self.flags['strategy']}")
        if (idle := self._typed_among(*_JUDGE_ACCESS)) and not self.flags["judge"]:
            raise InputError(f"{idle[0]} needs --judge")
        if "judge" in self.typed and self.flags["judge"].strip() in _NAMELESS:
            raise InputError("--judge needs a name")

    @classmethod
    def of_each_model(
        cls, flags: Mapping[str, Any], typed: dict[str, str], service: Service
    ) -> list[Self]:
        """`flags` holds all the names that --model gave. Each result holds one of them."""
        models = list(dict.fromkeys(flags["model"])) or [None]
        if len(models) > 1:
            if flags["resume"]:
                raise InputError("--resume goes on with one run, so give at most one --model")
            if flags["sealed"] and not flags["item_set"]:
                raise InputError("several sealed runs need a shared --item-set")
            if flags["label"] and flags["item_set"]:
                raise InputError("on a shared set a --label counts once, so give one --model")
        return [cls({**flags, "model": model}, typed, service) for model in models]

    def run_plan(self, items: plan.NewItems | None = None) -> plan.RunPlan:
        flags, setup = self.flags, plan.Setup.from_settings(self.flags)
        # A classic level is one item, so its interval rests on the samples alone.
        samples = flags["samples"] or (GAP_SAMPLES if flags["gap"] else None)
        parts = {
            "setup": setup,
            "items": items or self.items(setup.strategy),
            "calling": self.calling(),
        }
        return from_fields(plan.RunPlan, {**flags, **parts, "samples": samples})

    def items(self, strategy: Strategy) -> plan.NewItems | plan.StoredItems:
        flags = self.flags
        if self._typed_among(*_SETS):
            return from_fields(plan.StoredItems, flags)
        recipe = from_fields(plan.Recipe, flags)
        # A classic preset's variant and its one item can't stand for a fresh level.
        if (recipe.gap or recipe.adaptive) and "variant" not in self.typed:
            recipe = replace(recipe, variant=FRESH)
        if recipe.gap and "items" not in self.typed:
            recipe = replace(recipe, items=DEFAULT_ITEMS)
        cells = recipe.cells(strategy)
        exclude = read_fingerprints(flags["exclude"], within={(c.puzzle, c.level) for c in cells})
        return plan.NewItems(
            cells, flags["seed"], flags["require_unseen"], sorted(exclude), recipe.adaptive
        )

    def calling(self) -> plan.Calling:
        connection = from_fields(Connection, self.flags)
        return from_fields(plan.Calling, {**self.flags, "connection": connection})

    def run_to_resume(self) -> str | plan.RunFilter:
        named: str = self.flags["resume"]
        return from_fields(plan.RunFilter, self.flags) if named == LATEST else named

    def refuse_changes(self, run: AsyncEvaluation, setup: plan.Setup) -> None:
        """Settings other than a stored run's own would mix two experiments in one score."""
        marks = {"label": run.label, "entrant": run.entrant, "samples": run.samples}
        fixed = setup.settings() | marks
        for name, flag in self.typed.items():
            if name in fixed and self.flags[name] != fixed[name]:
                was = "without it" if fixed[name] in (None, "") else f"with {fixed[name]!r}"
                raise InputError(f"{flag} can't change in a resumed run, which began {was}")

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
