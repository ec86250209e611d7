//! A row of cells as two bit masks.
//!
//! A checker never has more than one move, so a move is known by the cell that it leaves.

use std::fmt::{self, Write};

use crate::moves::search::bits;

/// Bit 0 is cell 0, at the left.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Row {
    pub red: u64,
    pub blue: u64,
    pub cells: u32,
}

impl Row {
    /// None for anything but `R`, `B` and `_`, or more cells than a mask holds.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let mask = |mark| text.iter().rev().fold(0, |mask, &it| mask << 1 | u64::from(it == mark));
        let is_row = text.len() < 64 && text.iter().all(|mark| b"RB_".contains(mark));
        is_row.then(|| Self { red: mask(b'R'), blue: mask(b'B'), cells: text.len() as u32 })
    }

    pub fn mark(self, cell: u32) -> char {
        match (self.red >> cell & 1, self.blue >> cell & 1) {
            (1, _) => 'R',
            (_, 1) => 'B',
            _ => '_',
        }
    }

    pub fn checkers(self) -> u64 {
        self.red | self.blue
    }

    pub fn gaps(self) -> u64 {
        !self.checkers() & ((1 << self.cells) - 1)
    }

    /// The checkers that could move if the cells in `open` were empty.
    fn movers_into(self, open: u64) -> u64 {
        let Self { red, blue, .. } = self;
        red & (open >> 1 | blue >> 1 & open >> 2) | blue & (open << 1 | red << 1 & open << 2)
    }

    pub fn movers(self) -> u64 {
        self.movers_into(self.gaps())
    }

    /// Where the mover on `from` lands.
    pub fn landing(self, from: u32) -> u32 {
        let occupied = |cell: u32| (self.checkers() >> cell & 1) as u32;
        if self.red >> from & 1 == 1 {
            from + 1 + occupied(from + 1)
        } else {
            from - 1 - occupied(from - 1)
        }
    }

    /// The row once the mover on `from` has moved.
    pub fn after(self, from: u32) -> Self {
        let both = 1 << from | 1 << self.landing(from);
        if self.red >> from & 1 == 1 {
            Self { red: self.red ^ both, ..self }
        } else {
            Self { blue: self.blue ^ both, ..self }
        }
    }

    /// Whether one of `checkers` can never move again, given that no other will.
    pub fn jams(self, checkers: u64) -> bool {
        let mut open = self.gaps();
        loop {
            let freed = self.movers_into(open) & checkers & !open;
            if freed == 0 {
                return checkers & !open != 0;
            }
            open |= freed;
        }
    }

    /// The checkers that aren't yet packed against the end that they move towards.
    pub fn under_way(self) -> u64 {
        let blues = self.blue.trailing_ones();
        let reds = (self.red << (64 - self.cells)).leading_ones();
        self.checkers() >> blues << blues & ((1 << (self.cells - reds)) - 1)
    }

    /// Seen in a mirror, with the colours swapped.
    pub fn mirrored(self) -> Self {
        let flip = |mask: u64| mask.reverse_bits() >> (64 - self.cells);
        Self { red: flip(self.blue), blue: flip(self.red), cells: self.cells }
    }

    /// The cells of the reds, from the left, each with how many blues it has behind it.
    pub fn reds(self) -> impl Iterator<Item = (u32, u32)> {
        bits(self.red).map(move |cell| (cell, (self.blue & ((1 << cell) - 1)).count_ones()))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.cells).try_for_each(|cell| f.write_char(self.mark(cell)))
    }
}
