"""The operators puzzle against a slow, plain reference."""

import ast
import json
import operator
import pickle
from itertools import permutations
from math import isqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen
from tests.support.plans import moves_of
from unseen import _core

LIMIT = 10**15
EXAMPLE = {
    "numbers": [3, 5, 8],
    "target": 15,
    "operators": {"P": "2*a + b", "Q": "a*b - 3"},
    "modulus": 31,
}
LEVELS = next(it.levels for it in unseen.catalog() if it.name == "operators")
SIGNS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}


def load(**changes):
    return unseen.load("operators", EXAMPLE | changes)


def reply(moves):
    return f"moves = {json.dumps(moves, ensure_ascii=False)}"


def value_of(node, a, b):
    match node:
        case ast.BinOp(left, sign, right):
            return SIGNS[type(sign)](value_of(left, a, b), value_of(right, a, b))
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, a, b)
        case ast.Name(name):
            return {"a": a, "b": b}[name]
    return node.value


def play(instance, left, move):
    """The numbers after the move, or the reason why it is illegal."""
    a, name, b = move
    if name not in instance["operators"]:
        return "no_such_operator"
    left = list(left)
    for number in (a, b):
        if number not in left:
            return "number_not_left"
        left.remove(number)
    result = value_of(ast.parse(instance["operators"][name], mode="eval").body, a, b)
    if instance.get("modulus"):
        result %= instance["modulus"]
    return [*left, result] if abs(result) < LIMIT else "result_too_large"


def judge(instance, moves):
    left = instance["numbers"]
    for number, move in enumerate(moves, 1):
        left = play(instance, left, move)
        if isinstance(left, str):
            return "illegal", left, number
    if left == [instance["target"]]:
        return "solved", "solved", None
    return "wrong", "wrong_value" if len(left) == 1 else "numbers_left", None


def legal(instance, left):
    moves = {(a, name, b) for a, b in permutations(left, 2) for name in instance["operators"]}
    return {move: after for move in moves if isinstance(after := play(instance, left, move), list)}


def reachable(instance, left):
    if len(left) == 1:
        return set(left)
    return set().union(*(reachable(instance, after) for after in legal(instance, left).values()))


numbers = st.integers(-9, 9) | st.integers(1 - LIMIT, LIMIT - 1)
formulas = st.recursive(
    st.sampled_from(["a", "b", "a", "b", "0", "2", "7", "a*a*b", str(LIMIT - 1)]),
    lambda inner: (
        st.tuples(inner, st.sampled_from([" + ", "-", "*"]), inner).map("".join)
        | inner.map("({})".format)
        | inner.map("-{}".format)
    ),
    max_leaves=8,
).filter(lambda text: len(text) <= 200 and text.count("(") <= 20)
instances = st.fixed_dictionaries(
    {
        "numbers": st.lists(numbers, min_size=2, max_size=4),
        "target": st.integers(0, 1),
        "operators": st.dictionaries(st.sampled_from("PQ@"), formulas, min_size=1, max_size=2),
    },
    optional={"modulus": st.integers(2, 40) | st.integers(2, LIMIT)},
)


@given(instances, st.data())
def test_a_verdict_is_the_references(instance, data):
    left, moves = instance["numbers"], []
    for _ in range(data.draw(st.integers(1, len(left)))):
        held = st.sampled_from(left)
        strays = st.tuples(held | numbers, st.sampled_from("PQ@Z"), held)
        is_stray = not (options := legal(instance, left)) or data.draw(st.integers(0, 5)) == 5
        moves.append(data.draw(strays if is_stray else st.sampled_from(sorted(options))))
        left = options.get(moves[-1], left)
    if len(left) == 1 and data.draw(st.booleans()):
        instance["target"] = left[0]
    verdict = unseen.verify(unseen.load("operators", instance), reply(moves))
    assert (verdict.outcome, verdict.reason, verdict.first_error) == judge(instance, moves)


@given(instances, st.data())
def test_the_solver_and_the_moves_on_offer_are_the_references(instance, data):
    targets = reachable(instance, instance["numbers"])
    instance["target"] = data.draw(st.sampled_from([0, 1, *sorted(targets)]))
    item = unseen.load("operators", instance)
    offered = [tuple(json.loads(step)) for step in _core.legal_steps(_core.start(item))]
    assert sorted(offered) == sorted(legal(instance, instance["numbers"]))
    if instance["target"] in targets:
        assert judge(instance, moves_of(item))[0] == "solved"
    else:
        assert unseen.solve(item) is None


@pytest.mark.parametrize(
    ("formula", "modulus", "target"),
    [
        ("a*a*a*a - b*b*b*b + 1", None, 1),
        ("-a", None, 1 - LIMIT),
        ("*".join("a" * 99), LIMIT, LIMIT - 1),
        ("-a*a*a*b", 1_000_003, -((LIMIT - 1) ** 4) % 1_000_003),
    ],
)
def test_only_the_number_put_back_must_be_small(formula, modulus, target):
    big = LIMIT - 1
    item = load(numbers=[big, big], operators={"P": formula}, modulus=modulus, target=target)
    assert unseen.verify(item, reply([[big, "P", big]])).solved


@pytest.mark.parametrize("formula", ["a + b", "-a - b", "a*a*a*a*a"])
def test_a_result_at_the_limit_names_its_rule(formula):
    item = load(numbers=[LIMIT - 1, 1], operators={"P": "b", "Q": formula}, modulus=None)
    state = unseen.simulate(item, [f'[{LIMIT - 1}, "Q", 1]'])
    assert state.violation.reason == "result_too_large"
    assert _core.drawn_rules(item)[_core.broken_rule(state)] == f"a Q b = {formula}"


@pytest.mark.parametrize("level", LEVELS)
def test_a_generated_item_keeps_its_plan_to_itself(level):
    for item in unseen.generate("operators", level, 5, seed=1):
        instance, moves = item.instance, moves_of(item)
        assert judge(instance, moves)[0] == "solved"
        assert set(instance) - {"modulus"} == {"numbers", "target", "operators"}
        assert instance["numbers"] == sorted(set(instance["numbers"]))
        assert item.optimal_length == len(moves) == level - 1
        assert _core.planted(_core.public_view(item)) is None
        assert moves_of(pickle.loads(pickle.dumps(item))) == moves
        copy = unseen.load("operators", instance)
        for text in [reply(moves), reply(moves[1:]), reply(moves[:-1]), "impossible", item.prompt]:
            assert unseen.verify(copy, text) == unseen.verify(item, text)
            assert unseen.verify(copy, text).solved == (text == reply(moves))


def test_moduli_are_primes_that_grow_with_the_level():
    moduli = [unseen.generate("operators", n, seed=2)[0].instance.get("modulus") for n in LEVELS]
    assert moduli[:2] == [None, None]
    assert moduli[2:] == sorted(moduli[2:])
    assert all(it % n for it in moduli[2:] for n in range(2, isqrt(it) + 1))


def test_operators_differ_within_and_between_items():
    items = unseen.generate("operators", 5, 500, seed=3)
    pairs = [frozenset(item.instance["operators"].values()) for item in items]
    assert all(len(pair) == 2 for pair in pairs)
    assert len(set(pairs)) >= 450


@pytest.mark.parametrize("level", [3, 4, 5, 6])
def test_a_low_level_is_solved_from_its_instance(level):
    for item in unseen.generate("operators", level, 20, seed=4):
        copy = unseen.load("operators", item.instance)
        assert judge(item.instance, moves_of(copy))[0] == "solved"


def test_a_search_past_its_budget_says_so():
    (item,) = unseen.generate("operators", LEVELS[-1], seed=5)
    served = _core.public_view(item)
    assert _core.solvable(_core.start(item)) == "yes"
    assert _core.solvable(_core.start(served)) == "unknown"
    with pytest.raises(unseen.BudgetError):
        unseen.solve(served)


def test_the_planted_plan_serves_in_any_order_of_its_moves():
    (item,) = unseen.generate("operators", LEVELS[-1], seed=5)
    state = _core.start(item)
    steps, taken = _core.plan(state), []
    while not state.is_goal:
        step = next(it for it in reversed(_core.plan(state)) if it in _core.legal_steps(state))
        state = _core.advance(state, [step])
        taken.append(step)
    assert taken != steps
    assert sorted(taken) == sorted(steps)


def test_the_fingerprint_ignores_order_names_and_spelling():
    same = [
        load(numbers=[8, 3, 5]),
        load(operators={"x": "a*b - 3", "y": "2*a + b"}),
        load(operators={"P": "a+(b - -a)", "Q": "(a + 1)*(b - 1) + a - b - 2"}),
        load(operators={"P": "2*b + a", "Q": "a*b + 28"}),
    ]
    others = [
        load(numbers=[3, 5, 9]),
        load(target=16),
        load(modulus=37),
        load(modulus=None),
        load(operators={"P": "2*a + b"}),
        load(operators={"P": "2*a - b", "Q": "a*b - 3"}),
    ]
    assert {item.fingerprint for item in same} == {load().fingerprint}
    assert len({item.fingerprint for item in [load(), *others]}) == 1 + len(others)


@pytest.mark.parametrize(
    "formula",
    [
        *["", "a +", "a b", "2a", "1 2", "a**2", "a^2", "a / b", "1.5*a", "c", "(a", "a)", "é"],
        *["__import__('os')", "a+" * 100 + "a", "(" * 21 + "a" + ")" * 21, str(LIMIT), "9" * 50],
    ],
)
def test_a_bad_formula_is_refused_with_its_operator(formula):
    with pytest.raises(ValueError, match=r'field operators .* for "Q"'):
        load(operators={"P": "a", "Q": formula})


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("surplus", [1]),
        ("numbers", [None, [], [1], [1] * 21, [1, LIMIT], [1, -LIMIT], [1, 2.5], [1, "2"]]),
        ("target", [None, -1, 31, "15", True]),
        ("modulus", [-31, 0, 1, LIMIT + 1, 31.5, "31"]),
        ("operators", [None, {}, ["a + b"], {"P": 1}, {f"P{n}": "a" for n in range(17)}]),
        ("operators", [{name: "a"} for name in ["", "7", "x y", "a,b", "[", '"', "*", "P" * 33]]),
    ],
)
def test_a_bad_field_is_refused_by_name(field, values):
    for value in values:
        with pytest.raises(ValueError, match=f'field "?{field}'):
            load(**{field: value})


@pytest.mark.parametrize("name", ["p", "star", "op_1", "OP2", "@", "#", "+", "-", "⊕"])
def test_an_operator_may_have_any_name_that_a_move_can_hold(name):
    item = load(numbers=[-2, 7], target=-9, operators={name: "a - b", "P": "0"}, modulus=None)
    assert unseen.verify(item, reply([[-2, name, 7]])).solved
    assert not unseen.verify(item, item.prompt).solved


@pytest.mark.parametrize(
    "text",
    [
        "moves = [[5, Q, 8], [6, p, 3]]",
        "moves = [(5, 'Q', 8), (6, 'P', 3)]",
        'moves = [["5", “Q”, "8"], ["6", “P”, "3"]]',
        'moves = [\n [5, "Q", 8],  # 37 ≡ 6 (mod 31), left [3, 6]\n [6, "P", 3]  // = 15\n]',
        '{"moves": [{"a": 5, "op": "Q", "b": 8}, {"a": 6, "op": "P", "b": 3}]}',
        '$$\\text{moves} = [[5, \\text{"Q"}, 8], [6, \\text{"P"}, 3]]$$',
        '[5, "Q", 8]\n[6, "P", 3]',
        '1. [5, "Q", 8] = 6 (left: 3, 6)\n2. [6, "P", 3] = 15',
        '[5, "Q", 8] → [3, 6]\n[6, "P", 3] → [15]',
        "Answer:\n5 Q 8 = 6\n6 P 3 = 15",
        "5 Q 8 = 6; 6 P 3 = 15",
        "1. **5 Q 8** = 5*8 - 3 = 37 ≡ 6 (mod 31)\n2. **6 P 3** = 2·6 + 3 = 15 ✓",
        "1. 5 Q 8 = 6, left [3, 6]\n2. 6 P 3 = 15, left [15]",
        "Step 1: Q(5, 8) = 6\nStep 2: P(6, 3) = 15",
        "| Step | Move | Result |\n|---|---|---|\n| 1 | 5 Q 8 | 6 |\n| 2 | 6 P 3 | 15 |",
        '3 P 5 = 11\n3 Q 5 = 12\n\n[5, "Q", 8]\n[6, "P", 3]',
        '[[5, "Q", 8], [6, "P", 3]]\n\nThese fail:\n(3 Q 8) P 5 = 16\n(3 P 5) Q 8 = 23',
        '6 P 3 = 15, so moves = [\n[5, "Q", 8],\n[6, "P", 3]]',
    ],
)
def test_a_plan_is_read_as_models_write_it(text):
    assert unseen.verify(load(), text).solved


@pytest.mark.parametrize(
    ("text", "outcome", "words"),
    [
        ('moves = [[5, "Q", 8], [37, "P", 3]]', "illegal", "37, but the numbers left are 3, 6"),
        ('moves = [[5, "Q", 5]]', "illegal", "takes 5 twice"),
        (f'moves = [[{2**64 + 5}, "Q", 8], [6, "P", 3]]', "illegal", "too large"),
        (f'moves = [[{2**32 + 5}, "Q", 8], [6, "P", 3]]', "illegal", "takes 4294967301"),
        ('moves = [[5, "+", 8]]', "illegal", "not among the operators: P, Q"),
        ('moves = [[5, "Q", 8], [6, "P", 3], [15, "P", 3]]', "illegal", "only number left is 15"),
        ('moves = [[5, "Q", 8], [3, "P", 6]]', "wrong", "gives 12, not 15"),
        ('moves = [[1,005, "Q", 8], [6, "P", 3]]', "malformed", "move 1 can't be read"),
        ('moves = [[5.5, "Q", 8], [6, "P", 3]]', "malformed", "move 1 can't be read"),
    ],
)
def test_a_failure_names_its_cause(text, outcome, words):
    verdict = unseen.verify(load(), text)
    assert verdict.outcome == outcome
    assert words in verdict.message


def test_an_equation_may_group_its_digits_and_bracket_a_negative():
    item = load(numbers=[1_234_567, -4], target=2_469_130, modulus=None)
    assert unseen.verify(item, "Answer: 1,234,567 P (-4) = 2,469,130").solved


def test_rough_work_in_a_trace_is_no_attempt():
    work = "3 P 5 = 11\n3 Q 5 = 12\n\n(3 Q 8) P 5 = 16\n(3 P 5) Q 8 = 23\n\n"
    found = unseen.analyze_trace(load(), work + 'So [[5, "Q", 8], [6, "P", 3]] works.')
    assert [it.verdict.solved for it in found] == [True]
