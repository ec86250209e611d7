//! Reads "Move disk 1 from peg 0 to peg 2" and its kin.

use std::ops::Range;

use crate::moves::row::Field;
use crate::moves::wording::{PIECES, PLACES, is_noun};
use crate::text::{has_at, is_among, skip};
use crate::words::words;

pub fn is_verb(word: &str) -> bool {
    is_among(word, &["move", "slide", "jump", "transfer"])
}

/// Any verb that a move may have, also one that often means something else.
fn is_action(word: &str) -> bool {
    is_verb(word) || is_among(word, &["moves", "slides", "jumps", "goes", "take", "put", "place"])
}

pub fn can_start(word: &str) -> bool {
    is_verb(word) || PIECES.has(word) || is_among(word, &["red", "blue"])
}

/// Whether the line sends something to a numbered place, as "then put it back on peg 0" does.
pub fn means_a_move(line: &str) -> bool {
    let mut rest = words(line).skip_while(|word| !is_action(word)).filter(|word| !PLACES.has(word));
    !line.trim_end_matches([' ', '*']).ends_with(':')
        && rest.any(|word| is_among(word, &["to", "on", "onto"]))
        && rest.next().is_some_and(is_integer)
}

/// The parts of a line, cut at each full stop, semicolon and "then" or "finally".
pub fn clauses(text: &str, line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    const JOINTS: &[&str] =
        &[". ", "; ", " and then ", " and finally ", " then ", " finally ", " and lastly "];
    let (text, mut from) = (&text[..line.end], line.start);
    let parts = std::iter::from_fn(move || {
        let joint = |at| Some((at, at + JOINTS.iter().find(|it| has_at(text, at, it))?.len()));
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
pub fn read(text: &str, at: usize) -> Option<([Field<'_>; 3], usize)> {
    let mut tokens = Tokens { text, at };
    let is_filler = |word: &str| {
        is_action(word)
            || is_noun(word)
            || is_among(word, &["the", "top", "empty", "it", "back", "left", "right"])
    };
    let mut next = || tokens.by_ref().take(5).find(|word| !is_filler(word));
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
    let end = tokens.at;
    // "0 -> 1 -> 2" is a route and "to peg 1 or peg 2" a hedge. Neither is a move.
    let goes_on = match tokens.next() {
        Some("->") => tokens.next().is_some_and(is_integer),
        Some("or") => tokens.take(3).any(is_integer),
        _ => false,
    };
    (!goes_on).then(|| ([subject, from, to].map(Field::new), end))
}

/// The words, numbers and arrows of one sentence.
struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl Tokens<'_> {
    /// Where the next token starts: past padding, a comma before a word, and an aside like "(source)".
    fn start(&self) -> usize {
        let text = self.text;
        let padding = |from| skip(text, from, |byte| b" \t*_`'\"$:#".contains(&byte));
        let at = padding(self.at);
        match text.as_bytes()[at..] {
            [b',', b' ', b'a'..=b'z' | b'A'..=b'Z', ..] => at + 2,
            [b'(', ..] => {
                let aside = skip(text, at + 1, |byte| byte.is_ascii_alphabetic() || byte == b' ');
                padding(if has_at(text, aside, ")") { aside + 1 } else { at + 1 })
            }
            _ => at,
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (text, start) = (self.text, self.start());
        let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let mut end = start + usize::from(has_at(text, start, "-") && is_digit(start + 1));
        if has_at(text, start, "->") {
            end += 2;
        } else {
            end = skip(text, end, |byte| byte.is_ascii_alphanumeric());
            // "1.5", "1-3" and "1/2" stay whole, so that they don't read as 1.
            if [".", "-", "/", "^"].iter().any(|mark| has_at(text, end, mark)) && is_digit(end + 1)
            {
                end += 2;
            }
        }
        self.at = end;
        (end > start).then(|| &text[start..end])
    }
}
