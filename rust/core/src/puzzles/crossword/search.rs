//! The constraint search behind filling a grid, counting its fills and solving it from its clues.
//!
//! Each entry keeps a bit set of the words it may still take, and each cell a set of letters.
//! Each narrows the other until nothing changes, and then the entry with the fewest words branches.

use std::ops::{ControlFlow, Range};

use super::grid::{BLOCK, EMPTY, Entry, Grid, MAX_CELLS, MAX_ENTRIES};
use super::lexicon::{self, Letters, Lexicon, Shelf, Spelling};
use crate::seed::Rng;

const ANY_LETTER: Letters = (1 << 26) - 1;

/// More words than this hardly narrow their cells, so it doesn't pay to go through them.
const FEW_WORDS: u32 = 160;

/// Clues leave so few words that a search which needs more than this has no single answer in sight.
const SOLVING_NODES: u32 = 100;

/// A set of entries, by their indices.
type Entries = u32;

struct Slot<'a> {
    entry: &'a Entry,
    shelf: &'a Shelf,
    /// Its part of [`Node::words`].
    bits: Range<usize>,
}

pub struct Search<'a> {
    grid: &'a Grid,
    slots: Vec<Slot<'a>>,
    through: [Entries; MAX_CELLS],
}

/// What is still possible.
#[derive(Clone)]
pub struct Node {
    letters: [Letters; MAX_CELLS],
    counts: [u32; MAX_ENTRIES],
    /// The word of each entry that is down to one.
    settled: [Option<u32>; MAX_ENTRIES],
    words: Vec<u64>,
}

impl Node {
    /// The word of each entry, once the node is a fill.
    pub fn words(&self) -> impl Iterator<Item = usize> {
        self.settled.iter().flatten().map(|&word| word as usize)
    }
}

impl<'a> Search<'a> {
    /// For fills that keep the letters of `grid` and have no word twice.
    pub fn new(lexicon: &'a Lexicon, grid: &'a Grid, entries: &'a [Entry]) -> Self {
        let (mut slots, mut through, mut end) = (Vec::new(), [0; MAX_CELLS], 0);
        for (index, entry) in entries.iter().enumerate() {
            let shelf = lexicon.shelf(entry.length);
            slots.push(Slot { entry, shelf, bits: end..end + shelf.all.len() });
            end += shelf.all.len();
            entry.cells().for_each(|at| through[at] |= 1 << index);
        }
        Self { grid, slots, through }
    }

    /// The start, with every word allowed. None if it can already be seen to have no fill.
    pub fn root(&self) -> Option<Node> {
        self.root_with(|index, bits| bits.copy_from_slice(&self.slots[index].shelf.all))
    }

    /// The one fill in which each entry takes a word that has one of its `clues`. None if there is
    /// no such fill, or if there may be a second.
    pub fn solve<'c>(&self, clues: impl Fn(usize) -> &'c [String]) -> Option<Grid> {
        let root = self.root_with(|index, bits| {
            let answers = clues(index).iter().map(|clue| self.slots[index].shelf.answers(clue));
            answers.flatten().for_each(|&word| insert(bits, word));
        })?;
        let (mut nodes, mut found) = (SOLVING_NODES, None);
        let mut keep = |fill: &Node| match found.replace(self.grid(fill)) {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        };
        self.explore(&root, &mut nodes, None, &mut keep).continue_value().and(found)
    }

    /// Whether no other fill fits, whichever of their clues the words of `fill` are given.
    pub fn is_determined(&self, fill: &Node) -> bool {
        let words: Vec<_> = self.slots.iter().map(|slot| slot.shelf).zip(fill.words()).collect();
        words.iter().all(|&(shelf, word)| !shelf.shares_a_clue[word])
            || self.solve(|index| &words[index].0.clues[words[index].1]).is_some()
    }

    /// `allow` puts an entry's words into its empty bit set.
    pub fn root_with(&self, mut allow: impl FnMut(usize, &mut [u64])) -> Option<Node> {
        let mut node = Node {
            letters: [ANY_LETTER; MAX_CELLS],
            counts: [u32::MAX; MAX_ENTRIES],
            settled: [None; MAX_ENTRIES],
            words: vec![0; self.slots.last().map_or(0, |slot| slot.bits.end)],
        };
        for (letters, &cell) in node.letters.iter_mut().zip(self.grid.cells()) {
            if cell != BLOCK && cell != EMPTY {
                *letters = lexicon::only(cell);
            }
        }
        for (index, slot) in self.slots.iter().enumerate() {
            allow(index, &mut node.words[slot.bits.clone()]);
        }
        self.narrow(&mut node, (1 << self.slots.len()) - 1).then_some(node)
    }

    /// Visits each fill below `node`, in random order if there is an `rng`. Trying a word takes
    /// one of `nodes`. It breaks off when they run out, or when `visit` says so.
    pub fn explore(
        &self,
        node: &Node,
        nodes: &mut u32,
        mut rng: Option<&mut Rng>,
        visit: &mut impl FnMut(&Node) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(index) = self.tightest(node) else { return visit(node) };
        let (mut words, mut child) = (self.choices(node, index), node.clone());
        while !words.is_empty() {
            let Some(left) = nodes.checked_sub(1) else {
                return ControlFlow::Break(());
            };
            *nodes = left;
            let word = words.swap_remove(rng.as_mut().map_or(0, |rng| rng.index(words.len())));
            if self.place(node, index, word, &mut child) {
                self.explore(&child, nodes, rng.as_deref_mut(), visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The open entry with the fewest words. None at a fill.
    pub fn tightest(&self, node: &Node) -> Option<usize> {
        let open = (0..self.slots.len()).filter(|&index| node.counts[index] > 1);
        open.min_by_key(|&index| node.counts[index])
    }

    /// The words that an entry may still take.
    pub fn choices(&self, node: &Node, index: usize) -> Vec<u32> {
        let mut words = Vec::with_capacity(node.counts[index] as usize);
        for (block, &bits) in (0..).zip(&node.words[self.slots[index].bits.clone()]) {
            words.extend(ones(bits).map(|bit| 64 * block + bit));
        }
        words
    }

    /// The result of giving an entry one of its words at random. None if that is a dead end.
    pub fn guess(&self, node: &Node, index: usize, rng: &mut Rng) -> Option<Node> {
        let mut child = node.clone();
        self.place(node, index, *rng.pick(&self.choices(node, index)), &mut child).then_some(child)
    }

    /// Makes `child` the result of giving entry `index` this word. False if that is a dead end.
    fn place(&self, node: &Node, index: usize, word: u32, child: &mut Node) -> bool {
        child.words.copy_from_slice(&node.words);
        (child.letters, child.counts, child.settled) = (node.letters, node.counts, node.settled);
        let bits = &mut child.words[self.slots[index].bits.clone()];
        bits.fill(0);
        insert(bits, word);
        self.narrow(child, 1 << index)
    }

    /// The grid of a fill.
    pub fn grid(&self, node: &Node) -> Grid {
        Grid::from_fn(self.grid.side(), |at| match self.grid.cells()[at] {
            EMPTY => lexicon::first(node.letters[at]),
            cell => cell,
        })
    }

    /// Revises the `stale` entries and all that they affect. False at a dead end.
    fn narrow(&self, node: &mut Node, mut stale: Entries) -> bool {
        // The entry with the fewest words is the quickest to revise and the likeliest to fail.
        while let Some(index) = ones(stale.into()).min_by_key(|&at| node.counts[at as usize]) {
            let Some(affected) = self.revise(node, index as usize) else { return false };
            stale = (stale | affected) & !(1 << index);
        }
        true
    }

    /// Brings an entry's words and cells into line, and gives the entries whose cells it narrowed.
    fn revise(&self, node: &mut Node, index: usize) -> Option<Entries> {
        let Slot { entry, shelf, bits } = &self.slots[index];
        let bits = &mut node.words[bits.clone()];
        let mut allowed = Spelling::default();
        allowed.iter_mut().zip(entry.cells()).for_each(|(letters, at)| *letters = node.letters[at]);
        if node.counts[index] > FEW_WORDS / 8 {
            for (position, &letter) in allowed.iter().enumerate() {
                if letter.is_power_of_two() {
                    let having = shelf.having(position, letter);
                    bits.iter_mut().zip(having).for_each(|(bits, having)| *bits &= having);
                }
            }
            node.counts[index] = bits.iter().map(|bits| bits.count_ones()).sum();
            if node.counts[index] > FEW_WORDS {
                return Some(0);
            }
        }
        let (mut used, mut count, mut last) = (Spelling::default(), 0, 0);
        for (block, bits) in (0..).zip(bits) {
            for bit in ones(*bits) {
                let spelling = &shelf.spellings[(64 * block + bit) as usize];
                if spelling.iter().zip(allowed).fold(0, |bad, (has, may)| bad | has & !may) == 0 {
                    used.iter_mut().zip(spelling).for_each(|(used, letter)| *used |= letter);
                    (count, last) = (count + 1, 64 * block + bit);
                } else {
                    *bits ^= 1 << bit;
                }
            }
        }
        node.counts[index] = count;
        if count == 1 && node.settled[index].is_none() {
            let mut others = self.slots.iter().zip(node.settled);
            if others.any(|(slot, word)| word == Some(last) && slot.entry.length == entry.length) {
                return None;
            }
            node.settled[index] = Some(last);
        }
        let mut affected = 0;
        for (at, letters) in entry.cells().zip(used) {
            if std::mem::replace(&mut node.letters[at], letters) != letters {
                affected |= self.through[at];
            }
        }
        (count > 0).then_some(affected)
    }
}

fn insert(bits: &mut [u64], word: u32) {
    bits[word as usize / 64] |= 1 << (word % 64);
}

fn ones(bits: u64) -> impl Iterator<Item = u32> {
    let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    rests.take_while(|&bits| bits != 0).map(u64::trailing_zeros)
}
