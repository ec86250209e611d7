"""What a provider or a setting does wrong is said aloud, and is not charged to the model."""

import json
import subprocess
import sys

import pytest

from tests.support.calling import complete_all, request
from tests.support.evaluating import outcomes
from tests.support.scripted_model import ScriptedModel, chat, failure, message
from unseen.models import settings
from unseen.models.settings import Connection, Sampling


def flags(server, more="", model="m"):
    return f"--model {model} --base-url {server.url} --puzzle hanoi:4 --items 4 {more}"


FAULTS = {
    "--reasoning-parser": (chat("", reasoning="moves = []"), ""),
    "Raise --max-tokens": (chat("so far", "length", (10, 500)), "--max-tokens 500"),
    "Raise --max-item-tokens": (chat("so far", "length", (10, 500)), "--max-item-tokens 500"),
    "--max-model-len": (chat("so far", "length", (10, 3900)), "--max-tokens 32000"),
    "Give --max-tokens": (chat("so far", "length"), ""),
    "drop --starts-in-thinking": (chat("moves = []"), "--starts-in-thinking"),
    "ended with their thinking": (chat("<think>moves = []"), ""),
    "were empty": (chat(None), ""),
    "thinking that --extra-body turns off": (
        chat("", reasoning="moves = []"),
        """--extra-body '{"chat_template_kwargs": {"enable_thinking": false}}'""",
    ),
    "those in --extra-body": (chat(None), """--extra-body '{"stop": ["moves"]}'"""),
    "template and stop words": (chat(None), """--extra-body '{"top_k": 20}'"""),
    "provider's filter": (chat("", "content_filter"), ""),
    "OLLAMA_CONTEXT_LENGTH": (chat("No.") | {"system_fingerprint": "fp_ollama"}, ""),
}


@pytest.mark.parametrize("advice", FAULTS)
def test_a_fault_that_every_reply_has_is_named_once_with_its_cure(local, advice):
    body, more = FAULTS[advice]
    with ScriptedModel(lambda call: body) as server:
        said = local.run(flags(server, more)).stderr
    (warning,) = (line for line in said.splitlines() if line.startswith("warning"))
    assert advice in warning
    assert ("--extra-body" in warning) == ("--extra-body" in advice)


@pytest.mark.parametrize(
    ("sound", "calls", "share"),
    [(0, 1, "1 of 1"), (0, 9, "3 of 3"), (1, 9, None), (1, 30, "19 of 20"), (15, 30, None)],
)
def test_it_comes_early_and_only_for_a_pattern(sound, calls, share):
    told = []
    with ScriptedModel(lambda c: "No." if c.number <= sound else chat("so", "length")) as server:
        connection = Connection(server.url, concurrency=1)
        complete_all(Sampling("m"), connection, [request()] * calls, told.append)
    assert [share in warning for warning in told] == ([True] if share else [])


@pytest.mark.parametrize("strategy", ["plain", "stepwise"])
def test_refusals_stay_in_the_denominator_and_make_no_collapse(local, strategy):
    with ScriptedModel(lambda call: chat("", "content_filter")) as server:
        more = f"--puzzle hanoi:5-6 --stop-after-collapse --strategy {strategy} --json"
        result = local.run(flags(server, more))
    summary = json.loads(result.stdout)
    assert (outcomes(summary), summary["complete"]) == ({"refused": 12}, False)
    assert [point["accuracy"] for point in summary["points"]] == [0, 0, 0]
    assert summary["collapse"][0]["status"] == "undetermined"
    assert "12 refused by the provider" in result.stderr


def test_moderation_of_one_prompt_costs_one_sample(local):
    flagged = failure(403, "Your input was flagged", metadata={"reasons": ["violence"]})
    with ScriptedModel(lambda call: flagged if call.number == 1 else "No.") as server:
        assert outcomes(local.summary(flags(server))) == {"error": 1, "no_answer": 3}


def test_hidden_thinking_counts_against_the_total(local):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 10_100}
    with ScriptedModel(lambda call: chat("No.", usage=usage)) as server:
        local.run(flags(server, "--max-total-tokens 10000 --concurrency 1"))
    assert len(server.calls) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize(("hard", "fitting"), [(1024, 300), (200, 36)])
def test_the_limit_on_open_files_is_raised_or_the_concurrency_lowered(hard, fitting):
    program = f"""
import resource, socket
from unseen.models.open_files import fitting_concurrency
resource.setrlimit(resource.RLIMIT_NOFILE, (100, {hard}))
print(len([socket.socket() for _ in range(fitting_concurrency(300, print))]))
"""
    *told, opened = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert int(opened) == fitting
    assert ["ulimit" in warning for warning in told] == [True] * (fitting < 300)


def test_a_resumed_run_keeps_the_default_cap_that_it_began_with(local, monkeypatch):
    pytest.importorskip("anthropic")
    with ScriptedModel(lambda call: message("No.")) as server:
        with monkeypatch.context() as patch:
            patch.setattr(settings, "_ANTHROPIC_CAP", 8192)
            local.run(flags(server, "--max-total-tokens 1 --concurrency 1", "anthropic:c"))
        local.run("--resume")
    assert [call.body["max_tokens"] for call in server.calls] == [8192] * 4
