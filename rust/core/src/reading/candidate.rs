//! What a reader finds in a reply.

use std::borrow::Cow;

/// A higher rank beats a lower one, wherever they stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Something in passing, such as a lone step. It is graded only if there is nothing else.
    Mention,
    Unmarked,
    /// Announced by a marker such as `Answer:`.
    Marked,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reading<A> {
    Complete(A),
    /// Whole but unreadable, with a reason code and a message. It displaces earlier candidates.
    Malformed(&'static str, Cow<'static, str>),
    /// Whole as written, though a comment in it says that steps are left out.
    Annotated(A),
    /// Has a gap such as `...`. It holds the steps before the gap.
    Shortened(Option<A>),
    /// Still open at the end of the text. It holds the steps so far.
    CutOff(Option<A>),
}

impl<A> Reading<A> {
    pub fn answer(&self) -> Option<&A> {
        match self {
            Self::Complete(answer) | Self::Annotated(answer) => Some(answer),
            Self::Shortened(answer) | Self::CutOff(answer) => answer.as_ref(),
            Self::Malformed(..) => None,
        }
    }
}

/// Something in a reply that looks like an answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate<A> {
    /// The offset just past it.
    pub end: usize,
    pub rank: Rank,
    pub reading: Reading<A>,
}

impl<A> Candidate<A> {
    pub fn map<B>(self, convert: impl FnOnce(A) -> B) -> Candidate<B> {
        let reading = match self.reading {
            Reading::Complete(answer) => Reading::Complete(convert(answer)),
            Reading::Malformed(reason, message) => Reading::Malformed(reason, message),
            Reading::Annotated(answer) => Reading::Annotated(convert(answer)),
            Reading::Shortened(answer) => Reading::Shortened(answer.map(convert)),
            Reading::CutOff(answer) => Reading::CutOff(answer.map(convert)),
        };
        Candidate { end: self.end, rank: self.rank, reading }
    }
}
