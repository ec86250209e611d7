//! Narrow searches that follow a simple score. What they solve is too easy to hand out.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::board::{Board, MAX_PIECES, MAX_STACKS};
use super::book::Book;

#[derive(Clone, Copy)]
enum Score {
    /// Pieces on their goal stack at their goal height.
    InPlace,
    /// Those with none out of place beneath them.
    Settled,
    /// Pieces that lie on what they lie on in the goal.
    Supported,
}

/// Each piece with what it lies on: another piece, or a number that stands for its stack's floor.
fn supports(board: &Board) -> impl Iterator<Item = (usize, u8)> {
    (0..MAX_STACKS).flat_map(|stack| {
        board.stack(stack).iter().scan(u8::MAX - stack as u8, |under, &piece| {
            Some((piece.into(), std::mem::replace(under, piece)))
        })
    })
}

/// Whether a beam of this width, under any of the scores, reaches the goal within `limit` moves.
pub fn solves(book: &Book, [start, goal]: [Board; 2], limit: u32, width: usize) -> bool {
    let mut support = [0; MAX_PIECES + 1];
    supports(&goal).for_each(|(piece, under)| support[piece] = under);
    let rate = |score, board: &Board| -> usize {
        let matches = |stack| board.stack(stack).iter().zip(goal.stack(stack)).map(|(a, b)| a == b);
        let stacks = (0..book.stacks).map(matches);
        match score {
            Score::InPlace => stacks.map(|stack| stack.filter(|&same| same).count()).sum(),
            Score::Settled => stacks.map(|stack| stack.take_while(|&same| same).count()).sum(),
            Score::Supported => supports(board).filter(|&(it, under)| support[it] == under).count(),
        }
    };
    [Score::InPlace, Score::Settled, Score::Supported].into_iter().any(|score| {
        let (mut beam, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        (0..limit).any(|_| {
            let next = beam.iter().flat_map(|board| book.successors(board)).map(|(_, next)| next);
            let mut next: Vec<_> = next.filter(|next| !seen.contains(next)).collect();
            next.sort_by_cached_key(|board| Reverse(rate(score, board)));
            beam = next.into_iter().filter(|&board| seen.insert(board)).take(width).collect();
            beam.first() == Some(&goal)
        })
    })
}
