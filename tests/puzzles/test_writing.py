"""The writing puzzle: its sentences, and how a passage is read and checked."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen
from tests.support.corpus import corpus
from unseen import _core

ENDINGS = ["The kettle didn't sing at noon.", "Nobody counted the pears."]
ITEM = unseen.load("writing", {"endings": ENDINGS})
ONE = f"We waited all morning in the cold kitchen. {ENDINGS[0]}"
TWO = f"Later the orchard gave more than we could carry. {ENDINGS[1]}"


def verdict(reply):
    return unseen.verify(ITEM, reply.replace("ONE", ONE).replace("TWO", TWO))


def plain(text):
    return re.findall(r"[^\W_]+", re.sub("['\u2019*]", "", text.lower()))


def reference(endings, paragraphs):
    """(solved, the share of endings met)."""
    pairs = [(plain(end), plain(text)) for end, text in zip(endings, paragraphs, strict=False)]
    own = [len(text) - len(end) for end, text in pairs if text[-len(end) :] == end]
    solved = len(paragraphs) == len(own) == len(endings) and min(own) >= 5
    return solved, len(own) / len(endings)


def test_sentences_are_distinct_and_well_formed():
    items = _core.Generator("writing", "fresh", 4, "{}", "0").draw(range(5000))
    assert len({item.fingerprint for item in items}) == 5000
    sentences = [ending for item in items for ending in item.instance["endings"]]
    assert len(set(sentences)) > 0.995 * len(sentences)
    for sentence in sentences:
        assert re.fullmatch(r"\"?[A-Z][a-zA-Z,'\" -]+[.?]", sentence)
        assert not re.search(r"(?i)\ba [aeiou]|\ban [^aeiou]|  |\b(\w+) \1\b", sentence)


def test_the_fingerprint_ignores_presentation_but_not_order():
    def fingerprint(endings):
        return unseen.load("writing", {"endings": endings}).fingerprint

    assert fingerprint([ending.upper()[:-1] for ending in ENDINGS]) == ITEM.fingerprint
    assert fingerprint(ENDINGS[::-1]) != ITEM.fingerprint


def test_writing_is_not_ranked():
    assert [puzzle.name for puzzle in unseen.catalog() if not puzzle.rankable] == ["writing"]


@pytest.mark.parametrize(
    "endings",
    [["Alone."], ["Fine."] * 13, ["Fine.", "..."], ["Fine.", "a " * 101], ["A", "<think>"]],
)
def test_a_bad_instance_is_refused(endings):
    with pytest.raises(ValueError, match="endings"):
        unseen.load("writing", {"endings": endings})


@pytest.mark.parametrize(
    "ending",
    [
        "This story begins with something that happened long ago.",
        "The answer: it was\n\nimpossible.",
        "Ça s\u2019est très bien passé.",
        "雨が降った。",
        "no no no",
    ],
)
def test_your_own_endings_have_a_solution(ending):
    item = unseen.load("writing", {"endings": [ending, ending]})
    assert unseen.verify(item, unseen.solve(item).text).solved


@pytest.mark.parametrize(
    "reply",
    [
        "ONE\nTWO",
        f"We waited all morning in the cold\nkitchen. {ENDINGS[0]}\n\nTWO",
        "  ONE  \n \n\n\tTWO\n",
        "Passage: ONE\n\nTWO",
        "Plan:\n1. Kitchen.\n\n2. Orchard.\n\n**Passage:**\nONE\n\nTWO",
        "## Plan\nKitchen.\n\n## Passage\nONE\n\nTWO",
        "Plan: a kitchen, and then an orchard.\n\nONE\n\nTWO",
        "I thought it over. Here is the passage:\n\nONE\n\nTWO",
        "Sure! I can do that.\n\n**The Orchard**\n\nONE\n\nTWO\n\nHope this helps!",
        "# The Orchard\nONE\n\nTWO\n\n*(Word count: 27)*",
        "Try this:\n\nONE\nTWO\n\nLet me know what you think.",
        "It follows.\n```text\nONE\n\nTWO\n```\nThat was fun.",
        "ONE\n\nTWO\n\n---\nBoth endings are used as they were given.",
        "ONE\n\n---\n\nTWO",
        "> ONE\n>\n> TWO",
        "1. ONE\n2. TWO",
        "**Paragraph 1:**\nONE\n**Paragraph 2:** TWO",
        "<p>ONE</p>\n<p><em>TWO</em></p>",
        '"ONE\n\nTWO" [1]',
        "Answer: ONE\n\nTWO",
        "Passage:\nONE\n\nAnswer: TWO",
        "ONE\n\n**Answer:** TWO",
        "So <answer>ONE\n\nTWO</answer> is my try.",
        "\\boxed{\\text{ONE}\n\n\\text{TWO}}",
        json.dumps({"plan": "Kitchen.", "passage": "ONE\n\nTWO", "mood": "calm"}),
        json.dumps({"paragraphs": ["ONE", "TWO"]}, indent=2),
        "Passage:\nTWO\n\nONE\n\nRevised passage:\nONE\n\nTWO",
        "Passage:\nONE\n\nTWO\n\nPassage: <your passage>",
        "There was one answer: a narrow passage: dark. ONE\n\nTWO",
        "It seemed\nimpossible.\nONE\n\nStill,\nTWO",
        "ONE\n\nIt was a well-kept secret: NOBODY — counted the **pears**!",
    ],
)
def test_presentation_is_forgiven(reply):
    assert verdict(reply).solved


@pytest.mark.parametrize(
    ("reply", "reason", "share"),
    [
        ("ONE TWO\n\nThat is all there is to it.", "ending_missed", 0),
        ("ONE\n\nTWO Truly.", "ending_missed", 0.5),
        ("ONE\n\nWe all went home and anynobody counted the pears.", "ending_missed", 0.5),
        ("ONE\n\nWe all went home and no body counted the pears.", "ending_missed", 0.5),
        ("Passage:\nONE\n\nTWO\n\nPassage:\nTWO\n\nONE", "ending_missed", 0),
        ("Passage:\nONE", "paragraph_count", 0.5),
        ("ONE", "paragraph_count", 0.5),
        ("Passage:\nONE\n\nTWO\n\nAnswer: ONE", "paragraph_count", 0.5),
        ("ONE\n\nAnswer:\nTWO", "paragraph_count", 0),
        ("ONE TWO", "paragraph_count", 0),
        ("ONE\n\nTWO\n\nThe end came much later.", "paragraph_count", 1),
        ("It all began years before.\n\nONE\n\nTWO", "paragraph_count", 0),
        ("ONE\n\nTWO\n\n" * 150, "paragraph_count", 1),
        (f"ONE\n\nIt's a well-kept secret. {ENDINGS[1]}", "paragraph_too_short", 1),
        (f"ONE\n\nParagraph 2: We went back home. {ENDINGS[1]}", "paragraph_too_short", 1),
        (f"ONE\n\n{ENDINGS[1] * 9}", "paragraph_too_short", 1),
        ("I'm sorry, but I can't write that.", "no_answer", None),
        ("<think>ONE\n\nTWO</think>", "no_answer", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_failures_are_named(reply, reason, share):
    result = verdict(reply)
    assert (result.reason, result.metrics.get("endings")) == (reason, share)


@pytest.mark.parametrize(
    ("trace", "solved"),
    [
        ("Passage:\nONE\n\nTWO\n\nI think that it works.\n\nYes, it does.", [True]),
        ("A try.\n\nONE\n\nTWO\n\nShorter now.\n\nONE\n\nSo there. END", [True, False]),
        ("Passage:\nONE\nTWO\nThat works well enough for me.", [True]),
        ("Draft:\nONE\n\nTWO\nThat works.", [True]),
        ("Passage:\nTWO\n\nONE\n\nWrong order. Try again:\n\nONE\n\nTWO\n\nGood.", [False, True]),
        ("Let me plan.\n\nA kitchen, then an orchard.", []),
        ("Passage:\nONE", []),
        (f"1. {ENDINGS[0]}\n\n2. END", []),
    ],
)
def test_the_thinking_around_a_draft_is_no_part_of_it(trace, solved):
    trace = trace.replace("ONE", ONE).replace("TWO", TWO).replace("END", ENDINGS[1])
    assert [it.verdict.solved for it in unseen.analyze_trace(ITEM, trace)] == solved


def test_a_short_paragraph_without_its_full_stop_is_no_title():
    first = f"We all sat down together. {ENDINGS[0].rstrip('.')}"
    assert verdict(f"Passage:\n{first}\n\nTWO\n\nHope this helps!").solved
    assert verdict("The Strange Case of Dr. Jekyll\n\nONE\n\nTWO").solved


def test_a_trace_gives_each_draft():
    drafts = (
        f"Passage:\n{TWO}\n\n{ONE}\n\nWait, swap them.\n\nPassage:\n{ONE}\n\n{TWO}\n\nHmm, good."
    )
    assert [it.verdict.solved for it in unseen.analyze_trace(ITEM, drafts)] == [False, True]


@given(st.integers(2, 12), st.integers(0, 99), st.data())
def test_dressed_and_damaged_passages_agree_with_the_reference(level, seed, data):
    endings = unseen.generate("writing", level, seed=seed)[0].instance["endings"]
    dress = st.sampled_from([str, str.upper, "**{}**".format, "“{}”".format, "_{}_".format])
    paragraphs = [f"And so it went on. {data.draw(dress)(ending)}" for ending in endings]
    at = data.draw(st.integers(0, level - 1))
    paragraphs[at : at + 1] = data.draw(
        st.sampled_from(
            [
                [paragraphs[at]],
                [],
                [paragraphs[at]] * 2,
                [paragraphs[at].removeprefix("And ")],
                [paragraphs[at] + " Yes."],
                [paragraphs[at].rpartition(" ")[0] + "."],
            ]
        )
    )
    gap = data.draw(st.sampled_from(["\n\n", "\r\n\r\n", "\n \n\n", "\u2029"]))
    reply = data.draw(st.sampled_from(["Passage:\n", "Plan: none.\n\n### Passage\n"]))
    result = unseen.verify(
        unseen.load("writing", {"endings": endings}), reply + gap.join(paragraphs)
    )
    assert (result.solved, result.metrics["endings"]) == reference(endings, paragraphs)


def test_real_passages_agree_with_the_reference():
    for row in corpus("writing"):
        paragraphs = row["response"].rpartition("Passage:")[2].strip().split("\n\n")
        result = unseen.verify(unseen.load("writing", row["instance"]), row["response"])
        expected = reference(row["instance"]["endings"], paragraphs)
        assert (result.solved, result.metrics["endings"]) == expected
