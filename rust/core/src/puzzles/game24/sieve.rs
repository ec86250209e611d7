//! Rules out most hands of four that have no solution, many times faster than the solver does.
//!
//! A solution is an equation between five numbers: the hand and the target. Any such equation can
//! be rearranged so that one of the five stands alone, and the other side joins two pairs. There
//! are 15 ways to choose those, and a pair has five values, as no negative one is ever needed.
//!
//! Fractions are cross-multiplied modulo 2^16, which the processor does eight at a time. A true
//! equation stays true that way, and so does one that is rearranged into 0/0. A false one may come
//! out true, so only "no" is a proof.

use std::num::Wrapping;

type Residue = Wrapping<u16>;

/// The values of a pair, filled up with repeats to the width of a vector register.
struct Pair {
    numerators: [Residue; 8],
    denominators: [Residue; 8],
}

const VALUES: usize = 5;

impl Pair {
    fn new(first: u32, second: u32) -> Self {
        let [a, b, gap, one] = [first, second, first.abs_diff(second), 1].map(residue);
        Self {
            numerators: [a + b, gap, a * b, a, b, b, b, b],
            denominators: [one, one, one, b, a, a, a, a],
        }
    }

    /// Whether a value of this pair and one of `other` may join to give `alone`.
    fn may_join(&self, other: &Self, alone: Residue) -> bool {
        let mut found = [0_u16; 8];
        for (&p, &q) in self.numerators.iter().zip(&self.denominators).take(VALUES) {
            for (lane, found) in found.iter_mut().enumerate() {
                let (r, s) = (other.numerators[lane], other.denominators[lane]);
                let (x, y, goal) = (p * s, r * q, alone * q * s);
                let adds = (x + y == goal) | (x - y == goal) | (y - x == goal);
                let multiplies = (p * r == goal) | (x == alone * y) | (y == alone * x);
                *found |= u16::from(adds | multiplies);
            }
        }
        found != [0; 8]
    }
}

fn residue(number: u32) -> Residue {
    Wrapping(number as u16)
}

/// False only if it is proved that `numbers` can't make `target`.
pub fn may_reach(numbers: &[u32], target: u32) -> bool {
    let &[a, b, c, d] = numbers else { return true };
    let five = [a, b, c, d, target];
    (0..five.len()).any(|turn| {
        let [alone, a, b, c, d] = std::array::from_fn(|at| five[(turn + at) % five.len()]);
        [[a, b, c, d], [a, c, b, d], [a, d, b, c]]
            .into_iter()
            .any(|[a, b, c, d]| Pair::new(a, b).may_join(&Pair::new(c, d), residue(alone)))
    })
}

#[cfg(test)]
mod tests {
    use super::super::ratio::Ratio;
    use super::super::solve::Solver;
    use super::*;
    use crate::seed::Rng;

    /// Zeros are common in the first range, and products wrap around in the last.
    #[test]
    fn it_keeps_every_solvable_hand_and_few_others() {
        let mut rng = Rng::new(0);
        for (numbers, targets) in [(0..=6, 0..=30), (1..=30, 10..=100), (9_990..=10_000, 0..=12)] {
            let (mut solvable, mut others) = (0, 0);
            for _ in 0..20_000 {
                let hand = [(); 4].map(|()| rng.between(*numbers.start(), *numbers.end()));
                let target = rng.between(*targets.start(), *targets.end());
                if Solver::new(&hand.map(Ratio::from)).reaches(target.into()) {
                    assert!(may_reach(&hand, target), "{hand:?} make {target}");
                    solvable += 1;
                } else if !hand.contains(&0) {
                    others += u32::from(may_reach(&hand, target));
                }
            }
            assert!(solvable > 1000 && others < 2000, "{numbers:?}: {solvable} and {others}");
        }
    }
}
