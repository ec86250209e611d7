//! Pieces on stacks, and what each effect does to them.

use std::hash::{Hash, Hasher};

pub const MAX_PIECES: usize = 60;
pub const MAX_STACKS: usize = 4;

/// The source and the target of a move.
pub type Route = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Sink,
    FlipTo,
    FlipFrom,
    Carry,
    Deal,
    Weave,
}

impl Effect {
    /// Whether it scatters neighbours, so that pieces can't be put in place one by one.
    pub fn mixes(self) -> bool {
        matches!(self, Self::Deal | Self::Weave)
    }
}

/// The stacks laid end to end, each from its bottom, so that a search copies and hashes it fast.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board {
    pieces: [u8; MAX_PIECES],
    ends: [u8; MAX_STACKS],
}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.pieces());
        state.write_u32(u32::from_le_bytes(self.ends));
    }
}

impl Board {
    /// Cuts `pieces` into stacks of these heights.
    pub fn new(pieces: &[u8], heights: impl IntoIterator<Item = usize>) -> Self {
        let mut board = Self { pieces: [0; MAX_PIECES], ends: [pieces.len() as u8; MAX_STACKS] };
        board.pieces[..pieces.len()].copy_from_slice(pieces);
        let mut total = 0;
        for (end, height) in board.ends.iter_mut().zip(heights) {
            total += height as u8;
            *end = total;
        }
        board
    }

    pub fn pieces(&self) -> &[u8] {
        &self.pieces[..self.ends[MAX_STACKS - 1].into()]
    }

    fn floor(&self, stack: usize) -> usize {
        stack.checked_sub(1).map_or(0, |before| self.ends[before].into())
    }

    pub fn stack(&self, stack: usize) -> &[u8] {
        &self.pieces[self.floor(stack)..self.ends[stack].into()]
    }

    fn stack_mut(&mut self, stack: usize) -> &mut [u8] {
        let floor = self.floor(stack);
        &mut self.pieces[floor..self.ends[stack].into()]
    }

    /// A bit for each top piece.
    pub fn tops(&self) -> u64 {
        // An empty stack ends where the one before it does, and so only repeats that one's top.
        let top =
            |&end: &u8| self.pieces.get(usize::from(end).wrapping_sub(1)).map_or(0, |it| 1 << it);
        self.ends.iter().map(top).fold(0, |tops, top| tops | top)
    }

    /// Puts the top piece of the source, which must have one, on top of the target.
    fn shift(&mut self, (from, to): Route) {
        let (source, target) = (usize::from(self.ends[from]) - 1, usize::from(self.ends[to]));
        let piece = self.pieces[source];
        if from < to {
            self.pieces.copy_within(source + 1..target, source);
            self.pieces[target - 1] = piece;
            self.ends[from..to].iter_mut().for_each(|end| *end -= 1);
        } else {
            self.pieces.copy_within(target..source, target + 1);
            self.pieces[target] = piece;
            self.ends[to..from].iter_mut().for_each(|end| *end += 1);
        }
    }

    /// For each height after a deal, the height that its piece had before.
    fn dealt(height: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..height).step_by(2).chain((1..height).step_by(2)).enumerate()
    }

    fn weave(&mut self, (from, to): Route) {
        let (source, target) = (self.floor(from), self.floor(to));
        for height in (1..self.stack(from).len().min(self.stack(to).len())).step_by(2) {
            self.pieces.swap(source + height, target + height);
        }
    }

    /// The board after a move from a stack that has a piece.
    pub fn after(mut self, route: Route, effect: Option<Effect>) -> Self {
        let (from, to) = route;
        self.shift(route);
        match effect {
            Some(Effect::Sink) => self.stack_mut(to).rotate_right(1),
            Some(Effect::FlipTo) => self.stack_mut(to).reverse(),
            Some(Effect::FlipFrom) => self.stack_mut(from).reverse(),
            Some(Effect::Carry) if !self.stack(from).is_empty() => self.shift(route),
            Some(Effect::Deal) => {
                let landed = self;
                let (old, new) = (landed.stack(to), self.stack_mut(to));
                Self::dealt(old.len()).for_each(|(after, before)| new[after] = old[before]);
            }
            Some(Effect::Weave) => self.weave(route),
            Some(Effect::Carry) | None => {}
        }
        self
    }

    /// Visits each board that such a move turns into this one. The target must have a piece.
    pub fn before(mut self, route: Route, effect: Option<Effect>, mut visit: impl FnMut(Self)) {
        let (from, to) = route;
        match effect {
            Some(Effect::Sink) => self.stack_mut(to).rotate_left(1),
            Some(Effect::FlipTo) => self.stack_mut(to).reverse(),
            Some(Effect::FlipFrom) => self.stack_mut(from).reverse(),
            Some(Effect::Carry) => {
                self.shift((to, from));
                if self.stack(from).len() == 1 {
                    // It may have been alone, with nothing to carry.
                    visit(self);
                }
                if self.stack(to).is_empty() {
                    return;
                }
            }
            Some(Effect::Deal) => {
                let dealt = self;
                let (new, old) = (dealt.stack(to), self.stack_mut(to));
                Self::dealt(new.len()).for_each(|(after, before)| old[before] = new[after]);
            }
            Some(Effect::Weave) => self.weave(route),
            None => {}
        }
        self.shift((to, from));
        visit(self);
    }
}
