//! The block patterns of a level.

use super::grid::{BLOCK, EMPTY, Grid, MIN_SIDE};

/// Every pattern of this side that follows the usual rules: it is the same after a half turn, its
/// cells are connected, and each is in two entries of three letters or more. So every letter can
/// be had from either of two clues, which settles near synonyms and variant spellings.
pub fn all(side: usize) -> Vec<Grid> {
    let lines: Vec<u32> = (1..1 << side).filter(|&open| is_line(open)).collect();
    let half = side.div_ceil(2) as u32;
    let turned = |open: u32| open.reverse_bits() >> (32 - side);
    let pattern = |choice: usize| {
        let line = |row: usize| lines[choice / lines.len().pow(row as u32) % lines.len()];
        let row = |row| if row < half as usize { line(row) } else { turned(line(side - 1 - row)) };
        if side % 2 == 1 && row(side / 2) != turned(row(side / 2)) {
            return None;
        }
        let rows: Vec<_> = (0..side).map(row).collect();
        let column = |at| rows.iter().fold(0, |open, row| open << 1 | row >> at & 1);
        let cell = |at| if rows[at / side] >> (at % side) & 1 == 1 { EMPTY } else { BLOCK };
        (0..side).all(|at| is_line(column(at))).then(|| Grid::from_fn(side, cell))
    };
    (0..lines.len().pow(half)).filter_map(pattern).filter(is_connected).collect()
}

/// Whether a row or column, as the bits of its open cells, has entries and none too short.
fn is_line(open: u32) -> bool {
    let starts = (0..MIN_SIDE).fold(open, |starts, shift| starts & open >> shift);
    open != 0 && open == (0..MIN_SIDE).fold(0, |covered, shift| covered | starts << shift)
}

fn is_connected(pattern: &Grid) -> bool {
    let entries = pattern.entries();
    let runs: Vec<u64> = entries.iter().map(|it| it.cells().map(|at| 1 << at).sum()).collect();
    let spread = |cells| runs.iter().filter(|&run| run & cells != 0).fold(cells, |a, b| a | b);
    let reached = runs.iter().fold(runs[0], |cells, _| spread(cells));
    runs.iter().all(|run| run & reached != 0)
}
