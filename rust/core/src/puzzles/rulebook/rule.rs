//! One rule: its conditions, and what follows when they all hold.

use super::board::{Board, Effect, Route};
use crate::moves::search::bits;

/// Bit `n` is set where piece `n` is red.
#[derive(Clone, Copy)]
pub struct Colours(pub u64);

impl Colours {
    pub fn is_red(self, piece: u8) -> bool {
        self.0 >> piece & 1 == 1
    }
}

/// What a piece may be, on its own or beside the moving piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Red,
    Blue,
    Odd,
    Even,
    Larger,
    Smaller,
    SameColour,
    OtherColour,
    Nothing,
}

/// The first four need no second piece.
pub const QUALITIES: [(&str, Quality); 9] = [
    ("red", Quality::Red),
    ("blue", Quality::Blue),
    ("odd", Quality::Odd),
    ("even", Quality::Even),
    ("larger", Quality::Larger),
    ("smaller", Quality::Smaller),
    ("same_colour", Quality::SameColour),
    ("other_colour", Quality::OtherColour),
    ("nothing", Quality::Nothing),
];
pub const OWN_QUALITIES: &[(&str, Quality)] = QUALITIES.split_at(4).0;

impl Quality {
    pub fn holds(self, piece: Option<u8>, mover: u8, colours: Colours) -> bool {
        let Some(piece) = piece else { return self == Self::Nothing };
        match self {
            Self::Red => colours.is_red(piece),
            Self::Blue => !colours.is_red(piece),
            Self::Odd => piece % 2 == 1,
            Self::Even => piece % 2 == 0,
            Self::Larger => piece > mover,
            Self::Smaller => piece < mover,
            Self::SameColour => colours.is_red(piece) == colours.is_red(mover),
            Self::OtherColour => colours.is_red(piece) != colours.is_red(mover),
            Self::Nothing => false,
        }
    }

    pub fn is_colour(self) -> bool {
        matches!(self, Self::Red | Self::Blue | Self::SameColour | Self::OtherColour)
    }
}

/// Small numbers, a bit each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numbers(pub u8);

impl Numbers {
    fn has(self, number: usize) -> bool {
        self.0 >> number & 1 == 1
    }

    pub fn list(self) -> Vec<u32> {
        bits(self.0).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Piece(Quality),
    Onto(Quality),
    Off(Quality),
    From(Numbers),
    To(Numbers),
    Rightwards(bool),
    Distance(Numbers),
    ToHolds(u8),
    Covered(u8),
    Uncovered(u8),
}

/// The conditions' names, in the order of [`Condition::kind`].
pub const KINDS: [&str; 10] = [
    "piece",
    "onto",
    "off",
    "from",
    "to",
    "direction",
    "distance",
    "to_holds",
    "covered",
    "uncovered",
];

impl Condition {
    pub fn kind(self) -> usize {
        match self {
            Self::Piece(_) => 0,
            Self::Onto(_) => 1,
            Self::Off(_) => 2,
            Self::From(_) => 3,
            Self::To(_) => 4,
            Self::Rightwards(_) => 5,
            Self::Distance(_) => 6,
            Self::ToHolds(_) => 7,
            Self::Covered(_) => 8,
            Self::Uncovered(_) => 9,
        }
    }

    pub fn quality(self) -> Option<Quality> {
        match self {
            Self::Piece(quality) | Self::Onto(quality) | Self::Off(quality) => Some(quality),
            _ => None,
        }
    }

    /// False only where the route alone rules it out.
    pub fn allows(self, (from, to): Route) -> bool {
        match self {
            Self::From(stacks) => stacks.has(from),
            Self::To(stacks) => stacks.has(to),
            Self::Rightwards(rightwards) => (to > from) == rightwards,
            Self::Distance(distances) => distances.has(from.abs_diff(to)),
            _ => true,
        }
    }

    /// Judged on the board before a move from a stack that has a piece.
    #[inline]
    pub fn holds(self, board: &Board, (from, to): Route, colours: Colours) -> bool {
        let from_top = |stack, depth| board.stack(stack).iter().nth_back(depth).copied();
        let is = |quality: Quality, piece| {
            quality.holds(piece, from_top(from, 0).unwrap_or_default(), colours)
        };
        match self {
            Self::Piece(quality) => is(quality, from_top(from, 0)),
            Self::Onto(quality) => is(quality, from_top(to, 0)),
            Self::Off(quality) => is(quality, from_top(from, 1)),
            Self::ToHolds(count) => board.stack(to).len() >= count.into(),
            Self::Covered(piece) => !board.is_on_top(piece),
            Self::Uncovered(piece) => board.is_on_top(piece),
            _ => self.allows((from, to)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Forbid,
    Apply(Effect),
}

pub const ACTIONS: [(&str, Action); 7] = [
    ("forbid", Action::Forbid),
    ("sink", Action::Apply(Effect::Sink)),
    ("flip_to", Action::Apply(Effect::FlipTo)),
    ("flip_from", Action::Apply(Effect::FlipFrom)),
    ("carry", Action::Apply(Effect::Carry)),
    ("deal", Action::Apply(Effect::Deal)),
    ("weave", Action::Apply(Effect::Weave)),
];

impl Action {
    /// Its place in [`ACTIONS`].
    pub fn index(self) -> usize {
        self.effect().map_or(0, |effect| 1 + effect as usize)
    }

    pub fn effect(self) -> Option<Effect> {
        match self {
            Self::Forbid => None,
            Self::Apply(effect) => Some(effect),
        }
    }
}

#[derive(Clone)]
pub struct Rule {
    /// In the order of [`KINDS`], and at most one of a kind.
    pub conditions: Vec<Condition>,
    pub action: Action,
}

impl Rule {
    #[inline]
    pub fn matches(&self, board: &Board, route: Route, colours: Colours) -> bool {
        self.conditions.iter().all(|condition| condition.holds(board, route, colours))
    }

    pub fn allows(&self, route: Route) -> bool {
        self.conditions.iter().all(|condition| condition.allows(route))
    }

    /// Whether its shape is among the fifth that `split=train` never shows. Adding up the names'
    /// places spreads those evenly, so training still meets every condition and every effect.
    pub fn is_held_out(&self) -> bool {
        let names: usize = self.conditions.iter().map(|condition| condition.kind() + 1).sum();
        (names + self.action.index()).is_multiple_of(5)
    }
}
