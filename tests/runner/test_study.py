"""Several models on the same items: from flags, and from a file that grows."""

import json
from collections import Counter

import pytest

from tests.support.evaluating import outcomes
from tests.support.scripted_model import ScriptedModel, chat, failure
from tests.support.service import cli


@pytest.fixture
def model():
    with ScriptedModel(lambda call: f"reply {call.number}") as model:
        yield model


@pytest.fixture
def study(tmp_path, local):
    def run(text, flags="", status=0):
        path = tmp_path / "study.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        result = local.run(f"--config {path} --json {flags}", status)
        return json.loads(result.stdout) if result.stdout else result.stderr

    return run


def toml(model, top="", levels="4", names=("a",)):
    models = "".join(f'[[models]]\nmodel = "{name}"\n' for name in names)
    return f'base_url = "{model.url}"\npuzzles = ["hanoi:{levels}"]\n{top}\n{models}'


def asked(model):
    return Counter((call.body["model"], call.prompt) for call in model.calls)


def ids(summaries):
    return [summary["evaluation"] for summary in summaries]


def test_several_models_get_the_same_items(evals, model):
    flags = f"--model a --model b --base-url {model.url} --puzzle hanoi:5 --items 3"
    first, second = evals.summary(flags)
    assert (first["model"], second["model"], first["item_set"]) == ("a", "b", second["item_set"])
    assert len({prompt for _, prompt in asked(model)}) == 3
    assert len(asked(model)) == len(model.calls) == 6


def test_a_bad_second_model_shows_before_anything_is_made(local, tmp_path):
    local.run("--model simulated:0 --model simulated:7 --puzzle hanoi:3", 1)
    assert not (tmp_path / "unseen.db").exists()


def test_a_study_grows_without_paying_twice(study, model, local, tmp_path):
    small = study(toml(model, "items = 2"))
    assert ids(study(toml(model, "items = 2"))) == ids(small)
    assert ids(study(toml(model, "items = 2", names="ab")))[0] == ids(small)[0]
    assert len(model.calls) == 4

    grown = toml(model, "items = 3\nsamples = 2", levels="3-5", names="abc")
    assert [each["calls"] for each in study(grown, "--dry-run")] == [16, 16, 18]
    summaries = study(grown)
    assert set(asked(model).values()) == {2}
    assert len(model.calls) == 54
    assert len({summary["item_set"] for summary in summaries}) == 1
    assert [(each["complete"], each["usage"]["calls"]) for each in summaries] == [(True, 18)] * 3
    assert summaries[0]["settings"]["reuses"] == ids(small)

    bundle = str(tmp_path / "bundle.jsonl")
    cli("export", ids(summaries)[0], "-o", bundle, *local.service)
    cli("audit", bundle)
    study(toml(model, "items = 1", levels="5", names="c"))
    assert len(model.calls) == 54


def test_a_reused_reply_stays_with_its_item(study):
    text = 'models = ["simulated:0"]\npuzzles = ["hanoi:{}", "rulebook:4"]\nitems = {}'
    study(text.format("4", 3))
    assert outcomes(study(text.format("2-4", 9))[0]) == {"solved": 36}


def test_prices_may_change_but_other_settings_make_another_experiment(study, model):
    study(toml(model, "items = 2"))
    (priced,) = study(toml(model, "items = 2\ninput_price = 2\noutput_price = 10"))
    assert (len(model.calls), priced["dollars"]) == (2, pytest.approx(2 * 220e-6))
    study(toml(model, "items = 2\ntemperature = 0.5"))
    assert len(model.calls) == 4


def test_a_list_among_the_settings_is_recognised_again(study):
    text = 'models = ["simulated:0"]\npuzzles = ["hanoi:3"]\nmarkers = ["thinking=<a>...</a>"]'
    assert ids(study(text)) == ids(study(text))


def test_checkpoints_have_their_own_endpoints_keys_and_steps(study, model, monkeypatch):
    monkeypatch.setenv("LATE_KEY", "late-secret-key")
    with ScriptedModel(lambda call: "no") as late:
        summaries = study(
            toml(model, "items = 1", names="m")
            + f'step = 0\n[[models]]\nmodel = "m"\nstep = 900\nbase-url = "{late.url}"\n'
            + 'api_key_env = "LATE_KEY"\nextra_body = { top_k = 3 }'
        )
    assert [(s["label"], s["settings"]["step"]) for s in summaries] == [
        ("step 0", 0),
        ("step 900", 900),
    ]
    ((early,), (call,)) = model.calls, late.calls
    assert (call.headers["authorization"], call.body["top_k"]) == ("Bearer late-secret-key", 3)
    assert "late-secret-key" not in str(early.headers) + json.dumps(summaries)


def test_one_budget_covers_all_models_and_the_rest_follows(study, model):
    # A call costs a dollar.
    top = "items = 4\nconcurrency = 1\ninput_price = 0\noutput_price = 50000"
    stopped = study(toml(model, top, names="ab"), "--budget 6")
    assert [(s["dollars"], s["complete"]) for s in stopped] == [(4, True), (2, False)]
    assert ids(study(toml(model, top, names="ab"))) == ids(stopped)
    assert len(model.calls) == 8


def test_a_stopped_study_may_grow_and_shrink_again(study, model):
    study(toml(model, "items = 4\nconcurrency = 1"), "--max-total-tokens 1")
    study(toml(model, "items = 2"))
    (whole,) = study(toml(model, "items = 4"))
    assert (whole["complete"], len(model.calls)) == (True, 4)


def test_a_model_that_fails_stops_no_other(study):
    def script(call):
        return failure(401, "bad key") if call.body["model"] == "a" else chat("no")

    with ScriptedModel(script) as model:
        summaries = study(toml(model, "items = 1", names="ab"), status=1)
    assert [summary["complete"] for summary in summaries] == [False, True]


def test_dollars_of_a_dry_run(local):
    flags = "--model m --puzzle hanoi:3 --max-tokens 1000 --dry-run"
    found = local.summary(f"{flags} --input-price 0 --output-price 5")
    assert found["most_dollars"] == pytest.approx(0.05)
    assert found["least_dollars"] == pytest.approx(found["least_output_tokens"] * 5e-6)
    assert "--input-price" in local.run("--model simulated:0 --puzzle hanoi:3 --budget 1", 1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows(study, encoding):
    text = 'puzzles = ["hanoi:3"]\r\n[[models]]\r\nmodel = "m"\r\nlabel = "café crème"\r\n'
    assert study(text.encode(encoding), "--dry-run")[0]["label"] == "café crème"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("temprature = 1", "model 1: unknown key 'temprature'; did you mean temperature?"),
        ("items = 3", "it belongs at the top"),
        ("max_tokens = 2.5", "max_tokens: '2.5' is not a valid integer"),
        ("max_tokens = true", "max_tokens: it can't be true"),
        ('api_key = "sk-1"', "api_key_env"),
        ("input_price = 1", "give both"),
        ('[[models]]\nmodel = "m"', "model 2: an earlier model has this name"),
        ("label = plain", "is not valid TOML: Invalid value (at line 4"),
    ],
)
def test_mistakes_are_named(study, line, message):
    text = f'puzzles = ["hanoi:3"]\n[[models]]\nmodel = "m"\n{line}\n'
    assert message in study(text, "--dry-run", 1)
