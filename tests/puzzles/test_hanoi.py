"""Hanoi against breadth-first search."""

from collections import Counter
from functools import cache
from itertools import permutations, product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import unseen
from tests.support.references import distances, frozen, hanoi_neighbours, hanoi_play, judge
from unseen import _core


def position(pegs_of_disks):
    disks = range(len(pegs_of_disks), 0, -1)
    return frozen([disk for disk in disks if pegs_of_disks[disk - 1] == peg] for peg in range(3))


@cache
def distances_from(start):
    return distances(start, hanoi_neighbours)


@st.composite
def pairs(draw):
    disks = draw(st.integers(1, 6))
    start, goal = (position(draw(st.tuples(*[st.integers(0, 2)] * disks))) for _ in range(2))
    assume(start != goal)
    return start, goal


def load(start, goal):
    return unseen.load("hanoi", {"start": start, "goal": goal})


@given(pairs())
def test_the_optimum_is_that_of_a_plain_search(pair):
    item, (start, goal) = load(*pair), pair
    solution = unseen.solve(item)
    assert item.optimal_length == solution.length == distances_from(start)[goal]
    assert unseen.verify(item, solution.text).valid_steps == solution.length


def test_the_largest_disk_sometimes_moves_twice():
    item = load([[3], [2, 1], []], [[2, 1], [3], []])
    assert item.optimal_length == 5
    assert unseen.solve(item).text.count("[3,") == 2


@given(pairs(), st.data())
def test_a_damaged_plan_fails_where_the_reference_does(pair, data):
    item, (start, goal) = load(*pair), pair
    moves = [list(map(int, step[1:-1].split(","))) for step in _core.plan(_core.start(item))]
    at = data.draw(st.integers(0, len(moves)))
    moves[at : at + data.draw(st.integers(0, 1))] = [
        data.draw(st.lists(st.integers(-1, 3), min_size=3, max_size=3))
    ]
    verdict = unseen.verify(item, f"moves = {moves}")
    assert (verdict.outcome, verdict.first_error) == judge(start, goal.__eq__, hanoi_play, moves)


@given(pairs())
def test_peg_order_makes_no_new_item(pair):
    renamed = ([[pegs[peg] for peg in order] for pegs in pair] for order in permutations(range(3)))
    assert len({load(*pair).fingerprint for pair in renamed}) == 1


@pytest.mark.parametrize(("level", "size"), [(1, 1), (3, 68), (4, 596), (5, 5300), (6, 47444)])
def test_a_batch_runs_through_the_whole_level(level, size):
    puzzle = next(puzzle for puzzle in unseen.catalog() if puzzle.name == "hanoi")
    assert (puzzle.sizes[level].count, puzzle.sizes[level].exact) == (size, True)
    items = unseen.generate("hanoi", level, size + 1, seed=1)
    assert len({item.fingerprint for item in items[:size]}) == size
    assert items[-1].fingerprint in {item.fingerprint for item in items[:size]}
    assert min(item.optimal_length for item in items) == 2 ** (level - 1)


def test_each_length_holds_every_pair_that_far_apart():
    positions = [position(pegs) for pegs in product(range(3), repeat=4)]
    apart = Counter(length for start in positions for length in distances_from(start).values())
    for length in range(1, 16):
        size = apart[length] // 6
        items = unseen.generate("hanoi", 4, size + 1, seed=0, length=length)
        assert {item.optimal_length for item in items} == {length}
        assert len({item.fingerprint for item in items}) == size


@pytest.mark.parametrize("length", [1, 5, 600_000, 2**20 - 1])
def test_any_length_can_be_had_at_the_top_level(length):
    items = unseen.generate("hanoi", 20, 20, seed=0, length=length)
    assert {item.optimal_length for item in items} == {length}


@given(pairs())
def test_the_algorithm_in_the_prompt_solves_any_instance(pair):
    item, (start, goal) = load(*pair), pair
    assert "bring(k - 1, spare)" in _core.algorithm_prompt(item)
    on, wanted = ({disk: at for at, peg in enumerate(pegs) for disk in peg} for pegs in pair)
    moves = []

    def place(disk, target):
        if on[disk] != target:
            bring(disk - 1, 3 - on[disk] - target)
            moves.append([disk, on[disk], target])
            on[disk] = target

    def bring(disks, target):
        for disk in range(disks, 0, -1):
            place(disk, target)

    for disk in range(item.level, 0, -1):
        place(disk, wanted[disk])
    assert judge(start, goal.__eq__, hanoi_play, moves) == ("solved", None)


@pytest.mark.parametrize(
    ("start", "goal", "complaint"),
    [
        ([[1, 2], [], []], [[], [], [2, 1]], "start .* disk 2 on disk 1"),
        ([[2, 1], [], []], [[], [], [3, 2, 1]], "goal .* same 2 disks"),
        ([[2, 1], [1], []], [[], [], [2, 1]], "start .* each once"),
        ([[2, 1], []], [[], [2, 1]], "start must be three lists"),
        ([[], [], []], [[], [], []], "start .* N from 1 to 20"),
        ([[1], [], []], [[1], [], []], "goal must be different"),
    ],
)
def test_an_impossible_instance_is_refused(start, goal, complaint):
    with pytest.raises(ValueError, match=complaint):
        load(start, goal)
