//! Square grids of cells, and the entries that run through them.

use std::fmt::{self, Write};

pub const MIN_SIDE: usize = 3;
pub const MAX_SIDE: usize = 7;
pub const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
/// A line of seven cells has room for two entries.
pub const MAX_ENTRIES: usize = 4 * MAX_SIDE;

pub const BLOCK: u8 = b'#';
pub const EMPTY: u8 = b'.';

/// Each cell is a capital letter, [`BLOCK`] or [`EMPTY`], in reading order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    side: u8,
    cells: [u8; MAX_CELLS],
}

impl Grid {
    pub fn from_fn(side: usize, mut cell: impl FnMut(usize) -> u8) -> Self {
        let cells = std::array::from_fn(|at| if at < side * side { cell(at) } else { BLOCK });
        Self { side: side as u8, cells }
    }

    pub fn side(&self) -> usize {
        self.side.into()
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.side() * self.side()]
    }

    pub fn set(&mut self, at: usize, cell: u8) {
        self.cells[at] = cell;
    }

    pub fn rows(&self) -> Vec<String> {
        self.cells().chunks(self.side()).map(|row| text(row.iter().copied())).collect()
    }

    /// The rows with a space between cells, which keeps a tokenizer from merging them.
    pub fn spaced(&self) -> String {
        self.rows().iter().map(|row| spaced(row)).collect::<Vec<_>>().join("\n")
    }

    pub fn is_full(&self) -> bool {
        !self.cells().contains(&EMPTY)
    }

    /// Whether filling its empty cells with letters can give `whole`.
    pub fn is_part_of(&self, whole: &Self) -> bool {
        let agrees = |(&cell, &due): (&u8, &u8)| cell == due || cell == EMPTY && due != BLOCK;
        self.side == whole.side && self.cells.iter().zip(&whole.cells).all(agrees)
    }

    pub fn without_letters(&self) -> Self {
        Self::from_fn(self.side(), |at| if self.cells[at] == BLOCK { BLOCK } else { EMPTY })
    }

    /// Where transposition takes the cell `at`.
    pub fn mirror(&self, at: usize) -> usize {
        at % self.side() * self.side() + at / self.side()
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.side(), |at| self.cells[self.mirror(at)])
    }

    /// The across entries and then the down ones, each in the reading order of their first cells.
    pub fn entries(&self) -> Vec<Entry> {
        let side = self.side();
        let mut entries = Vec::new();
        for (direction, stride) in [(Direction::Across, 1), (Direction::Down, side)] {
            let mut number = 0;
            for first in 0..side * side {
                let before = first / stride % side;
                if before > 0 && self.cells[first - stride] != BLOCK {
                    continue;
                }
                let is_open = |step: &usize| self.cells[first + step * stride] != BLOCK;
                let length = (0..side - before).take_while(is_open).count();
                if length >= 2 {
                    number += 1;
                    let label = Label { direction, number };
                    entries.push(Entry { label, first, stride, length });
                }
            }
        }
        entries
    }

    pub fn letters(&self, entry: &Entry) -> impl Iterator<Item = u8> {
        entry.cells().map(|at| self.cells[at])
    }

    pub fn agrees(&self, other: &Self, entry: &Entry) -> bool {
        entry.cells().all(|at| self.cells[at] == other.cells[at])
    }

    pub fn word(&self, entry: &Entry) -> String {
        text(self.letters(entry))
    }

    pub fn is_open(&self, entry: &Entry) -> bool {
        self.letters(entry).any(|cell| cell == EMPTY)
    }
}

pub fn text(cells: impl Iterator<Item = u8>) -> String {
    cells.map(char::from).collect()
}

pub fn spaced(cells: &str) -> String {
    cells.chars().map(String::from).collect::<Vec<_>>().join(" ")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Across,
    Down,
}

/// The name of an entry, such as h1 or v2. A reply may name one that doesn't exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label {
    pub direction: Direction,
    pub number: u32,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = if self.direction == Direction::Across { 'h' } else { 'v' };
        f.write_char(letter)?;
        self.number.fmt(f)
    }
}

/// A run of two or more cells that are not blocks.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub label: Label,
    pub first: usize,
    stride: usize,
    pub length: usize,
}

impl Entry {
    pub fn cells(&self) -> impl Iterator<Item = usize> + use<> {
        let Self { first, stride, length, .. } = *self;
        (0..length).map(move |step| first + step * stride)
    }
}
