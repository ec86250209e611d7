"""Reads judgements, confidences, votes and ratings the way models write them.

Steps and answers are the core's to read. What can't be read is None, and never a guess.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from unseen import _core
from unseen.models.base import Completion

Judgement = Literal["sure", "likely", "impossible"]

_CONFIDENCES = {"certain": 1.0, "high": 0.5, "medium": 0.2, "low": 0.1}
_JUDGEMENTS: dict[str, Judgement] = {
    "sure": "sure",
    "likely": "likely",
    "maybe": "likely",
    "not sure": "likely",
    "unsure": "likely",
    "not impossible": "likely",
    "impossible": "impossible",
    "not possible": "impossible",
    "likely impossible": "impossible",
    "unlikely": "impossible",
    "not likely": "impossible",
}
_WORD = "|".join(sorted(_JUDGEMENTS, key=len, reverse=True))
# A conclusion sits at one end of a reply, and a model that loops can write megabytes between.
_ENDS = 4000
_MARKUP = re.compile(r"\\(?:boxed|text\w{0,2}|math\w\w)|</?\w{1,12}>|[*_`#$\"{}\[\]\\|“”]")
_ECHO = re.compile(rf"\b(?:{_WORD})(?:'? ?(?:,|/|,? or) ?'?(?:{_WORD})\b)+")
_LINK = r"(?: is| would be)?\W{0,6}"
_LABELLED = re.compile(
    rf"\b(?:verdict|judge?ment|answer|conclusion|evaluation){_LINK}(?:it is |it's )?({_WORD})\b"
)
_ALONE = re.compile(rf"^\W{{0,6}}({_WORD})\W{{0,6}}$", re.MULTILINE)
_CLOSING = re.compile(rf"(?<!make )(?<!to be )(?<!n't )\b({_WORD})\W{{0,6}}\Z")
_OPENING = re.compile(rf"\A\W{{0,6}}(?!sure[,!])({_WORD}) ?[-.,:;!(–—]")
_STATED = re.compile(rf"(?:\bis|\bit's|\bseems|\blooks) (?:\w+ly |therefore )??({_WORD})\b")
_HEADING = re.compile(
    r"^[ \t>*_#]{0,8}(?:(?:my|next|final) ){0,2}(?:steps|moves|proposals)[*_ ]{0,4}(?::|=|$)",
    re.IGNORECASE | re.MULTILINE,
)
_CONFIDENCE = re.compile(rf"\b({'|'.join(_CONFIDENCES)})\b")
_NUMBER = r"(\d{1,3}(?:\.\d{1,3})?)(?!\d)"
_CHOICE = r"(?:(?:choice|option|plan|passage|answer|number) ?)?"
_VOTES = (
    rf"(?m)^\W{{0,6}}best ?:\W{{0,6}}{_CHOICE}{_NUMBER}",
    rf"\b(?:best|vote|winner|choose|pick)(?: [a-z]{{3,9}})??{_LINK}{_CHOICE}{_NUMBER}",
    rf"\b(?:choice|option|plan|passage) {_NUMBER} is (?:the )?(?:best|most)\b",
    rf"(?m)^\W{{0,6}}{_CHOICE}{_NUMBER}\W{{0,6}}\Z",
)
_RATINGS = (
    rf"(?m)^\W{{0,6}}rating ?:\W{{0,6}}{_NUMBER}",
    rf"\b(?:rating|score|coherenc[ey]|rate (?:it|this))(?: of| as)?{_LINK}(?:an? )?{_NUMBER}",
    rf"(?<![\d.]){_NUMBER} ?(?:/|out of) ?10\b",
    rf"(?m)^\W{{0,6}}{_NUMBER}\W{{0,6}}\Z",
)
_CLOSING_OPINION = re.compile(r"\b(?:answer|solution) is (\w+)\W{0,6}\Z")
_SCALE = re.compile(r"\(?\b1 ?(?:-|–|to) ?10\b\)?")


def visible(text: str) -> str:
    """A reply without its thinking."""
    return _core.split_thinking(text)[1].strip()


def judgement(reply: Completion) -> Judgement | None:
    """A labelled verdict beats one on a line of its own, which beats one in a sentence."""
    text = _ECHO.sub("", _plain(reply))
    found = _LABELLED.findall(text) or _ALONE.findall(text)
    # Reasoning that was cut off has not concluded.
    if not found and not reply.unfinished:
        last_sentence = re.split(r"[.!?]\s|\n", text)[-1]
        found = _CLOSING.findall(text) or _OPENING.findall(text) or _STATED.findall(last_sentence)
    return _JUDGEMENTS[found[-1]] if found else None


def approves(reply: Completion) -> bool:
    """Whether a review ends by calling the answer under review correct."""
    text = _plain(reply)
    verdicts = re.findall(rf"\bverdict{_LINK}(\w+)", text) or _CLOSING_OPINION.findall(text)
    return bool(verdicts) and verdicts[-1] in ("correct", "right")


def vote(reply: Completion, choices: int) -> int | None:
    """An index from 0."""
    number = _number(_plain(reply), _VOTES)
    return int(number) - 1 if number is not None and number in range(1, choices + 1) else None


def rating(reply: Completion) -> float | None:
    number = _number(_SCALE.sub("", _plain(reply)), _RATINGS)
    return number if number is not None and 1 <= number <= 10 else None


def steps(item: _core.Item, reply: Completion) -> list[tuple[str, float]]:
    """Each step with the confidence on its line, or the lowest.

    Where a heading announces steps, those in the reasoning before it are left out.
    """
    text = _with_plain_breaks(visible(reply.text))
    if reply.unfinished:
        # Half a line can read as another step. The moves of a list that never closed still count.
        text, _, half = text.rpartition("\n")
        text += "\n" + half[: half.rfind("]") + 1]
    found = _core.read_steps(item, text)
    if not found and reply.unfinished:
        found = _core.read_steps(item, f"{text.rstrip(', ')}]")
    if not found:
        return []
    lines = text.split("\n")
    first = _heading(lines, found)
    confidences = {at: _confidence(lines[at]) for at in {at for _, at in found}}
    return [(step, confidences[at]) for step, at in found if at >= first]


def turn(item: _core.Item, text: str) -> tuple[list[str], str]:
    """The steps of a reply that has no thinking, and its text from their heading on."""
    text = _with_plain_breaks(text)
    found, lines = _core.read_steps(item, text), text.split("\n")
    first = _heading(lines, found) if found else 0
    return [step for step, at in found if at >= first], "\n".join(lines[first:])


def with_answers(
    item: _core.Item, replies: Iterable[Completion | None]
) -> list[tuple[Completion, str]]:
    """Each reply that has an answer, with its canonical form. Cut-off ones are a last resort."""
    forms = ((it, _core.canonical_answer(item, it.text)) for it in replies if it)
    found = [(reply, form) for reply, form in forms if form is not None]
    return [pair for pair in found if not pair[0].unfinished] or found


def claims_impossible(item: _core.Item, reply: Completion) -> bool:
    return _core.canonical_answer(item, reply.text) == _core.IMPOSSIBLE_REPLY


def _with_plain_breaks(text: str) -> str:
    """The core numbers lines at any kind of break, so each kind must become a newline here too."""
    return "\n".join(text.splitlines())


def _heading(lines: list[str], found: list[tuple[str, int]]) -> int:
    """The last line that announces steps and has some after it, or else the first line."""
    return next((at for at in range(found[-1][1], -1, -1) if _HEADING.match(lines[at])), 0)


def _confidence(line: str) -> float:
    found = _CONFIDENCE.findall(line.lower())
    return _CONFIDENCES[found[-1] if found else "low"]


def _plain(reply: Completion) -> str:
    """In lower case, with no thinking, markup or runs of spaces."""
    text = visible(reply.text)
    if len(text) > 2 * _ENDS:
        text = f"{text[:_ENDS]} … {text[-_ENDS:]}"
    text = _MARKUP.sub(" ", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _number(text: str, patterns: tuple[str, ...]) -> float | None:
    """The last match of the first pattern that has one."""
    found = next(filter(None, (re.findall(pattern, text) for pattern in patterns)), None)
    return None if found is None else float(found[-1])
