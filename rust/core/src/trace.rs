//! Finds the solutions that a thinking trace tries, and checks each.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::grade::{Found, MAX_REPLY_BYTES, candidates};
use crate::puzzle::Answers;
use crate::reading::{Rank, Reading, markers, plain};
use crate::verdict::Verdict;

const TRACE_PART_BYTES: usize = 4 << 20;
/// What ends this near the cut between two parts may go on after it.
const UNSETTLED_BYTES: usize = TRACE_PART_BYTES / 16;
/// The search of a thinking trace ends at this many distinct candidates.
const MOST_DRAFTS: usize = 100_000;

/// Each distinct candidate in order, with where it first ends as a share of the trace.
pub(crate) fn analyze<P: Answers>(puzzle: &P, thinking: &str) -> Result<Vec<(f64, Verdict)>> {
    puzzle.can_check()?;
    if thinking.len() > MAX_REPLY_BYTES {
        return Err(Error::input(format!("thinking is longer than {MAX_REPLY_BYTES} bytes")));
    }
    let text = plain(thinking);
    let (mut seen, mut found, mut start) = (FxHashSet::default(), Vec::new(), 0);
    let mut was_short = false;
    while start < text.len() {
        let (drafts, mut length) = first_drafts(puzzle, &text[start..]);
        // A short part brings a long candidate to the front. If the next is short too, the reader
        // is passing over repeats, and going on in such steps would take quadratic time.
        let is_short = length < TRACE_PART_BYTES / 4;
        if is_short && was_short {
            length = boundary(&text[start..], TRACE_PART_BYTES - UNSETTLED_BYTES);
        }
        was_short = is_short && !was_short;
        for candidate in drafts {
            if let Reading::Complete(claim) = candidate.reading
                && candidate.rank > Rank::Mention
                && seen.insert(blake3::hash(claim.write(puzzle).as_bytes()))
            {
                let position = (start + candidate.end) as f64 / text.len() as f64;
                found.push((position, claim.check(puzzle)?));
                if found.len() == MOST_DRAFTS {
                    return Ok(found);
                }
            }
        }
        start += length;
    }
    Ok(found)
}

/// The candidates in the opening part of some thinking, and that part's length.
///
/// Candidates take many times the room of their text, so a long trace is read a part at a time.
/// A part ends where a candidate does, and grows until the first one fits.
fn first_drafts<P: Answers>(puzzle: &P, text: &str) -> (Vec<Found<P>>, usize) {
    let mut length = 0;
    loop {
        length = boundary(text, length + TRACE_PART_BYTES);
        let part = &text[..length];
        let markers = markers::find(part);
        let mut found = candidates::<P>(puzzle.read_drafts(part, &markers), part, &markers);
        if length == text.len() {
            return (found, length);
        }
        let settled = boundary(text, length - UNSETTLED_BYTES);
        if found.is_empty() {
            return (found, settled);
        }
        found.retain(|candidate| candidate.end <= settled);
        if let Some(end) = found.iter().map(|it| it.end).max().filter(|&end| end > 0) {
            return (found, boundary(text, end));
        }
    }
}

/// The first offset from `at` on that is between two characters, or else the end.
fn boundary(text: &str, at: usize) -> usize {
    (at..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len())
}
