//! A random legal walk with no shortcut nearby, which puts every rule to use.

use rustc_hash::FxHashMap;

use super::board::{Board, Route};
use super::book::Book;
use super::facts::Facts;
use super::ladder::Level;
use super::rule::Action;
use crate::seed::Rng;

/// A move, and the rule that gave it an effect.
type Step = (Route, Option<usize>);

struct Walk<'a> {
    book: &'a Book,
    level: Level,
    steps: Vec<Step>,
    /// The boards just off the walk so far, each with the fewest moves known to reach it.
    soonest: FxHashMap<Board, u32>,
    /// From this move on it takes the first detour that it meets.
    detour_from: usize,
    /// How many more moves it may take back at dead ends.
    retreats: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Detour {
    Wanted,
    /// Halfway, with this move left.
    Begun(Route),
    Made,
}

/// The moves and where they end. None if the walk got stuck or met no detour.
pub fn draw(book: &Book, start: Board, level: Level, rng: &mut Rng) -> Option<(Vec<Route>, Board)> {
    let length = level.walk_length() as usize;
    let mut walk = Walk {
        book,
        level,
        steps: Vec::with_capacity(length),
        soonest: FxHashMap::with_capacity_and_hasher(8 * length, Default::default()),
        detour_from: rng.index(length / 2),
        retreats: length / 2,
    };
    let goal = walk.go_on(&start, Detour::Wanted, rng)?;
    Some((walk.steps.iter().map(|&(route, _)| route).collect(), goal))
}

/// Two legal moves, by way of a third stack, that do what one forbidden move would.
///
/// Without these in a plan, a player who overlooked the forbidding rule would find that very plan.
pub fn detour(book: &Book, board: &Board) -> Option<[Route; 2]> {
    let mut forbidden =
        book.open_routes(board).filter(|&it| book.action(board, it) == Some(Action::Forbid));
    forbidden.find_map(|(from, to)| {
        let facts = Facts::of(board, (from, to), book.colours);
        let matching = book.rules.iter().filter(|rule| rule.filter.matches(&facts));
        let end = board.after((from, to), matching.filter_map(|rule| rule.action.effect()).next());
        let thirds = (0..book.stacks).filter(|&via| via != from && via != to);
        thirds.map(|via| [(from, via), (via, to)]).find(|&[first, second]| {
            book.play(board, first).and_then(|midway| book.play(&midway, second)) == Some(end)
        })
    })
}

impl Walk<'_> {
    /// Finishes the walk from `board`, and gives where it ends.
    fn go_on(&mut self, board: &Board, progress: Detour, rng: &mut Rng) -> Option<Board> {
        let (made, (ahead, behind)) = (self.steps.len(), self.level.shortcut_reach());
        if made == self.level.walk_length() as usize {
            return (progress == Detour::Made).then_some(*board);
        }
        self.note(board, made as u32, ahead);
        for (step, progress) in self.choices(board, progress, rng) {
            let (route, rule) = step;
            let next = board.after(route, rule.and_then(|it| self.book.rules[it].action.effect()));
            if next.stack(route.0).len() < self.level.least_height()
                || self.is_reached_before(&next, made as u32 + 1, behind)
            {
                continue;
            }
            self.steps.push(step);
            if let Some(goal) = self.go_on(&next, progress, rng) {
                return Some(goal);
            }
            self.steps.pop();
            self.retreats = self.retreats.checked_sub(1)?;
        }
        None
    }

    /// The legal moves in random order, but first those that the walk still needs.
    fn choices(&self, board: &Board, progress: Detour, rng: &mut Rng) -> Vec<(Step, Detour)> {
        let (book, made) = (self.book, self.steps.len());
        let action = |rule: Option<usize>| rule.map(|it| book.rules[it].action);
        let mixes = |rule| action(rule).and_then(Action::effect).is_some_and(|it| it.mixes());
        let steps = book.open_routes(board).map(|route| (route, book.deciding_rule(board, route)));
        let steps = steps.filter(|&(_, rule)| action(rule) != Some(Action::Forbid));
        if let Detour::Begun(second) = progress {
            return steps.filter(|step| step.0 == second).map(|it| (it, Detour::Made)).collect();
        }
        let is_due = progress == Detour::Wanted && made >= self.detour_from;
        let detour = is_due.then(|| detour(book, board)).flatten();
        let mut choices: Vec<_> = steps
            .map(|step| match detour {
                Some([first, second]) if first == step.0 => (step, Detour::Begun(second)),
                _ => (step, progress),
            })
            .collect();
        rng.shuffle(&mut choices);
        let mixed = self.steps.iter().filter(|&&(_, rule)| mixes(rule)).count();
        let lags = self.level.mixes() && 2 * mixed < made + 2;
        let is_late = 2 * made >= self.level.0 as usize;
        choices.sort_by_key(|&((_, rule), after)| {
            let is_unused = rule.is_some() && self.steps.iter().all(|step| step.1 != rule);
            (after == progress, !(is_late && is_unused), !(lags && mixes(rule)))
        });
        choices
    }

    fn note(&mut self, board: &Board, moves: u32, reach: u32) {
        let soonest = self.soonest.entry(*board).or_insert(moves);
        *soonest = moves.min(*soonest);
        if reach > 0 {
            for (_, next) in self.book.successors(board) {
                self.note(&next, moves + 1, reach - 1);
            }
        }
    }

    fn is_reached_before(&self, board: &Board, moves: u32, reach: u32) -> bool {
        let mut found = self.soonest.get(board).is_some_and(|&soonest| soonest < moves);
        if !found && reach > 0 && moves > 1 {
            self.book.predecessors(board, |_, earlier| {
                found = found || self.is_reached_before(&earlier, moves - 1, reach - 1);
            });
        }
        found
    }
}
