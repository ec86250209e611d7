import json
import os
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from urllib.error import HTTPError

import pytest

import unseen
from tests.support.pages import ROOT
from unseen.server import local_server

BACKEND = [sys.executable, ROOT / "examples" / "leaderboard.py"]


@contextmanager
def site(season, env):
    command = [*BACKEND, "serve", season, "--port", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            yield lambda path: opener.open(url + path).read()
        finally:
            process.kill()


def test_a_season_from_its_commitment_to_an_outsiders_audit(tmp_path):
    with (
        local_server(str(tmp_path / "unseen.db")) as server,
        unseen.Client(server.address, server.token) as client,
    ):
        env = os.environ | {"UNSEEN_SERVER": server.address, "UNSEEN_TOKEN": server.token}

        def backend(*arguments):
            return json.loads(subprocess.check_output([*BACKEND, *arguments], env=env))

        opened = backend("open", "Spring", "--items", "3")
        season = opened["season"]
        client.create_evaluation("mute", item_set=season).finalize()
        run = client.create_evaluation("solver", item_set=season)
        for item in run.items():
            run.submit(item.id, 0, unseen.solve(unseen.load(item.puzzle, item.instance)).text)
        receipt = run.finalize()
        private = client.create_evaluation("private", puzzles="hanoi", levels=3, items=1)
        private.finalize()

        with site(season, env) as get:
            (board,) = json.loads(get("/standings"))["boards"]
            ranking = [(entry["model"], entry["accuracy"]) for entry in board["ranking"]["entries"]]
            assert ranking == [("solver", 1), ("mute", 0)]
            with pytest.raises(HTTPError, match="409"):
                get(f"/bundles/{run.id}")
            with pytest.raises(HTTPError, match="404"):
                get(f"/bundles/{private.id}")
            assert backend("close", season)["seed"]
            (tmp_path / "bundle.jsonl").write_bytes(get(f"/bundles/{run.id}"))

    held = ["--commitment", opened["commitment"], "--receipt", receipt]
    audit = [sys.executable, "-m", "unseen", "audit", tmp_path / "bundle.jsonl", *held]
    subprocess.run(audit, check=True)
