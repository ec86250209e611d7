"""Each family's thinking, ends and calls to tools, and the markers that an operator adds."""

import pytest

import unseen
from unseen import _core
from unseen.integrations.rewards import compute_score, make_trl_reward

PUZZLES = [puzzle.name for puzzle in unseen.catalog()]
ITEM = unseen.load("game24", {"numbers": [2, 5, 7, 11], "target": 44})
RIGHT, WRONG = "5 * 7 + 11 - 2", "2 + 5 + 7 + 11"
# What opens thinking, what stands between it and the answer, and what follows the answer.
FAMILIES = {
    "DeepSeek": ("<think>", "</think>", "<\uff5cend▁of▁sentence\uff5c>"),
    "Gemini": ("<thought>", "</thought>", ""),
    "Mistral": ("[THINK]", "[/THINK]", "</s>"),
    "gpt-oss": (
        "<|channel|>analysis<|message|>",
        "<|end|><|start|>assistant<|channel|>final<|message|>",
        "<|return|>",
    ),
    "gpt-oss with a format": (
        "<|start|>assistant<|channel|>analysis<|message|>",
        "<|end|>\n<|start|>assistant<|channel|>final <|constrain|>text<|message|>",
        "<|end|>",
    ),
    "gpt-oss stripped": ("analysis", "assistantfinal", ""),
    "GLM": ("<think>", "</think><|begin_of_box|>", "<|end_of_box|><|user|>"),
    "Kimi VL": ("◁think▷", "◁/think▷", "[EOS]"),
    "Kimi K3": (
        "<|open|>think<|sep|>",
        "<|close|>think<|sep|><|open|>response<|sep|>",
        "<|close|>response<|sep|><|close|>message<|sep|>",
    ),
    "Gemma 4": ("<|channel>thought\n", "<channel|>", "<turn|>"),
    "Cohere": ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"),
    "Seed-OSS": ("<seed:think>", "</seed:think>", "<seed:eos>"),
    "MiniMax M3": ("<mm:think>", "</mm:think>", "[e~["),
    "Hunyuan 3": ("<think:opensource>", "</think:opensource>", ""),
    "Hunyuan 4": ("<think:6124c78e>", "</think:6124c78e>", "<\uff5chy_eos:6124c78e\uff5c>"),
    "MedGemma": ("<unused94>thought\n", "<unused95>", "<end_of_turn>"),
    "ERNIE": ("<think>", "</think>\n<response>\n", "\n</response>"),
    "LongCat": ("<longcat_think>", "</longcat_think>", ""),
    "Apertus": ("<|inner_prefix|>", "<|inner_suffix|>", "<|assistant_end|>"),
    "Solar Open": ("<|think|>", "<|end|><|begin|>assistant<|content|>", "<|end|>"),
    "Solar Open 2": ("<|think:start|>", "<|think:end|>", ""),
    "Inkling": (
        "<|message_model|><|content_thinking|>",
        "<|end_message|><|message_model|><|content_text|>",
        "<|end_message|>",
    ),
    "Muse": (" to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>", "<|eot|>"),
    "PLaMo": ("<|plamo:begin_think:plamo|>", "<|plamo:end_think:plamo|>", "<|plamo:tag|>"),
    "Pangu": ("[unused16]", "[unused17]", "[unused10]"),
    "K2 Horizon": ("<ifm|think_fast>", "</ifm|think_fast>", ""),
    "Granite": ("Here is my thought process:", "Here's my response:", "<|end_of_text|>"),
    "Apriel": (
        "Here are my reasoning steps:\n",
        "\n[BEGIN FINAL RESPONSE]\n",
        "\n[END FINAL RESPONSE]<|end|>",
    ),
    "HyperCLOVA X": ("/think\n", "<|im_end|>\n<|im_start|>assistant\n", "<|im_end|>"),
}
RARER_ENDS = [
    *("<|calls|>", "<|tool_response>", "<|message_sep|>", "<|turn_end|>", "<sep>", "<用户>"),
    *("<|ifm|im_end|>", "<|ifm|endoftext|>", "<|maxwell_end|>", "<end_of_sentence>"),
    *("</assistant>", "</longcat_s>", "<\uff5chy_eos\uff5c>", "<\uff5chy_eos:opensource\uff5c>"),
]
OWN = ["thinking=<plan>...</plan>", "end=<|halt|>", "answer=Verdict:", "answer=((...))"]


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_no_family_has_its_thinking_graded(puzzle):
    (item,) = unseen.generate(puzzle, 4, seed=0)
    right = unseen.solve(item).text
    for family, (opens, closes, ends) in FAMILIES.items():
        draft = f"{opens}First try.\n{right}\n"
        assert unseen.verify(item, f"{opens}Answer: impossible{closes}{right}{ends}"), family
        assert unseen.verify(item, f"{draft}{closes}Sorry.{ends}").reason == "no_answer", family
        assert unseen.verify(item, draft).reason == "thinking_not_closed", family


@pytest.mark.parametrize("family", FAMILIES)
def test_thinking_is_split_off_and_never_rewarded(family):
    opens, closes, ends = FAMILIES[family]
    thinking, _ = _core.split_thinking(f"{opens}So {WRONG}{closes}{RIGHT}{ends}")
    assert [it.verdict.solved for it in unseen.analyze_trace(ITEM, thinking)] == [False]
    assert compute_score("game24", f"{opens}Answer: {RIGHT}", ITEM.instance) == 0


@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - {"Granite", "HyperCLOVA X"}))
@pytest.mark.parametrize("opened", [False, True])
def test_the_template_may_have_opened_the_thinking(family, opened):
    _, closes, ends = FAMILIES[family]
    reply = f"Answer: {WRONG}{closes}{RIGHT}{ends}"
    assert compute_score("game24", reply, ITEM.instance, starts_in_thinking=opened) == 1


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>I could write [/THINK] or </thought>.\nAnswer: {RIGHT}",
        f"<think>Hmm<|endoftext|></think>Answer: {RIGHT}",
        f"[THINK]Hmm<|end|>Answer: {RIGHT}",
        f"[THINK]a[/THINK]Let me see.[THINK]Answer: {RIGHT}",
    ],
)
def test_only_its_own_token_closes_thinking(reply):
    assert unseen.verify(ITEM, reply).reason == "thinking_not_closed"


@pytest.mark.parametrize(
    "lead",
    [
        "analysis of the numbers:",
        "Analysis",
        "Here's my thought process:",
        "Try <s>1 + 1</s>, no.",
        "<think: which pair?>",
    ],
)
def test_ordinary_words_open_no_thinking(lead):
    assert unseen.verify(ITEM, f"{lead}\nAnswer: {RIGHT}").solved


@pytest.mark.parametrize(
    "token",
    [
        "<|endoftext|>",
        "<|im_end|>",
        "<|eot_id|>",
        "<|end|>",
        "</s>",
        "<eos>",
        "<end_of_turn>",
        *RARER_ENDS,
    ],
)
def test_text_after_the_end_is_not_read(token):
    assert unseen.verify(ITEM, f"Answer: {RIGHT}{token}\n<think>a</think>Answer: {WRONG}").solved
    assert not unseen.verify(ITEM, f"Answer: {WRONG}{token}\nAnswer: {RIGHT}").solved


@pytest.mark.parametrize(
    "call",
    [
        '<tool_call>{"name": "calc", "arguments": {"answer": "RIGHT"}}</tool_call>',
        '[TOOL_CALLS]calc[ARGS]{"text": "RIGHT"}',
        "<tool_calls:6124c78e><tool_call:6124c78e>RIGHT</tool_call:6124c78e></tool_calls:6124c78e>",
        "<zyphra_tool_call>RIGHT</zyphra_tool_call>",
        "<longcat_tool_call>RIGHT</longcat_tool_call>",
        "<\uff5ctool_calls_begin\uff5c>RIGHT<\uff5ctool_calls_end\uff5c>",
        "<\uff5cGCML\uff5ctool_calls>RIGHT",
        "<|message_model|>calc<|content_invoke_tool_text|>RIGHT<|end_message|>",
        "<|python_tag|>RIGHT<|eom_id|>",
        "<|channel|>analysis to=python code<|message|>RIGHT<|call|>",
        "analysisLet me run it.assistantanalysis to=python codeRIGHT",
        '{"name": "solve", "parameters": {"target": 44}}',
        "```tool_code\nsolve(44)\n```",
    ],
)
def test_a_call_to_a_tool_is_no_answer(call):
    verdict = unseen.verify(ITEM, call.replace("RIGHT", RIGHT))
    assert (verdict.outcome, verdict.reason, verdict.found_by) == ("no_answer", "tool_call", None)


def test_an_answer_after_a_call_counts():
    assert unseen.verify(ITEM, f"<tool_call>{WRONG}</tool_call>\nAnswer: {RIGHT}").solved
    assert unseen.verify(ITEM, "", "tool_calls").reason == "tool_call"


@pytest.mark.parametrize(
    ("reply", "solved"),
    [
        (f"<plan>Answer: {RIGHT}", False),
        (f"<plan>Answer: {WRONG}</plan>{RIGHT}", True),
        (f"Answer: {WRONG}<|halt|>Answer: {RIGHT}", False),
        (f"Verdict: {RIGHT}\n\nNot {WRONG}", True),
        (f"(({WRONG})) or {RIGHT}", False),
    ],
)
def test_an_operator_adds_markers(reply, solved):
    assert unseen.verify(ITEM, reply).solved != solved
    assert unseen.verify(ITEM, reply, markers=OWN).solved == solved
    assert unseen.verify_many([ITEM], [reply], markers=OWN)[0].solved == solved
    assert make_trl_reward(markers=OWN)(None, [reply], "game24", ITEM.instance) == [solved]


def test_a_trace_is_read_with_the_markers():
    trace = f"{WRONG}<|halt|>{RIGHT}"
    assert len(unseen.analyze_trace(ITEM, trace)) == 2
    assert len(unseen.analyze_trace(ITEM, trace, markers=OWN)) == 1


@pytest.mark.parametrize(
    "marker",
    ["<plan>", "thinking=<plan>", "thinking=##...##", "end=", "end=aa...bb", "box=[[...]]"],
)
def test_a_bad_marker_is_refused(marker):
    with pytest.raises(unseen.InputError, match=r"thinking=OPEN\.\.\.CLOSE"):
        unseen.verify(ITEM, RIGHT, markers=[marker])
