"""The Rust extension. `unseen` re-exports the public classes; the rest is private."""

from collections.abc import Sequence
from typing import Any, Literal, final

from unseen._types import Outcome

__version__: str
IMPOSSIBLE_REPLY: str
MAX_REPLY_BYTES: int
PLUGIN_GRADER_VERSION: int
PLUGIN_LABEL: str
MAX_INSTANCE_BYTES: int

@final
class Item:
    """One question of a puzzle. It can't be changed, and can be pickled or used as a dict key."""

    @property
    def puzzle(self) -> str: ...
    @property
    def level(self) -> int: ...
    @property
    def prompt(self) -> str:
        """The text to send to a model: the rules, the question and the answer format."""
    @property
    def instance(self) -> dict[str, Any]:
        """JSON data from which `unseen.load` makes the item again. It may hold the answer."""
    @property
    def fingerprint(self) -> str:
        """32 hex digits that identify it. Items that differ only by a symmetry have the same."""
    @property
    def optimal_length(self) -> int | None:
        """The number of steps in a shortest solution, or None if that isn't proved."""

@final
class Solution:
    @property
    def text(self) -> str:
        """A reply that passes."""
    @property
    def length(self) -> int:
        """Its number of steps."""

@final
class Verdict:
    @property
    def solved(self) -> bool: ...
    @property
    def outcome(self) -> Outcome: ...
    @property
    def first_error(self) -> int | None:
        """The number of the first illegal step, from 1. None unless the outcome is `illegal`."""
    @property
    def valid_steps(self) -> int:
        """How many steps at the start of the answer are legal."""
    @property
    def reason(self) -> str:
        """The exact cause, as a code that never changes. docs/grading.md lists the codes."""
    @property
    def message(self) -> str:
        """The cause, for people to read. Its wording may change."""
    @property
    def metrics(self) -> dict[str, float]:
        """Figures such as `length`, the number of steps in the answer. Whole numbers are ints."""
    @property
    def found_by(self) -> str | None:
        """How the answer was found: "marker", "code_block" or "guess". None if it wasn't."""
    def to_dict(self) -> dict[str, Any]: ...
    def __bool__(self) -> bool: ...

@final
class Violation:
    """A step that broke a rule, or couldn't be read."""

    @property
    def step(self) -> int:
        """The number of the step, from 1."""
    @property
    def reason(self) -> str: ...
    @property
    def message(self) -> str: ...

@final
class State:
    """The position after some steps. If one broke a rule, it is the position just before that."""

    @property
    def text(self) -> str:
        """The position, written for a model to read."""
    @property
    def key(self) -> str:
        """A string that is equal for equivalent positions of one item."""
    @property
    def is_goal(self) -> bool: ...
    @property
    def violation(self) -> Violation | None: ...
    @property
    def metrics(self) -> dict[str, float]: ...

@final
class Candidate:
    """A solution tried inside a thinking trace."""

    @property
    def position(self) -> float:
        """How far through the thinking this answer first ends, from 0 to 1."""
    @property
    def verdict(self) -> Verdict: ...

@final
class Generator:
    """The items of one (puzzle, variant, level, parameters) under one seed."""

    def __new__(
        cls, puzzle: str, variant: str, level: int, parameters: str, seed: str
    ) -> Generator:
        """`parameters` is JSON text; a table parameter is a list of rows of strings."""
    @property
    def parameters(self) -> str:
        """Canonical JSON: sorted keys, defaults left out, a table as "blake3:<hex>"."""
    @property
    def size(self) -> tuple[float, bool] | None:
        """(distinct items, whether that is exact), or None when unknown."""
    def draw(self, indices: Sequence[int]) -> list[Item]:
        """Independent draws, which may repeat."""
    def batch(self, count: int, exclude: Sequence[str] = ...) -> list[tuple[int, Item]]:
        """(index, item), with no fingerprint twice until the level runs out, and none excluded."""
    def stream(self, count: int, exclude: Sequence[str], shard: tuple[int, int]) -> LongBatch:
        """The same batch in flat memory. Shard (i, n) makes only the draws i, i + n and so on."""

@final
class LongBatch:
    def take(self, most: int) -> list[Item]:
        """The next items, and none once the count is reached."""
    @property
    def tally(self) -> tuple[int, int, int]:
        """(draws, different items among them, items given again because the level ran out)."""

def built_in_names() -> list[str]: ...
def catalog() -> str: ...
def load(puzzle: str, instance: str) -> Item: ...
def solve(item: Item) -> Solution | None:
    """A solution, or None if it is proved that there is none.

    Raises BudgetError if the search gives up, as it may on a large item from `load`.
    """

def verify(
    item: Item,
    reply: str | None,
    finish_reason: str | None = None,
    starts_in_thinking: bool = False,
    *,
    markers: Sequence[str] | None = None,
) -> Verdict:
    """Grade one reply. Any text gets a verdict, and None counts as an empty reply.

    Pass the provider's `finish_reason`, so that a reply that was cut off is reported as such. Set
    `starts_in_thinking` if the chat template has already opened the thinking tag. `markers` adds a
    model family's own tokens, such as "thinking=<plan>...</plan>". See docs/grading.md.
    """

def verify_many(
    items: Sequence[Item],
    replies: Sequence[str | None],
    finish_reasons: Sequence[str | None],
    starts_in_thinking: bool,
    *,
    markers: Sequence[str] | None = None,
) -> list[Verdict]: ...
def analyze_trace(
    item: Item, thinking: str | None, *, markers: Sequence[str] | None = None
) -> list[Candidate]:
    """Each distinct answer that the thinking tries, in order, with its verdict."""

def split_thinking(
    reply: str, starts_in_thinking: bool = False, *, markers: Sequence[str] | None = None
) -> tuple[str, str]:
    """(the thinking, the rest)."""

def usual_finish_reason(finish_reason: str) -> str:
    """Every word for a cap becomes "length", and every word for a filter "content_filter"."""

def encode_grading(
    verdict: Verdict, candidates: Sequence[Candidate], search_json: str
) -> tuple[bytes, bytes]:
    """A serialised `Grading`, and a `SubmitAttemptsResponse` whose one result holds the verdict."""

def measure_fields(messages: Sequence[bytes]) -> dict[int, list[Any]]:
    """For each field number that any message has, its value in each, or a text's bytes, or None."""

def restore_solution(text: str, length: int) -> Solution: ...
def restore_verdict(
    outcome: str,
    reason: str,
    message: str,
    first_error: int | None,
    valid_steps: int,
    metrics: dict[str, float],
    found_by: str | None,
) -> Verdict: ...
def restore_candidate(position: float, verdict: Verdict) -> Candidate: ...
def restore_violation(step: int, reason: str, message: str) -> Violation: ...
def restore_state(
    item: Item, steps: Sequence[str], violation: tuple[str, str, int | None] | None
) -> State: ...
def instance_json(item: Item) -> str: ...
def public_view(item: Item) -> Item:
    """The item as it is served: no solution in its instance, and none behind its fingerprint."""

def planted(item: Item) -> str | None:
    """The plan that a generated item carries privately, as a reply. A public view has none."""

def with_planted(item: Item, reply: str) -> Item:
    """An equal item that carries the plan in `reply`, which must solve it."""

def drawn_rules(item: Item) -> list[str]:
    """The rules that were drawn for this item, each as its prompt words it."""

def broken_rule(state: State) -> int | None:
    """The index in `drawn_rules` of the rule that the state's violation broke."""

def move_limit(item: Item) -> int | None:
    """The most steps that a right answer may have."""

def may_be_impossible(item: Item) -> bool:
    """Whether its prompt says that it may have no solution."""

def reveals_part(item: Item) -> bool:
    """Whether its prompt gives part of the answer away."""

def has_goal(item: Item) -> bool:
    """False for a public view that keeps its goal secret."""

def statement(item: Item) -> str:
    """The prompt without its answer format."""

def answer_format(item: Item) -> str: ...
def algorithm_prompt(item: Item) -> str:
    """The prompt with the solving algorithm; InputError where the puzzle has none."""

def disguised_prompt(item: Item) -> str:
    """The prompt in made-up words; InputError where the puzzle has no such form."""

def in_disguise(item: Item, text: str) -> str:
    """Other text of ours about the item, such as a state, in the words of `disguised_prompt`."""

def solution_count(item: Item) -> int | None:
    """Up to a limit. None where the count isn't what makes an item hard."""

def canonical_answer(item: Item, reply: str) -> str | None:
    """The answer that would be graded, as a reply in standard form. Works on a public view."""

def step_format(item: Item) -> str:
    """Tells a model how to write one step. Like all that follows, for stepwise puzzles only."""

def start(item: Item) -> State: ...
def advance(state: State, steps: Sequence[str]) -> State:
    """Play one step a string, up to the first that is unreadable or illegal."""

def read_steps(item: Item, text: str) -> list[tuple[str, int]]:
    """Every step that free text holds, in order: (standard form, 0-based line)."""

def replay(item: Item, reply: str) -> State | None:
    """Where the graded answer of a reply leads, if it can be played."""

def steps_taken(state: State) -> list[str]: ...
def is_final(state: State) -> bool:
    """Nothing is left to do: the goal, one number left, or a full grid."""

def legal_steps(state: State) -> list[str] | None: ...
def stray_step(state: State, seed: int) -> str | None:
    """A random plausible step: legal, where the legal ones can be listed."""

def plan(state: State) -> list[str] | None:
    """Steps to the goal; None if there are none; BudgetError if the solver can't tell."""

def solvable(state: State) -> Literal["yes", "no", "unknown"]: ...
def answer(item: Item, steps: Sequence[str]) -> str:
    """The reply that submits these steps. Judge steps with `advance`, never by grading this.

    An expression can't show every step or its stated result, so it may pass where they don't.
    """

def answer_so_far(state: State) -> str:
    """The reply that submits the steps taken. If they stop short, it still breaks no rule."""

def parts(state: State) -> list[str]:
    """Open pieces that can be judged one by one, such as a crossword's entries; often none."""

def drawing(state: State) -> list[tuple[float, float, float, float, str, str]]:
    """Boxes (x, y, width, height, label, tone), y downwards, one unit to a cell.

    Tones: plain, red, blue, dark, frame (scenery), text (a label with no box).
    """
