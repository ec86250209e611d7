//! Finds the move lists in a reply: in brackets, or as a run of rows, table lines or sentences.
//!
//! One pass walks the text, and nothing is read twice, so the time is linear.

mod context;
mod list;
mod run;
mod scan;
mod sentence;
mod table;
mod yaml;

use std::borrow::Cow;

use super::rules::MovePuzzle;
use super::wording;
use crate::reading::markers::{Kind, Marker};
use crate::reading::markup::{BOX, END_OF_BOX};
use crate::reading::{Candidate, Rank, Reading, impossible};
use crate::text::{occurrences, skip};
use list::Found;
use run::Runs;
use scan::{Event, scan};

pub fn candidates<P: MovePuzzle>(
    puzzle: &P,
    text: &str,
    markers: &[Marker],
) -> Vec<Candidate<Vec<P::Move>>> {
    let text = unboxed(text);
    let mut runs = Runs::new(&text);
    scan(puzzle, &text, |event| runs.take(event));
    let mut found = runs.finish();
    if let Some(last) = found.iter_mut().rfind(|it| it.rank == Some(Rank::Marked))
        && matches!(last.reading, Reading::Complete(_))
        && context::changes_moves(&text[last.end..])
    {
        let mut draft = list::Draft::new();
        draft.note_fragment();
        last.reading = draft.reading();
    }

    let mut previous_end = 0;
    let ranked = |found: Found<P::Move>| {
        let marker = markers[..markers.partition_point(|it| it.start <= found.start)].last();
        let marked = marker.filter(|it| found.start < it.content.end).is_some_and(|marker| {
            let from = marker.content.start;
            let lead = text.get(from..found.start).unwrap_or_default();
            match found.rank {
                Some(Rank::Unmarked) if marker.kind != Kind::Label => true,
                // A label announces only what comes next.
                Some(Rank::Unmarked) => {
                    previous_end <= from && lead.len() < 200 && !claims_impossible(lead)
                }
                _ => lead.len() < 200 && !wording::has_words(lead),
            }
        });
        let rank = if marked { Rank::Marked } else { found.rank? };
        previous_end = found.end;
        let unreadable = matches!(found.reading, Reading::Malformed(..));
        let rank = if unreadable && rank == Rank::Unmarked { Rank::Mention } else { rank };
        Some(Candidate { end: found.end, rank, reading: found.reading })
    };
    found.into_iter().filter_map(ranked).collect()
}

/// Where the last `moves = [` is that a row follows.
pub fn last_assignment(text: &str) -> Option<usize> {
    let opens_list = |at: &usize| {
        let list = skip(text, at + "moves".len(), |byte| b" *`\"=:".contains(&byte));
        text[list..]
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with(['[', '(', '#']))
    };
    occurrences(text, "moves").filter(opens_list).last()
}

/// A box only marks its moves, which the markers already tell.
fn unboxed(text: &str) -> Cow<'_, str> {
    match memchr::memchr(BOX, text.as_bytes()) {
        Some(_) => text.replace([BOX, END_OF_BOX].map(char::from), " ").into(),
        None => text.into(),
    }
}

/// Whether the text after a label is already its answer, so that a list further down only explains.
fn claims_impossible(lead: &str) -> bool {
    impossible::phrases(lead).any(|(_, end)| lead[end..].contains('\n'))
}

/// Every readable move in free text, with where it, or the list that holds it, starts.
pub fn steps<P: MovePuzzle>(puzzle: &P, text: &str) -> Vec<(P::Move, usize)> {
    let mut steps = Vec::new();
    scan(puzzle, &unboxed(text), |event| match event {
        Event::List(Found { start, reading, .. }) => {
            steps.extend(reading.answer().into_iter().flatten().map(|step| (step.clone(), start)));
        }
        Event::Step(step) => steps.extend(step.read.map(|read| (read, step.span.start))),
        Event::Prose(_) => {}
    });
    steps
}
