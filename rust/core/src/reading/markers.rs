//! Finds the markers that announce an answer in any puzzle.

use std::ops::Range;

use smallvec::SmallVec;

use super::markup::{BOX, END_OF_BOX};
use crate::text::{
    among, has_at, is_among, line_before, occurrences, positions, skip, words_before,
};
use crate::words::Words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `Answer:` in any case or emphasis, a heading that ends in "Answer", or a JSON key.
    Label,
    /// `<answer>…</answer>`
    Tag,
    Boxed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Marker {
    pub kind: Kind,
    pub start: usize,
    /// What it encloses if it is closed, or else all up to the next marker. These never overlap.
    pub content: Range<usize>,
    pub closed: bool,
}

/// Few replies have more than two.
pub type Found = SmallVec<[Marker; 2]>;

/// Every marker in order. Of nested ones, the outer one's content stops where the inner starts.
pub fn find(text: &str) -> Found {
    let may_start =
        |a: u8, b: u8, c: u8| (a == BOX) | (a | 32 == b'a') & (b | 32 == b'n') & (c | 32 == b's');
    let marker = |at: usize| {
        let (kind, start, from) = match text.as_bytes()[at] {
            BOX => (Kind::Boxed, at, at + 1),
            _ if has_at(text, at.saturating_sub(1), "<answer>") => (Kind::Tag, at - 1, at + 7),
            _ => (Kind::Label, at, label_end(text, at)?),
        };
        Some(Marker { kind, start, content: from..from, closed: false })
    };
    let mut markers: Found = positions(text, |byte| (byte == BOX) | (byte | 32 == b'n'), may_start)
        .filter_map(marker)
        .collect();
    let mut limit = text.len();
    for marker in markers.iter_mut().rev() {
        let region = &text[marker.content.start..limit.max(marker.content.start)];
        let length = match marker.kind {
            Kind::Label => None,
            Kind::Tag => occurrences(region, "</answer>").next(),
            Kind::Boxed => region.find(char::from(END_OF_BOX)),
        };
        marker.content.end += length.unwrap_or(region.len());
        (marker.closed, limit) = (length.is_some(), marker.start);
    }
    markers
}

/// The markers of the text that starts at the line at `from`.
pub fn counted_from(markers: &[Marker], from: usize) -> Found {
    let later = markers[markers.partition_point(|it| it.start < from)..].iter();
    let moved = |it: &Marker| {
        let content = it.content.start - from..it.content.end - from;
        Marker { start: it.start - from, content, ..*it }
    };
    later.map(moved).collect()
}

/// Where the content starts, if the word "answer" is at `at` and is a label.
fn label_end(text: &str, at: usize) -> Option<usize> {
    static CHECKS: Words =
        Words::new("verify|verifying|verification|check|checking|confirm|explain|explanation");
    let is_glued = text[..at].ends_with(|it: char| it.is_ascii_alphanumeric() || it == '/');
    (has_at(text, at, "answer") && !is_glued).then_some(())?;
    let after = skip(text, at + "answer".len(), among(b" *_\"'`}"));
    if has_at(text, after, ":") {
        // "Let me verify the answer:" leads to remarks on an answer, not to a new one.
        let mut words = words_before(text, at);
        let is_the = words.next().is_some_and(|word| is_among(word, &["the", "this", "my", "our"]));
        return (!is_the || !words.take(2).any(|word| CHECKS.has(word))).then_some(after + 1);
    }
    let lead = || line_before(text, at).trim_matches([' ', '#', '*', '_']);
    (has_at(text, after, "\n") && is_among(lead(), &["", "final"])).then_some(after)
}
