"""Generates and verifies a million items with Ray Data, and writes them to a folder of Parquet.

    python ray_data.py FOLDER

It runs on the cluster that RAY_ADDRESS names, or else on this machine. Every node needs `unseen`,
and all must share FOLDER. The same options give the same items on any number of nodes.
"""

import json
from functools import partial

import click
import pyarrow as pa
import pyarrow.parquet as pq
import ray

import unseen


def generate(task: pa.Table, puzzle: str, level: int, seed: str) -> pa.Table:
    """One task's items. Seeds share nothing, so each task takes one of its own."""
    (share,) = task.to_pylist()
    items = unseen.generate(puzzle, level, share["count"], seed=f"{seed}/{share['start']}")
    rows = [
        {
            "puzzle": item.puzzle,
            "level": item.level,
            "instance": json.dumps(item.instance),
            "fingerprint": item.fingerprint,
            "prompt": item.prompt,
            # The solver stands in for a model. Yours would fill this column in a step of its own.
            "reply": solution.text if (solution := unseen.solve(item)) else None,
        }
        for item in items
    ]
    return pa.Table.from_pylist(rows)


def verify(rows: pa.Table) -> pa.Table:
    items = map(unseen.load, rows["puzzle"].to_pylist(), rows["instance"].to_pylist())
    verdicts = unseen.verify_many(items, rows["reply"].to_pylist())
    return rows.append_column("solved", [[verdict.solved for verdict in verdicts]])


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("folder")
@click.option("--puzzle", default="game24")
@click.option("--level", default=5)
@click.option("--count", default=1_000_000, type=click.IntRange(min=1))
@click.option("--per-task", default=10_000, type=click.IntRange(min=1))
@click.option("--seed", default="1")
def main(folder: str, puzzle: str, level: int, count: int, per_task: int, seed: str) -> None:
    shares = [{"start": at, "count": min(per_task, count - at)} for at in range(0, count, per_task)]
    (
        ray.data.from_items(shares, override_num_blocks=len(shares))
        .map_batches(
            partial(generate, puzzle=puzzle, level=level, seed=seed),
            batch_size=1,
            batch_format="pyarrow",
        )
        .map_batches(verify, batch_size=None, batch_format="pyarrow")
        .write_parquet(folder, mode=ray.data.SaveMode.ERROR, compression="zstd")
    )
    written = pq.read_table(folder, columns=["fingerprint", "solved"])
    distinct, solved = len(written["fingerprint"].unique()), sum(written["solved"].to_pylist())
    print(f"{len(written):,} items, {distinct:,} distinct, {solved:,} solved")


if __name__ == "__main__":
    main()
