//! The values that some numbers can make.

use rustc_hash::FxHashSet;

use super::ratio::{JOINS, Ratio};
use super::sieve::Pair;

/// The list is in the order they were found, which doesn't depend on any hash.
pub enum Values {
    /// Those of two numbers, for which a scan beats allocating and hashing.
    Few {
        list: [Ratio; JOINS.len()],
        count: usize,
        pair: Pair,
    },
    Many {
        list: Vec<Ratio>,
        set: FxHashSet<Ratio>,
    },
}

impl Values {
    /// The joins of two numbers that `admits` accepts.
    #[inline]
    pub fn few(first: Ratio, second: Ratio, admits: impl Fn(Ratio) -> bool) -> Self {
        let (mut list, mut count) = ([first; JOINS.len()], 0);
        first.joins(second).into_iter().flatten().filter(|&it| admits(it)).for_each(|value| {
            list[count] = value;
            count += 1;
        });
        Self::Few { list, count, pair: Pair::new(first, second) }
    }

    pub fn many(mut list: Vec<Ratio>) -> Self {
        let mut set = FxHashSet::with_capacity_and_hasher(list.len(), Default::default());
        list.retain(|&value| set.insert(value));
        Self::Many { list, set }
    }

    #[inline]
    pub fn list(&self) -> &[Ratio] {
        match self {
            Self::Few { list, count, .. } => &list[..*count],
            Self::Many { list, .. } => list,
        }
    }

    #[inline]
    pub fn contains(&self, goal: Ratio) -> bool {
        match self {
            Self::Few { .. } => self.list().contains(&goal),
            Self::Many { set, .. } => set.contains(&goal),
        }
    }

    /// False only if none of them gives `goal` when it is joined with `value`.
    #[inline(always)]
    pub fn may_give(&self, value: Ratio, goal: Ratio) -> bool {
        match self {
            Self::Few { pair, .. } => pair.may_give(value, goal),
            Self::Many { .. } => true,
        }
    }
}
