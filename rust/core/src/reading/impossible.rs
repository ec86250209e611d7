//! Finds claims that a puzzle has no solution.

use super::candidate::{Candidate, Rank, Reading};
use super::markers::{self, Marker};
use crate::text::{is_among, line_end, occurrences};

pub const REPLY: &str = "Answer: impossible";

/// The sentence that ends the answer format of an item that may have no solution.
pub const NOTICE: &str = "This puzzle may have no solution. If it has none, give the single word \
    \"impossible\" as your answer, on a line that starts with \"Answer:\".";

/// The ways to say it, each with the index of a rare letter.
const PHRASES: [(&str, usize); 4] =
    [("impossible", 7), ("not possible", 9), ("unsolvable", 5), ("no solution", 6)];

/// Words that may come before the claim without changing it.
const LEAD: &[&str] = &[
    "it", "it's", "this", "the", "puzzle", "is", "there", "there's", "has", "text", "textbf",
    "mathrm", "answer", "final", "moves",
];

/// The start and end of each phrase that says so, whatever its context, in no order.
pub fn phrases(text: &str) -> impl Iterator<Item = (usize, usize)> {
    PHRASES.into_iter().flat_map(|(phrase, rare)| {
        occurrences(text, phrase, rare).map(move |at| (at, at + phrase.len()))
    })
}

/// A claim is marked when a marker leads straight to it. On a line of its own, it is unmarked if it
/// ends the text, and otherwise may be about one branch of a search.
pub(crate) fn claims(text: &str) -> Vec<Candidate<()>> {
    let mut found = phrases(text).peekable();
    if found.peek().is_none() {
        return Vec::new();
    }
    let markers = markers::find(text);
    let withdrawal = markers.iter().rfind(|marker| says_possible(&text[marker.content.clone()]));
    let claim = |(at, end): (usize, usize)| {
        // A claim is short, so a window keeps this linear.
        let window = |from: usize| text.get(from..at).filter(|lead| lead.len() < 80);
        let rest = &text[end..sentence_end(text, end)];
        let marker = markers[..markers.partition_point(|marker| marker.start < at)].last();
        let announces = |marker: &&Marker| {
            marker.content.contains(&at) && window(marker.content.start).is_some_and(is_lead)
        };
        let rank = match marker.filter(announces) {
            Some(marker) if is_quoted(text, marker) => Rank::Mention,
            Some(_) => Rank::Marked,
            None => {
                let near = at.saturating_sub(80);
                let line = text.as_bytes()[near..at].iter().rposition(|&byte| byte == b'\n');
                let lead = window(line.map_or(0, |line| near + line + 1))?;
                match () {
                    () if !is_lead(lead) || words(rest).next().is_some() => return None,
                    () if lead.contains("moves =") => Rank::Marked,
                    () if words(&text[end..]).next().is_none() => Rank::Unmarked,
                    () => Rank::Mention,
                }
            }
        };
        let stands = !is_hedge(rest) && withdrawal.is_none_or(|marker| marker.start < at);
        stands.then_some(Candidate { end, rank, reading: Reading::Complete(()) })
    };
    found.filter_map(claim).collect()
}

/// Whether the words after a claim give up ("impossible to list here") or hedge ("impossible or …").
fn is_hedge(rest: &str) -> bool {
    let gives_up = ["list", "write", "say", "tell", "found", "determine", "know", "decide", "me"];
    rest.ends_with('?')
        || rest.starts_with(char::is_alphanumeric)
        || words(rest).next().is_some_and(|word| word.eq_ignore_ascii_case("or"))
        || words(rest).take(2).any(|word| is_among(word, &gives_up))
}

fn says_possible(content: &str) -> bool {
    let first = words(content).find(|word| !is_among(word, LEAD));
    first.is_some_and(|word| is_among(word, &["possible", "solvable"]))
}

/// Whether the label is in a quotation inside a sentence: `if so, I must write "Answer: …"`.
fn is_quoted(text: &str, marker: &Marker) -> bool {
    let is_key = text[marker.start..marker.content.start].contains('"');
    let sentence = text[..marker.start].strip_suffix(" \"");
    !is_key && sentence.is_some_and(|lead| lead.ends_with(char::is_alphabetic))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|mark: char| !mark.is_alphanumeric() && mark != '\'');
    words.map(|word| word.trim_matches('\'')).filter(|word| !word.is_empty())
}

fn is_lead(text: &str) -> bool {
    words(text).all(|word| is_among(word, LEAD))
}

/// Just past the end of the sentence at `at`, looking only a short way ahead.
fn sentence_end(text: &str, at: usize) -> usize {
    let near = text[at..].char_indices().nth(80).map_or(text.len(), |(length, _)| at + length);
    let end = line_end(&text[..near], at);
    text[at..end].find(['.', '!', '?']).map_or(end, |length| at + length + 1)
}
