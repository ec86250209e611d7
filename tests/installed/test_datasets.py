import json

import unseen
from tests.support.pages import blocks

CHECK_REWARDS = """
import datasets, unseen
from unseen.integrations.rewards import compute_score, trl_reward

def solution(puzzle, instance):
    return unseen.solve(unseen.load(puzzle, instance)).text
"""


def test_the_page(inside, tmp_path):
    run = inside(".tools/lm-eval")
    run("".join(blocks("integrations/training.md", "sh")))
    checks = """
import runpy  # verl can load the file by its path
by_path = runpy.run_path(unseen.integrations.rewards.__file__)["compute_score"]
assert not set(data["train"]["fingerprint"]) & set(data["test"]["fingerprint"])
for split in data:
    rows = chats[split][:2]
    replies = [[{"role": "assistant", "content": solution("rulebook", rows["instance"][0])}]] * 2
    row = datasets.Dataset.from_parquet(f"{split}.parquet")[-1]
    source, truth = row["data_source"], row["reward_model"]["ground_truth"]
    reward = by_path(source, solution(source, truth), truth)
    print(len(data[split]), trl_reward(rows["prompt"], replies, **rows), reward)
"""
    page = "".join(it for it in blocks("integrations/training.md", "python") if "Trainer" not in it)
    (tmp_path / "page.py").write_text(page + CHECK_REWARDS + checks)
    assert run("python page.py") == "1000 [1.0, 0.0] 1.0\n100 [1.0, 0.0] 1.0\n"


def test_a_large_file_of_every_puzzle_loads(inside, tmp_path):
    """`datasets` infers the columns from the first 10 MB, so each puzzle comes after those."""
    run = inside(".tools/lm-eval")
    names = [puzzle.name for puzzle in unseen.catalog()]
    run("unseen generate writing --level 12 --count 8000 > all.jsonl")
    assert (tmp_path / "all.jsonl").stat().st_size > 11 << 20
    run(f"for p in {' '.join(names)}; do unseen generate $p --level 4 --count 5; done >> all.jsonl")
    run("unseen generate game24 --level 4 --count 5 --param unsolvable=0.5 >> all.jsonl")
    checks = f"""
rows = datasets.load_dataset("json", data_files="all.jsonl")["train"][8000:-5]
replies = list(map(solution, rows["puzzle"], rows["instance"]))
print(trl_reward(rows["prompt"], replies, include_unrankable=True, **rows))
assert set(rows["puzzle"]) == set({names})
"""
    (tmp_path / "load.py").write_text(CHECK_REWARDS + checks)
    assert json.loads(run("python load.py")) == [1] * 5 * len(names)


def test_parquet_shards_of_every_puzzle_load_together(inside, tmp_path):
    run = inside(".tools/lm-eval")
    names = [puzzle.name for puzzle in unseen.catalog()]
    command = f"unseen generate {' '.join(names)} --level 4 --count 3 --seed 1 --solutions"
    run(f"for i in 0 1; do {command} --shard $i/2 -o part-$i.parquet; done")
    checks = f"""
rows = datasets.load_dataset("parquet", data_files="part-*.parquet")["train"][:]
print(trl_reward(rows["prompt"], rows["solution"], include_unrankable=True, **rows))
assert set(rows["puzzle"]) == set({names})
"""
    (tmp_path / "load.py").write_text(CHECK_REWARDS + checks)
    assert json.loads(run("python load.py")) == [1] * 3 * len(names)


def test_the_data_page_loads_the_files_that_it_makes(inside, tmp_path):
    run = inside(".tools/lm-eval")
    run("".join(block for block in blocks("data.md", "sh") if " -o " in block))
    checks = """
assert not set(data["train"]["fingerprint"]) & set(data["test"]["fingerprint"])
print(len(data["train"]), len(data["test"]), len(parts))
"""
    (tmp_path / "page.py").write_text("".join(blocks("data.md", "python")) + checks)
    assert run("python page.py") == "4000 400 202\n"
