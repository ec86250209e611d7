//! One folder a puzzle.

pub mod blocks;
pub mod checkers;
pub mod crossword;
pub mod game24;
pub mod hanoi;
pub mod operators;
pub mod river;
pub mod rulebook;
pub mod writing;
