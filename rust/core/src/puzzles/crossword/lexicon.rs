//! Words and their clues, indexed for the search.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::grid::MAX_SIDE;

/// Lines of a word and its clues, separated by tabs. The clues are model-written.
const BUILT_IN: [&str; 5] = [
    include_str!("lexicon/3.tsv"),
    include_str!("lexicon/4.tsv"),
    include_str!("lexicon/5.tsv"),
    include_str!("lexicon/6.tsv"),
    include_str!("lexicon/7.tsv"),
];

/// A set of letters, with A as bit 0.
pub type Letters = u32;

/// A set of letters for each position in a word. Its even width lets the compiler vectorise.
pub type Spelling = [Letters; MAX_SIDE + 1];

pub struct Lexicon {
    /// Indexed by word length.
    shelves: [Shelf; MAX_SIDE + 1],
}

/// The words of one length, in alphabetical order.
#[derive(Default)]
pub struct Shelf {
    pub spellings: Vec<Spelling>,
    pub clues: Vec<Vec<String>>,
    /// Whether another word here has one of a word's clues.
    pub shares_a_clue: Vec<bool>,
    /// The bit set of all these words.
    pub all: Vec<u64>,
    /// For each position and letter, a bit set of the words that have it.
    having: Vec<u64>,
    by_clue: FxHashMap<String, Vec<u32>>,
}

impl Lexicon {
    pub fn built_in() -> &'static Arc<Self> {
        static LEXICON: LazyLock<Arc<Lexicon>> = LazyLock::new(|| {
            let lines = BUILT_IN.iter().flat_map(|file| file.lines());
            Arc::new(Lexicon::new(lines.map(|line| line.split('\t'))))
        });
        &LEXICON
    }

    /// Each row is a word of at most [`MAX_SIDE`] capitals, which no other row has, and its clues.
    pub fn new<'a>(rows: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Self {
        let words: BTreeMap<_, _> = rows.filter_map(|mut row| Some((row.next()?, row))).collect();
        let mut shelves: [Shelf; MAX_SIDE + 1] = Default::default();
        for (word, clues) in words {
            let shelf = &mut shelves[word.len()];
            shelf.spellings.push(spell(word));
            shelf.clues.push(clues.map(str::to_owned).collect());
        }
        for (length, shelf) in shelves.iter_mut().enumerate() {
            shelf.index(length);
        }
        Self { shelves }
    }

    pub fn shelf(&self, length: usize) -> &Shelf {
        &self.shelves[length]
    }
}

impl Shelf {
    fn index(&mut self, length: usize) {
        let width = self.len().div_ceil(64);
        self.all = vec![0; width];
        self.having = vec![0; length * 26 * width];
        for (word, (spelling, clues)) in self.spellings.iter().zip(&self.clues).enumerate() {
            for (position, letter) in spelling[..length].iter().enumerate() {
                let set = position * 26 + letter.trailing_zeros() as usize;
                self.having[set * width + word / 64] |= 1 << (word % 64);
            }
            self.all[word / 64] |= 1 << (word % 64);
            for clue in clues {
                self.by_clue.entry(clue.to_lowercase()).or_default().push(word as u32);
            }
        }
        self.shares_a_clue = vec![false; self.len()];
        for &word in self.by_clue.values().filter(|words| words.len() > 1).flatten() {
            self.shares_a_clue[word as usize] = true;
        }
    }

    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    /// The index of a word of capitals, which must be here.
    pub fn index_of(&self, word: &str) -> usize {
        self.spellings.binary_search(&spell(word)).expect("the word comes from this lexicon")
    }

    /// The words that have the one letter of `letter` at `position`.
    pub fn having(&self, position: usize, letter: Letters) -> &[u64] {
        let set = position * 26 + letter.trailing_zeros() as usize;
        &self.having[set * self.all.len()..][..self.all.len()]
    }

    /// The words that have this clue, in any case.
    pub fn answers(&self, clue: &str) -> &[u32] {
        self.by_clue.get(&clue.to_lowercase()).map_or(&[], Vec::as_slice)
    }
}

fn spell(word: &str) -> Spelling {
    std::array::from_fn(|at| word.as_bytes().get(at).map_or(0, |&letter| only(letter)))
}

/// The set of one capital letter.
pub fn only(letter: u8) -> Letters {
    1 << (letter - b'A')
}

/// The first letter of a set.
pub fn first(letters: Letters) -> u8 {
    b'A' + letters.trailing_zeros() as u8
}
