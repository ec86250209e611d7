//! Gathers rows into grids. A run of rows is taken whole, so that a part never passes for a grid.

use super::rows::{Case, Row, Rows};
use crate::puzzles::crossword::grid::{Direction, Grid};
use crate::puzzles::crossword::instance::Answer;
use crate::reading::{Rank, Reading};

/// What stands around a run's first row.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub is_marked: bool,
    /// A heading says that these are the words of one direction.
    pub under: Option<Direction>,
    /// Its lines are labelled like entries.
    pub is_entries: bool,
    pub is_loose: bool,
    pub in_prose: bool,
}

#[derive(Default)]
pub struct Run {
    pub rows: Vec<Row>,
    pub setting: Setting,
    /// A table's rule follows its first row.
    pub has_header: bool,
}

impl Run {
    pub fn add(&mut self, rows: &[Row], setting: Setting) {
        if self.rows.is_empty() {
            self.setting = setting;
        }
        self.rows.extend(rows.iter().take(Rows::MOST - self.rows.len()));
    }

    /// Drops lines at either end that are plainly no rows, such as "Grid" or "Done".
    pub fn trim(&mut self, side: usize) {
        while self.rows.len() > side {
            let (rows, last) = (&self.rows, self.rows.len() - 1);
            let is_alphabet = rows[0].cells.iter().take(side).copied().eq((b'A'..).take(side));
            let names_columns =
                self.has_header || rows[0].label.is_none() && rows[1].label.is_some();
            if is_aside(&rows[0], &rows[last / 2], side)
                || is_alphabet && names_columns
                || rows[0].is_ellipsis() && rows[0].width != side
            {
                self.rows.remove(0);
            } else if is_aside(&rows[last], &rows[last / 2], side) {
                self.rows.pop();
            } else {
                break;
            }
        }
    }

    /// None where the rows are no attempt at a grid.
    pub fn read(&self, pattern: &Grid) -> Option<(Rank, Reading<Answer>)> {
        let (side, Setting { is_marked, under, is_loose, .. }) = (pattern.side(), self.setting);
        let Some(grid) = self.grid(side) else { return self.misshapen(side) };
        let mut letters = grid.cells().iter().zip(pattern.cells()).filter_map(|(cell, shown)| {
            (cell.is_ascii_uppercase() && cell != shown).then_some(cell)
        });
        // Without a letter of its own it is the prompt's grid, and with one throughout a template.
        let first = letters.next()?;
        let is_template = letters.all(|letter| letter == first) && grid.is_full();
        let rank = match () {
            () if is_template || under == Some(Direction::Down) => Rank::Mention,
            () if is_marked => Rank::Marked,
            () if is_loose && under.is_none() || !grid.is_full() => Rank::Mention,
            () => Rank::Unmarked,
        };
        Some((rank, Reading::Complete(Answer::Grid(grid))))
    }

    fn grid(&self, side: usize) -> Option<Grid> {
        if self.rows.len() != side || self.rows.iter().any(|row| row.width != side) {
            return None;
        }
        let mut rows = self.rows.clone();
        if rows.iter().all(|row| row.label.is_some()) {
            rows.sort_by_key(|row| row.label);
        }
        let starts_at_the_top = rows[0].label.is_none_or(|label| label <= 1);
        starts_at_the_top.then(|| Grid::from_fn(side, |at| rows[at / side].cells[at % side]))
    }

    fn misshapen(&self, side: usize) -> Option<(Rank, Reading<Answer>)> {
        let Setting { is_marked, under, is_entries, is_loose, in_prose } = self.setting;
        let (rows, count) = (&self.rows, self.rows.len());
        let is_plain = |row: &&Row| row.case != Case::Mixed && !row.is_caption;
        let has_letters = |row: &&Row| row.cells.iter().any(u8::is_ascii_uppercase);
        let plain = rows.iter().filter(is_plain).filter(has_letters).count();
        if is_entries || plain == 0 || !is_marked && (count == 1 || in_prose && is_loose) {
            return None;
        }
        let near = rows.iter().filter(is_plain).filter(|row| row.width.abs_diff(side) <= 1).count();
        let rank = match () {
            () if under.is_some() => Rank::Mention,
            // One word is likelier to answer one clue than the puzzle.
            () if is_marked && (count > 1 || rows[0].width >= side * (side - 1)) => Rank::Marked,
            () if is_loose || !(side - 1..=side + 2).contains(&count) => Rank::Mention,
            () if 2 * near >= count => Rank::Unmarked,
            () => Rank::Mention,
        };
        if rows.iter().any(Row::is_ellipsis) {
            return Some((rank, Reading::Shortened(None)));
        }
        let message = match (0..).zip(rows).find(|(_, row)| row.width != side) {
            Some((index, row)) => format!("row {index} has {} cells, not {side}", row.width),
            None if count < side => format!("the grid has only {count} of its {side} rows"),
            None => format!("the grid has more than {side} rows, or is numbered as if it had"),
        };
        Some((rank, Reading::Malformed("wrong_shape", message.into())))
    }

    /// Whether more text could make it a grid.
    pub fn is_opening(&self, side: usize) -> bool {
        self.rows.split_last().is_some_and(|(last, others)| {
            others.iter().all(|row| row.width == side)
                && (others.len() + 1 < side && last.width <= side
                    || others.len() < side && last.width < side)
        })
    }
}

/// Whether `row` is a stray word beside a grid whose rows look like `other`.
fn is_aside(row: &Row, other: &Row, side: usize) -> bool {
    let looks_different = (row.case, row.is_spaced) != (other.case, other.is_spaced);
    let is_word = !row.is_spaced && row.label.is_none() && row.cells[0].is_ascii_uppercase();
    let is_odd = row.case == Case::Mixed || row.is_led || row.width != side;
    row.is_caption || is_word && looks_different && is_odd
}
