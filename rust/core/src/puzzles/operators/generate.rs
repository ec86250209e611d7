//! Fresh items: two drawn operators, and a target planted by a random plan.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::instance::{Move, Operator, Operators};
use super::solve;
use crate::error::Result;
use crate::moves::MovePuzzle;
use crate::puzzle::Size;
use crate::seed::Rng;

pub const LEVELS: RangeInclusive<u32> = 3..=14;

/// The least modulus of each level from 5 up. An item's is a prime up to a quarter larger.
///
/// Far more plans than remainders exist, so a search from both ends meets after about the square
/// root of the modulus in steps. That root grows 2.2 times a level at first, and 4 times at last.
const MODULI: [i64; 10] = [
    600,
    3_000,
    15_000,
    75_000,
    500_000,
    8_000_000,
    120_000_000,
    2_000_000_000,
    30_000_000_000,
    500_000_000_000,
];

/// Without a modulus, planted results are smaller than this in size, to suit mental arithmetic.
const SMALL: i64 = 10_000;
/// Without a modulus, at most this many of a level's expressions make the target.
const MOST_SOLUTIONS: usize = 2;

/// A term's variables, and the largest size of its coefficient. The first term's is positive.
type Terms = &'static [(&'static str, u32)];

const LINEAR: &[Terms] = &[&[("a", 5), ("b", 5)], &[("a", 5), ("b", 5), ("", 9)]];
const PRODUCTS: &[Terms] = &[
    &[("a*b", 3), ("a", 5), ("", 9)],
    &[("a*b", 3), ("b", 5), ("", 9)],
    &[("a*b", 3), ("a", 5), ("b", 5)],
    &[("a*b", 3), ("a", 5), ("b", 5), ("", 9)],
    &[("a*b", 3), ("a*a", 2), ("b", 5)],
    &[("a*b", 3), ("b*b", 2), ("", 9)],
];

fn least_modulus(level: u32) -> Option<i64> {
    level.checked_sub(5).map(|index| MODULI[index as usize])
}

fn number_range(level: u32) -> RangeInclusive<i64> {
    2..=if least_modulus(level).is_some() { 60 } else { 20 }
}

/// Under a modulus both operators multiply. With one that only adds, a player could creep up on
/// the target in small steps, and never reduce anything.
fn families(level: u32) -> [&'static [Terms]; 2] {
    [PRODUCTS, if least_modulus(level).is_some() { PRODUCTS } else { LINEAR }]
}

pub fn draw(level: u32, rng: &mut Rng) -> Result<Operators> {
    let modulus = least_modulus(level).map(|least| prime_from(least, rng));
    // A large share of tries is kept at every level, so this needs no budget.
    loop {
        let mut numbers: Vec<_> = number_range(level).collect();
        rng.shuffle(&mut numbers);
        numbers.truncate(level as usize);
        numbers.sort_unstable();
        let mut families = families(level);
        rng.shuffle(&mut families);
        let operators = vec![operator("P", families[0], rng)?, operator("Q", families[1], rng)?];
        let [p, q] = [0, 1].map(|index| operators[index].formula.normal_form(modulus));
        let mut puzzle = Operators { numbers, target: 0, operators, modulus, planted: None };
        if p != q
            && let Some((plan, target)) = random_plan(&puzzle, rng)
        {
            (puzzle.target, puzzle.planted) = (target, Some(plan));
            if modulus.is_some() || target > 0 && has_few_solutions(&puzzle)? {
                return Ok(puzzle);
            }
        }
    }
}

/// A prime, because a modulus with factors can be attacked one factor at a time.
fn prime_from(least: i64, rng: &mut Rng) -> i64 {
    loop {
        let odd = (least + rng.below(least as u64 / 4) as i64) | 1;
        if (3..=odd.isqrt()).step_by(2).all(|divisor| odd % divisor != 0) {
            return odd;
        }
    }
}

/// One for which the order of `a` and `b` matters.
fn operator(name: &str, family: &[Terms], rng: &mut Rng) -> Result<Operator> {
    loop {
        let mut text = String::new();
        for &(variables, most) in *rng.pick(family) {
            if !text.is_empty() {
                text.push_str(if rng.chance(1, 2) { " + " } else { " - " });
            }
            match (rng.between(1, most), variables) {
                (number, "") => write!(text, "{number}"),
                (1, _) => write!(text, "{variables}"),
                (factor, _) => write!(text, "{factor}*{variables}"),
            }
            .expect("a String takes any text");
        }
        let operator = Operator::new(name, text)?;
        if operator.formula.value(1, 100) != operator.formula.value(100, 1) {
            return Ok(operator);
        }
    }
}

/// Random moves, and where they end. None if they would make an item easier than its level.
fn random_plan(puzzle: &Operators, rng: &mut Rng) -> Option<(Vec<Move>, i64)> {
    let (mut left, mut plan) = (puzzle.first_board(), Vec::new());
    while left.len() > 1 {
        let [a, b] = [(); 2].map(|()| left.swap_remove(rng.index(left.len())));
        let operator = rng.pick(&puzzle.operators);
        let result = puzzle.result(operator, a, b)?;
        // As b = 3 does in a*b - 3*a, which throws away all that went into a.
        let ignores_one = [(a + 1, b), (a, b + 1)]
            .iter()
            .any(|&(a, b)| puzzle.result(operator, a, b) == Some(result));
        let suits = match puzzle.modulus {
            // A last move that needs no reducing can be read off the target.
            Some(_) => !left.is_empty() || operator.formula.value(a, b) != Some(result.into()),
            None => result.abs() < SMALL,
        };
        if ignores_one || !suits {
            return None;
        }
        left.push(result);
        plan.push(operator.on(a, b));
    }
    let uses_both = plan.iter().any(|step| step.operator != plan[0].operator);
    uses_both.then_some((plan, left[0]))
}

fn has_few_solutions(puzzle: &Operators) -> Result<bool> {
    let mut count = 0;
    solve::each_plan(puzzle, &puzzle.numbers, solve::GLANCE_BUDGET, |_| {
        count += 1;
        count <= MOST_SOLUTIONS
    })?;
    Ok(count <= MOST_SOLUTIONS)
}

/// The right order of magnitude: sets of numbers, times pairs of operators, times targets.
pub fn size(level: u32) -> Size {
    let pool = number_range(level).count() as f64;
    let hands: f64 = (0..level).map(f64::from).map(|at| (pool - at) / (at + 1.0)).product();
    let spellings =
        |terms: &Terms| terms.iter().map(|&(_, most)| f64::from(2 * most)).product::<f64>() / 2.0;
    // Exchanging a and b gives the same operator, so about half of the spellings are distinct.
    let [p, q] = families(level).map(|family| family.iter().map(spellings).sum::<f64>() / 2.0);
    Size::Estimate(match least_modulus(level).map(|least| least as f64) {
        Some(least) => hands * (p * q / 2.0) * (least / 4.0 / least.ln()) * least,
        None => {
            let expressions: f64 = (1..level).map(|moves| f64::from(8 * moves - 4)).product();
            // Roughly one expression in four uses both operators and gives a target that is kept.
            hands * p * q * expressions / 4.0
        }
    })
}
