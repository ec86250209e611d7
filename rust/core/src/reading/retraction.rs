//! The ways in which a reply denies an answer, hedges it or takes it back.

use std::ops::Range;

use super::candidate::{Candidate, Rank, Reading};
use super::markers::{Kind, Marker};
use crate::text::{among, is_among, line_after, line_before, near, skip, trim_end, words_before};
use crate::words::{Words, words};

/// What takes back any answer.
pub static PHRASES: Words = Words::new(
    "just kidding|only kidding|kidding|just joking|only joking|that was a joke|scratch that|\
     never mind|i take that back|i take it back|ignore that|disregard that|i lied",
);

/// Where the last clause from `from` on starts that opens with one of `phrases`.
pub fn last(text: &str, from: usize, phrases: &Words) -> Option<usize> {
    static ASIDES: Words = Words::new("actually|wait|but|oh|ha|haha|ok|okay|sorry|i|i'm|am|was");
    let opens_clause = |&(at, end): &(usize, usize)| {
        let goes_on =
            [" to ", " the ", " that "].iter().any(|it| text[from + end..].starts_with(it));
        !goes_on && words_before(&text[from..], at).all(|word| ASIDES.has(word))
    };
    phrases.find(&text[from..]).filter(opens_clause).last().map(|(at, _)| from + at)
}

/// Whether a denial leads straight to `at`: "it is not", but neither "why not" nor "or not".
pub fn is_denied(text: &str, at: usize) -> bool {
    let mut words = words_before(text, at);
    match words.next() {
        Some(word) if is_among(word, &["not"]) => {
            words.next().is_none_or(|word| is_among(word, &["is", "it's"]))
        }
        word => word.is_some_and(|word| is_among(word, &["isn't"])) && words.next().is_some(),
    }
}

/// Whether `span` is one branch of `… if … else …`, which would take running the code.
pub fn is_conditional(text: &str, span: Range<usize>) -> bool {
    let padding = among(b" *`$\"'\x02\x03");
    // A value follows the "else" of code, and more words follow that of "if you need anything else".
    let has_value = |other: &str| {
        let value = other.split(['.', '#', '<']).next().unwrap_or(other).trim_end();
        !value.starts_with(char::is_alphabetic) || !value.contains(' ')
    };
    let after = &text[skip(text, span.end, padding)..];
    let before = trim_end(&text[..span.start], padding);
    after.starts_with("if ")
        && line_after(after, 0)
            .split_once(" else ")
            .is_some_and(|(test, other)| !test.ends_with("thing") && has_value(other))
        || before.ends_with(" else")
            && line_before(before, before.len()).split_once(" if ").is_some_and(|(other, _)| {
                !other.ends_with(|it: char| it.is_alphabetic() || it == ',')
                    || other.ends_with("None")
            })
}

/// What voids the candidates so far, of which `last` is the last: a later `<answer>` that holds
/// only words, `Answer: I give up`, or "Just kidding".
pub fn sequel<A>(
    text: &str,
    markers: &[Marker],
    last: Option<&Candidate<A>>,
) -> Option<Candidate<A>> {
    static POINTERS: Words = Words::new("above|here|your|moves|list|and|expression|grid");
    let end = last.map(|last| last.end);
    let void = |end, rank, reason, message: &'static str| {
        Some(Candidate { end, rank, reading: Reading::Malformed(reason, message.into()) })
    };
    let tag = markers.iter().rfind(|marker| marker.kind == Kind::Tag && marker.closed);
    if let Some(Marker { content, .. }) = tag.filter(|tag| end <= Some(tag.start))
        && let inside = &text[content.clone()]
        && inside.contains(char::is_alphabetic)
    {
        // A template, a count or a pointer to the real answer replaces nothing.
        let is_placeholder = inside.contains('[') || POINTERS.meets(inside);
        let rank = if is_placeholder { Rank::Mention } else { Rank::Marked };
        if !is_placeholder || last.is_none() {
            return void(content.end, rank, "unreadable_answer", "the marked answer can't be read");
        }
    }
    let Candidate { end, rank, reading: Reading::Complete(_) } = *last? else { return None };
    // After a question, a label answers that.
    let label = markers.last().filter(|it| it.start >= end && !text[end..it.start].contains('?'));
    if let Some(label) = label.filter(|label| gives_up(&text[label.content.clone()])) {
        return void(
            label.content.end,
            Rank::Marked,
            "answer_withdrawn",
            "the last answer gives up",
        );
    }
    let at = self::last(near(text, 0..end + 80), end, &PHRASES)?;
    void(at, rank, "answer_withdrawn", "the reply takes its answer back")
}

/// Every word must be known, so that "I can't find a shorter one" takes nothing back.
fn gives_up(content: &str) -> bool {
    static FILLERS: Words = Words::new(
        "i|i'm|am|was|sorry|can|could|do|did|have|able|to|it|this|the|a|any|valid|puzzle|problem|\
         solution|answer",
    );
    static DENIALS: Words = Words::new("not|no|cannot|can't|couldn't|don't|didn't|unable|failed");
    let sentence = content.trim_start().split(['.', '!', '\n']).next().unwrap_or_default();
    let mut words = words(sentence).filter(|word| !FILLERS.has(word));
    let (Some(first), Some(second), None) = (words.next(), words.next(), words.next()) else {
        return false;
    };
    is_among(first, &["give", "gave"]) && is_among(second, &["up"])
        || DENIALS.has(first) && is_among(second, &["solve", "find", "know", "idea"])
}
