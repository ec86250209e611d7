//! How many fresh items each level holds. The tests below take the counts.

use crate::puzzle::Size;

const COUNTED: [u128; 3] = [25, 598, 20_821];
const MEASURED: [f64; 6] = [3.2e6, 2.5e9, 5.8e12, 4.8e16, 1.4e21, 1.4e26];

pub fn of(level: u32) -> Size {
    let index = level as usize - 2;
    match COUNTED.get(index) {
        Some(&count) => Size::Exact(count),
        None => Size::Estimate(MEASURED[index - COUNTED.len()]),
    }
}

/// About how many ways there are to deal rivalries and oars, when renumbering pairs changes nothing.
pub fn candidates(pairs: u32) -> f64 {
    let orders: f64 = (1..=pairs).map(f64::from).product();
    (f64::from(pairs * (pairs - 1) + 2 * pairs).exp2() / orders).round()
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashMap;

    use super::super::instance::River;
    use super::super::{Group, Pairs, Recipe, canonical, classic_rivals};
    use super::*;
    use crate::seed::Rng;

    fn count(pairs: u32) -> u128 {
        let (recipe, possible) = (Recipe::new(pairs, 2).unwrap(), classic_rivals(pairs));
        let mut accepted = FxHashMap::default();
        // One field of the code for each actor's rivals, and two for the rowers.
        for code in 0..1_u64 << (pairs * (pairs + 2)) {
            let field = |at: u32| (code >> (at * pairs) & ((1 << pairs) - 1)) as Pairs;
            let rivals = std::array::from_fn(|actor| field(actor as u32 + 2));
            if rivals.iter().zip(possible).all(|(rivals, possible)| rivals & !possible == 0) {
                let rowers = Group { actors: field(0), agents: field(1) };
                let river = River::new(pairs, 2, rivals, rowers);
                let entry = accepted.entry(canonical::encoding(&river));
                entry.or_insert_with(|| recipe.accepts(&river).unwrap());
            }
        }
        accepted.into_values().filter(|&accepted| accepted).count() as u128
    }

    #[test]
    fn small_levels_hold_what_is_stated() {
        assert_eq!([2, 3].map(count), COUNTED[..2]);
    }

    /// All the rivalries and rowers, times the share that is kept, over the orders of the pairs.
    #[test]
    #[ignore = "a measurement: run it with --release"]
    fn large_levels_hold_what_is_stated() {
        const DRAWS: u32 = 2000;
        assert_eq!(count(4), COUNTED[2]);
        let size = |pairs: u32| {
            let (recipe, rng) = (Recipe::new(pairs, 2).unwrap(), &mut Rng::new(0));
            let kept = (0..DRAWS).filter(|_| recipe.accepts(&recipe.random(1, 2, rng)).unwrap());
            let share = kept.count() as f64 / f64::from(DRAWS);
            let orders: f64 = (1..=pairs).map(f64::from).product();
            2_f64.powi((pairs * (pairs + 1)) as i32) * share / orders
        };
        let rounded = |size: f64| format!("{size:.1e}");
        assert_eq!([5, 6, 7, 8, 9, 10].map(size).map(rounded), MEASURED.map(rounded));
    }
}
