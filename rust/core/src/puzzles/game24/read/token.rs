//! What the lexer cuts a reply into.

use super::super::ratio::Op;
use crate::words::Words;

static NUMBERS: Words = Words::new(
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|twenty|hundred|\
     thousand|half|pi|sqrt",
);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Digits, perhaps with commas between the thousands.
    Number,
    Decimal,
    Op(Op),
    /// TeX's `\over`, which divides all before it in its group by all after it.
    Over,
    Open(Bracket),
    Close(Bracket),
    Equals,
    /// `≠`, "is not", or a comparison.
    Differs,
    /// Mathematics that the rules forbid: a power, a function, a variable.
    Foreign,
    /// `!` straight after an operand.
    Factorial,
    /// `...` in place of an operand.
    Gap,
    // The rest end an expression.
    Word,
    Pause,
    /// The end of a sentence, or the start of a comment.
    Stop,
    /// A colon, after which a sentence may go on over a line break.
    Colon,
    Line,
    Paragraph,
}

impl Kind {
    pub fn is_prose(self) -> bool {
        use Kind::{Colon, Line, Paragraph, Pause, Stop, Word};
        matches!(self, Word | Pause | Stop | Colon | Line | Paragraph)
    }

    pub fn is_relation(self) -> bool {
        matches!(self, Self::Equals | Self::Differs)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::Decimal)
    }

    pub fn ends_operand(self) -> bool {
        matches!(self, Self::Number | Self::Decimal | Self::Close(_) | Self::Factorial)
    }

    /// Whether it makes what stands next to it part of a longer expression.
    pub fn binds(self) -> bool {
        matches!(self, Self::Op(_) | Self::Over | Self::Foreign)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn touches(self, next: Self) -> bool {
        self.end == next.start
    }
}

/// A variable, or a number in words.
pub fn is_quantity(word: &str) -> bool {
    word.len() == 1 || NUMBERS.has(word)
}
