//! The parts of reading a reply that all puzzles share.
//!
//! [`thinking::split`] finds what the reply says to its user, [`plain`] takes its presentation off,
//! and [`markers::find`] says where its answers are. A puzzle's reader knows only its own grammar.

mod candidate;
pub(crate) mod code;
mod families;
mod fold;
pub mod impossible;
mod languages;
pub mod markers;
pub(crate) mod markup;
pub(crate) mod retraction;
pub mod thinking;

use std::borrow::Cow;

pub use candidate::{Candidate, Rank, Reading};
pub use fold::fold;

/// The text that readers work on: folded, without markup, and with its labels in English.
pub fn plain(text: &str) -> Cow<'_, str> {
    then(then(fold(text), markup::strip), languages::translate)
}

#[inline]
fn then<'a>(text: Cow<'a, str>, stage: impl Fn(&str) -> Cow<'_, str>) -> Cow<'a, str> {
    if let Cow::Owned(changed) = stage(&text) { changed.into() } else { text }
}
