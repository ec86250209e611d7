//! Separates a reply's thinking, which is never graded, from the rest.

use std::borrow::Cow;

use crate::text::has_at;

pub struct Split<'a> {
    pub thinking: Vec<&'a str>,
    pub visible: Cow<'a, str>,
    /// The reply ends inside its thinking.
    pub left_open: bool,
}

pub fn split(reply: &str, starts_in_thinking: bool) -> Split<'_> {
    let (mut thinking, mut visible) = (Vec::new(), Vec::new());
    let (mut inside, mut from) = (starts_in_thinking, 0);
    // The text between tags, and whether it is inside. A stray closing tag hides all before it.
    let mut pieces: Vec<(&str, bool)> = Vec::new();
    let mut hidden_up_to = 0;
    for at in memchr::memchr_iter(b'<', reply.as_bytes()) {
        let Some((closes, length)) = tag_at(reply, at) else { continue };
        if inside && !closes {
            continue;
        }
        pieces.push((&reply[from..at], inside));
        if closes && !inside {
            hidden_up_to = pieces.len();
        }
        (inside, from) = (!closes, at + length);
    }
    let last = &reply[from..];
    if pieces.is_empty() && !inside {
        return Split { thinking, visible: last.into(), left_open: false };
    }
    pieces.push((last, inside));
    for (index, (piece, hidden)) in pieces.into_iter().enumerate() {
        if !piece.trim().is_empty() {
            if hidden || index < hidden_up_to { &mut thinking } else { &mut visible }.push(piece);
        }
    }
    let visible = match visible[..] {
        [only] => only.into(),
        _ => visible.join("\n").into(),
    };
    Split { thinking, visible, left_open: inside }
}

/// Whether the tag at `at` closes, and its length.
fn tag_at(reply: &str, at: usize) -> Option<(bool, usize)> {
    ["<think>", "</think>", "<thinking>", "</thinking>"]
        .into_iter()
        .find(|tag| has_at(reply, at, tag))
        .map(|tag| (tag.starts_with("</"), tag.len()))
}
