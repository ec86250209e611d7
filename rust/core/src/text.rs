//! Finding words and line ends in text, by byte offset.

/// Whether `text` has the ASCII `word` at offset `at`, in any case.
pub fn has_at(text: &str, at: usize, word: &str) -> bool {
    let found = text.as_bytes().get(at..at + word.len());
    found.is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}

#[inline]
pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The words of the clause that ends at `at`, nearest first, looking only a short way back.
pub fn words_before(text: &str, at: usize) -> impl Iterator<Item = &str> {
    let in_clause = |byte: &u8| byte.is_ascii_alphanumeric() || b" '*_`".contains(byte);
    let length = text[..at].bytes().rev().take(40).take_while(in_clause).count();
    text[at - length..at].rsplit([' ', '*', '_', '`']).filter(|word| !word.is_empty())
}

/// Whether a denial leads straight to `at`: "it is not", but neither "why not" nor "or not".
pub fn is_denied(text: &str, at: usize) -> bool {
    let mut words = words_before(text, at);
    match words.next() {
        Some(word) if is_among(word, &["not"]) => {
            words.next().is_none_or(|word| is_among(word, &["is", "it's"]))
        }
        Some(word) => is_among(word, &["isn't"]) && words.next().is_some(),
        None => false,
    }
}

/// The offset of the first byte from `at` on that `skipped` refuses, or the end.
pub fn skip(text: &str, at: usize, skipped: impl Fn(u8) -> bool) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|&&byte| skipped(byte)).count()
}

/// The offset of the line break that follows `at`, or the end.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// Where the lower-case ASCII `word` starts, in any case. `rare` indexes the letter to scan for.
pub fn occurrences(text: &str, word: &'static str, rare: usize) -> impl Iterator<Item = usize> {
    let letter = word.as_bytes()[rare];
    memchr::memchr2_iter(letter, letter.to_ascii_uppercase(), text.as_bytes())
        .filter_map(move |at| at.checked_sub(rare))
        .filter(move |&at| has_at(text, at, word))
}
