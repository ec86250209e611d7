"""Each search's order of visits, against a model that follows a table."""

import pytest

import unseen
from tests.support.playing import Script, play
from unseen import _core
from unseen.models.intents import Judge, Propose

ITEM = unseen.load("game24", {"numbers": [4, 9, 10, 13], "target": 24})
STEPS = {
    "a": "4 + 9 = 13",
    "b": "13 - 9 = 4",
    "c": "10 - 4 = 6",
    "d": "4 * 9 = 36",
    "e": "10 + 13 = 23",
    "f": "9 + 13 = 22",
    "g": "4 * 6 = 24",
    "h": "4 + 6 = 10",
    "i": "4 * 4 = 16",
    "A": "9 + 4 = 13",
    "x": "7 + 7 = 14",
}
"""b, c, g solves it, as does c, b, g. A is a written otherwise, and x is illegal."""
NAMES = {_core.read_steps(ITEM, STEPS[name])[0][0]: name for name in reversed(STEPS)}


def path(state):
    return "".join(NAMES[step] for step in _core.steps_taken(state))


def table(proposals, verdicts=None):
    """A proposal is a step's letter, perhaps with a confidence. States are likely by default."""

    def respond(intent):
        if isinstance(intent, Judge):
            return (verdicts or {}).get(path(intent.state), "likely")
        entries = proposals.get(path(intent.state), "").split()
        return "\n".join(f"{STEPS[entry[0]]} {entry[1:]}" for entry in entries)

    return Script(respond)


def asked(model, kind):
    return list(dict.fromkeys(path(intent.state) for intent in model.intents(kind)))


def answered(played):
    nodes, at, steps = played.trace.nodes, played.trace.answer, ""
    while at:
        at, steps = nodes[at].parent, NAMES[nodes[at].step] + steps
    return steps


def test_breadth_first_expands_the_best_of_each_depth():
    proposals = {"": "a d b e", "b": "i c", "d": "e", "bc": "h g"}
    model = table(proposals, {"a": "impossible", "b": "sure", "bc": "sure", "bi": "impossible"})
    played = play("tot-bfs", ITEM, model, breadth=2)
    assert asked(model, Propose) == ["", "b", "d", "bc", "de"]
    assert asked(model, Judge) == ["a", "d", "b", "e", "bi", "bc", "de"]
    assert played.verdict.solved
    assert played.meter.usage.calls == len(model.requests) == 5 + 3 * 7
    assert played.meter.usage.output_tokens == 5 * len(model.requests)
    first = [(node.value, node.ruling, node.fate) for node in played.trace.nodes[1:5]]
    assert first == [
        (0.003, "pruned", "dropped"),
        (3, "kept", "expanded"),
        (60, "kept", "expanded"),
        (3, "moot", "dropped"),
    ]
    assert model.most_in_flight == 12


def test_one_sure_outweighs_three_likely():
    verdicts = iter(["likely"] * 3 + ["impossible", "sure", "impossible"])
    model = table({"": "a b"})
    propose = model.respond
    model.respond = lambda it: next(verdicts) if isinstance(it, Judge) else propose(it)
    play("tot-bfs", ITEM, model, breadth=1)
    assert asked(model, Propose) == ["", "b"]


def test_equivalent_states_merge_and_illegal_steps_are_dropped():
    model = table({"": "a A x b c", "b": "c", "c": "b"})
    played = play("tot-bfs", ITEM, model)
    assert asked(model, Judge) == ["a", "b", "c", "bc"]
    assert [node.fate for node in played.trace.nodes[4:]] == ["expanded", "merged"]
    assert played.trace.illegal == 1


def test_a_value_is_cached_when_a_state_comes_up_again():
    item = unseen.generate("hanoi", level=2, count=1, variant="classic")[0]
    every_move = Script(
        lambda it: "likely" if isinstance(it, Judge) else "\n".join(_core.legal_steps(it.state))
    )
    played = play("tot-bfs", item, every_move, breadth=1)
    judged = [intent.state.key for intent in every_move.intents(Judge)]
    valued = [node for node in played.trace.nodes if node.value]
    assert len(judged) == 3 * len(set(judged)) < 3 * len(valued)


def test_depth_first_follows_confidence_prunes_and_backtracks():
    proposals = {
        "": "b(low) a(certain) x(certain) d(high)",
        "d": "e",
        "b": "i(high) c(low)",
        "bc": "h(certain) g(low)",
    }
    model = table(proposals, {"a": "impossible", "bi": "impossible"})
    played = play("tot-dfs", ITEM, model)
    assert asked(model, Judge) == ["a", "d", "de", "b", "bi", "bc"]
    assert asked(model, Propose) == ["", "d", "de", "b", "bc"]
    assert len(model.intents(Propose)) == 5 * 8
    assert model.most_in_flight == 8
    assert played.verdict.solved


def test_confidence_is_summed_over_samples_but_not_over_repeats():
    repeating = "\n".join([f"{STEPS['d']} (high)"] * 9)
    samples = iter([f"{STEPS['a']} (certain)", repeating, *[f"{STEPS['b']} (medium)"] * 6])
    model = Script(lambda it: "impossible" if isinstance(it, Judge) else next(samples))
    play("tot-dfs", ITEM, model)
    assert asked(model, Judge) == ["b", "a", "d"]


def test_depth_first_tries_three_children_and_answers_with_the_deepest():
    model = table({"": "a d e b", "d": "e"})
    played = play("tot-dfs", ITEM, model)
    assert asked(model, Propose) == ["", "a", "d", "de", "e"]
    assert answered(played) == "de"
    assert not played.verdict.solved


ABLATED = {"": "a d b", "d": "e", "b": "c", "bc": "g"}, {"a": "impossible"}


def test_without_pruning_nothing_is_judged():
    model = table(*ABLATED)
    assert play("tot-dfs", ITEM, model, no_prune=True).verdict.solved
    assert asked(model, Propose) == ["", "a", "d", "de", "b", "bc"]
    assert not model.intents(Judge)


def test_without_backtracking_a_dead_end_is_the_end():
    model = table(*ABLATED)
    assert answered(play("tot-dfs", ITEM, model, no_backtrack=True)) == "de"
    assert asked(model, Propose) == ["", "d", "de"]


@pytest.mark.parametrize("strategy", ["tot-bfs", "tot-dfs"])
def test_a_finished_state_is_compared_with_the_goal_not_judged(strategy):
    model = table({"": "b", "b": "c", "bc": "h"}, {"bch": "sure"})
    played = play(strategy, ITEM, model)
    assert asked(model, Judge) == ["b", "bc"]
    assert played.verdict.outcome == "wrong"


@pytest.mark.parametrize("strategy", ["tot-bfs", "tot-dfs"])
def test_the_node_cap_leaves_the_best_so_far(strategy):
    model = table({"": "b", "b": "c", "bc": "g"})
    played = play(strategy, ITEM, model, max_nodes=2)
    assert asked(model, Propose) == ["", "b"]
    assert answered(played) == "bc"


def test_the_call_cap_leaves_the_best_so_far():
    model = table({"": "a b d"}, {"b": "sure"})
    assert answered(play("tot-bfs", ITEM, model, max_calls=7)) == "b"
    assert len(model.requests) == 7


@pytest.mark.parametrize("strategy", ["tot-bfs", "tot-dfs"])
def test_a_garbled_reply_costs_only_its_branch(strategy):
    model = table({"": "a b", "b": "c", "bc": "g"}, {"a": "\0\ud800[[[", "b": "<think>"})
    assert play(strategy, ITEM, model).verdict.solved
