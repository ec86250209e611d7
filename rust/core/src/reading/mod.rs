//! The parts of reading a reply that all puzzles share.

mod candidate;
mod fold;
pub mod impossible;
pub mod markers;
mod struck;
pub mod thinking;

use std::borrow::Cow;

pub use fold::fold;

pub use candidate::{Candidate, Rank, Reading};

/// The text that readers work on: folded, and without what it crosses out.
pub fn plain(text: &str) -> Cow<'_, str> {
    struck::without_struck(fold(text))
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
