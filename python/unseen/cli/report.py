"""`unseen report`."""

from pathlib import Path

import click

from unseen import InputError
from unseen._extras import require
from unseen.cli import _connect, _margin
from unseen.runner.service import Service

_FORMATS = ("svg", "png", "pdf")


@click.command("report")
@click.argument("ids", metavar="[EVALUATION... | ITEM_SET | PROBE]", nargs=-1)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="report.html",
    show_default=True,
    help="The page to write.",
)
@click.option(
    "--csv",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save the ranking here, as numbers.",
)
@click.option(
    "--latex",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save the ranking here, as a LaTeX table.",
)
@click.option(
    "--figures",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also save each figure in this folder.",
)
@click.option(
    "--format",
    "formats",
    type=click.Choice(_FORMATS),
    multiple=True,
    help="A format for --figures; repeat it for more.  [default: all]",
)
@click.option(
    "--failures",
    type=click.IntRange(0),
    default=30,
    show_default=True,
    help="The most failed attempts to include for each evaluation.",
)
@click.option(
    "--include-unverified", is_flag=True, help="On a leaderboard, rank self-reported runs."
)
@_margin.option
@_connect.options
def command(
    ids: tuple[str, ...],
    output: Path,
    csv: Path | None,
    latex: Path | None,
    figures: Path | None,
    formats: tuple[str, ...],
    failures: int,
    include_unverified: bool,
    margin: float,
    connection: Service,
) -> None:
    """Write a ranking, findings, figures and failed attempts as one HTML file.

    Several evaluations share the figures, and the first is compared with the others. A shared item
    set gives its leaderboard, and a probe its tests. With no id, the report is of the latest run.
    """
    require("report", "jinja2", "matplotlib")
    from unseen.report import charts, gathering, page

    if formats and not figures:
        raise InputError("--format needs --figures, the folder to save them in")
    paths = {
        kind: path for kind, path in {"html": output, "csv": csv, "tex": latex}.items() if path
    }
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise InputError("-o, --csv and --latex each need a file of their own")
    for path in paths.values():
        connection.refuse_to_overwrite(path)
    with connection.client(create=False) as client:
        report = gathering.gather(client, ids, failures, include_unverified)
    texts = {"html": page.html(report, margin), **report.table_files()}
    if paths.keys() - texts.keys():
        raise InputError("a probe has no ranking to save: name its evaluations instead")
    for kind, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(texts[kind], encoding="utf-8", newline="")
        click.echo(f"Wrote {click.format_filename(path)}", err=True)
    if figures:
        figures.mkdir(parents=True, exist_ok=True)
        for chart in report.charts:
            charts.save(chart, figures, formats or _FORMATS)
        click.echo(
            f"Saved {len(report.charts)} figures in {click.format_filename(figures)}", err=True
        )
