//! The words of a line, and the punctuation between them.

use crate::puzzles::crossword::grid::{BLOCK, EMPTY};

/// The kinds of punctuation between two words, as bits.
pub type Gap = u16;

/// `:` or `=`
pub const COLON: Gap = 1;
pub const COMMA: Gap = 1 << 1;
/// The edge of a table cell.
pub const BAR: Gap = 1 << 2;
/// `/` or `;`
pub const SLASH: Gap = 1 << 3;
pub const OPEN_SQUARE: Gap = 1 << 4;
pub const CLOSE_SQUARE: Gap = 1 << 5;
pub const OPEN_ROUND: Gap = 1 << 6;
pub const CLOSE_ROUND: Gap = 1 << 7;
/// A dash that is no hyphen, or an arrow.
pub const DASH: Gap = 1 << 8;
/// The end of a sentence, or the full stop of a label.
pub const STOP: Gap = 1 << 9;
pub const QUOTE: Gap = 1 << 10;
/// These three hold for every word inside, not only the first.
pub const IN_COMMENT: Gap = 1 << 11;
pub const IN_ROUND: Gap = 1 << 12;
pub const IN_SQUARE: Gap = 1 << 13;

/// Stands for a digit or a letter that no grid has. It is written as Ø, which reads back as this.
const STRANGE: u8 = 0xD8;

/// Letters, digits, blocks and blanks in a run. It is small, as a line may hold millions.
#[derive(Clone, Copy)]
pub struct Word {
    pub start: u32,
    pub end: u32,
    /// What comes before it.
    pub gap: Gap,
}

/// A line's words, or some of them.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    /// All of the text.
    pub text: &'a str,
    pub words: &'a [Word],
    /// What follows the last word.
    pub tail: Gap,
}

impl<'a> Words<'a> {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn slice(&self, from: usize, to: usize) -> Self {
        Self { text: self.text, words: &self.words[from..to], tail: self.gap(to) }
    }

    pub fn after(&self, count: usize) -> Self {
        self.slice(count, self.len())
    }

    /// The pieces that start at each index for which `starts` holds.
    pub fn split(self, starts: impl Fn(usize) -> bool) -> impl Iterator<Item = Self> {
        let mut from = 0;
        let ends = (1..=self.len()).filter(move |&at| at == self.len() || starts(at));
        ends.map(move |to| self.slice(std::mem::replace(&mut from, to), to))
    }

    /// The word at `index`, which is empty past the last.
    pub fn get(&self, index: usize) -> &'a str {
        self.words.get(index).map_or("", |word| &self.text[word.start as usize..word.end as usize])
    }

    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).map(move |index| self.get(index))
    }

    fn gap(&self, index: usize) -> Gap {
        self.words.get(index).map_or(self.tail, |word| word.gap)
    }

    /// Whether one of these `kinds` comes before the word at `index`, or at the end.
    pub fn has(&self, index: usize, kinds: Gap) -> bool {
        self.gap(index) & kinds != 0
    }

    pub fn start(&self) -> usize {
        self.words.first().map_or(0, |word| word.start as usize)
    }

    pub fn end(&self) -> usize {
        self.words.last().map_or(0, |word| word.end as usize)
    }

    /// Whether each word is a single cell.
    pub fn are_spaced(&self) -> bool {
        self.iter().all(|word| cells(word).nth(1).is_none())
    }

    pub fn has_lower_case(&self) -> bool {
        self.iter().any(|word| !word.starts_with("\\b") && word.contains(char::is_lowercase))
    }
}

/// The cell that a character stands for, if any.
pub fn cell(mark: char) -> Option<u8> {
    match mark {
        'a'..='z' | 'A'..='Z' => Some(mark.to_ascii_uppercase() as u8),
        '#' | '■' | '█' | '▪' | '◼' | '◾' | '⬛' | '▓' => Some(BLOCK),
        '.' | '_' | '?' | '□' | '⬜' => Some(EMPTY),
        _ => mark.is_alphanumeric().then_some(STRANGE),
    }
}

pub fn cells(word: &str) -> impl Iterator<Item = u8> {
    if word == "\\blacksquare" { "#" } else { word }.chars().filter_map(cell)
}

pub fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The number that follows one of `prefixes` to make up the word, as in "h1" or "row2".
pub fn numbered(word: &str, prefixes: &[&str]) -> Option<u32> {
    let (prefix, digits) = word.split_at(word.find(|mark: char| mark.is_ascii_digit())?);
    is_one_of(prefix.trim_end_matches('_'), prefixes).then(|| digits.parse().ok())?
}

pub fn number(word: &str) -> Option<u32> {
    numbered(word, &[""])
}
