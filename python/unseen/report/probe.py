"""A probe in the report: its findings, read again from its evaluations, and their figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from matplotlib.axes import Axes

from unseen.client import Client, Evaluation
from unseen.probe import sentences, stored
from unseen.probe.findings import Finding, find
from unseen.probe.stored import Membership
from unseen.report.charts import INK, MUTED, Chart, Key, Panel

FLAGGED = "#c2410c"


@dataclass(frozen=True)
class ProbeReport:
    membership: Membership
    runs: dict[str, Evaluation]
    findings: list[Finding]

    @property
    def subject(self) -> str:
        simulated = any(run.simulated for run in self.runs.values())
        return sentences.subject(self.membership.model, self.membership.baseline, simulated)

    @property
    def charts(self) -> list[Chart]:
        """One figure, or none if no test gave an answer."""
        answered = [finding for finding in self.findings if finding.gap]
        gains = [finding for finding in answered if finding.comparison.name == "transfer"]
        others = (finding for finding in answered if finding not in gains)
        panels = [
            Panel(puzzle, partial(_draw, list(its), False))
            for puzzle, its in groupby(others, lambda finding: finding.comparison.puzzle)
        ]
        panels += [Panel("transfer", partial(_draw, gains, True))] if gains else []
        caption = f"Each test's gap with its interval. {sentences.METHOD}"
        legend = [Key("flagged", FLAGGED, "diamond"), Key("nothing found", INK, "ring")]
        return [Chart("probe", f"Gaps of {self.subject}", caption, panels, legend)] * bool(panels)


def gather(client: Client, probe_id: str) -> ProbeReport | None:
    members = ((Membership.of(run), run) for run in client.list_evaluations())
    found = [(member, run) for member, run in members if member and member.id == probe_id]
    if not found:
        return None
    first = found[-1]
    runs: dict[str, Evaluation] = {}
    for member, run in reversed(found):
        # Anyone can copy the settings, so only the runs of whoever began the probe count.
        if (run.entrant, run.operator_run) == (first[1].entrant, first[1].operator_run):
            runs.setdefault(member.arm, run)
    scores = {
        arm: stored.scores(run.items(), run.attempts(omit_text=True)) for arm, run in runs.items()
    }
    return ProbeReport(first[0], runs, find(first[0].comparisons, scores))


def _draw(findings: Sequence[Finding], of_gains: bool, axes: Axes) -> None:
    scale = 1 if of_gains else 100
    for row, finding in enumerate(findings):
        value, low, high = (scale * it for it in finding.gap or ())
        color, marker, face = (FLAGGED, "D", FLAGGED) if finding.flagged else (INK, "o", "white")
        axes.plot([low, high], [row, row], color=color)
        axes.plot(value, row, marker=marker, color=color, markerfacecolor=face, clip_on=False)
    axes.axvline(0, color=MUTED, linewidth=0.8, linestyle="--")
    names = [it.comparison.puzzle if of_gains else it.comparison.name for it in findings]
    axes.set_yticks(range(len(names)), names, fontsize=7.5)
    axes.tick_params(axis="y", pad=1)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.locator_params(axis="x", nbins=5)
    if of_gains:
        axes.set_xlabel("log of its gain here over its gain on drawn rules")
    else:
        axes.set_xlim(-100, 100)
        axes.set_xlabel("gap in accuracy, in points")
