"""Writes the database and the bundles in fixtures/, which every later version must still open.

    python -m tests.service.make_fixtures

Run it only while nothing is released: after that, add new files and keep the old ones.
"""

import sqlite3
import tempfile
from contextlib import closing

import unseen
from tests.support.bundles import FIXTURES, varied_evaluation
from tests.support.service import WRONG, hanoi, play, shared_set
from unseen.service import local_server


def fill(operator):
    spec = [{"puzzle": p.name, "level": p.levels[1], "items": 2} for p in unseen.catalog()]
    item_set = operator.create_item_set(spec=spec, samples=2, title="Every puzzle")
    shared = varied_evaluation(operator, item_set)
    operator.retire_item_set(item_set)
    seeded = play(hanoi(operator, levels=[3, 4], items=2, seed=1), right=3)
    own = [{"puzzle": "hanoi", "instance": item.instance} for item in seeded.items()]
    imported = play(operator.create_evaluation("m", imported=own), right=1)
    for name, run in (("shared", shared), ("seeded", seeded), ("imported", imported)):
        run.export(FIXTURES / f"{name}.jsonl")

    unfinished = hanoi(operator, label="unfinished")
    unfinished.submit(next(iter(unfinished.items())).id, 0, WRONG)
    shared_set(operator, title="Live")
    operator.revoke_key(operator.create_key("alice").key.id)


if __name__ == "__main__":
    FIXTURES.mkdir(exist_ok=True)
    (FIXTURES / "v1.sqlite").unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        with (
            local_server(f"{folder}/db") as server,
            unseen.Client(server.address, server.token) as client,
        ):
            fill(client)
        with closing(sqlite3.connect(f"{folder}/db")) as connection:
            connection.execute("VACUUM INTO ?", [str(FIXTURES / "v1.sqlite")])
