//! An instance.

use std::sync::OnceLock;

use super::board::{Board, Route};
use super::book::Book;

#[derive(Clone)]
pub struct Rulebook {
    pub book: Book,
    pub start: Board,
    pub goal: Board,
    pub max_moves: Option<u32>,
    /// The walk that made the goal, where no optimum is proved. It is never in the JSON.
    pub planted: Option<Vec<Route>>,
    pub optimum: OnceLock<Option<u32>>,
}
