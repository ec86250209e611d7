"""`unseen demo`."""

from dataclasses import replace

import click
from click.core import ParameterSource

from unseen.cli import _connect
from unseen.runner.service import Service


@click.command("demo")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
@_connect.options
def command(connection: Service, as_json: bool) -> None:
    """Watch a simulated player try every puzzle, with no model or key.

    Nothing is kept unless --db or --server is given.
    """
    import asyncio
    import tempfile

    with tempfile.TemporaryDirectory(prefix="unseen-demo-") as scratch:
        if click.get_current_context().get_parameter_source("db") is ParameterSource.DEFAULT:
            connection = replace(connection, db=f"{scratch}/demo.db")
        asyncio.run(_show(connection, as_json))


async def _show(service: Service, as_json: bool) -> None:
    from unseen.cli._eval_output import print_result
    from unseen.cli._progress import ProgressBar
    from unseen.runner import demo
    from unseen.runner.run import Runner

    bar = ProgressBar()
    async with Runner(service, bar) as runner:
        with bar:
            bar.tell(
                f"A simulated player that slips on {demo.SLIP:.0%} of its steps is solving fresh "
                "puzzles over gRPC. No real model is involved."
            )
            driver = await runner.start(demo.plan())
            await driver.play()
        print_result(await driver.run.summary(), as_json)
