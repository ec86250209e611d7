//! Gathers rows into grids. A run of rows is taken whole, so that a part never passes for a grid.

use super::rows::{MOST_ROWS, Row};
use crate::puzzles::crossword::grid::{Direction, Grid};
use crate::puzzles::crossword::instance::Answer;
use crate::reading::{Rank, Reading, code};

/// Rows, and what stands around the first of them.
#[derive(Default)]
pub struct Run {
    pub rows: Vec<Row>,
    pub is_marked: bool,
    /// A heading says that these are the words of one direction.
    pub under: Option<Direction>,
    /// Its lines are labelled like entries.
    pub is_entries: bool,
    pub is_loose: bool,
    pub in_prose: bool,
    /// A table's rule follows its first row.
    pub has_header: bool,
}

impl Run {
    pub fn add(&mut self, more: Self) {
        if self.rows.is_empty() {
            *self = more;
        } else {
            self.rows.extend(more.rows.iter().take(MOST_ROWS - self.rows.len()));
        }
    }

    /// Drops lines at either end that are plainly no rows, such as "Grid" or "Done".
    fn trim(&mut self, side: usize) {
        while let [first, second, .., last] = &self.rows[..]
            && self.rows.len() > side
        {
            let look = |row: &Row| (row.has_lower_case, row.is_capitalised, row.is_spaced);
            let is_aside = |row: &Row| {
                let is_word =
                    !row.is_spaced && row.label.is_none() && row.cells[0].is_ascii_uppercase();
                let is_odd = row.is_capitalised || row.is_led || row.width != side;
                row.is_caption
                    || is_word && is_odd && look(row) != look(&self.rows[(self.rows.len() - 1) / 2])
            };
            let names_columns = first.cells[..side].iter().copied().eq((b'A'..).take(side))
                && (self.has_header || first.label.is_none() && second.label.is_some());
            if is_aside(first) || names_columns || first.is_ellipsis() && first.width != side {
                self.rows.remove(0);
            } else if is_aside(last) {
                self.rows.pop();
            } else {
                break;
            }
        }
    }

    /// None where the rows are no attempt at a grid.
    pub fn read(&mut self, pattern: &Grid) -> Option<(Rank, Reading<Answer>)> {
        let side = pattern.side();
        self.trim(side);
        let mut rows = self.rows.clone();
        if rows.iter().all(|row| row.label.is_some()) {
            rows.sort_by_key(|row| row.label);
        }
        if rows.len() != side || rows.iter().any(|row| row.width != side) || rows[0].label > Some(1)
        {
            return self.misshapen(side);
        }
        let grid = Grid::from_fn(side, |at| rows[at / side].cells[at % side]);
        let cells = grid.cells().iter().zip(pattern.cells());
        let mut letters = cells.filter(|(cell, shown)| cell.is_ascii_uppercase() && cell != shown);
        // Without a letter of its own it is the prompt's grid, and with one throughout a template.
        let (first, _) = letters.next()?;
        let is_template = letters.all(|(letter, _)| letter == first) && grid.is_full();
        let rank = match () {
            () if is_template || self.under == Some(Direction::Down) => Rank::Mention,
            () if self.is_marked => Rank::Marked,
            () if self.is_loose && self.under.is_none() || !grid.is_full() => Rank::Mention,
            () => Rank::Unmarked,
        };
        Some((rank, Reading::Complete(Answer::Grid(grid))))
    }

    fn misshapen(&self, side: usize) -> Option<(Rank, Reading<Answer>)> {
        let (Self { rows, is_marked, is_loose, .. }, count) = (self, self.rows.len());
        let plain = || rows.iter().filter(|row| !row.is_capitalised && !row.is_caption);
        let has_letters = plain().any(|row| row.cells.iter().any(u8::is_ascii_uppercase));
        if self.is_entries
            || !has_letters
            || !is_marked && (count == 1 || self.in_prose && *is_loose)
        {
            return None;
        }
        let near = plain().filter(|row| row.width.abs_diff(side) <= 1).count();
        let rank = match () {
            () if self.under.is_some() => Rank::Mention,
            // One word is likelier to answer one clue than the puzzle.
            () if *is_marked && (count > 1 || rows[0].width >= side * (side - 1)) => Rank::Marked,
            () if !is_loose && (side - 1..=side + 2).contains(&count) && 2 * near >= count => {
                Rank::Unmarked
            }
            () => Rank::Mention,
        };
        let message = match (0..).zip(rows).find(|(_, row)| row.width != side) {
            _ if rows.iter().any(Row::is_ellipsis) => {
                return Some((rank, Reading::Shortened(None)));
            }
            Some((index, row)) => format!("row {index} has {} cells, not {side}", row.width),
            None if count < side => format!("the grid has only {count} of its {side} rows"),
            None => format!("the grid has more than {side} rows, or is numbered as if it had"),
        };
        Some((rank, Reading::Malformed("wrong_shape", message.into())))
    }

    /// Whether the text ends inside these rows, with a bracket or a code block still open.
    pub fn is_cut_off(&self, text: &str, side: usize) -> bool {
        let Some((last, others)) = self.rows.split_last() else { return false };
        let (before, after) = (&text[..self.rows[0].span.0], &text[last.span.1..]);
        if after.len() > 200 || after.contains(char::is_alphanumeric) {
            return false;
        }
        let own = &text[before.trim_end_matches([' ', '\t', '\n', '"', '\'', '[']).len()..];
        let could_grow = others.iter().all(|row| row.width == side)
            && last.width <= side
            && others.len() * side + last.width < side * side;
        own.matches('[').count() > own.matches(']').count()
            || could_grow && code::is_fenced(text, text.len())
    }
}
