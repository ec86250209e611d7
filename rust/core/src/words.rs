//! Lists of words and phrases, which are looked up in any case.

use crate::text::{has_at, is_among, is_in_word, is_letter, positions};

const MOST: usize = 48;

/// A list, with a filter on the first three bytes that turns nearly all other words away at once.
pub struct Words {
    entries: [&'static str; MOST],
    count: usize,
    /// For each [`slot`], the first entry that falls in it, or else [`MOST`].
    filter: [u8; 1 << 10],
}

impl Words {
    /// `list` has a `|` between its entries.
    pub const fn new(mut list: &'static str) -> Self {
        let (mut words, mut at) =
            (Self { entries: [""; MOST], count: 0, filter: [MOST as u8; 1 << 10] }, 0);
        while !list.is_empty() {
            at += 1;
            if at == list.len() || list.as_bytes()[at] == b'|' {
                let (entry, rest) = list.split_at(at);
                words.entries[words.count] = entry;
                if words.filter[slot(entry.as_bytes())] == MOST as u8 {
                    words.filter[slot(entry.as_bytes())] = words.count as u8;
                }
                words.count += 1;
                (list, at) = (rest.split_at(!rest.is_empty() as usize).1, 0);
            }
        }
        words
    }

    pub fn entries(&self) -> impl Iterator<Item = &'static str> {
        self.entries[..self.count].iter().copied()
    }

    /// The entries, from the first that may start as `word` does.
    #[inline]
    fn like(&self, word: &[u8]) -> Option<&[&'static str]> {
        let first = usize::from(self.filter[slot(word)]);
        (first < MOST).then(|| &self.entries[first..self.count])
    }

    #[inline(always)]
    pub fn has(&self, word: &str) -> bool {
        self.like(word.as_bytes()).is_some_and(|entries| is_among(word, entries))
    }

    /// Whether one of the words of `text` is in the list.
    pub fn meets(&self, text: &str) -> bool {
        words(text).any(|word| self.has(word))
    }

    /// The end of the entry that starts at `at`. This and the next need entries of three bytes.
    #[inline]
    pub fn at(&self, text: &str, at: usize) -> Option<usize> {
        let entries = self.like(text.as_bytes().get(at..at + 3)?)?;
        entries.iter().find(|entry| has_at(text, at, entry)).map(|entry| at + entry.len())
    }

    /// The start and the end of each entry in `text`, also inside a longer word.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (usize, usize)> {
        let starts = text.as_bytes().windows(3).enumerate().filter(|it| self.like(it.1).is_some());
        starts.filter_map(|(at, _)| Some((at, self.at(text, at)?)))
    }

    /// The same for entries that start a word. Each must start with an ASCII letter.
    pub fn find_at_words(&self, text: &str) -> impl Iterator<Item = (usize, usize)> {
        let gaps = positions(text, is_letter, |a, b, _| !is_letter(a) & is_letter(b));
        let starts = std::iter::once(0).chain(gaps.map(|gap| gap + 1));
        starts.filter_map(|at| Some((at, self.at(text, at)?)))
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
    let is_in = |at: usize| bytes.get(at).is_some_and(|&byte| is_in_word(byte));
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| is_in_word(byte))?;
        at = start + 1;
        while is_in(at) || bytes.get(at) == Some(&b'\'') && is_in(at + 1) {
            at += 1;
        }
        Some(&text[start..at])
    })
}
