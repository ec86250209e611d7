//! Fresh items: a uniformly random start and goal in which every block has to move.

use super::instance::{Blocks, Stacks};
use crate::puzzle::{Puzzle, Size};
use crate::seed::Rng;

pub fn draw(level: u32, classic: &[u8], rng: &mut Rng) -> Blocks {
    // At least two pairs in three are kept, so this needs no budget.
    loop {
        let (start, goal) = (random_stacks(level, rng), random_stacks(level, rng));
        let is_begun =
            start.iter().zip(&goal).any(|(a, b)| !a.is_empty() && a.first() == b.first());
        let blocks = Blocks::lettered(start, goal);
        if !is_begun && blocks.canonical() != classic {
            return blocks;
        }
    }
}

fn random_stacks(level: u32, rng: &mut Rng) -> Stacks {
    let mut order: Vec<_> = (0..level as u8).map(Some).chain([None, None]).collect();
    rng.shuffle(&mut order);
    let mut parts = order.split(Option::is_none);
    std::array::from_fn(|_| parts.next().into_iter().flatten().flatten().copied().collect())
}

/// Counts the items up to symmetry, by Burnside's lemma over the six orders of the stacks.
///
/// With names ignored, an item is the heights of the start, the heights of the goal, and a
/// matching of their places. Inclusion and exclusion drops those with a bottom block in place.
pub fn size(level: u32) -> Size {
    let factorial = |n: u32| (1..=n).map(f64::from).product::<f64>();
    // The matchings of `n` orbits of `k` places each that turning the stacks leaves alone.
    let matchings = |n: u32, k: f64| factorial(n) * k.powi(n as i32);
    // The same, where the lowest orbit is not matched with itself, place for place.
    let unsettled = |n: u32, k| matchings(n, k) - n.checked_sub(1).map_or(0.0, |n| matchings(n, k));

    let with_bottoms = |(in_place, weight): (u32, f64)| {
        let rest = level.checked_sub(in_place)?;
        let heights = f64::from((rest + 1) * (rest + 2) / 2);
        Some(weight * heights * heights * factorial(rest))
    };
    let all: f64 = (0..).zip([1.0, -3.0, 3.0, -1.0]).filter_map(with_bottoms).sum();
    let swapped: f64 =
        (0..=level / 2).map(|twin| unsettled(twin, 2.0) * unsettled(level - 2 * twin, 1.0)).sum();
    let rotated = if level.is_multiple_of(3) { unsettled(level / 3, 3.0) } else { 0.0 };
    let without_classic = (all + 3.0 * swapped + 2.0 * rotated) / 6.0 - 1.0;
    if all < 2_f64.powi(f64::MANTISSA_DIGITS as i32) {
        Size::Exact(without_classic as u128)
    } else {
        Size::Estimate(without_classic)
    }
}
