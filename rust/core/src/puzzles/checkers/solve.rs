//! Finds a way from one row to another.
//!
//! Checkers of one colour never pass each other, so each has a known destination, and the pairs
//! that must cross are known too. Every solution therefore has the same length, and a depth-first
//! search finds a shortest one.

use rustc_hash::FxHashSet;

use super::crossings;
use super::row::Row;
use crate::error::{Error, Result};
use crate::moves::search::bits;

pub const BUDGET: usize = 200_000;

/// The cell that each move leaves. None proves that `goal` is out of reach.
pub fn plan(start: Row, goal: Row, budget: usize) -> Result<Option<Vec<u32>>> {
    let mut search = Search { goal, budget, dead: FxHashSet::default(), plan: Vec::new() };
    Ok(search.reaches_goal(start)?.then_some(search.plan))
}

struct Search {
    goal: Row,
    budget: usize,
    dead: FxHashSet<[u64; 2]>,
    plan: Vec<u32>,
}

impl Search {
    fn reaches_goal(&mut self, row: Row) -> Result<bool> {
        if row == self.goal {
            return Ok(true);
        }
        let Some(pending) = pending(row, self.goal).filter(|&pending| !row.jams(pending)) else {
            return Ok(false);
        };
        // No move can be undone, so a row that comes up again has already failed.
        if !self.dead.insert([row.red, row.blue]) || !crossings::can_be_placed(row, self.goal) {
            return Ok(false);
        }
        if self.dead.len() > self.budget {
            return Err(Error::budget("looking for a way to the goal row"));
        }
        for from in bits(row.movers() & pending) {
            self.plan.push(from);
            if self.reaches_goal(row.after(from))? {
                return Ok(true);
            }
            self.plan.pop();
        }
        Ok(false)
    }
}

/// The checkers short of their destination. None if one is past it, or has crossed one too many.
fn pending(row: Row, goal: Row) -> Option<u64> {
    let mut pending = 0;
    for ((cell, passed), (destination, to_pass)) in row.reds().zip(goal.reds()) {
        if cell > destination || passed > to_pass {
            return None;
        }
        pending |= u64::from(cell < destination) << cell;
    }
    for (cell, destination) in bits(row.blue).zip(bits(goal.blue)) {
        if cell < destination {
            return None;
        }
        pending |= u64::from(cell > destination) << cell;
    }
    Some(pending)
}
