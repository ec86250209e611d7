"""Turns the flags of `unseen probe` into a plan, and prints what comes of it."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import click

from unseen._catalog import find_puzzle
from unseen._levels import parse_levels
from unseen._library import generate
from unseen._types import InputError
from unseen.cli._dry_run import print_forecasts
from unseen.cli._progress import ProgressBar
from unseen.cli._tables import print_line, print_table
from unseen.models.settings import Connection
from unseen.probe import sentences
from unseen.probe.design import Question
from unseen.probe.findings import Finding
from unseen.probe.leaked import read_leaked
from unseen.runner.plan import Calling, Setup, from_fields
from unseen.runner.probing import Probe, ProbePlan, Subject
from unseen.runner.run import Runner
from unseen.runner.service import Service

Flags = Mapping[str, Any]


def probe(flags: Flags, service: Service) -> None:
    asyncio.run(_carry_out(_plan(flags), service, flags["dry_run"], flags["as_json"]))


def _plan(flags: Flags) -> ProbePlan:
    # An unset shell variable must not quietly drop a test, or turn into another host.
    for name in (name for name, value in flags.items() if value == ""):
        raise InputError(f"--{name.replace('_', '-')} is empty")
    model = Subject(Setup.from_settings(flags), Calling(from_fields(Connection, flags)))
    leaked = read_leaked(flags["leaked"]) if flags["leaked"] else []
    levels = _levels(flags["puzzle"] or [each.item.puzzle for each in leaked])
    question = Question(levels, flags["items"], leaked, bool(flags["baseline"]))
    return ProbePlan(question, model, _baseline(flags, model), flags["seed"])


def _levels(entries: Sequence[str]) -> dict[str, list[int]]:
    if not entries:
        raise InputError("give --puzzle, as NAME or NAME:LEVELS")
    chosen: dict[str, list[int]] = {}
    for name, _, text in (entry.partition(":") for entry in entries):
        levels = parse_levels(text) if text else []
        for level in levels:
            generate(name, level, 0)  # Refuses a level that the puzzle lacks.
        chosen[find_puzzle(name).name] = sorted({*chosen.get(name, ()), *levels})
    return chosen


def _baseline(flags: Flags, model: Subject) -> Subject | None:
    """It is sampled as the model is, and shares its endpoint and key unless it is elsewhere."""
    url, variable = flags["baseline_base_url"], flags["baseline_api_key_env"]
    if not flags["baseline"]:
        if url or variable:
            raise InputError(f"--baseline-{'base-url' if url else 'api-key-env'} needs --baseline")
        return None
    setup = Setup.from_settings({**flags, "model": flags["baseline"]})
    shared = model.calling.connection
    if url is None and model.setup.sampling.backend in (setup.sampling.backend, "simulated"):
        url, variable = shared.base_url, variable or shared.api_key_env
    return Subject(setup, Calling(replace(shared, base_url=url, api_key_env=variable)))


async def _carry_out(plan: ProbePlan, service: Service, dry_run: bool, as_json: bool) -> None:
    bar = ProgressBar()
    async with Runner(service, bar) as runner:
        probe = await Probe.open(runner, plan, bar)
        for each in probe.design.comparisons:
            for note in each.notes:
                bar.tell(f"warning: {each.puzzle} {each.name}: {note}")
            if dry_run and each.why:
                bar.tell(f"{each.puzzle} {each.name} won't run: {each.why}")
        if dry_run:
            print_forecasts(await probe.forecast(), as_json)
            return
        if probe.runs and not probe.open_arms():
            bar.tell("This probe is finished, so nothing is spent. A new --seed starts another.")
        try:
            with bar:
                await probe.play()
        except BaseException:
            if probe.runs:
                bar.tell("Stopped. Finished samples are kept, and the same command goes on.")
            raise
        (_print_json if as_json else _print_words)(probe, await probe.findings())


def _print_json(probe: Probe, findings: Sequence[Finding]) -> None:
    member = probe.membership
    found = {
        "probe": member.id if probe.runs else None,
        "model": member.model,
        "baseline": member.baseline,
        "simulated": probe.simulated,
        "tests": [finding.to_dict() for finding in findings],
        "evaluations": {arm.name: probe.runs[arm.name].id for arm in probe.design.arms},
    }
    click.echo(json.dumps(found, indent=2))


def _print_words(probe: Probe, findings: Sequence[Finding]) -> None:
    member = probe.membership
    print_line(sentences.subject(member.model, member.baseline, probe.simulated), "bold")
    print_line(sentences.headline(findings))
    print_line()
    print_table(
        ["test", ">gap", ">low", ">high", "finding"],
        (
            [
                sentences.title(each),
                *([f"{it:.2f}" for it in each.gap] if each.gap else ["-"] * 3),
                sentences.status(each),
            ]
            for each in findings
        ),
    )
    for each in findings:
        print_line()
        print_line(f"{sentences.title(each)}: {sentences.explain(each)}")
    if probe.runs:
        print_line()
        print_line(f"{sentences.METHOD} For a page with a figure: unseen report {member.id}", "dim")
