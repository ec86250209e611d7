//! What a rule may ask of a move.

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

/// The bit of each quality that a piece, or the lack of one, has beside the moving piece.
#[inline]
pub fn qualities(piece: Option<u8>, mover: u8, colours: Colours) -> u32 {
    let Some(piece) = piece else { return Quality::Nothing.bit() };
    // Each quality's opposite comes right after it.
    let either = |quality: Quality, holds: bool| quality.bit() << u32::from(!holds);
    either(Quality::Red, colours.is_red(piece))
        | either(Quality::Odd, piece % 2 == 1)
        | either(Quality::Larger, piece > mover)
        | either(Quality::SameColour, colours.is_red(piece) == colours.is_red(mover))
}

impl Quality {
    pub fn bit(self) -> u32 {
        1 << self as u32
    }

    pub fn is_colour(self) -> bool {
        matches!(self, Self::Red | Self::Blue | Self::SameColour | Self::OtherColour)
    }
}

/// Small numbers, a bit each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numbers(pub u8);

impl Numbers {
    pub fn has(self, number: usize) -> bool {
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
}
