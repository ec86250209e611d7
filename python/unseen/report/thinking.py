"""Figures of a model's effort, and of what happens inside its thinking."""

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes

from unseen._results import Candidates, Estimate, Summary
from unseen.report import marks
from unseen.report.charts import INK, MUTED, Chart, Key
from unseen.report.marks import Series
from unseen.report.wording import effort_falls


def effort(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = [each for each in marks.series(summaries) if _tokens(each)]
    thinking = set(map(_thinks, found))
    kind = "Thinking" if True in thinking else "Output"
    banded = len(summaries) <= marks.MOST_BANDS
    caption = f"Mean tokens in a sample{', with 95% intervals' * banded}."
    if len(thinking) > 1:
        caption += " Models that show no thinking are drawn dotted, by their output tokens."
    if any(point["thinking_estimated"] for each in found for point in each.tried):
        caption += (
            " Where no count came, it is the output tokens times the thinking's share of text."
        )
    keys = marks.run_keys(found)
    if any(map(_cap, found)):
        keys.append(Key("token cap", mark="dashed"))
    if any(effort_falls(point) for each in found for point in each.tried):
        keys.append(Key("less effort than on an easier level", INK, "down"))
    panels = marks.overlaid(found, partial(_draw_effort, kind))
    yield Chart("effort", f"{kind} tokens by level", caption, panels, keys)


def candidates(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = [each for each in marks.series(summaries) if _candidates(each)]
    yield Chart(
        "candidates",
        "Solutions tried while thinking",
        "Where each distinct candidate ends in the thinking: wrong ones to the left of a level's "
        "line, right ones to the right. Widths compare within a level.",
        marks.apart(found, _draw_candidates),
        [Key("wrong", marks.WRONG, "block"), Key("right", marks.RIGHT, "block")],
    )
    found = [each for each in found if _overthinking(each)]
    yield Chart(
        "overthinking",
        "Overthinking",
        "The share of the thinking that comes after the first right candidate, in the samples "
        "that have one.",
        marks.overlaid(found, _draw_overthinking),
        marks.run_keys(found),
    )


def _thinks(each: Series) -> bool:
    return any(mean["value"] for mean in each.by_level(lambda p: p["thinking_tokens"]).values())


def _tokens(each: Series) -> dict[int, Estimate]:
    thinks = _thinks(each)
    return each.by_level(lambda point: point["thinking_tokens" if thinks else "output_tokens"])


def _cap(each: Series) -> int | None:
    """The cap is on one call, so it says nothing of a sample that takes several."""
    usage = each.curve["usage"]
    return (
        each.summary["token_cap"] if usage["calls"] <= usage["replies"] + usage["errors"] else None
    )


def _candidates(each: Series) -> dict[int, Candidates]:
    found = ((point["level"], point["candidates"]) for point in each.points)
    return {level: c for level, c in found if c and any(c["right"] + c["wrong"])}


def _overthinking(each: Series) -> dict[int, Estimate]:
    return each.by_level(lambda p: p["candidates"]["overthinking"] if p["candidates"] else None)


def _draw_effort(kind: str, group: list[Series], axes: Axes) -> None:
    means, highs = [], []
    for each in group:
        tokens = _tokens(each)
        style = "-" if _thinks(each) == (kind == "Thinking") else ":"
        marks.band(axes, list(tokens), tokens.values(), each.color, ls=style)
        falling = [point["level"] for point in each.tried if effort_falls(point)]
        drops = [tokens[level]["value"] for level in falling]
        axes.plot(falling, drops, "v", color=INK, markersize=7, mec="white")
        means += [mean["value"] for mean in tokens.values()]
        highs += [mean["high"] or 0 for mean in tokens.values()]
    caps = set(filter(None, map(_cap, group)))
    for cap in caps:
        axes.axhline(cap, color=MUTED, linestyle="--", linewidth=1)
    top = max([*means, *highs, *caps, 1])
    if top > 10 * max(means) and min(means) > 0:
        # On a linear scale, a distant cap would flatten the curve.
        axes.set_yscale("log")
        axes.set_ylim(min(means) / 2, top * 1.5)
        marks.log_ticks(axes.yaxis)
    else:
        axes.set_ylim(0, top * 1.15)
        axes.yaxis.set_major_formatter(lambda value, _: marks.compact(value))
    axes.set_ylabel("tokens")
    marks.level_axis(axes, [point for each in group for point in each.points])


def _draw_candidates(each: Series, axes: Axes) -> None:
    edges = [tenth / 10 for tenth in range(11)]
    for level, found in _candidates(each).items():
        sides = (found["wrong"], -1, marks.WRONG), (found["right"], 1, marks.RIGHT)
        scale = 0.45 / max(found["right"] + found["wrong"])
        for counts, side, color in sides:
            widths = [level + side * scale * count for count in [*counts, 0]]
            axes.fill_betweenx(edges, level, widths, step="post", color=color, linewidth=0)
        axes.plot([level, level], [0, 1], color=MUTED, linewidth=0.5)
    marks.level_axis(axes, each.points)
    marks.share_axis(axes, "position in the thinking")


def _draw_overthinking(group: list[Series], axes: Axes) -> None:
    for each in group:
        shares = _overthinking(each)
        marks.band(axes, list(shares), shares.values(), each.color)
    marks.level_axis(axes, [point for each in group for point in each.points])
    marks.share_axis(axes, "after the first right one")
