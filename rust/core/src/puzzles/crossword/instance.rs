//! An instance, and the types that its parts share.

use super::grid::{Entry, Grid, Label};
use crate::verdict::Violation;

#[derive(Clone)]
pub struct Crossword {
    /// The blocks and the revealed letters.
    pub pattern: Grid,
    /// None in a public view.
    pub solution: Option<Grid>,
    pub entries: Vec<Entry>,
    /// One for each entry.
    pub clues: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub enum Answer {
    /// It has the puzzle's side, but may have any cells.
    Grid(Grid),
    /// Words that make no grid: the last is the first that breaks a rule.
    Clashing(Vec<Step>, Violation),
}

#[derive(Clone, PartialEq)]
pub struct Step {
    pub label: Label,
    /// Capital letters, of any number.
    pub word: String,
}
