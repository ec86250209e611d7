//! Finds the move lists in a reply: in brackets, or as a run of rows, table lines or sentences.
//!
//! One pass walks the text, and nothing is read twice, so the time is linear.

mod context;
mod list;
mod run;
mod scan;
mod sentence;
mod table;

use std::borrow::Cow;

use super::rules::MovePuzzle;
use super::wording;
use crate::reading::markers::{Kind, Marker};
use crate::reading::markup::{BOX, END_OF_BOX};
use crate::reading::{Candidate, Rank, impossible};
use crate::text::{has_at, is_padding, line_after, occurrences, skip};
use scan::scan;

pub fn candidates<P: MovePuzzle>(
    puzzle: &P,
    text: &str,
    markers: &[Marker],
) -> Vec<Candidate<Vec<P::Move>>> {
    let text = unboxed(text);
    let (mut drafts, mut previous_end) = (scan(puzzle, &text, true), 0);
    if let Some(last) = drafts.iter_mut().rfind(|it| it.rank == Some(Rank::Marked)) {
        last.note_fragment(context::changes_moves(&text[last.end..]));
    }
    let ranked = |draft: list::Draft<P::Move>| {
        let marker = markers[..markers.partition_point(|it| it.start <= draft.start)].last();
        let marked = marker.filter(|it| draft.start < it.content.end).is_some_and(|marker| {
            let lead = text.get(marker.content.start..draft.start).unwrap_or_default();
            // Where the label's answer is "impossible", a list further down only explains.
            let explains = || impossible::phrases(lead).any(|(_, end)| lead[end..].contains('\n'));
            match draft.rank {
                Some(Rank::Unmarked) if marker.kind != Kind::Label => true,
                _ if lead.len() >= 200 => false,
                // A label announces only what comes next.
                Some(Rank::Unmarked) => previous_end <= marker.content.start && !explains(),
                _ => !wording::has_words(lead),
            }
        });
        let rank = match draft.rank {
            _ if marked => Rank::Marked,
            Some(Rank::Unmarked) if draft.is_malformed() => Rank::Mention,
            rank => rank?,
        };
        previous_end = draft.end;
        Some(Candidate { end: draft.end, rank, reading: draft.reading() })
    };
    drafts.into_iter().filter_map(ranked).collect()
}

/// Where the last `moves =` or `"moves":` is, other than those that plainly give no moves.
pub fn last_assignment(text: &str) -> Option<usize> {
    let may_give_moves = |&at: &usize| {
        let name = &text[at + "moves".len()..];
        let sign = &name[skip(name, 0, is_padding)..];
        if !sign.starts_with(['=', ':']) {
            return false;
        }
        let value = line_after(sign, 1).trim_start();
        let is_key = name.starts_with(['"', '\''])
            || text[..at].trim_end().ends_with('{')
            || has_at(value, 0, "list");
        (sign.starts_with('=') || is_key) && !value.starts_with("[]")
    };
    occurrences(text, "moves").filter(may_give_moves).last()
}

/// A box only marks its moves, which the markers already tell.
fn unboxed(text: &str) -> Cow<'_, str> {
    match memchr::memchr(BOX, text.as_bytes()) {
        Some(_) => text.replace([BOX, END_OF_BOX].map(char::from), " ").into(),
        None => text.into(),
    }
}

/// Every readable move in free text, with where it, or the list that holds it, starts.
pub fn steps<P: MovePuzzle>(puzzle: &P, text: &str) -> Vec<(P::Move, usize)> {
    let drafts = scan(puzzle, &unboxed(text), false).into_iter().filter(|it| it.fault.is_none());
    let steps = |it: list::Draft<P::Move>| {
        it.moves.into_iter().take(it.gap.unwrap_or(usize::MAX)).map(move |step| (step, it.start))
    };
    drafts.flat_map(steps).collect()
}
