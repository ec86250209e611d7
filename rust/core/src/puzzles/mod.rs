//! One folder a puzzle.

mod blocks;
mod checkers;
mod crossword;
mod game24;
mod hanoi;
mod operators;
mod river;
mod rulebook;
mod writing;

use crate::registry::Entry;

pub(crate) static REGISTRY: &[Entry] = &[
    // In the order of the two papers.
    Entry::stepwise::<hanoi::Hanoi>(),
    Entry::stepwise::<checkers::Checkers>(),
    Entry::stepwise::<river::River>(),
    Entry::stepwise::<blocks::Blocks>(),
    Entry::stepwise::<game24::Game24>(),
    Entry::stepwise::<crossword::Crossword>(),
    Entry::whole::<writing::Writing>(),
    // Their rules are drawn too.
    Entry::stepwise::<rulebook::Rulebook>(),
    Entry::stepwise::<operators::Operators>(),
];
