"""The functions that the task files call."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import datasets
from lm_eval.api.task import ConfigurableTask

from unseen import InputError, _core, load, verify
from unseen.integrations._selection import Selection, group
from unseen.integrations.lm_eval._room import reply_tokens

_OPTIONS = [*(field.name for field in fields(Selection)), "starts_in_thinking"]


class Task(ConfigurableTask):  # type: ignore[misc]
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config={name: config[name] for name in config if name != "class"})

    def construct_requests(self, doc: Mapping[str, Any], ctx: Any, **options: Any) -> Any:
        request = super().construct_requests(doc, ctx, **options)
        generation = request.args[1]
        prompt = ctx if isinstance(ctx, str) else doc["prompt"]
        asked = int(generation["max_gen_toks"])
        generation["max_gen_toks"] = reply_tokens(asked, prompt, self.config.metadata)
        return request


def dataset(
    unseen: Mapping[str, Any] | None = None, task_puzzle: str | None = None, **_model_args: Any
) -> dict[str, Any]:
    """Generate the test split.

    lm-eval mixes the model's arguments into `--metadata`: its key, which must not be shown, and
    its `seed`, which must not fix the items. So our options sit apart, under `unseen`.
    """
    options = dict(unseen or {})
    if unknown := sorted(options.keys() - _OPTIONS):
        raise InputError(f"unknown option {unknown[0]!r}; the options are {', '.join(_OPTIONS)}")
    if task_puzzle is not None:
        options["puzzle"] = task_puzzle
    starts_in_thinking = bool(options.pop("starts_in_thinking", False))
    rows = [
        {
            "puzzle": item.puzzle,
            "level": item.level,
            "prompt": item.prompt,
            "instance": _core.instance_json(item),
            "fingerprint": item.fingerprint,
            "starts_in_thinking": starts_in_thinking,
        }
        for item in Selection(**options).generate()
    ]
    return {"test": datasets.Dataset.from_list(rows)}


def process_results(doc: Mapping[str, Any], results: Sequence[str]) -> dict[str, float]:
    """Grade one reply, for the task's metric and for its level's."""
    item = load(doc["puzzle"], doc["instance"])
    solved = float(verify(item, results[0], starts_in_thinking=doc["starts_in_thinking"]).solved)
    return {"acc": solved, f"acc_{group(item.puzzle, item.level)}": solved}
