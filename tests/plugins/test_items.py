"""A plug-in's items behave in the library as a built-in puzzle's do."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import unseen
from tests.support.plugins import SECRET, Sums, installed, right_reply
from unseen import _core
from unseen.integrations._selection import Selection
from unseen.integrations.rewards import compute_score


def test_catalogue(sums):
    entry = unseen.catalog()[-1]
    assert (entry.name, entry.freshness, entry.levels) == ("sums", "family", range(2, 10))
    assert "sums" not in {cell["puzzle"] for cell in Selection().cells()}


def test_seeds(sums):
    items = unseen.generate("sums", 3, 5, seed=1)
    assert items[0].instance["numbers"] == [401879, 877990, 243204]  # Stored seeds rely on it.
    assert items[:2] == unseen.generate("sums", 3, 2, seed=1)
    assert not set(items) & set(unseen.generate("sums", 3, 5, seed=2))
    assert items[1:] == unseen.generate("sums", 3, 4, seed=1, exclude=[items[0].fingerprint])
    with installed(other=Sums(name="other")):
        assert unseen.generate("other", 3, seed=1)[0].prompt != items[0].prompt


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"level": 1}, "from 2 to 9"), ({"variant": "classic"}, "only fresh"), ({"x": 1}, "no param")],
)
def test_bad_cells(sums, arguments, message):
    with pytest.raises(unseen.InputError, match=message):
        unseen.generate("sums", **{"level": 2} | arguments)


def test_items_round_trip_with_any_json():
    data = {"z": 10**40, "a": None, "numbers": [1.0, "é"], "total": 1}
    with installed(sums=Sums(generate=lambda *_: data)):
        (item,) = unseen.generate("sums", 4)
    assert repr([*item.instance.items()][:-1]) == repr([*data.items()])
    for copy in (pickle.loads(pickle.dumps(item)), unseen.load("sums", item.instance)):
        assert (copy, copy.level, copy.prompt) == (item, 4, item.prompt)


def test_own_and_edited_instances_get_their_own_prompt(sums):
    own = {"numbers": [1, 2], "total": 3}
    edited = unseen.generate("sums", 5)[0].instance | own
    for instance, level in ((own, 2), (edited, 5)):
        item = unseen.load("sums", instance)
        assert (item.prompt, item.level) == (sums.prompt(own), level)
        assert unseen.verify(item, "Answer: 3")


def test_a_public_view_is_the_prompt_alone(sums):
    (item,) = unseen.generate("sums", 3)
    public = _core.public_view(item)
    assert public.instance == {"_unseen": {"level": 3, "prompt": item.prompt}}
    assert SECRET in _core.instance_json(item)
    assert public.fingerprint != item.fingerprint
    assert unseen.load("sums", public.instance) == public
    with pytest.raises(unseen.InputError, match="only its prompt"):
        unseen.verify(public, "")


def _verdict(total, reply, *more):
    return unseen.verify(unseen.load("sums", {"numbers": [], "total": total}), reply, *more)


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: 12",
        "**Answer:** 12",
        "**Answer: 12**",
        "**Final answer**: **12**.",
        "* Answer: `12`\r\nI hope that helps.",
        "## Answer\n\n12\n\nThat is all.",
        "Answer:\n```text\n12\n```",
        "Answer：１２",
        "Answer: $\\boxed{\\text{12}}$",
        "Answer:\n\\[\n\\boxed{12}\n\\]",
        "<answer>\n12\n</answer>",
        '{"answer": "12", "why": "sums"}',
        '{"answer": 12}',
        "<think>Answer: 11</think>Answer: 12<|im_end|>",
        "Answer: 11\nNo, wait.\nAnswer: 12",
        'Answer: 12\nYou asked for "Answer: ...".',
    ],
)
def test_dressed_answers(sums, reply):
    assert _verdict(12, reply).solved
    assert _verdict(11, reply).reason == "check_failed"


@pytest.mark.parametrize(
    "answer",
    [
        "3×4",
        "2*3*4",
        "__a__",
        "\\frac{1}{2}",
        "a*",
        "*a*",
        "Done.",
        '"a", "b"',
        "a\n\nb",
        "impossible",
        "“é”",
        "$5",
        "<x>",
    ],
)
def test_answers_that_look_like_markup(sums, answer):
    item = unseen.load("sums", {"numbers": [], "total": answer})
    assert unseen.verify(item, unseen.solve(item).text).solved


@pytest.mark.parametrize(
    ("reply", "finish", "reason"),
    [
        ("12", None, "no_answer"),
        ("<think>Answer: 12</think>", None, "no_answer"),
        ("<think>Answer: 12", None, "thinking_not_closed"),
        ("Answer: 1", "length", "token_cap"),
        ("\\boxed{12", None, "answer_not_closed"),
        ("Answer: 12\nAnswer: 13", None, "check_failed"),
        ("Answer: -12", None, "check_failed"),
    ],
)
def test_failures_are_named(sums, reply, finish, reason):
    assert _verdict(12, reply, finish).reason == reason


def test_drafts(sums):
    item = unseen.load("sums", {"numbers": [], "total": 12})
    drafts = unseen.analyze_trace(item, "Answer: 11\nHm.\nAnswer: 12\nAnswer: **12**")
    assert [draft.verdict.solved for draft in drafts] == [False, True]


def test_threads_and_mixed_batches(sums):
    def work(seed):
        items = unseen.generate("sums", 3, 20, seed) + unseen.generate("hanoi", 3, 1, seed)
        return all(unseen.verify_many(items, [unseen.solve(item).text for item in items]))

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(work, range(8)))


def test_rewards(sums):
    item = Selection("sums", items=1).generate()[0]
    options = {"ground_truth": _core.instance_json(item), "partial_credit": True}
    assert compute_score("sums", right_reply(item.prompt), **options) == 1
    assert compute_score("sums", "Answer: -1", **options) == 0


def test_built_in_puzzles_look_for_no_plug_in():
    script = (
        "import sys, unseen; from unseen._spec import choose_levels\n"
        "unseen.verify(unseen.generate('hanoi', 3)[0], ''); choose_levels(['hanoi'], '3', {}, '')\n"
        "assert not {'unseen._plugins', 'importlib.metadata'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
