//! A random legal walk with no short cut nearby, and a detour that the forbidding rule forces.

use rustc_hash::FxHashMap;

use super::board::{Board, Route};
use super::book::Book;
use super::ladder::Level;
use crate::seed::Rng;

struct Walk<'a> {
    book: &'a Book,
    level: Level,
    board: Board,
    routes: Vec<Route>,
    /// The boards just off the walk so far, each with the fewest moves known to reach it.
    soonest: FxHashMap<Board, u32>,
}

/// The moves and where they end. None if the walk got stuck or found no detour to make.
///
/// Without the detour, a player who overlooked the forbidding rule would find this very plan.
pub fn draw(book: &Book, start: Board, level: Level, rng: &mut Rng) -> Option<(Vec<Route>, Board)> {
    let soonest = FxHashMap::default();
    let mut walk = Walk { book, level, board: start, routes: Vec::new(), soonest };
    walk.note(&start, 0, level.shortcut_reach().0);
    let length = level.walk_length() as usize;
    let mut unguarded = book.clone();
    unguarded.rules.retain(|rule| rule.action.effect().is_some());
    let (detour_from, mut has_detour) = (rng.index(length * 2 / 3), false);
    while walk.routes.len() < length {
        let made = walk.routes.len();
        if !has_detour && (detour_from..length - 1).contains(&made) {
            let detour = walk.detour(&unguarded);
            has_detour = detour.is_some_and(|routes| routes.iter().all(|&it| walk.try_move(it)));
        }
        if walk.routes.len() == made {
            let mut routes: Vec<_> = book.open_routes(&walk.board).collect();
            rng.shuffle(&mut routes);
            routes.into_iter().find(|&route| walk.try_move(route))?;
        }
    }
    has_detour.then_some((walk.routes, walk.board))
}

impl Walk<'_> {
    /// Two legal moves that do what one forbidden move would.
    fn detour(&self, unguarded: &Book) -> Option<[Route; 2]> {
        let (book, board) = (self.book, &self.board);
        let forbidden = book.open_routes(board).filter(|&route| book.play(board, route).is_none());
        let ends: Vec<_> = forbidden.filter_map(|route| unguarded.play(board, route)).collect();
        book.successors(board).find_map(|(first, midway)| {
            let (second, _) = book.successors(&midway).find(|(_, end)| ends.contains(end))?;
            Some([first, second])
        })
    }

    /// Makes the move, unless it is forbidden, runs a stack low or ends where a shorter way leads.
    fn try_move(&mut self, route: Route) -> bool {
        let Some(next) = self.book.play(&self.board, route) else { return false };
        let (made, (ahead, behind)) = (self.routes.len() as u32 + 1, self.level.shortcut_reach());
        if next.stack(route.0).len() < self.level.least_height()
            || self.is_reached_before(&next, made, behind)
        {
            return false;
        }
        self.routes.push(route);
        self.board = next;
        self.note(&next, made, ahead);
        true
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
