//! Random fills, weighted against the words that cross best.
//!
//! Left alone, a search puts a few words, such as YES, in a quarter of its grids. Which words those
//! are depends on the lexicon and the patterns, so trial fills find them, and each then sits out
//! enough attempts to bring its share down.

use std::ops::ControlFlow;

use super::grid::{Entry, Grid, MAX_SIDE};
use super::lexicon::Lexicon;
use super::search::{Node, Search};
use crate::error::{Error, Result};
use crate::seed::Rng;

/// A bad start is cheaper to drop than to refute, so an attempt is short.
const ATTEMPT_NODES: u32 = 100;
const DRAW_NODES: u32 = 400_000;
/// After this many nodes a draw takes any fill, so that being choosy never makes one fail.
const CHOOSY_NODES: u32 = 3_000;

/// With this many fills in half the nodes of a draw, about one draw in ten million fails at worst.
const ENOUGH_FILLS: usize = 8;

/// A word is a favourite if it is in more than one grid in this many, and twice as often as others
/// of its length.
const FAIR_ONE_IN: u32 = 50;
const ALWAYS: u32 = 10_000;

/// By length, each favourite's index and its chance in [`ALWAYS`] of being on offer in an attempt.
pub type Favourites = [Vec<(usize, u32)>; MAX_SIDE + 1];

pub struct Filler {
    patterns: Vec<(Grid, Vec<Entry>)>,
    pub favourites: Favourites,
}

/// A grid, and its words as their lengths and indices.
type Fill = (Grid, Vec<(usize, usize)>);

impl Filler {
    pub fn new(patterns: Vec<Grid>, favourites: Favourites) -> Self {
        Self { patterns: patterns.into_iter().map(|it| (it, it.entries())).collect(), favourites }
    }

    /// Whether fills are common enough to count on.
    pub fn is_reliable(&self, lexicon: &Lexicon) -> bool {
        let (mut rng, mut nodes) = (Rng::new(0), DRAW_NODES / 2);
        (0..ENOUGH_FILLS).all(|_| self.fill(lexicon, 0, &mut nodes, &mut rng).is_some())
    }

    /// Finds the favourites in rounds of `fills` trial fills, for as long as `nodes` last.
    pub fn weigh(&mut self, lexicon: &Lexicon, rounds: usize, fills: u32, mut nodes: u32) {
        let mut rng = Rng::new(0);
        for _ in 0..rounds {
            let round = (0..fills).map(|_| self.fill(lexicon, CHOOSY_NODES, &mut nodes, &mut rng));
            let Some(round) = round.collect::<Option<Vec<_>>>() else { return };
            for (length, favourites) in self.favourites.iter_mut().enumerate() {
                let mut uses = vec![0_u32; lexicon.shelf(length).len()];
                let words = round.iter().flat_map(|(_, words)| words);
                words.filter(|word| word.0 == length).for_each(|&(_, word)| uses[word] += 1);
                let twice_the_mean = 2 * uses.iter().sum::<u32>() / uses.len().max(1) as u32;
                let fair = twice_the_mean.max(fills / FAIR_ONE_IN);
                let mut chances = vec![ALWAYS; uses.len()];
                favourites.drain(..).for_each(|(word, chance)| chances[word] = chance);
                let lowered = |(chance, uses): (u32, u32)| (chance * fair / uses.max(fair)).max(1);
                let chances = chances.into_iter().zip(uses).map(lowered).enumerate();
                favourites.extend(chances.filter(|&(_, chance)| chance < ALWAYS));
            }
        }
    }

    pub fn draw(&self, lexicon: &Lexicon, rng: &mut Rng) -> Result<Grid> {
        let fill = self.fill(lexicon, CHOOSY_NODES, &mut { DRAW_NODES }, rng);
        fill.map(|(grid, _)| grid).ok_or_else(|| Error::budget("filling a crossword"))
    }

    /// In a large grid, a short attempt succeeds only from the few easiest starts, which repeat.
    fn effort(&self) -> u32 {
        if self.patterns.first().is_some_and(|(pattern, _)| pattern.side() > 5) { 6 } else { 1 }
    }

    /// Makes attempts until one succeeds or `nodes` run out. The first `choosy` are spent choosily.
    fn fill(&self, lexicon: &Lexicon, choosy: u32, nodes: &mut u32, rng: &mut Rng) -> Option<Fill> {
        let (start, allowed, choosy) =
            (*nodes, ATTEMPT_NODES * self.effort(), choosy * self.effort());
        while *nodes > allowed {
            let mut left = allowed;
            let fill = self.attempt(lexicon, start - *nodes < choosy, &mut left, rng);
            *nodes -= 1 + allowed - left;
            if fill.is_some() {
                return fill;
            }
        }
        None
    }

    fn attempt(
        &self,
        lexicon: &Lexicon,
        is_choosy: bool,
        nodes: &mut u32,
        rng: &mut Rng,
    ) -> Option<Fill> {
        let (pattern, entries) = rng.pick(&self.patterns);
        let on_offer: [_; MAX_SIDE + 1] = std::array::from_fn(|length| {
            let mut words = lexicon.shelf(length).all.clone();
            for &(word, chance) in &self.favourites[length] {
                if is_choosy && !rng.chance(chance, ALWAYS) {
                    words[word / 64] ^= 1 << (word % 64);
                }
            }
            words
        });
        let search = Search::new(lexicon, pattern, entries);
        let root =
            search.root_with(|at, bits| bits.copy_from_slice(&on_offer[entries[at].length]))?;
        // Grids would repeat if every search began with the same entry, or if a first word with one
        // fill were as good as one with thousands. So any entry goes first, and the first few fills
        // are passed over, which drops most of the poor starts.
        let start = search.guess(&root, rng.index(entries.len()), rng)?;
        let most = entries.len() * self.effort() as usize;
        let mut unwanted = if is_choosy { rng.index(most) } else { 0 };
        let mut found = None;
        let _ = search.explore(&start, nodes, Some(rng), &mut |fill: &Node| {
            if unwanted > 0 {
                unwanted -= 1;
                return ControlFlow::Continue(());
            }
            if search.is_determined(fill) {
                let words = entries.iter().map(|entry| entry.length).zip(fill.words());
                found = Some((search.grid(fill), words.collect()));
            }
            ControlFlow::Break(())
        });
        found
    }
}
