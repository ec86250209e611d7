import threading

import click
import pytest
from click.testing import CliRunner

import unseen
from tests.support.server import Server, free_port, self_signed
from unseen.cli import _connect
from unseen.client import AccessError, UnavailableError


def test_a_wrong_address_is_named_without_the_long_wait(connect):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(UnavailableError, match=address):
        connect(address, retry_seconds=10_000).server_info()


def test_retries_end(connect, relay, service):
    client = connect(relay.address, service.token, retry_seconds=0.2)
    client.server_info()
    relay.lose = {"ListPuzzles": 10_000}
    with pytest.raises(UnavailableError):
        client.catalog()
    assert len(relay.sent("ListPuzzles")) > 1


def test_a_call_outlasts_a_restart(connect, tmp_path):
    with Server(tmp_path / "unseen.db") as server:
        client = connect(server.address, retry_seconds=200)
        run = client.create_evaluation("m", puzzles="hanoi", levels=5, items=2)
        first, second = run.items()
        run.submit(first.id, 0, "before")
        server.kill()
        restart = threading.Thread(target=server.start)
        restart.start()
        run.submit(second.id, 0, "after")
        restart.join()
        assert [stored.attempt.reply for stored in run.attempts()] == ["before", "after"]


def test_a_closed_client_says_so(client):
    client.server_info()
    client.close()
    with pytest.raises(unseen.UnseenError, match="closed"):
        client.server_info()


def test_keys(client, connect, service):
    made = client.create_key("lab", daily_items=5)
    assert made.key in list(client.list_keys())
    entrant = connect(service.address, f"{made.token}\n")
    assert (entrant.server_info().entrant, made.key.role) == ("lab", "entrant")
    assert made.token not in repr(made)
    with pytest.raises(AccessError):
        list(entrant.list_keys())
    assert client.revoke_key(made.key).revoke_time
    for refused in (entrant, connect(service.address)):
        with pytest.raises(AccessError):
            list(refused.list_evaluations())


def test_tls(connect, tmp_path):
    certificate, key = self_signed(tmp_path)
    with Server(tmp_path / "unseen.db", "--tls-cert", certificate, "--tls-key", key) as server:
        assert connect(server.address, ca_file=certificate).server_info().version
        for tls in (False, True):
            with pytest.raises(UnavailableError):
                connect(server.address, tls=tls, retry_seconds=0).server_info()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"address": "http://127.0.0.1:1"}, "HOST:PORT"),
        ({"address": ""}, "HOST:PORT"),
        ({"token": "secret\nsecret"}, "token"),
        ({"ca_file": "missing.pem"}, "missing.pem"),
        ({"ca_file": __file__}, "no PEM"),
        ({"ca_file": __file__, "tls": False}, "turned off"),
    ],
)
def test_bad_settings_are_named(arguments, named):
    with pytest.raises(unseen.InputError, match=named) as failure:
        unseen.Client(**{"address": "127.0.0.1:1"} | arguments)
    assert "secret" not in str(failure.value)


@pytest.mark.filterwarnings("error")
def test_a_token_that_would_leave_the_machine_unencrypted_warns():
    # A client connects at its first call, and these make none.
    with pytest.warns(UserWarning, match="unencrypted"):
        unseen.Client("unseen.invalid:1", "token")
    unseen.Client("unseen.invalid:1", "token", tls=False)
    unseen.Client("unseen.invalid:1", "token", tls=True)
    unseen.Client("[::1]:1", "token")


@click.command()
@click.option("--create", is_flag=True)
@_connect.options
def whoami(connection, create):
    with connection.client(create=create) as client:
        click.echo(client.server_info().operator)


def test_a_command_reaches_a_database_or_a_server(tmp_path, service):
    db = tmp_path / "unseen.db"
    invoke = CliRunner(catch_exceptions=False).invoke
    with pytest.raises(unseen.InputError, match="no database at"):
        invoke(whoami, ["--db", db])
    assert not db.exists()
    assert invoke(whoami, ["--db", db, "--create"]).stdout == "True\n"
    token = {"UNSEEN_TOKEN": service.token}
    assert invoke(whoami, ["--server", service.address], env=token).stdout == "True\n"
    with pytest.raises(unseen.InputError, match="not both"):
        invoke(whoami, ["--db", db, "--server", service.address])
