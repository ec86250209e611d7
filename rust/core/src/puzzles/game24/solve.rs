//! The exhaustive solver.
//!
//! The last operation of any solution splits the numbers in two. So for every split, and every
//! value of its smaller part, work out what the larger part must come to, and look for that in the
//! same way. Subsets of up to four numbers have their values tabled. Seven numbers take about a
//! million look-ups at worst, so the search always finishes, and "no" is a proof.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::ops::Range;

use super::form::Form;
use super::instance::Step;
use super::ratio::{JOINS, Op, Ratio};
use super::sieve::Pair;
use super::values::Values;

/// Bit i stands for the i-th number.
type Subset = usize;

/// A last operation that gives the goal. Each operand is a subset, and a value that it can make.
struct Split {
    left: (Subset, Ratio),
    op: Op,
    right: (Subset, Ratio),
}

pub struct Solver<'a> {
    numbers: &'a [Ratio],
    tables: Vec<OnceCell<Values>>,
    largest_table: u32,
    /// Without negative inputs, any result of zero or more can be had without negative values.
    signed: bool,
    whole_only: bool,
    nodes: Cell<u64>,
}

impl<'a> Solver<'a> {
    pub fn new(numbers: &'a [Ratio]) -> Self {
        Self {
            numbers,
            tables: (0..1 << numbers.len()).map(|_| OnceCell::new()).collect(),
            largest_table: (numbers.len() as u32).clamp(4, 6) - 2,
            signed: numbers.iter().any(|number| number.is_negative()),
            whole_only: false,
            // A value costs two to table, and the numbers themselves are the first.
            nodes: Cell::new(2 * numbers.len() as u64),
        }
    }

    /// Finds only the solutions in which every step gives a whole number. A fraction among the
    /// numbers themselves lifts that demand.
    pub fn without_fractions(numbers: &'a [Ratio]) -> Self {
        Self { whole_only: numbers.iter().all(|number| number.is_whole()), ..Self::new(numbers) }
    }

    /// The work done so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.get()
    }

    pub fn reaches(&self, goal: Ratio) -> bool {
        self.makes(self.everything(), goal)
    }

    pub fn plan(&self, goal: Ratio) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        self.append_plan(self.everything(), goal, &mut steps).then_some(steps)
    }

    /// How many distinct solutions there are, counting no further than `limit`. The numbers must
    /// be `dealt`, in the same order.
    pub fn count(&self, dealt: &[u32], goal: Ratio, limit: usize) -> usize {
        self.forms(dealt, self.everything(), goal, limit).len().min(limit)
    }

    fn everything(&self) -> Subset {
        self.tables.len() - 1
    }

    fn append_plan(&self, subset: Subset, goal: Ratio, steps: &mut Vec<Step>) -> bool {
        if subset.is_power_of_two() {
            return self.makes(subset, goal);
        }
        self.any_split(subset, goal, &mut |Split { left, op, right }| {
            for (part, value) in [left, right] {
                self.append_plan(part, value, steps);
            }
            steps.push(Step::worked(left.1, op, right.1));
            true
        })
    }

    fn forms(&self, dealt: &[u32], subset: Subset, goal: Ratio, limit: usize) -> BTreeSet<Form> {
        let mut found = BTreeSet::new();
        if subset.is_power_of_two() {
            found.insert(Form::Number(dealt[subset.trailing_zeros() as usize]));
        }
        self.any_split(subset, goal, &mut |Split { left, op, right }| {
            let [lefts, rights] =
                [left, right].map(|(part, value)| self.forms(dealt, part, value, limit));
            for left in &lefts {
                found.extend(rights.iter().map(|right| left.clone().join(op, right.clone())));
                // Building a form costs as much as many look-ups.
                self.spend(50 * rights.len());
                if found.len() >= limit {
                    return true;
                }
            }
            false
        });
        found
    }

    fn makes(&self, subset: Subset, goal: Ratio) -> bool {
        match self.table(subset) {
            Some(values) => values.contains(goal),
            None if subset.is_power_of_two() => self.values(subset)[0] == goal,
            None => self.any_split(subset, goal, &mut |_| true),
        }
    }

    /// Shows `accept` the ways to end on `goal` until it takes one.
    fn any_split(&self, set: Subset, goal: Ratio, accept: &mut dyn FnMut(Split) -> bool) -> bool {
        for (small, large) in halves(set) {
            let (values, table) = (self.values(small), self.table(large));
            self.spend(JOINS.len() * values.len());
            for &value in values {
                // Nearly every search ends here.
                if table.is_some_and(|table| !table.may_give(value, goal)) {
                    continue;
                }
                let needs = self.needs(value, goal, large);
                for (needed, (op, swapped)) in needs.into_iter().zip(JOINS) {
                    if let Some(needed) = needed
                        && self.admits(needed)
                        && self.makes(large, needed)
                    {
                        let (left, right) = ordered((small, value), (large, needed), swapped);
                        if accept(Split { left, op, right }) {
                            return true;
                        }
                    }
                }
            }
        }
        false
    }

    /// For each of [`JOINS`], what `rest` must come to if joining `value` with it is to give `goal`.
    #[inline(always)]
    fn needs(&self, value: Ratio, goal: Ratio, rest: Subset) -> [Option<Ratio>; JOINS.len()] {
        let [sum, excess, shortfall, product, multiple, fraction] = value.joins(goal);
        if value.is_zero() {
            // Zero times anything is zero, so the sum of the rest stands for all its values.
            let anything = self.sum(rest).filter(|_| goal.is_zero());
            return [excess, sum, shortfall, anything, None, None];
        }
        [excess, sum, shortfall, multiple, product, fraction]
    }

    #[cold]
    fn sum(&self, subset: Subset) -> Option<Ratio> {
        let mut members = (0..self.numbers.len()).filter(|index| subset >> index & 1 == 1);
        members.try_fold(0.into(), |sum, index| Op::Add.apply(sum, self.numbers[index]))
    }

    #[inline]
    fn admits(&self, value: Ratio) -> bool {
        (self.signed || !value.is_negative()) && (!self.whole_only || value.is_whole())
    }

    #[inline]
    fn table(&self, subset: Subset) -> Option<&Values> {
        let is_tabled = (2..=self.largest_table).contains(&subset.count_ones());
        is_tabled.then(|| self.tabled(subset))
    }

    #[inline]
    fn values(&self, subset: Subset) -> &[Ratio] {
        if subset & (subset - 1) == 0 {
            return std::slice::from_ref(&self.numbers[subset.trailing_zeros() as usize]);
        }
        self.tabled(subset).list()
    }

    #[inline]
    fn tabled(&self, subset: Subset) -> &Values {
        self.tables[subset].get_or_init(|| self.tabulate(subset))
    }

    fn tabulate(&self, subset: Subset) -> Values {
        let others = subset & (subset - 1);
        if others & (others - 1) == 0 {
            let (first, second) = (self.values(others)[0], self.values(subset ^ others)[0]);
            let values = Values::few(first, second, |value| self.admits(value));
            self.spend(2 * values.list().len());
            return values;
        }
        let mut list = Vec::with_capacity(128);
        for (small, large) in halves(subset) {
            for &first in self.values(small) {
                for &second in self.values(large) {
                    joined(first, second)
                        .filter(|&it| self.admits(it))
                        .for_each(|it| list.push(it));
                }
            }
        }
        self.spend(2 * list.len());
        Values::many(list)
    }

    fn spend(&self, nodes: usize) {
        self.nodes.set(self.nodes.get() + nodes as u64);
    }
}

/// Whether the numbers make `goal`. Up to four are quicker to try than to set the solver up for.
pub fn reaches(numbers: &[Ratio], goal: Ratio) -> bool {
    match *numbers {
        [only] => only == goal,
        [a, b] => two_reach(a, b, goal),
        [a, b, c] => three_reach(a, b, c, goal),
        [_, _, _, _] => {
            let signed = numbers.iter().any(|number| number.is_negative());
            let pairings = [
                [0, 1, 2, 3],
                [2, 3, 0, 1],
                [0, 2, 1, 3],
                [1, 3, 0, 2],
                [0, 3, 1, 2],
                [1, 2, 0, 3],
            ];
            let starts_with = |joins: Range<usize>| {
                pairings.iter().any(|&[a, b, c, d]| {
                    let values = &numbers[a].joins(numbers[b])[joins.clone()];
                    let mut values =
                        values.iter().flatten().filter(|it| signed || !it.is_negative());
                    values.any(|&value| three_reach(value, numbers[c], numbers[d], goal))
                })
            };
            // The last two joins are divisions, and few hands have to start with one.
            starts_with(0..4) || starts_with(4..JOINS.len())
        }
        _ => Solver::new(numbers).reaches(goal),
    }
}

fn two_reach(a: Ratio, b: Ratio, goal: Ratio) -> bool {
    joined(a, b).any(|value| value == goal)
}

fn three_reach(a: Ratio, b: Ratio, c: Ratio, goal: Ratio) -> bool {
    let exactly = |a, b, c| joined(a, b).any(|value| two_reach(value, c, goal));
    let (ab, ac, bc) = (Pair::new(a, b), Pair::new(a, c), Pair::new(b, c));
    ab.may_give(c, goal) && exactly(a, b, c)
        || ac.may_give(b, goal) && exactly(a, c, b)
        || bc.may_give(a, goal) && exactly(b, c, a)
}

#[inline(always)]
fn joined(first: Ratio, second: Ratio) -> impl Iterator<Item = Ratio> {
    first.joins(second).into_iter().flatten()
}

/// Every way to split a set in two, once each, with the smaller part first.
fn halves(set: Subset) -> impl Iterator<Item = (Subset, Subset)> {
    let others = set & (set - 1);
    let next = move |part: &Subset| Some((part - 1) & others).filter(|&part| part != 0);
    std::iter::successors(Some(others).filter(|&part| part != 0), next)
        .map(move |part| ordered(part, set ^ part, 2 * part.count_ones() > set.count_ones()))
}

#[inline(always)]
pub fn ordered<T>(first: T, second: T, swapped: bool) -> (T, T) {
    if swapped { (second, first) } else { (first, second) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Rng;

    /// Tries every join of every pair, with no sieve and no table.
    fn plainly_reaches(numbers: &[Ratio], goal: Ratio) -> bool {
        let with = |first: usize, second: usize| {
            joined(numbers[first], numbers[second]).any(|value| {
                let mut rest = numbers.to_vec();
                rest[first] = value;
                rest.remove(second);
                plainly_reaches(&rest, goal)
            })
        };
        match numbers {
            [only] => only.terms() == goal.terms(),
            _ => (1..numbers.len()).any(|second| (0..second).any(|first| with(first, second))),
        }
    }

    /// The multiples of 2^16 all look like zero to the sieve.
    #[test]
    fn both_searches_agree_with_a_plain_one() {
        let (mut rng, mut reached) = (Rng::new(0), 0);
        let numerators = [0, 1, 2, 3, 4, 6, 7, 12, -1, -5, 65_536, 65_537, 131_072];
        for _ in 0..3_000 {
            let numbers: Vec<_> = (0..rng.between(2, 4))
                .filter_map(|_| Ratio::new(*rng.pick(&numerators), *rng.pick(&[1, 1, 1, 2, 3])))
                .collect();
            let goal = rng.between(0, 12).into();
            let expected = plainly_reaches(&numbers, goal);
            assert_eq!(reaches(&numbers, goal), expected, "{numbers:?} and {goal}");
            assert_eq!(Solver::new(&numbers).reaches(goal), expected, "{numbers:?} and {goal}");
            reached += u32::from(expected);
        }
        assert!((200..2_800).contains(&reached), "{reached}");
    }
}
