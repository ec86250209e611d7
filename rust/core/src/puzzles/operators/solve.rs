//! Finds a plan: the rest of the planted one, or else by trying every expression in turn.

use super::instance::{Move, Operator, Operators};
use crate::error::{Error, Result};
use crate::moves::MovePuzzle;

/// Budgets count the moves tried. This one is for a caller that wants a plan.
pub const PLAN_BUDGET: u32 = 10_000_000;
/// For analyses, which ask about many states. It covers five numbers under two operators.
pub const GLANCE_BUDGET: u32 = 50_000;

/// So that a budget bounds the time too, a formula counts as one move for each so many values and
/// signs, and as many more where it needs big integers.
const SIZE_OF_ONE_MOVE: u32 = 16;
const COST_OF_BIG_INTEGERS: u32 = 64;

pub fn plan(puzzle: &Operators, board: &[i64], budget: u32) -> Result<Option<Vec<Move>>> {
    if let Some(planted) = &puzzle.planted
        && let Some(rest) = rest_of(puzzle, planted, &puzzle.first_board(), board, &[])
    {
        return Ok(Some(rest));
    }
    let mut found = None;
    each_plan(puzzle, board, budget, |plan| {
        found = Some(plan.iter().map(|&(a, operator, b)| operator.on(a, b)).collect());
        false
    })?;
    Ok(found)
}

/// The planted moves that remain once `board` is reached by others of them, in any order.
///
/// The moves before `ahead` were either played, which led to `reached`, or are `postponed`.
fn rest_of(
    puzzle: &Operators,
    ahead: &[Move],
    reached: &[i64],
    board: &[i64],
    postponed: &[Move],
) -> Option<Vec<Move>> {
    let after = |moves: &[Move]| {
        let mut left = reached.to_vec();
        moves.iter().all(|step| puzzle.play(&mut left, step).is_ok()).then_some(left)
    };
    if reached.len() == board.len() {
        let rest = (reached == board).then(|| [postponed, ahead].concat())?;
        return puzzle.is_solved(&after(&rest)?).then_some(rest);
    }
    let (next, later) = ahead.split_at_checked(1)?;
    after(next)
        .and_then(|reached| rest_of(puzzle, later, &reached, board, postponed))
        .or_else(|| rest_of(puzzle, later, reached, board, &[postponed, next].concat()))
}

type Step<'a> = (i64, &'a Operator, i64);

/// Shows `visit` each expression that makes the target, for as long as it returns true.
pub fn each_plan<'a>(
    puzzle: &'a Operators,
    board: &[i64],
    budget: u32,
    visit: impl FnMut(&[Step<'a>]) -> bool,
) -> Result<()> {
    let cost = |operator: &Operator| operator.formula.size().div_ceil(SIZE_OF_ONE_MOVE);
    let costs = puzzle.operators.iter().map(cost).collect();
    Search { puzzle, costs, budget, steps: Vec::new(), visit }.extend(&mut board.to_vec(), 1)?;
    Ok(())
}

struct Search<'a, F> {
    puzzle: &'a Operators,
    costs: Vec<u32>,
    budget: u32,
    steps: Vec<Step<'a>>,
    visit: F,
}

impl<'a, F: FnMut(&[Step<'a>]) -> bool> Search<'a, F> {
    /// Tries every way on from `left`, and says whether to go on.
    ///
    /// Results go to the end of `left`, and no move takes two of its first `passed` numbers, which
    /// an earlier move could have taken. So each expression is met in just one order.
    fn extend(&mut self, left: &mut Vec<i64>, passed: usize) -> Result<bool> {
        if let [last] = left[..] {
            return Ok(last != self.puzzle.target || (self.visit)(&self.steps));
        }
        for second in passed.max(1)..left.len() {
            let y = left.remove(second);
            for first in 0..second {
                let x = left.remove(first);
                for (index, operator) in self.puzzle.operators.iter().enumerate() {
                    for (a, b) in [(x, y), (y, x)] {
                        let Some(result) = self.result(index, a, b)? else { continue };
                        left.push(result);
                        self.steps.push((a, operator, b));
                        if !self.extend(left, second - 1)? {
                            return Ok(false);
                        }
                        self.steps.pop();
                        left.pop();
                    }
                }
                left.insert(first, x);
            }
            left.insert(second, y);
        }
        Ok(true)
    }

    fn result(&mut self, index: usize, a: i64, b: i64) -> Result<Option<i64>> {
        let (puzzle, operator) = (self.puzzle, &self.puzzle.operators[index]);
        let (result, weight) = match operator.formula.value(a, b) {
            Some(value) => (puzzle.reduced(value), 1),
            None => (puzzle.result(operator, a, b), COST_OF_BIG_INTEGERS),
        };
        let left = self.budget.checked_sub(weight * self.costs[index]);
        self.budget =
            left.ok_or_else(|| Error::budget("looking for moves that make the target"))?;
        Ok(result)
    }
}
