//! Words as they are compared: without case, punctuation or emphasis.

use crate::text::skip;

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    source: &'a str,
    /// A hyphen ties it to the word before, so the two count as one.
    pub is_tied: bool,
}

impl<'a> Word<'a> {
    pub fn letters(self) -> impl Iterator<Item = char> + 'a {
        self.source.chars().filter(|mark| mark.is_alphanumeric()).flat_map(char::to_lowercase)
    }

    #[inline]
    pub fn is(self, letters: &str) -> bool {
        // The first letter nearly always settles it, without the tables of Unicode.
        let first = self.source.as_bytes()[0].to_ascii_lowercase();
        (!first.is_ascii() || letters.as_bytes().first() == Some(&first))
            && self.letters().eq(letters.chars())
    }
}

/// The words of folded text. Tags and citation marks are none.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let (mut at, mut last_end) = (0, None);
    std::iter::from_fn(move || {
        loop {
            let first = text[at..].chars().next()?;
            if !first.is_alphanumeric() {
                at = past_markup(text, at).unwrap_or(at + first.len_utf8());
                continue;
            }
            let (start, rest) = (at, &text[at..]);
            let goes_on = |mark: char| {
                (mark.is_alphanumeric() && !stands_alone(mark)) || matches!(mark, '\'' | '*')
            };
            at += if stands_alone(first) {
                first.len_utf8()
            } else {
                rest.find(|mark| !goes_on(mark)).unwrap_or(rest.len())
            };
            let is_tied = last_end.replace(at).is_some_and(|end| &text[end..start] == "-");
            return Some(Word { source: &text[start..at], is_tied });
        }
    })
}

/// Chinese and Japanese have no spaces, so each character is taken for a word.
fn stands_alone(mark: char) -> bool {
    matches!(mark, '\u{3040}'..='\u{9FFF}')
}

fn past_markup(text: &str, at: usize) -> Option<usize> {
    let name_end =
        |from| skip(text, from, |byte| byte.is_ascii_alphabetic() || b"/|_".contains(&byte));
    match text.as_bytes()[at] {
        b'<' => Some(name_end(at + 1)).filter(|&end| text[end..].starts_with('>')),
        // A citation mark.
        b'[' => Some(skip(text, at + 1, |byte| byte.is_ascii_digit()))
            .filter(|&end| text[end..].starts_with(']')),
        _ => None,
    }
}
