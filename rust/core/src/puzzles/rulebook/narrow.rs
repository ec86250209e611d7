//! Narrow searches that follow a simple score. What they solve is too easy to hand out.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::board::{Board, MAX_PIECES, MAX_STACKS};
use super::book::Book;
use super::ladder::Level;

const BEAM_WIDTH: usize = 20;
/// A greedy player breaks ties at random. Paths that it takes less than once in so many tries pass.
const GREEDY_ODDS: usize = 12;

#[derive(Clone, Copy)]
enum Score {
    /// Pieces on their goal stack at their goal height.
    InPlace,
    /// Those with none out of place beneath them.
    Settled,
    /// Pieces that lie on what they lie on in the goal.
    Supported,
    /// Pieces anywhere on their goal stack.
    Home,
    /// Less how far each piece is from its goal stack and height.
    Near,
}

#[derive(Clone, Copy, Default)]
struct Place {
    stack: usize,
    height: usize,
    /// The piece beneath, or a number that stands for the stack's floor.
    support: u8,
}

fn places(board: &Board) -> impl Iterator<Item = (usize, Place)> {
    (0..MAX_STACKS).flat_map(move |stack| {
        let pieces = board.stack(stack).iter().enumerate();
        pieces.scan(u8::MAX - stack as u8, move |under, (height, &piece)| {
            Some((piece.into(), Place { stack, height, support: std::mem::replace(under, piece) }))
        })
    })
}

struct Search<'a> {
    book: &'a Book,
    goal: Board,
    places: [Place; MAX_PIECES + 1],
}

/// Whether a greedy player, or a beam where the level mixes, reaches the goal within `limit` moves.
pub fn solves(book: &Book, [start, goal]: [Board; 2], limit: usize, level: Level) -> bool {
    let mut search = Search { book, goal, places: [Place::default(); MAX_PIECES + 1] };
    places(&goal).for_each(|(piece, place)| search.places[piece] = place);
    let scores = [Score::InPlace, Score::Settled, Score::Supported, Score::Home, Score::Near];
    if level.mixes() {
        scores.into_iter().any(|score| search.beam(score, start, limit))
    } else {
        scores.into_iter().any(|score| search.greedy(score, &mut vec![start], limit, GREEDY_ODDS))
    }
}

impl Search<'_> {
    fn rate(&self, score: Score, board: &Board) -> isize {
        let mut is_settled = false;
        let rate = |(piece, now): (usize, Place)| {
            let wanted = self.places[piece];
            let (is_home, gap) = (now.stack == wanted.stack, now.height.abs_diff(wanted.height));
            is_settled = (is_settled || now.height == 0) && is_home && gap == 0;
            match score {
                Score::InPlace => (is_home && gap == 0).into(),
                Score::Settled => is_settled.into(),
                Score::Supported => (now.support == wanted.support).into(),
                Score::Home => is_home.into(),
                Score::Near => -((now.stack.abs_diff(wanted.stack) + gap) as isize),
            }
        };
        places(board).map(rate).sum()
    }

    /// Always moves to a best board that isn't on its path, and tries each way to break a tie.
    fn greedy(&self, score: Score, path: &mut Vec<Board>, limit: usize, odds: usize) -> bool {
        let board = path[path.len() - 1];
        if board == self.goal || path.len() > limit {
            return board == self.goal;
        }
        let next = self.book.successors(&board).filter(|(_, next)| !path.contains(next));
        let mut next: Vec<_> = next.map(|(_, next)| (self.rate(score, &next), next)).collect();
        let best = next.iter().map(|&(rating, _)| rating).max();
        next.retain(|&(rating, _)| Some(rating) == best);
        let odds = odds / next.len().max(1);
        odds > 0
            && next.into_iter().any(|(_, next)| {
                path.push(next);
                let is_solved = self.greedy(score, path, limit, odds);
                path.pop();
                is_solved
            })
    }

    fn beam(&self, score: Score, start: Board, limit: usize) -> bool {
        let (mut beam, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        (0..limit).any(|_| {
            let next = beam.iter().flat_map(|board| self.book.successors(board)).map(|it| it.1);
            let mut next: Vec<_> = next.filter(|next| !seen.contains(next)).collect();
            next.sort_by_cached_key(|board| Reverse(self.rate(score, board)));
            beam = next.into_iter().filter(|&board| seen.insert(board)).take(BEAM_WIDTH).collect();
            beam.contains(&self.goal)
        })
    }
}
