//! Lists the items that walks can give.
//!
//! Some walks are far likelier than others, so a batch that wants all of a small level would wait
//! long for the last few items. Those levels are drawn from their list instead.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::instance::Checkers;
use super::row::Row;
use crate::moves::search::bits;

pub const MAX_GAPS: u32 = 3;

/// From this level up, a goal that random play finds is thrown away.
pub const FIRST_GUARDED_LEVEL: u32 = 5;

/// Half the length of the classic solution, rounded up.
pub fn shortest(level: u32) -> usize {
    (level * (level + 2)).div_ceil(2) as usize
}

/// One gap makes few puzzles, and they would soon repeat in a level that holds millions.
pub fn fewest_gaps(level: u32) -> u32 {
    if level < FIRST_GUARDED_LEVEL { 1 } else { 2 }
}

pub fn is_jammed(row: Row) -> bool {
    row.jams(row.under_way())
}

/// The moves that jam no checker, or all moves when there is no such choice.
pub fn onward(row: Row) -> u64 {
    let clear = bits(row.movers()).filter(|&from| !is_jammed(row.after(from)));
    match clear.map(|from| 1 << from).sum() {
        0 => row.movers(),
        clear => clear,
    }
}

/// The items of a level that is small enough to keep.
pub fn kept(level: u32) -> Option<&'static [[Row; 2]]> {
    static LEVELS: [OnceLock<Vec<[Row; 2]>>; 3] = [const { OnceLock::new() }; 3];
    Some(LEVELS.get(level as usize - 1)?.get_or_init(|| items(level)))
}

/// Every start and goal of a level, sorted, with one of each two mirror images.
pub fn items(level: u32) -> Vec<[Row; 2]> {
    let mut items = Vec::new();
    for start in (fewest_gaps(level)..=MAX_GAPS).flat_map(|gaps| starts(level, gaps)) {
        goals(level, start, |goal| {
            if (start, goal) != Checkers::classic_rows(level) {
                items.push([start, goal].min([start.mirrored(), goal.mirrored()]));
            }
        });
    }
    items.sort_unstable();
    items.dedup();
    items
}

fn starts(level: u32, gaps: u32) -> Vec<Row> {
    let cells = 2 * level + gaps;
    let masks: Vec<_> = (0..1_u64 << cells).filter(|mask| mask.count_ones() == level).collect();
    let rows =
        masks.iter().flat_map(|&red| masks.iter().map(move |&blue| Row { red, blue, cells }));
    rows.filter(|&row| row.red & row.blue == 0 && !is_jammed(row)).collect()
}

/// Visits each goal that a walk from `start` can give.
pub fn goals(level: u32, start: Row, mut visit: impl FnMut(Row)) {
    let (mut layer, mut depth) = (FxHashSet::from_iter([start]), 0);
    while !layer.is_empty() {
        if depth >= shortest(level) {
            layer.iter().copied().for_each(&mut visit);
        }
        let next = |&row: &Row| bits(onward(row)).map(move |from| row.after(from));
        (layer, depth) = (layer.iter().flat_map(next).collect(), depth + 1);
    }
}
