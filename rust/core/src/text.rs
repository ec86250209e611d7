//! Finding words and line ends in text, by byte offset.

use std::ops::Range;

/// Blanks, quotes and the marks of emphasis, which may stand around any value.
pub const PADDING: [char; 8] = [' ', '\t', '\n', '*', '`', '$', '"', '\''];

/// Whether `text` has the ASCII `word` at offset `at`, in any case.
#[inline]
pub fn has_at(text: &str, at: usize, word: &str) -> bool {
    let found = text.as_bytes().get(at..at + word.len());
    found.is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}

#[inline]
pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The whole characters that `text` has in `range`. Looking only this far keeps reading linear.
pub fn near(text: &str, range: Range<usize>) -> &str {
    let (start, end) = (range.start, range.end.min(text.len()));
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
    let in_clause = |byte: &u8| byte.is_ascii_alphanumeric() || b" '*_`".contains(byte);
    let length = text[..at].bytes().rev().take(40).take_while(in_clause).count();
    text[at - length..at].rsplit([' ', '*', '_', '`']).filter(|word| !word.is_empty())
}

/// The offset of the first byte from `at` on that `skipped` refuses, or the end.
pub fn skip(text: &str, at: usize, skipped: impl Fn(u8) -> bool) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|&&byte| skipped(byte)).count()
}

/// The offset of the line break that follows `at`, or the end.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// Each offset whose next three bytes pass `is_it`. Zeros stand in for those past the end.
///
/// Sixteen offsets are tested at once, in vectors if `is_it` has no branches.
#[inline]
pub fn positions(text: &str, is_it: impl Fn([u8; 3]) -> bool) -> impl Iterator<Item = usize> {
    let (bytes, mut next, mut hits) = (text.as_bytes(), 0, 0_u128);
    std::iter::from_fn(move || {
        while hits == 0 {
            let (rest, mut padded, mut flags) = (bytes.get(next..)?, [0; 18], [0; 16]);
            let window = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            for (at, flag) in flags.iter_mut().enumerate() {
                *flag = is_it([window[at], window[at + 1], window[at + 2]]).into();
            }
            (hits, next) = (u128::from_le_bytes(std::hint::black_box(flags)), next + 16);
        }
        let at = next - 16 + hits.trailing_zeros() as usize / 8;
        hits &= hits - 1;
        Some(at)
    })
}

/// Where the lower-case ASCII `word`, of three bytes or more, starts in any case.
#[inline]
pub fn occurrences(text: &str, word: &'static str) -> impl Iterator<Item = usize> {
    let [a, b, c] = [0, 1, 2].map(|at| word.as_bytes()[at] | 32);
    positions(text, move |[x, y, z]| (x | 32 == a) & (y | 32 == b) & (z | 32 == c))
        .filter(move |&at| has_at(text, at, word))
}
