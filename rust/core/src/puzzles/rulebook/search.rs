//! Shortest plans, by breadth-first search from both ends.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::board::{Board, Route};
use super::book::Book;
use crate::error::{Error, Result};

/// How many boards `solve` may hold.
pub const SOLVING_BUDGET: usize = 1_000_000;
/// The same for an analysis, which asks about many states. No proved item needs more.
pub const ANALYSIS_BUDGET: usize = 60_000;

/// The boards found from one end, nearest first, each with its neighbour on the way back.
struct Side {
    boards: IndexMap<Board, (u32, [u8; 2]), FxBuildHasher>,
    /// Where the last layer starts.
    layer: usize,
}

impl Side {
    fn new(end: Board) -> Self {
        let mut boards = IndexMap::with_capacity_and_hasher(200, FxBuildHasher);
        boards.insert(end, (0, [0, 0]));
        Self { boards, layer: 0 }
    }

    fn frontier(&self) -> usize {
        self.boards.len() - self.layer
    }

    fn way_back(&self, board: &Board) -> Vec<Route> {
        let (mut at, mut routes) = (self.boards.get_index_of(board).unwrap_or(0), Vec::new());
        while at > 0 {
            let (neighbour, [from, to]) = self.boards[at];
            routes.push((from.into(), to.into()));
            at = neighbour as usize;
        }
        routes
    }
}

/// A shortest plan between two boards. None proves that there is none of at most `limit` moves.
pub fn shortest(
    book: &Book,
    [start, goal]: [Board; 2],
    limit: u32,
    budget: usize,
) -> Result<Option<Vec<Route>>> {
    if start == goal {
        return Ok(Some(Vec::new()));
    }
    let (mut ahead, mut behind) = (Side::new(start), Side::new(goal));
    let mut neighbours = Vec::new();
    for length in 1..=limit {
        let forwards = ahead.frontier() <= behind.frontier();
        let (near, far) = if forwards { (&mut ahead, &behind) } else { (&mut behind, &ahead) };
        if near.frontier() == 0 {
            break;
        }
        let layer = near.layer..near.boards.len();
        near.layer = layer.end;
        for at in layer {
            let board = near.boards.keys()[at];
            if forwards {
                neighbours.extend(book.successors(&board));
            } else {
                book.predecessors(&board, |route, earlier| neighbours.push((route, earlier)));
            }
            for ((from, to), next) in neighbours.drain(..) {
                let meets = far.boards.contains_key(&next);
                // The last layer is the largest, and nothing is grown from it.
                if meets || length < limit {
                    near.boards.entry(next).or_insert((at as u32, [from as u8, to as u8]));
                }
                if meets {
                    let opening = ahead.way_back(&next).into_iter().rev();
                    return Ok(Some(opening.chain(behind.way_back(&next)).collect()));
                }
            }
            if near.boards.len() + far.boards.len() > budget {
                return Err(Error::budget(&format!(
                    "looking for a plan among {budget} positions, so one may still exist"
                )));
            }
        }
    }
    Ok(None)
}
