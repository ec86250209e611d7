//! Rules out nearly all that a search would try, many times faster than exact arithmetic does.
//!
//! Fractions are cross-multiplied modulo 2^16, which the processor does eight at a time. A true
//! equation stays true that way, and so does one that is rearranged into 0/0. A false one may come
//! out true, so only "no" is a proof.

use std::num::Wrapping;

use super::ratio::Ratio;

type Residue = Wrapping<u16>;

/// The values of two numbers, filled up with repeats to the width of a vector register.
pub struct Pair {
    numerators: [Residue; 8],
    denominators: [Residue; 8],
}

/// So many of a pair's values leave out only that of the second number minus the first.
const VALUES: usize = 5;

impl Pair {
    #[inline(always)]
    pub fn new(first: Ratio, second: Ratio) -> Self {
        let ([a, b], [c, d]) = (residues(first), residues(second));
        let (ad, cb, bd) = (a * d, c * b, b * d);
        Self {
            numerators: [ad + cb, ad - cb, a * c, ad, cb, cb - ad, cb - ad, cb - ad],
            denominators: [bd, bd, bd, cb, ad, bd, bd, bd],
        }
    }

    /// Whether a value of this pair may join with `value` to give `goal`.
    #[inline(always)]
    pub fn may_give(&self, value: Ratio, goal: Ratio) -> bool {
        self.may_join([residues(value)].into_iter(), residues(goal))
    }

    /// The same for any of some values.
    #[inline(never)]
    fn may_join(&self, values: impl Iterator<Item = [Residue; 2]>, [m, n]: [Residue; 2]) -> bool {
        let mut hits = [0_u16; 8];
        for [p, q] in values {
            let (pn, qn, mp, mq) = (p * n, q * n, m * p, m * q);
            for (lane, hit) in hits.iter_mut().enumerate() {
                let (r, s) = (self.numerators[lane], self.denominators[lane]);
                let (x, y, goal) = (pn * s, qn * r, mq * s);
                let adds = (x + y == goal) | (x - y == goal) | (y - x == goal);
                let multiplies = (pn * r == goal) | (x == mq * r) | (y == mp * s);
                *hit |= u16::from(adds | multiplies);
            }
        }
        // Without this barrier the compiler works the lanes out one by one.
        std::hint::black_box(hits) != [0; 8]
    }
}

#[inline(always)]
fn residues(value: Ratio) -> [Residue; 2] {
    let (numerator, denominator) = value.low_bits();
    [Wrapping(numerator as u16), Wrapping(denominator as u16)]
}

/// False only if it is proved that `numbers`, a hand of four, can't make `target`.
///
/// A solution is an equation between five numbers: the hand and the target. Any such equation can
/// be rearranged so that one of the five stands alone, and the other side joins two pairs. There
/// are 15 ways to choose those, and no negative value is ever needed.
pub fn may_reach(numbers: &[u32], target: u32) -> bool {
    let &[a, b, c, d] = numbers else { return true };
    let five = [a, b, c, d, target];
    let pair = |a: u32, b: u32| Pair::new(a.max(b).into(), a.min(b).into());
    (0..five.len()).any(|turn| {
        let [alone, a, b, c, d] = std::array::from_fn(|at| five[(turn + at) % five.len()]);
        [[a, b, c, d], [a, c, b, d], [a, d, b, c]].into_iter().any(|[a, b, c, d]| {
            let (left, right, alone) = (pair(a, b), pair(c, d), residues(alone.into()));
            let value = |at: usize| [left.numerators[at], left.denominators[at]];
            right.may_join((0..VALUES).map(value), alone)
        })
    })
}

#[cfg(test)]
mod tests {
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
