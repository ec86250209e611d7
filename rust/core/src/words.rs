//! Lists of words and phrases, which are looked up in any case.

use crate::text::has_at;

const MOST: usize = 48;

/// A list, with a filter on the first three bytes that turns nearly all other words away at once.
pub struct Words {
    entries: [&'static str; MOST],
    count: usize,
    filter: [bool; 1 << 10],
}

impl Words {
    /// `list` has a `|` between its entries.
    pub const fn new(mut list: &'static str) -> Self {
        let (mut words, mut at) =
            (Self { entries: [""; MOST], count: 0, filter: [false; 1 << 10] }, 0);
        while !list.is_empty() {
            at += 1;
            if at == list.len() || list.as_bytes()[at] == b'|' {
                let (entry, rest) = list.split_at(at);
                words.entries[words.count] = entry;
                words.filter[slot(entry.as_bytes())] = true;
                words.count += 1;
                (list, at) = (rest.split_at(!rest.is_empty() as usize).1, 0);
            }
        }
        words
    }

    pub fn entries(&self) -> impl Iterator<Item = &'static str> {
        self.entries[..self.count].iter().copied()
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        self.filter[slot(word.as_bytes())] && self.entries().any(|it| it.eq_ignore_ascii_case(word))
    }

    /// Whether one of the words of `text` is in the list.
    pub fn meets(&self, text: &str) -> bool {
        words(text).any(|word| self.has(word))
    }

    /// The end of the entry that starts at `at`. This and the next need entries of three bytes.
    #[inline]
    pub fn at(&self, text: &str, at: usize) -> Option<usize> {
        self.filter[slot(text.as_bytes().get(at..at + 3)?)].then_some(())?;
        self.entries().find(|entry| has_at(text, at, entry)).map(|entry| at + entry.len())
    }

    /// The start and the end of each entry in `text`, also inside a longer word.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (usize, usize)> {
        let starts = text.as_bytes().windows(3).enumerate().filter(|it| self.filter[slot(it.1)]);
        starts.filter_map(|(at, _)| Some((at, self.at(text, at)?)))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).next().is_some()
    }
}

#[inline]
const fn slot(word: &[u8]) -> usize {
    let key = match *word {
        [a, b, c, ..] => [a, b, c, 0],
        [a, ..] => [a, 0, 0, 0],
        [] => [0; 4],
    };
    ((u32::from_le_bytes(key) | 0x20_2020).wrapping_mul(0x9E37_79B1) >> 22) as usize
}

/// The runs of ASCII letters and digits, with any apostrophe inside them.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphanumeric)?;
        at = start + 1;
        while is_letter(at) || bytes.get(at) == Some(&b'\'') && is_letter(at + 1) {
            at += 1;
        }
        Some(&text[start..at])
    })
}
