//! What each level asks for.

use crate::seed::Rng;

use super::board::Board;

pub const LOWEST: u32 = 4;
const FIRST_MIXING: u32 = 11;
/// Above this, proving an optimum would take too long, and plans are planted.
pub const LAST_PROVED: u32 = 12;
/// Above this, a plan grows from one move a piece to one and a half at the top.
const LAST_SHORT: u32 = 20;
pub const HIGHEST: u32 = 48;

#[derive(Clone, Copy)]
pub struct Level(pub u32);

impl Level {
    pub fn is_proved(self) -> bool {
        self.0 <= LAST_PROVED
    }

    /// Whether its books deal and weave on at least half of a plan's moves.
    pub fn mixes(self) -> bool {
        self.0 >= FIRST_MIXING
    }

    pub fn stacks(self, rng: &mut Rng) -> usize {
        // A fourth stack doubles the moves on offer, and so the proof's cost with each of them.
        3 + usize::from(self.0 <= 7 && rng.chance(1, 5))
    }

    /// The pieces that each stack keeps throughout, so that there is something to mix.
    pub fn least_height(self) -> usize {
        if self.mixes() { self.0.div_ceil(6) as usize } else { 0 }
    }

    pub fn walk_length(self) -> u32 {
        let detours = if self.mixes() { 0 } else { 2 };
        self.0 + detours + self.0 * self.0.saturating_sub(LAST_SHORT) / (2 * (HIGHEST - LAST_SHORT))
    }

    /// How far a walk looks for shortcuts, forwards and backwards. A proof finds the rest.
    pub fn shortcut_reach(self) -> (u32, u32) {
        match self.0 {
            ..FIRST_MIXING => (1, 0),
            FIRST_MIXING..=LAST_PROVED => (2, 1),
            _ => (3, 2),
        }
    }

    pub fn random_board(self, stacks: usize, rng: &mut Rng) -> Board {
        let mut pieces: Vec<_> = (1..=self.0 as u8).collect();
        rng.shuffle(&mut pieces);
        let mut heights = vec![self.least_height(); stacks];
        for _ in stacks * self.least_height()..pieces.len() {
            heights[rng.index(stacks)] += 1;
        }
        Board::new(&pieces, heights)
    }
}
