"""The Game of 24's solver, generator and steps, against slow and obvious references."""

import ast
import itertools
import operator
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen
from unseen import _core

OPS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
HANDS = st.lists(st.integers(0, 13), min_size=3, max_size=4)


def load(numbers, target=24, **more):
    return unseen.load("game24", {"numbers": list(numbers), "target": target, **more})


def moves(values):
    """Each (left, op, right, the other values)."""
    for i, j in itertools.permutations(range(len(values)), 2):
        rest = [value for k, value in enumerate(values) if k not in (i, j)]
        yield from ((values[i], op, values[j], rest) for op in OPS if op != "/" or values[j])


@cache
def results(values, whole=False):
    if len(values) == 1:
        return set(values)
    found = set()
    for left, op, right, rest in moves(values):
        value = OPS[op](Fraction(left), right)
        if not whole or value.denominator == 1:
            found |= results(tuple(sorted([*rest, value])), whole)
    return found


def solutions(parts, target):
    """Each solution as nested sorted sums and products, from parts of (value, form)."""
    if len(parts) == 1:
        return {parts[0][1]} if parts[0][0] == target else set()
    found = set()
    for i, j in itertools.permutations(range(len(parts)), 2):
        rest = [part for k, part in enumerate(parts) if k not in (i, j)]
        for op, (a, first), (b, second) in ((op, parts[i], parts[j]) for op in OPS):
            if (op != "/" or b) and (value := OPS[op](Fraction(a), b)) >= 0:
                kind = "sum" if op in "+-" else "product"
                terms = spread(first, kind, False) + spread(second, kind, op in "-/")
                found |= solutions([*rest, (value, (kind, *sorted(terms, key=repr)))], target)
    return found


def spread(form, kind, inverted):
    terms = form[1:] if form[0] == kind else [(False, form)]
    return [(flag != inverted, term) for flag, term in terms]


def reference(text, numbers, target):
    """The outcome of a plain expression, by way of Python's parser."""

    def value(node):
        match node:
            case ast.Constant(number):
                used.append(number)
                return Fraction(number)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, op, right):
                return OPS[SYMBOLS[type(op)]](value(left), value(right))
        raise KeyError(node)

    used = []
    try:
        result = value(ast.parse(text, mode="eval").body)
    except (SyntaxError, KeyError, ZeroDivisionError):
        return "failed"
    if sorted(used) != sorted(numbers):
        return "failed"
    return "solved" if result == target else "wrong"


def test_the_classic_hands_are_the_known_ones():
    hands = list(itertools.combinations_with_replacement(range(1, 14), 4))
    solvable = {hand for hand in hands if unseen.solve(load(hand))}
    assert (len(hands), len(solvable)) == (1820, 1362)

    def dealt(count, **parameters):
        items = unseen.generate("game24", 4, count, seed=0, variant="classic", **parameters)
        return {tuple(item.instance["numbers"]) for item in items}

    assert dealt(1400) == solvable
    assert dealt(500, unsolvable=1) == set(hands) - solvable
    need_fractions = dealt(50, fractions=True)
    assert len(need_fractions) == 16
    assert {(3, 3, 8, 8), (1, 5, 5, 5), (1, 3, 4, 6)} <= need_fractions


@given(HANDS, st.integers(0, 40))
def test_the_solver_agrees_with_brute_force(numbers, target):
    item = load(numbers, target)
    solution = unseen.solve(item)
    # A leading minus could turn the opposite of the target into it.
    assert (solution is not None) == bool({target, -target} & results(tuple(sorted(numbers))))
    if solution:
        text = solution.text.removeprefix("Answer: ").partition(" =")[0]
        assert reference(text, numbers, target) == "solved"
    assert unseen.verify(item, "Answer: impossible").solved == (solution is None)


@pytest.mark.parametrize("numbers", [(1, 2, 7, 7, 9), (0, 3, 3, 11, 30), (1, 1, 1, 2, 2, 3)])
def test_larger_hands_make_exactly_what_brute_force_does(numbers):
    made = {target for target in range(300) if unseen.solve(load(numbers, target))}
    assert made == results(numbers) & set(range(300))


def test_seven_numbers_are_searched_to_the_end():
    made = {target for target in range(30) if unseen.solve(load([1] * 7, target))}
    assert made == results((1,) * 7) & set(range(30))
    assert unseen.solve(load([2, 3, 5, 7, 11, 13, 17], 2 * 3 * 5 * 7 * 11 * 13 * 17))
    assert unseen.solve(load([2, 3, 5, 7, 11, 13, 17], 2 * 3 * 5 * 7 * 11 * 13 * 17 + 1)) is None


def test_the_largest_numbers_stay_exact():
    a, b, c = 10**9, 10**9 - 1, 10**9 - 2
    assert unseen.solve(load([a, b, c], b))
    assert unseen.solve(load([a, b, c], 5)) is None
    item = load([a, b, c, 1, 1], 1)
    assert unseen.verify(item, f"1 + 1 / {a} / {b} / {c}").outcome == "wrong"
    numbers = [13_000 + offset for offset in (1, 7, 9, 33, 37, 43, 49)]
    assert unseen.solve(load(numbers, 999_999_937)) is None


@pytest.mark.parametrize(
    ("instance", "field"),
    [
        ({"numbers": [4, 6], "target": 24}, "numbers"),
        ({"numbers": [1] * 8, "target": 24}, "numbers"),
        ({"numbers": [1, 2, -3], "target": 24}, "numbers"),
        ({"numbers": [1, 2, 2.5], "target": 24}, "numbers"),
        ({"numbers": [10**9] * 4, "target": 24}, "numbers"),
        ({"numbers": [1, 2, 3]}, "target"),
        ({"numbers": [1, 2, 3], "target": 6, "may_be_impossible": "yes"}, "may_be_impossible"),
    ],
)
def test_a_bad_instance_is_refused(instance, field):
    with pytest.raises(ValueError, match=field):
        unseen.load("game24", instance)


def test_the_fingerprint_ignores_only_order():
    item = load([4, 9, 10, 13])
    assert load([13, 4, 10, 9]).fingerprint == item.fingerprint
    assert load([4, 9, 10, 13], 25).fingerprint != item.fingerprint


def test_fresh_items_are_distinct_and_never_classic():
    items = _core.Generator("game24", "fresh", 4, "{}", "0").draw(range(5000))
    assert len({item.fingerprint for item in items}) >= 4900
    assert all(max(item.instance["numbers"]) > 13 for item in items)


def instances(level, count, **parameters):
    return [it.instance for it in unseen.generate("game24", level, count, seed=1, **parameters)]


def test_parameters_set_the_ranges():
    assert {it["target"] for it in instances(4, 30, target=24)} == {24}
    assert {it["target"] for it in instances(4, 60, min_target=7, max_target=9)} == {7, 8, 9}
    numbers = {n for it in instances(5, 40, min_number=5, max_number=9) for n in it["numbers"]}
    assert numbers == {5, 6, 7, 8, 9}
    assert 24 not in {it["target"] for it in instances(4, 300, max_number=13, max_target=30)}


@pytest.mark.parametrize(
    ("level", "parameters", "named"),
    [
        (4, {"target": 24, "max_number": 13}, "classic"),
        (4, {"target": 24, "max_target": 30}, "excludes"),
        (4, {"min_number": 9, "max_number": 5}, "min_number"),
        (3, {"fractions": True}, "level 4"),
        (3, {"target": 10**6}, "can't make"),
        (4, {"target": 25, "variant": "classic"}, "fresh variant only"),
    ],
)
def test_parameters_that_no_item_meets_are_refused(level, parameters, named):
    with pytest.raises(ValueError, match=named):
        unseen.generate("game24", level, **parameters)


def test_running_out_of_budget_is_its_own_error():
    with pytest.raises(unseen.BudgetError, match="unsolvable game24 item"):
        unseen.generate("game24", 5, target=2, max_number=2, unsolvable=1)


def test_demands_hold():
    for it in instances(4, 5, fractions=True):
        hand = tuple(it["numbers"])
        assert it["target"] in results(hand) - results(hand, whole=True)
    for most in (1, 2):
        counts = {
            len(solutions([(n, (n,)) for n in it["numbers"]], it["target"]))
            for it in instances(4, 12, max_solutions=most)
        }
        assert counts == set(range(1, most + 1))


@pytest.mark.parametrize(("level", "count"), [(3, 200), (4, 200), (5, 100), (6, 30), (7, 12)])
def test_unsolvable_items_are_mixed_in_and_look_like_the_rest(level, count):
    items = unseen.generate("game24", level, count, seed=2, unsolvable=0.5)
    impossible = [unseen.verify(item, "Answer: impossible").solved for item in items]
    assert 0.2 < sum(impossible) / count < 0.8
    for item in items:
        assert item.instance["may_be_impossible"]
        assert item.optimal_length is None
        assert "impossible" in item.prompt
        assert not unseen.verify(item, item.prompt).solved


@st.composite
def expressions(draw, numbers):
    """Tokens of a random expression, with brackets left out at random."""
    parts = [[str(number)] for number in draw(st.permutations(numbers))]
    while len(parts) > 1:
        at = draw(st.integers(0, len(parts) - 2))
        joined = [*parts[at], draw(st.sampled_from(list(OPS))), *parts[at + 1]]
        parts[at : at + 2] = [draw(st.sampled_from([joined, ["(", *joined, ")"]]))]
        if draw(st.integers(0, 7)) == 7:
            parts[at] = ["(", "-", *parts[at], ")"]
    return parts[0]


@st.composite
def dressed(draw, tokens):
    forms = {
        "*": ["*", "\u00d7", " x ", r"\times ", r"\cdot ", "·", r"\*", " times "],
        "/": ["/", "÷", r"\div ", "\u2215"],
        "-": ["-", "\u2212", "\u2013"],
    }
    brackets = draw(st.sampled_from([("(", ")"), (r"\left(", r"\right)"), ("\uff08", "\uff09")]))
    forms |= {"(": brackets[:1], ")": brackets[1:]}
    space = draw(st.sampled_from(["", " ", "\u00a0", r"\,"]))
    text = space.join(draw(st.sampled_from(forms.get(token, [token]))) for token in tokens)
    for frames in [
        ["%s", "%s = 24", "24 = %s"],
        ["%s", "`%s`", "$%s$", "**%s**", r"\boxed{%s}", r"\[ %s \]"],
        ["Answer: %s", "So %s, I think.", "**Answer:**\n\n- %s\n", '{"answer": "%s"}'],
    ]:
        text = draw(st.sampled_from(frames)) % text
    return text


@given(HANDS, st.data())
def test_any_expression_gets_the_reference_outcome_however_it_is_dressed(numbers, data):
    tokens = data.draw(expressions(numbers))
    text = " ".join(tokens)
    hits = [target for target in range(200) if reference(text, numbers, target) == "solved"]
    item = load(numbers, hits[0] if hits else 24)
    expected = reference(text, numbers, item.instance["target"])
    reply = data.draw(dressed(tokens))
    assert unseen.verify(item, reply).outcome == expected.replace("failed", "illegal")
    again = _core.canonical_answer(item, reply)
    assert unseen.verify(item, again).outcome == unseen.verify(item, reply).outcome
    if hits:
        assert _core.replay(item, reply).is_goal


@given(st.integers(0, 999), st.data())
def test_a_damaged_solution_agrees_with_the_reference(seed, data):
    item = unseen.generate("game24", 4, seed=seed)[0]
    text = unseen.solve(item).text.removeprefix("Answer: ").partition(" =")[0]
    tokens = text.replace("(", "( ").replace(")", " )").split()
    at = data.draw(st.integers(0, len(tokens) - 1))
    is_number = tokens[at].isdigit()
    swaps = ["1", "31", "2.5", "y"] if is_number else ["+", "-", "*", "/", "**", "//", "%", "^"]
    tokens[at] = data.draw(st.sampled_from(swaps))
    damaged = " ".join(tokens)
    solved = reference(damaged, *item.instance.values()) == "solved"
    assert unseen.verify(item, f"Answer: {damaged}").solved == solved


@given(HANDS, st.integers(0, 30), st.data())
def test_any_game_of_steps_agrees_with_the_reference(numbers, target, data):
    item, values, steps = load(numbers, target), [Fraction(n) for n in numbers], []
    while len(values) > 1:
        state = unseen.simulate(item, steps)
        assert (_core.solvable(state) == "yes") == (target in results(tuple(sorted(values))))
        children = {_core.advance(state, [step]).key for step in _core.legal_steps(state)}
        options = [(a, op, b, [*rest, OPS[op](a, b)]) for a, op, b, rest in moves(values)]
        assert children == {", ".join(map(str, sorted(left))) for *_, left in options}
        a, op, b, values = data.draw(st.sampled_from(options))
        forms = [f"{a} {op} {b} = {values[-1]} (left: 1 2)", f'["{a}", "{op}", "{b}"]']
        steps.append(data.draw(st.sampled_from([*forms, f"({a}) {op} ({b})"])))
    assert unseen.simulate(item, steps).is_goal == (values == [target])
    assert unseen.verify(item, _core.answer(item, steps)).solved == (values == [target])


@pytest.mark.parametrize("level", [3, 4, 5, 6])
def test_plans_from_the_middle_of_a_game_reach_the_goal(level):
    for seed, item in enumerate(unseen.generate("game24", level, 40, seed=3, min_number=0)):
        start = unseen.simulate(item, [])
        for step in _core.legal_steps(start):
            state = _core.advance(start, [step])
            if level > 4:
                state = _core.advance(state, [_core.stray_step(state, seed)])
            plan = _core.plan(state)
            assert (plan is not None) == (_core.solvable(state) == "yes")
            assert plan is None or _core.advance(state, plan).is_goal


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("13 - 9 = 4 (left: 4 4 10)", "13 - 9 = 4"),
        ("1. **13 \u2212 9 = 4** (4 4 10)", "13 - 9 = 4"),
        ("Step 2: take 4 = 13 - 9, leaving 4 4 10", "13 - 9 = 4"),
        ('{"step": [13, "-", 9, 4]}', "13 - 9 = 4"),
        ("(13, '*', -9)", "13 * (-9) = -117"),
        ("8/3", "8 / 3 = 8/3"),
        ("8 / 3 ≈ 2.67", "8 / 3 = 8/3"),
        ("8 / 3 = 2.5", "8 / 3 = 5/2"),
        ("3-8/3=1/3", "3 - (8/3) = 1/3"),
        ("8 / 1/3 = 24", "8 / (1/3) = 24"),
        (r"$8 \div \frac{1}{3} = 24$", "8 / (1/3) = 24"),
        (r"\frac{8}{3} = \frac{8}{3}", "8 / 3 = 8/3"),
        ("2.5 x 4 = 10", "(5/2) * 4 = 10"),
        ("- -4 - -6 = 2", "(-4) - (-6) = 2"),
        ("1 + 2 + 3 = 6", None),
        ("2^3 = 8", None),
        ("cards 1-13", None),
        (f"{'9' * 50} + 1 = 2", None),
    ],
)
def test_steps_are_read_in_many_forms(text, step):
    assert _core.read_steps(load([4, 9, 10, 13]), text) == ([(step, 0)] if step else [])


@pytest.mark.parametrize(
    ("steps", "reason", "words"),
    [
        (["13 - 9 = 4", "13 + 4 = 17"], "number_not_left", "uses 13, but"),
        (["4 * 4 = 16"], "number_not_left", "uses 4 twice"),
        (["13 - 9 = 5"], "wrong_result", "gives 4, not 5"),
        (["13 - 9", "4 - 4", "10 / 0"], "division_by_zero", "divides by zero"),
        ([f"{'9' * 35} * {'9' * 35}"], "number_not_left", "but the numbers left"),
    ],
)
def test_an_illegal_step_is_named_and_its_answer_fails(steps, reason, words):
    item = load([4, 9, 10, 13])
    state = unseen.simulate(item, steps)
    assert (state.violation.step, state.violation.reason) == (len(steps), reason)
    assert words in state.violation.message
    assert state.key == unseen.simulate(item, steps[:-1]).key
    assert unseen.verify(item, _core.answer(item, steps)).outcome == "illegal"


def test_steps_may_be_given_as_lists():
    assert unseen.simulate(load([4, 9, 10, 13]), [[13, "-", 9], [10, "-", 4], (4, "*", 6)]).is_goal


@pytest.mark.parametrize("count", range(4))
def test_legal_steps_that_stop_short_are_no_answer(count):
    item = unseen.load("game24", {"numbers": [1, 2, 3, 4, 5], "target": 15})
    steps = ["1 + 2 = 3", "3 + 3 = 6", "6 + 4 = 10"][:count]
    reply = _core.answer_so_far(unseen.simulate(item, steps))
    assert unseen.verify(item, reply).outcome == "no_answer"


def test_an_instance_with_no_solution_has_no_optimum():
    assert unseen.load("game24", {"numbers": [1, 1, 1, 1], "target": 24}).optimal_length is None
