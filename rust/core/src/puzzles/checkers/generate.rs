//! Fresh items: a random row in which no checker is jammed, and a goal that a long walk reaches.

use std::iter::successors;
use std::sync::OnceLock;

use super::census::{FIRST_GUARDED_LEVEL, MAX_GAPS, fewest_gaps, is_jammed, onward, shortest};
use super::instance::Checkers;
use super::row::Row;
use super::{census, solve};
use crate::error::{Error, Result};
use crate::moves::search::bits;
use crate::seed::Rng;

const MAX_TRIES: u32 = 2_000_000;
/// An item is kept only if solving it again, as every verifier will, is this cheap.
const SOLVER_BUDGET: usize = 5_000;
const RANDOM_GAMES: u32 = 100;

pub fn draw(level: u32, rng: &mut Rng) -> Result<Checkers> {
    if let Some(items) = census::kept(level) {
        let rows = *rng.pick(items);
        let [start, goal] = if rng.chance(1, 2) { rows } else { rows.map(Row::mirrored) };
        return Ok(Checkers { start, goal, optimum: OnceLock::new() });
    }
    for _ in 0..MAX_TRIES {
        let fewest = if rng.chance(3, 4) { MAX_GAPS } else { fewest_gaps(level) };
        let start = random_row(level, rng.between(fewest, MAX_GAPS), rng);
        if is_jammed(start) {
            continue;
        }
        let Some(goal) = distant_row(level, start, rng) else { continue };
        let is_easy = level >= FIRST_GUARDED_LEVEL
            && (0..RANDOM_GAMES).any(|_| walk(start, Row::movers, rng).any(|row| row == goal));
        if is_easy || (start, goal) == Checkers::classic_rows(level) {
            continue;
        }
        if let Ok(Some(plan)) = solve::plan(start, goal, SOLVER_BUDGET) {
            return Ok(Checkers { start, goal, optimum: Some(plan.len() as u32).into() });
        }
    }
    Err(Error::budget("looking for a distant goal row"))
}

pub fn random_row(level: u32, gaps: u32, rng: &mut Rng) -> Row {
    let mut row = Row { red: 0, blue: 0, cells: 2 * level + gaps };
    let (mut reds, mut blues) = (level, level);
    for cell in 0..row.cells {
        let pick = rng.between(1, row.cells - cell);
        let (is_red, is_blue) = (pick <= reds, reds < pick && pick <= reds + blues);
        row.red |= u64::from(is_red) << cell;
        row.blue |= u64::from(is_blue) << cell;
        (reds, blues) = (reds - u32::from(is_red), blues - u32::from(is_blue));
    }
    row
}

/// Random moves among `choices` until there are none.
fn walk(start: Row, choices: fn(Row) -> u64, rng: &mut Rng) -> impl Iterator<Item = Row> {
    successors(Some(start), move |&row| {
        let movers = choices(row);
        let choice = (movers != 0).then(|| rng.index(movers.count_ones() as usize))?;
        bits(movers).nth(choice).map(|from| row.after(from))
    })
}

/// A row from the far part of a walk. Long walks mostly end too soon, and then back up and go on.
fn distant_row(level: u32, start: Row, rng: &mut Rng) -> Option<Row> {
    let (mut trail, mut from) = (Vec::new(), start);
    for _ in 0..2 * level {
        trail.extend(walk(from, onward, rng));
        if trail.len() > shortest(level) {
            return Some(*rng.pick(&trail[shortest(level)..]));
        }
        let kept = trail.len().checked_sub(rng.between(2, 3 * level) as usize)?;
        from = trail[kept];
        trail.truncate(kept);
    }
    None
}
