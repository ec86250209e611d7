"""Any unique start of an id stands for it."""

import itertools
import json

import pytest
from click.testing import CliRunner

from tests.support.service import cli
from unseen import Client
from unseen.cli import main
from unseen.client import InvalidRequestError, NotFoundError

ITEMS = {"puzzles": "hanoi", "levels": [4], "items": 1}


@pytest.fixture
def alike(monkeypatch):
    """Ids that differ only in their last digit."""
    numbers = itertools.count()
    for module in ("evaluations.admission", "supply.item_sets"):
        monkeypatch.setattr(f"unseen.{module}.new_id", lambda tag: f"{tag}-abc{next(numbers):09}")


def test_a_prefix_counts_only_what_the_caller_may_see(service, operator, alike):
    hidden = operator.create_evaluation("m", **ITEMS)
    key = operator.create_key("ada")
    with Client(service.address, key.token) as ada:
        for start in ("ev-abc", "abc", hidden.id):
            with pytest.raises(NotFoundError):
                ada.get_evaluation(start)
        own = ada.create_evaluation("m", **ITEMS)
        assert ada.get_evaluation("ev-abc").id == ada.get_evaluation("ab").id == own.id
        assert ada.get_item_set("set-a").id == own.item_set.id
        shared = operator.create_item_set(**ITEMS)
        with pytest.raises(InvalidRequestError, match=f"{own.item_set.id}, {shared.id}$"):
            ada.get_item_set("set-a")
    with pytest.raises(InvalidRequestError, match=f"more than one.*{hidden.id}, {own.id}$"):
        operator.get_evaluation("ev-abc")
    for odd in ("", "%", "ev-_", "ev-\0", "set-abc"):
        with pytest.raises(NotFoundError):
            operator.get_evaluation(odd)
    assert operator.revoke_key(key.key.id[:-2]).id == key.key.id


def test_commands_take_prefixes(evals):
    def unseen(*words):
        result = CliRunner().invoke(main, [*words, "--json", *evals.service])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    first = evals.summary("--model simulated:0 --puzzle hanoi:4 --items 2")
    short = first["evaluation"][:10]
    second = evals.summary(f"--model simulated:1 --same-items-as {short}")["evaluation"]
    assert unseen("compare", short, second[3:10])["second"]["evaluation"] == second
    for item in ("1", f"{first['item_set'][:7]}.1"):
        assert unseen("show", short, item)["item"]["id"] == f"{first['item_set']}.1"


@pytest.mark.parametrize(
    ("text", "message"), [("abc", "starts both"), ("", "there is no evaluation")]
)
def test_a_command_that_takes_either_kind_of_id_never_guesses(
    service, operator, alike, tmp_path, text, message
):
    item_set = operator.create_item_set(**ITEMS)
    run = operator.create_evaluation("m", item_set=item_set)
    operator.retire_item_set(item_set)
    output = ["-o", tmp_path / "output"]
    for command, flags in {"delete-replies": ["--yes"], "export": output, "report": output}.items():
        assert message in cli(command, text, *flags, "--db", service.db, status=1).output
    assert operator.get_evaluation(run).replies_delete_time is None
