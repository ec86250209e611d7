//! Finds claims that a puzzle has no solution.

use super::candidate::{Candidate, Rank, Reading};
use super::markers::Marker;
use super::retraction;
use crate::text::{has_at, is_among, line_after, line_before, positions};
use crate::words::{Words, words};

pub const REPLY: &str = "Answer: impossible";

/// The sentence that ends the answer format of an item that may have no solution.
pub const NOTICE: &str = "This puzzle may have no solution. If it has none, give the single word \
    \"impossible\" as your answer, on a line that starts with \"Answer:\".";

/// Words that may come before the claim without changing it.
static LEAD: Words = Words::new("it|it's|this|the|puzzle|is|there|there's|has|answer|final|moves");
/// What a reply may say later that takes the claim back, beside what takes back any answer.
static DOUBTS: Words = Words::new(
    "not really|or is it|or maybe not|maybe not|perhaps not|i was wrong|it is possible|\
     it's possible|it is solvable|it's solvable|it can be done|there is a solution|i found a",
);

/// The start and end of each phrase that says so, whatever its context.
pub fn phrases(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let is_rare = |a: u8, b: u8, _| (b | 32 == b'o') & ((a | 32 == b'p') | (a | 32 == b's'));
    positions(text, |byte| byte | 32 == b'o', is_rare).filter_map(|at| {
        let ways = [("impossible", 2), ("not possible", 4), ("unsolvable", 2), ("no solution", 3)];
        let (phrase, lead) =
            ways.into_iter().find(|it| at >= it.1 && has_at(text, at - it.1, it.0))?;
        Some((at - lead, at - lead + phrase.len()))
    })
}

/// A claim is marked when a marker leads straight to it. On a line of its own, it is unmarked if it
/// ends the text, and otherwise may be about one branch of a search.
pub(crate) fn claims(text: &str, markers: &[Marker]) -> Vec<Candidate<()>> {
    let is_lead = |lead: &str| {
        lead.len() < 80
            && !lead.contains(|it: char| it.is_alphabetic() && !it.is_ascii())
            && words(lead).all(|it| LEAD.has(it))
    };
    let claim = |(at, end): (usize, usize)| {
        let line = line_after(text, end);
        let rest = line.split_inclusive(['.', '!', '?']).next().unwrap_or(line);
        let marker = markers[..markers.partition_point(|marker| marker.start < at)].last();
        let announces =
            |it: &&Marker| it.content.contains(&at) && is_lead(&text[it.content.start..at]);
        let rank = match (marker.filter(announces), line_before(text, at)) {
            (Some(marker), _) if is_quoted(text, marker) => Rank::Mention,
            (Some(_), _) => Rank::Marked,
            (None, lead) if !is_lead(lead) || rest.contains(char::is_alphanumeric) => return None,
            (None, lead) if lead.contains("moves =") => Rank::Marked,
            _ if text[end..].contains(char::is_alphanumeric) => Rank::Mention,
            _ => Rank::Unmarked,
        };
        let stands = !is_hedge(rest) && !retraction::is_conditional(text, at..end);
        stands.then_some(Candidate { end, rank, reading: Reading::Complete(()) })
    };
    let mut claims: Vec<_> = phrases(text).filter_map(claim).collect();
    if let Some(from) = claims.first().map(|first| first.end) {
        let says_possible = |marker: &&Marker| {
            let first = words(&text[marker.content.clone()]).find(|word| !LEAD.has(word));
            first.is_some_and(|word| is_among(word, &["possible", "solvable"]))
        };
        let doubts = [&DOUBTS, &retraction::PHRASES].map(|it| retraction::last(text, from, it));
        let answer = markers.iter().rfind(says_possible).map(|marker| marker.start);
        claims.retain(|claim| Some(claim.end) > answer.max(doubts[0]).max(doubts[1]));
    }
    claims
}

/// Whether the words after a claim give up ("impossible to list here") or hedge ("impossible or …").
fn is_hedge(rest: &str) -> bool {
    static GIVES_UP: Words = Words::new("list|write|say|tell|found|determine|know|decide|me");
    rest.ends_with('?')
        || rest.starts_with(char::is_alphanumeric)
        || words(rest).next().is_some_and(|word| word.eq_ignore_ascii_case("or"))
        || words(rest).take(2).any(|word| GIVES_UP.has(word))
}

/// Whether the label is in a quotation inside a sentence: `if so, I must write "Answer: …"`.
fn is_quoted(text: &str, marker: &Marker) -> bool {
    let is_key = text[marker.start..marker.content.start].contains('"');
    let sentence = text[..marker.start].strip_suffix(" \"");
    !is_key && sentence.is_some_and(|lead| lead.ends_with(char::is_alphabetic))
}
