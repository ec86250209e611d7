//! The values that some numbers can make.

use rustc_hash::FxHashSet;

use super::ratio::{JOINS, Ratio};

/// Up to this many values, a scan beats hashing.
const SHORT_LIST: usize = JOINS.len();

pub struct Values {
    /// In the order they were found, which doesn't depend on any hash.
    pub list: Vec<Ratio>,
    /// For a short list: the approximation of each value, which rules out nearly all goals at once.
    sketch: [f64; SHORT_LIST],
    /// For a long list.
    set: FxHashSet<Ratio>,
}

impl Values {
    pub fn new(mut list: Vec<Ratio>) -> Self {
        let (mut sketch, mut set) = ([f64::NAN; SHORT_LIST], FxHashSet::default());
        if list.len() <= SHORT_LIST {
            sketch.iter_mut().zip(&list).for_each(|(slot, value)| *slot = value.approximate());
        } else {
            set.reserve(list.len());
            list.retain(|&value| set.insert(value));
        }
        Self { list, sketch, set }
    }

    #[inline]
    pub fn contains(&self, goal: Ratio) -> bool {
        if self.set.is_empty() { self.list.contains(&goal) } else { self.set.contains(&goal) }
    }

    /// True only if it holds none of the goals.
    #[inline(always)]
    pub fn rules_out(&self, goals: &[Option<Ratio>; JOINS.len()]) -> bool {
        let resembles = |goal: &Option<Ratio>| {
            let goal = goal.map_or(f64::NAN, Ratio::approximate);
            self.sketch.iter().fold(false, |found, &value| found | (value == goal))
        };
        self.set.is_empty() && !goals.iter().fold(false, |found, goal| found | resembles(goal))
    }
}
