//! The parts of reading a reply that all puzzles share.

mod fold;
pub mod impossible;
pub mod markers;
mod struck;
pub mod thinking;

use std::borrow::Cow;

pub use fold::fold;

/// The text that readers work on: folded, and without what it crosses out.
pub fn plain(text: &str) -> Cow<'_, str> {
    struck::without_struck(fold(text))
}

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

/// Whether `text` has the ASCII `word` at offset `at`, in any case.
pub fn has_at(text: &str, at: usize, word: &str) -> bool {
    let found = text.as_bytes().get(at..at + word.len());
    found.is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}

#[inline]
pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The words of the clause that ends at `at`, nearest first, looking only a short way back.
pub fn words_before(text: &str, at: usize) -> impl Iterator<Item = &str> {
    let in_clause = |byte: &u8| byte.is_ascii_alphanumeric() || b" '*_`".contains(byte);
    let length = text[..at].bytes().rev().take(40).take_while(in_clause).count();
    text[at - length..at].rsplit([' ', '*', '_', '`']).filter(|word| !word.is_empty())
}

/// Whether a denial leads straight to `at`: "it is not", but neither "why not" nor "or not".
pub fn is_denied(text: &str, at: usize) -> bool {
    let mut words = words_before(text, at);
    match words.next() {
        Some(word) if is_among(word, &["not"]) => {
            words.next().is_none_or(|word| is_among(word, &["is", "it's"]))
        }
        Some(word) => is_among(word, &["isn't"]) && words.next().is_some(),
        None => false,
    }
}

/// Drops special tokens such as `<|im_end|>` from the end, where a trainer may leave them.
pub fn without_end_token(mut text: &str) -> &str {
    while let Some(rest) = text.trim_end().strip_suffix("|>")
        && let Some((before, name)) = rest.rsplit_once("<|")
        && name.len() < 40
    {
        text = before;
    }
    text
}

/// The offset of the first byte from `at` on that `skipped` refuses, or the end.
pub fn skip(text: &str, at: usize, skipped: impl Fn(u8) -> bool) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|&&byte| skipped(byte)).count()
}

/// The offset of the line break that follows `at`, or the end.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// Where the lower-case ASCII `word` starts, in any case. `rare` indexes the letter to scan for.
pub fn occurrences(text: &str, word: &'static str, rare: usize) -> impl Iterator<Item = usize> {
    let letter = word.as_bytes()[rare];
    memchr::memchr2_iter(letter, letter.to_ascii_uppercase(), text.as_bytes())
        .filter_map(move |at| at.checked_sub(rare))
        .filter(move |&at| has_at(text, at, word))
}
