//! Finds the markers that announce an answer in any puzzle.

use std::ops::Range;

use super::candidate::{Candidate, Rank, Reading};
use crate::text::{has_at, is_among, line_end, occurrences, skip, words_before};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `Answer:` in any case or emphasis, a heading that ends in "Answer", or a JSON key.
    Label,
    /// `<answer>…</answer>`
    Tag,
    /// `\boxed{…}`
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

/// Every marker in order. Of nested ones, the outer one's content stops where the inner starts.
pub fn find(text: &str) -> Vec<Marker> {
    let open = |kind, start, from| Marker { kind, start, content: from..text.len(), closed: false };
    let mut markers = Vec::new();
    for at in occurrences(text, "answer", 3) {
        if text[..at].ends_with('<') && has_at(text, at, "answer>") {
            markers.push(open(Kind::Tag, at - 1, at + "answer>".len()));
        } else if let Some(from) = label_end(text, at) {
            markers.push(open(Kind::Label, at, from));
        }
    }
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if let Some(command) = ["\\boxed", "\\fbox"].iter().find(|name| has_at(text, at, name)) {
            let brace = skip(text, at + command.len(), |byte| byte == b' ');
            if has_at(text, brace, "{") {
                markers.push(open(Kind::Boxed, at, brace + 1));
            }
        }
    }
    markers.sort_by_key(|marker| marker.start);
    let mut limit = text.len();
    for marker in markers.iter_mut().rev() {
        let from = marker.content.start;
        let region = &text[from..limit.max(from)];
        let length = match marker.kind {
            Kind::Label => None,
            Kind::Tag => occurrences(region, "</answer>", 0).next(),
            Kind::Boxed => closing_brace(region),
        };
        marker.content.end = from + length.unwrap_or(region.len());
        marker.closed = length.is_some();
        limit = marker.start;
    }
    markers
}

/// The last `<answer>`, if it holds only words and no candidate has ended since it opened.
pub(crate) fn unreadable_answer<A>(text: &str, last_end: Option<usize>) -> Option<Candidate<A>> {
    memchr::memchr(b'<', text.as_bytes())?;
    let tag = find(text).into_iter().rfind(|marker| marker.kind == Kind::Tag && marker.closed)?;
    let content = &text[tag.content.clone()];
    if last_end > Some(tag.start) || !content.contains(char::is_alphabetic) {
        return None;
    }
    // A template, a count or a pointer to the real answer replaces nothing.
    let signs = ["above", "here", "your", "moves", "list", "and", "expression", "grid"];
    let mut words = content.split(|mark: char| !mark.is_alphabetic());
    let is_placeholder = content.contains('[') || words.any(|word| is_among(word, &signs));
    Some(Candidate {
        end: tag.content.end,
        rank: if is_placeholder { Rank::Mention } else { Rank::Marked },
        reading: Reading::Malformed("unreadable_answer", "the marked answer can't be read".into()),
    })
    .filter(|_| !is_placeholder || last_end.is_none())
}

/// A later `Answer: I give up`, which takes back the whole answer that ends at `end`.
pub(crate) fn withdrawal<A>(text: &str, end: usize) -> Option<Candidate<A>> {
    let rest = &text[end..];
    occurrences(rest, "answer", 3).next()?;
    // After a question, it answers that.
    let content = find(rest).pop().filter(|last| !rest[..last.start].contains('?'))?.content;
    let sentence = rest[content.clone()].trim_start().split(['.', '!', '\n']).next()?;
    gives_up(sentence).then(|| Candidate {
        end: end + content.end,
        rank: Rank::Marked,
        reading: Reading::Malformed("answer_withdrawn", "the last answer gives up".into()),
    })
}

/// Every word must be known, so that "I can't find a shorter one" takes nothing back.
fn gives_up(sentence: &str) -> bool {
    const FILLERS: &[&str] = &[
        "i", "i'm", "am", "was", "sorry", "can", "could", "do", "did", "have", "able", "to", "it",
        "this", "the", "a", "any", "valid", "puzzle", "problem", "solution", "answer",
    ];
    const DENIALS: &[&str] =
        &["not", "no", "cannot", "can't", "couldn't", "don't", "didn't", "unable", "failed"];
    let words = sentence.split(|mark: char| !mark.is_alphanumeric() && mark != '\'');
    let mut words = words.filter(|word| !word.is_empty() && !is_among(word, FILLERS));
    match (words.next(), words.next(), words.next()) {
        (Some(first), Some(second), None) => {
            is_among(first, &["give", "gave"]) && is_among(second, &["up"])
                || is_among(first, DENIALS) && is_among(second, &["solve", "find", "know", "idea"])
        }
        _ => false,
    }
}

/// Where the content starts, if the word "answer" at `at` is a label.
fn label_end(text: &str, at: usize) -> Option<usize> {
    let before = &text.as_bytes()[..at];
    if before.last().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'/') {
        return None;
    }
    let after = skip(text, at + "answer".len(), |byte| b" *_\"'`}".contains(&byte));
    if has_at(text, after, ":") {
        return (!goes_over_it(text, at)).then_some(after + 1);
    }
    if !has_at(text, after, "\n") {
        return None;
    }
    let line = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let lead = text[line..at].trim_matches(|mark| " #*_".contains(mark));
    let is_heading = lead.is_empty() || lead.eq_ignore_ascii_case("final");
    is_heading.then(|| line_end(text, after))
}

/// "Let me verify the answer:" leads to remarks on an answer, not to a new one.
fn goes_over_it(text: &str, at: usize) -> bool {
    const SIGNS: &[&str] = &[
        "verify",
        "verifying",
        "verification",
        "check",
        "checking",
        "confirm",
        "explain",
        "explanation",
    ];
    let mut words = words_before(text, at);
    words.next().is_some_and(|word| is_among(word, &["the", "this", "my", "our"]))
        && words.take(2).any(|word| is_among(word, SIGNS))
}

fn closing_brace(region: &str) -> Option<usize> {
    let mut depth = 1_usize;
    memchr::memchr2_iter(b'{', b'}', region.as_bytes()).find(|&at| {
        depth = if region.as_bytes()[at] == b'{' { depth + 1 } else { depth - 1 };
        depth == 0
    })
}
