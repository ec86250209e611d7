"""A user's own words around ours: a system message, a template and worked examples."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import unseen
from unseen import _core
from unseen._catalog import FRESH, find_puzzle
from unseen._types import InputError
from unseen.models.base import Message
from unseen.models.intents import Intent, Review, Solve
from unseen.strategies.base import Options, Strategy

MOST_SHOTS = 50
# People who are used to Jinja double the braces.
_PLACE = re.compile(r"\{\{ *(prompt|examples) *\}\}|\{ *(prompt|examples) *\}")
_SEED = "worked examples"
_SPARE_DRAWS = 100
# Examples come from the lowest level that is this large, so that a run's items seldom touch them.
_LEVEL_SIZE = 500


def check(strategy: Strategy) -> None:
    options = strategy.options
    if options.shots and not strategy.answers_in_one_reply:
        raise InputError(f"--shots shows whole answers, which {options.strategy} never asks for")
    if options.template is None:
        return
    places = _places(options.template)
    if "prompt" not in places:
        raise InputError("the template must hold {prompt}, where the puzzle goes")
    if "examples" in places and not options.shots:
        raise InputError("the template holds {examples}, so give --shots")


def name(options: Options) -> str:
    """Names a framing: runs that add the same words get the same name. It may be empty."""
    texts = {"system": options.system, "template": options.template}
    parts = [f"{kind} {_digest(text)}" for kind, text in texts.items() if text]
    return ", ".join(parts + [f"{options.shots}-shot"] * bool(options.shots))


class Framing:
    def __init__(self, strategy: Strategy, test_items: Collection[str] = ()) -> None:
        """No example has one of the fingerprints in `test_items`."""
        self._strategy = strategy
        self._options = strategy.options
        self._test_items = frozenset(test_items)
        self._examples: dict[str, str] = {}

    @property
    def changes_prompts(self) -> bool:
        return bool(self._options.template or self._options.shots)

    def apply(self, messages: Sequence[Message], intent: Intent) -> tuple[Message, ...]:
        """A call's messages as they are sent. Only a call for a whole answer gets examples."""
        first, *rest = messages
        if self.changes_prompts:
            whole = isinstance(intent, Solve | Review) and intent.item.puzzle
            first = Message(
                "user", self._fill(first.content, self.examples(whole) if whole else "")
            )
        system = self._options.system
        return (Message("system", system), first, *rest) if system else (first, *rest)

    def examples(self, puzzle: str) -> str:
        """The worked examples, the same for every model and level. No test item is among them."""
        if puzzle not in self._examples:
            wanted = self._options.shots or 0
            shots = list(islice(self._worked(puzzle), wanted))
            if len(shots) < wanted:
                raise InputError(f"{puzzle} has too few items to spare for {wanted} examples")
            numbered = (f"Example {number}\n\n{shot}" for number, shot in enumerate(shots, 1))
            self._examples[puzzle] = "\n\n".join(numbered)
        return self._examples[puzzle]

    def _fill(self, prompt: str, examples: str) -> str:
        template = self._options.template or "{prompt}"
        if examples and "examples" not in _places(template):
            prompt = f"{examples}\n\nNow the puzzle for you to solve.\n\n{prompt}"
        values = {"prompt": prompt, "examples": examples}
        return _PLACE.sub(lambda place: values[place[1] or place[2]], template)

    def _worked(self, puzzle: str) -> Iterator[str]:
        entry, strategy = find_puzzle(puzzle), self._strategy
        large = [level for level, size in entry.sizes.items() if size.count >= _LEVEL_SIZE]
        met = set(self._test_items)
        for level in large or entry.levels:
            generator = _core.Generator(puzzle, FRESH, level, "{}", _SEED)
            for index in range(_SPARE_DRAWS + (self._options.shots or 0)):
                (item,) = generator.draw([index])
                public = _core.public_view(item)
                if public.fingerprint not in met and (solution := unseen.solve(item)):
                    met.add(public.fingerprint)
                    answer = strategy.reword(public, solution.text)
                    yield f"{strategy.prompt(public)}\n\nA right answer:\n{answer}"


def _places(template: str) -> set[str]:
    return {place[1] or place[2] for place in _PLACE.finditer(template)}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
