//! What a list of rules makes of a move, forwards and backwards.

use super::board::{Board, Effect, Route};
use super::condition::{Colours, Condition, Quality};
use super::facts::Facts;
use super::rule::{Action, Rule};

pub const MAX_RULES: usize = 32;

/// Those among the first three stacks come first.
#[rustfmt::skip]
const ROUTES: [Route; 12] = [
    (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (0, 3), (1, 3), (2, 3), (3, 0), (3, 1), (3, 2),
];

#[derive(Clone)]
pub struct Book {
    pub stacks: usize,
    pub colours: Colours,
    pub rules: Vec<Rule>,
}

impl Book {
    pub fn routes(&self) -> &'static [Route] {
        &ROUTES[..self.stacks * (self.stacks - 1)]
    }

    /// The routes whose source has a piece.
    pub fn open_routes(&self, board: &Board) -> impl Iterator<Item = Route> {
        self.routes().iter().copied().filter(|&(from, _)| !board.stack(from).is_empty())
    }

    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        self.rules.iter().flat_map(|rule| &rule.conditions).copied()
    }

    pub fn looks_at(&self, is_wanted: impl Fn(Quality) -> bool) -> bool {
        self.conditions().filter_map(Condition::quality).any(is_wanted)
    }

    pub fn has(&self, action: Action) -> bool {
        self.rules.iter().any(|rule| rule.action == action)
    }

    pub fn without(&self, rule: usize) -> Self {
        let mut lesser = self.clone();
        lesser.rules.remove(rule);
        lesser
    }

    /// The rule that settles a move: the first that forbids it, or else the first that matches.
    #[inline]
    pub fn rule_for(&self, facts: &Facts) -> Option<usize> {
        // Forbidding rules take the low half, so the lowest bit wins.
        let matching = self.rules.iter().enumerate().fold(0u64, |bits, (index, rule)| {
            let half = if rule.action == Action::Forbid { 0 } else { MAX_RULES };
            bits | u64::from(rule.filter.matches(facts)) << (half + index)
        });
        (matching != 0).then(|| matching.trailing_zeros() as usize % MAX_RULES)
    }

    #[inline]
    pub fn deciding_rule(&self, board: &Board, route: Route) -> Option<usize> {
        self.rule_for(&Facts::of(board, route, self.colours))
    }

    #[inline]
    pub fn action(&self, board: &Board, route: Route) -> Option<Action> {
        Some(self.rules[self.deciding_rule(board, route)?].action)
    }

    /// The board after a move along an open route, or None if it is forbidden.
    #[inline]
    pub fn play(&self, board: &Board, route: Route) -> Option<Board> {
        match self.action(board, route) {
            Some(Action::Forbid) => None,
            action => Some(board.after(route, action.and_then(Action::effect))),
        }
    }

    pub fn successors(&self, board: &Board) -> impl Iterator<Item = (Route, Board)> {
        self.open_routes(board).filter_map(|route| Some((route, self.play(board, route)?)))
    }

    /// Visits each board from which one legal move leads to this one, perhaps more than once.
    pub fn predecessors(&self, board: &Board, mut visit: impl FnMut(Route, Board)) {
        for &route in self.routes().iter().filter(|&&(_, to)| !board.stack(to).is_empty()) {
            let mut undo = |effect: Option<Effect>| {
                board.before(route, effect, |earlier| {
                    if self.action(&earlier, route) == effect.map(Action::Apply) {
                        visit(route, earlier);
                    }
                });
            };
            undo(None);
            let possible = self.rules.iter().filter(|rule| rule.filter.allows(route));
            possible.filter_map(|rule| rule.action.effect()).for_each(|effect| undo(Some(effect)));
        }
    }

    /// Each move of a legal plan, with the board that it is made on.
    pub fn along(&self, start: Board, plan: &[Route]) -> impl Iterator<Item = (Board, Route)> {
        plan.iter().scan(start, |board, &route| {
            let next = self.play(board, route)?;
            Some((std::mem::replace(board, next), route))
        })
    }
}
