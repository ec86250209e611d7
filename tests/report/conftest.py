"""One service with a few finished evaluations, shared by the tests of this folder."""

from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import unseen
from tests.support.service import solution
from unseen.cli import main
from unseen.client import Attempt
from unseen.server import local_server

MARKUP = '</pre></text><script>document.title="run"</script><img src=x>[bold]$\\frac{$ {{7*7}}'
CONTROLS = "\x1b[2J\x00\u202e"


def play(run, up_to, thinks):
    """Right up to a level, and past it, an illegal first move inside text that means trouble."""
    attempts = []
    for item in run.items():
        right = solution(item)
        wrong = f"=1+1 {MARKUP}{CONTROLS}\nmoves = [[{item.level}, 0, 0]]"
        reply = right if item.level <= up_to else wrong
        thinking = f"Try {reply}\n{'Let me check again. ' * 20}" if thinks else None
        tokens = 900 if thinks and item.level < 6 else 100
        attempts += [
            Attempt(item.id, sample, reply, thinking, output_tokens=tokens + sample)
            for sample in range(item.samples)
        ]
    run.submit_many(attempts)
    run.finalize()
    return run


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    with (
        local_server(str(tmp_path_factory.mktemp("report") / "unseen.db")) as server,
        unseen.Client(server.address, server.token) as client,
    ):
        spec = {"puzzles": ["hanoi"], "levels": range(4, 7), "items": 8, "samples": 2, "seed": 1}
        settings = {"temperature": 0.625, "note": MARKUP}
        thinker = client.create_evaluation(
            "thinker", method={"token_cap": 150}, settings=settings, **spec
        )
        play(thinker, up_to=5, thinks=True)
        plain = client.create_evaluation(MARKUP, label="模型", same_items_as=thinker)
        play(plain, up_to=4, thinks=False)

        shared = client.create_item_set(title="Spring <i>cup</i>", **spec | {"seed": None})
        entries = [
            play(client.create_evaluation(name, item_set=shared), up_to, thinks=False)
            for name, up_to in (("beta", 4), ("alpha", 6), ("gamma", 4))
        ]

        def command(*arguments, status=0, stdin=None):
            where = ["--server", server.address, "--token", server.token]
            result = CliRunner().invoke(
                main, [*map(str, arguments), *where], input=stdin, catch_exceptions=False
            )
            assert result.exit_code == status, result.output
            return result

        yield SimpleNamespace(
            client=client,
            command=command,
            thinker=thinker,
            plain=plain,
            shared=shared,
            sealed=entries[0],
            markup=MARKUP,
        )


@pytest.fixture(scope="session")
def pages(world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    world.command("report", world.thinker.id, world.plain.id, "-o", folder / "report.html")
    world.command("report", world.shared.id, "-o", folder / "leaderboard.html")
    return folder
