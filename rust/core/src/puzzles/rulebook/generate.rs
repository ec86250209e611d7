//! Draws a book and a walk under it, until they make an item in which every rule matters.

use std::sync::OnceLock;

use super::board::{Board, Route};
use super::book::Book;
use super::compose::{self, Split};
use super::instance::Rulebook;
use super::ladder::Level;
use super::search::{ANALYSIS_BUDGET, shortest};
use super::{narrow, walk};
use crate::seed::Rng;

/// Some books allow no good walk, so each gets only a few tries.
const WALKS_A_BOOK: usize = 8;

pub fn draw(level: Level, split: Split, slack: u32, rng: &mut Rng) -> Rulebook {
    loop {
        let book = compose::draw(level, split, rng);
        if let Some(([start, goal], plan)) = (0..WALKS_A_BOOK).find_map(|_| pose(&book, level, rng))
        {
            let length = plan.len() as u32;
            return Rulebook {
                book,
                start,
                goal,
                max_moves: Some(length + slack),
                planted: (!level.is_proved()).then_some(plan),
                optimum: OnceLock::from(level.is_proved().then_some(length)),
            };
        }
    }
}

/// A start and a goal, with a plan between them that is the shortest where the level is proved.
fn pose(book: &Book, level: Level, rng: &mut Rng) -> Option<([Board; 2], Vec<Route>)> {
    let start = level.random_board(book.stacks, rng);
    let (mut plan, goal) = walk::draw(book, start, level, rng)?;
    let ends = [start, goal];
    if level.is_proved() && uses_every_effect(book, level, start, &plan) {
        plan = shortest(book, ends, plan.len() as u32, ANALYSIS_BUDGET).ok()??;
    }
    let is_good = plan.len() as u32 >= level.0
        && uses_every_effect(book, level, start, &plan)
        && !narrow::solves(book, ends, plan.len(), level)
        && (!level.is_proved() || needs_every_rule(book, ends, plan.len()));
    is_good.then_some((ends, plan))
}

/// Whether each effect changes the board somewhere in the plan, which mixes if its level should.
fn uses_every_effect(book: &Book, level: Level, start: Board, plan: &[Route]) -> bool {
    let mut uses = vec![0; book.rules.len()];
    for (board, route) in book.along(start, plan) {
        if let Some(rule) = book.deciding_rule(&board, route) {
            let is_felt = book.without(rule).play(&board, route) != book.play(&board, route);
            uses[rule] += usize::from(is_felt);
        }
    }
    let effects =
        || (book.rules.iter().zip(&uses)).filter_map(|(it, &n)| Some((it.action.effect()?, n)));
    let mixed: usize = effects().filter(|(effect, _)| effect.mixes()).map(|(_, uses)| uses).sum();
    effects().all(|(_, uses)| uses > 0) && (!level.mixes() || 2 * mixed >= plan.len())
}

/// Whether the optimum is another without any one rule, and without them all. A perfect player
/// who overlooks them then gives a plan that is too long to pass or too short to work.
fn needs_every_rule(book: &Book, ends: [Board; 2], optimum: usize) -> bool {
    let lesser = (0..book.rules.len()).map(|rule| book.without(rule));
    lesser.chain([Book { rules: Vec::new(), ..*book }]).all(|lesser| {
        shortest(&lesser, ends, optimum as u32, ANALYSIS_BUDGET)
            .is_ok_and(|plan| plan.is_none_or(|plan| plan.len() < optimum))
    })
}
