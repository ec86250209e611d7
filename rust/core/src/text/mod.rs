//! Finding words and line ends in text, by byte offset.

mod search;

use std::ops::Range;

pub use search::{marks, positions};

/// Blanks, quotes and the marks of emphasis, which may stand around any value.
pub const PADDING: [char; 8] = [' ', '\t', '\n', '*', '`', '$', '"', '\''];

#[inline]
pub fn is_padding(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'*' | b'`' | b'$' | b'"' | b'\'')
}

/// Unlike [`u8::is_ascii_alphabetic`], this has no branch.
#[inline]
pub fn is_letter(byte: u8) -> bool {
    (byte | 32).wrapping_sub(b'a') < 26
}

/// Whether it is an ASCII letter or digit, by one look-up.
#[inline]
pub fn is_in_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether `text` has the ASCII `word` at offset `at`, in any case.
#[inline]
pub fn has_at(text: &str, at: usize, word: &str) -> bool {
    let found = text.as_bytes().get(at..at + word.len());
    found.is_some_and(|found| {
        found.iter().zip(word.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b))
    })
}

#[inline]
pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The whole characters that `text` has in `range`. Looking only this far keeps reading linear.
#[inline]
pub fn near(text: &str, range: Range<usize>) -> &str {
    let (start, end) = (range.start, range.end.min(text.len()));
    text.get(start..end).unwrap_or_else(|| whole_characters(text, start, end))
}

#[cold]
fn whole_characters(text: &str, start: usize, end: usize) -> &str {
    let start = (start..end).find(|&at| text.is_char_boundary(at));
    start.and_then(|start| (start..=end).rev().find_map(|end| text.get(start..end))).unwrap_or("")
}

/// The rest of the line from `at` on, looking only a short way ahead.
pub fn line_after(text: &str, at: usize) -> &str {
    let ahead = near(text, at..at + 120);
    &ahead[..line_end(ahead, 0)]
}

/// The line up to `at`, looking only a short way back.
pub fn line_before(text: &str, at: usize) -> &str {
    let behind = near(text, at.saturating_sub(120)..at);
    &behind[memchr::memrchr(b'\n', behind.as_bytes()).map_or(0, |end| end + 1)..]
}

/// The words of the clause that ends at `at`, nearest first, looking only a short way back.
pub fn words_before(text: &str, at: usize) -> impl Iterator<Item = &str> {
    let (bytes, first, mut end) = (text.as_bytes(), at.saturating_sub(40), at);
    std::iter::from_fn(move || {
        let back = |from: usize, is_in: fn(u8) -> bool| {
            from - bytes[first..from].iter().rev().take_while(|&&byte| is_in(byte)).count()
        };
        let last = back(end, |byte| among(b" *_`")(byte));
        end = back(last, |byte| byte.is_ascii_alphanumeric() || byte == b'\'');
        (end < last).then(|| &text[end..last])
    })
}

/// The offset of the first byte from `at` on that `skipped` refuses, or the end.
#[inline]
pub fn skip(text: &str, at: usize, skipped: impl Fn(u8) -> bool) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|&&byte| skipped(byte)).count()
}

/// The offset of the line break that follows `at`, or the end.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// The lines of folded text, which has no other break than `\n`.
#[inline]
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = marks(text, among(b"\n")).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Tests a byte against some ASCII marks. The functions below take such a test, because `str`'s own
/// searches cost more to start than a short line costs to read.
#[inline]
pub fn among<const N: usize>(marks: &[u8; N]) -> impl Fn(u8) -> bool + Copy {
    move |byte| marks.iter().fold(false, |is_one, &mark| is_one | (mark == byte))
}

#[inline]
pub fn has_mark(text: &str, is_mark: impl Fn(u8) -> bool + Copy) -> bool {
    // A search by blocks takes longer to start than a few bytes take to test.
    if text.len() < 24 { text.bytes().any(is_mark) } else { marks(text, is_mark).next().is_some() }
}

/// What comes before and after the first mark.
#[inline]
pub fn cut(text: &str, is_mark: impl Fn(u8) -> bool) -> Option<(&str, &str)> {
    let at = text.bytes().position(is_mark)?;
    Some((&text[..at], &text[at + 1..]))
}

/// What lies between the marks.
#[inline]
pub fn parts(
    text: &str,
    is_mark: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (part, after) = cut(rest?, is_mark).unzip();
        let whole = std::mem::replace(&mut rest, after);
        part.or(whole)
    })
}

/// Where `part`, which was cut from `text`, starts in it.
pub fn offset(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// What follows the last mark, or all of the text.
#[inline]
pub fn last_part(text: &str, is_mark: impl Fn(u8) -> bool) -> &str {
    &text[text.bytes().rposition(is_mark).map_or(0, |at| at + 1)..]
}

#[inline]
pub fn trim_end(text: &str, is_mark: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().rposition(|byte| !is_mark(byte)).map_or(0, |at| at + 1)]
}

/// Where the lower-case ASCII `word`, of three bytes or more, starts in any case.
#[inline]
pub fn occurrences(text: &str, word: &'static str) -> impl Iterator<Item = usize> {
    // Its end is looked for, which tells "moves" from the far commoner "move".
    let lead = word.len() - 3;
    let [a, b, c] = [0, 1, 2].map(|at| word.as_bytes()[lead + at] | 32);
    let is_end = move |x: u8, y: u8, z: u8| (x | 32 == a) & (y | 32 == b) & (z | 32 == c);
    positions(text, move |byte| byte | 32 == a, is_end)
        .filter_map(move |at| at.checked_sub(lead).filter(|&at| has_at(text, at, word)))
}
