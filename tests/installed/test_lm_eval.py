import json

import pytest

import unseen
from tests.support.pages import blocks
from tests.support.scripted_model import ScriptedModel


def results(folder):
    (path,) = folder.glob("results/*/results_*.json")
    return json.loads(path.read_text())["results"]


def test_the_page(inside, tmp_path):
    with ScriptedModel(lambda call: "I give up.") as model:
        (script,) = blocks("integrations/lm-eval.md", "sh", {"http://127.0.0.1:8000/v1": model.url})
        inside(".tools/lm-eval")(script)
    assert len({call.prompt for call in model.calls}) == 6 * 5
    assert "\n\n" not in model.calls[0].body["stop"]
    assert results(tmp_path)["unseen_hanoi"]["acc_hanoi_08,none"] == 0


def test_every_task_file_scores_a_model_whose_answers_are_known(inside, tmp_path):
    run = inside(".tools/lm-eval")
    tasks = run('cd "$(unseen lm-eval-path)" && basename -s .yaml *.yaml').split()
    answers = {
        item.prompt: unseen.solve(item).text if level == 4 else "I give up."
        for puzzle in unseen.catalog()
        for level in (4, 5)
        for item in unseen.generate(puzzle.name, level=level, count=2, seed=7)
    }
    options = json.dumps({"unseen": {"levels": [4, 5], "items": 2, "seed": 7}})
    with ScriptedModel(lambda call: answers[call.prompt]) as model:
        run(
            f"""lm_eval --include_path "$(unseen lm-eval-path)" --tasks {",".join(tasks)} \
            --metadata '{options}' --model local-chat-completions --apply_chat_template \
            --model_args model=m,seed=1,base_url={model.url}/chat/completions -o results"""
        )
    scores = results(tmp_path)
    assert {task: scores[task]["acc,none"] for task in tasks} == pytest.approx(
        dict.fromkeys(tasks, 0.5)
    )
    assert scores["unseen"]["acc_game24_04,none"] == 1
    assert scores["unseen_hanoi"]["acc_hanoi_05,none"] == 0
    assert "acc_game24_04,none" not in scores["unseen_hanoi"]


def test_a_completions_api_gets_the_whole_prompt(inside, tmp_path):
    # A tokenizer of bytes in pairs stands in for one that would have to be downloaded.
    (tmp_path / "run.py").write_text(
        """
from lm_eval.__main__ import cli_evaluate
from lm_eval.models.api_models import TemplateAPI
start = TemplateAPI.__init__
def init(self, **options):
    start(self, **options | {"tokenizer_backend": None, "eos_string": "<end>"})
    self.tokenized_requests = True
TemplateAPI.__init__ = init
TemplateAPI.tok_encode = lambda self, texts, **_: [[0] * (len(text) // 2) for text in texts]
cli_evaluate()
"""
    )
    (item,) = unseen.generate("hanoi", level=4, seed=7)
    options = json.dumps({"unseen": {"levels": 4, "items": 1, "seed": 7}})
    with ScriptedModel(lambda call: {"choices": [{"index": 0, "text": "No."}]}) as model:
        inside(".tools/lm-eval")(
            f"""python run.py --include_path "$(unseen lm-eval-path)" --tasks unseen_hanoi \
            --metadata '{options}' --model local-completions \
            --model_args model=m,base_url={model.url}/completions"""
        )
    (call,) = model.calls
    assert len(call.prompt[0]) == len(item.prompt) // 2
    assert 1000 < call.body["max_tokens"] < 2048 - len(call.prompt[0])
