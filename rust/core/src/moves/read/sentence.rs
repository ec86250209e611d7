//! Reads "Move disk 1 from peg 0 to peg 2" and its kin.

use std::ops::Range;

use crate::moves::row::Field;
use crate::moves::wording::{PIECES, PLACES, is_noun};
use crate::text::{among, has_at, is_among, is_in_word, skip};
use crate::words::{Words, words};

pub static VERBS: Words = Words::new("move|slide|jump|transfer");
/// Verbs that a move may have, though they often mean something else.
static ACTIONS: Words = Words::new("moves|slides|jumps|goes|take|put|place");

pub fn can_start(word: &str) -> bool {
    static COLOURS: Words = Words::new("red|blue");
    VERBS.has(word) || PIECES.has(word) || COLOURS.has(word)
}

/// Whether the line sends something to a numbered place, as "then put it back on peg 0" does.
pub fn means_a_move(line: &str) -> bool {
    let mut rest = words(line)
        .skip_while(|word| !VERBS.has(word) && !ACTIONS.has(word))
        .filter(|word| !PLACES.has(word));
    !line.trim_end_matches([' ', '*']).ends_with(':')
        && rest.any(|word| is_among(word, &["to", "on", "onto"]))
        && rest.next().is_some_and(is_integer)
}

/// The parts of a line, cut at each full stop, semicolon and "then" or "finally".
pub fn clauses(text: &str, line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    static JOINTS: Words = Words::new(" and then | and finally | then | finally | and lastly ");
    let (text, mut from) = (&text[..line.end], line.start);
    let parts = std::iter::from_fn(move || {
        let stop = |at| matches!(text.as_bytes()[at..], [b'.' | b';', b' ', ..]).then_some(at + 2);
        let joint = |at| Some((at, stop(at).or_else(|| JOINTS.at(text, at))?));
        let (end, next) = (from..text.len()).find_map(joint).unwrap_or((text.len(), text.len()));
        let start = std::mem::replace(&mut from, next);
        (start < text.len()).then_some(start..end)
    });
    parts.filter(|part| !text[part.clone()].trim().is_empty())
}

fn is_integer(word: &str) -> bool {
    Field::new(word).integer().is_some()
}

/// The three fields of the sentence that starts at `at`, and its end.
pub fn read(text: &str, mut at: usize) -> Option<([Field<'_>; 3], usize)> {
    let mut next = || next_value(text, &mut at);
    let subject = next()?;
    let second = next()?;
    let (from, to) = if second.eq_ignore_ascii_case("to") {
        let to = next()?;
        next().filter(|word| word.eq_ignore_ascii_case("from"))?;
        (next()?, to)
    } else {
        let from = if is_among(second, &["from", "at"]) { next()? } else { second };
        // Without "from", "disk 1 and 2 on peg 0" would read as a move.
        let is_explicit = second.eq_ignore_ascii_case("from");
        let mut link = next()?;
        if is_explicit && link.eq_ignore_ascii_case("and") {
            link = next()?;
        } else if link.eq_ignore_ascii_case("over") {
            // "jump R from 0 over 1 to 2"
            link = (0..4).filter_map(|_| next()).find(|word| word.eq_ignore_ascii_case("to"))?;
        }
        if !(is_among(link, &["to", "onto", "into", "->"])
            || is_explicit && link.eq_ignore_ascii_case("on"))
        {
            return None;
        }
        (from, next()?)
    };
    let end = at;
    let mut tokens = std::iter::from_fn(|| token(text, &mut at));
    // "0 -> 1 -> 2" is a route and "to peg 1 or peg 2" a hedge. Neither is a move.
    let goes_on = match tokens.next() {
        Some("->") => tokens.next().is_some_and(is_integer),
        Some("or") => tokens.take(3).any(is_integer),
        _ => false,
    };
    (!goes_on).then(|| ([subject, from, to].map(Field::new), end))
}

/// The next token, past a few that only fill out a sentence.
fn next_value<'a>(text: &'a str, at: &mut usize) -> Option<&'a str> {
    static FILLERS: Words = Words::new("the|top|empty|it|back|left|right");
    let is_filler = |it: &str| VERBS.has(it) || is_noun(it) || ACTIONS.has(it) || FILLERS.has(it);
    for _ in 0..5 {
        let word = token(text, at)?;
        if word.len() < 2 || !is_filler(word) {
            return Some(word);
        }
    }
    None
}

/// The next word, number or arrow, past padding, a comma before a word, and an aside like "(source)".
fn token<'a>(text: &'a str, at: &mut usize) -> Option<&'a str> {
    let (bytes, padding) = (text.as_bytes(), |from| skip(text, from, among(b" \t*_`'\"$:#")));
    let mut start = padding(*at);
    if let [b',', b' ', b'a'..=b'z' | b'A'..=b'Z', ..] = bytes[start..] {
        start += 2;
    } else if has_at(text, start, "(") {
        let aside = skip(text, start + 1, |byte| byte.is_ascii_alphabetic() || byte == b' ');
        start = padding(if has_at(text, aside, ")") { aside + 1 } else { start + 1 });
    }
    let sign = usize::from(matches!(bytes[start..], [b'-', b'0'..=b'9', ..]));
    *at = skip(text, start + sign, is_in_word);
    // "1.5", "1-3" and "1/2" stay whole, so that they don't read as 1.
    if has_at(text, start, "->")
        || matches!(bytes[*at..], [b'.' | b'-' | b'/' | b'^', b'0'..=b'9', ..])
    {
        *at += 2;
    }
    (*at > start).then(|| &text[start..*at])
}
