//! What conditions can ask about a move, as bits. Searches spend most of their time matching rules.

use std::collections::BTreeSet;

use super::board::{Board, MAX_STACKS, Route};
use super::condition::{Colours, Condition, Quality, qualities};

/// Where the qualities of the target's top piece, and of the one beneath the mover, start.
const ONTO: u32 = 9;
const OFF: u32 = 18;

fn route_bit((from, to): Route) -> u16 {
    1 << (from * MAX_STACKS + to)
}

/// A move from a stack that has a piece, seen before it is made.
pub struct Facts {
    qualities: u32,
    route: u16,
    target_height: u8,
    tops: u64,
}

impl Facts {
    #[inline]
    pub fn of(board: &Board, route: Route, colours: Colours) -> Self {
        let (source, target) = (board.stack(route.0), board.stack(route.1));
        let mover = source.last().copied().unwrap_or_default();
        let of = |piece: Option<&u8>| qualities(piece.copied(), mover, colours);
        Self {
            qualities: of(Some(&mover))
                | of(target.last()) << ONTO
                | of(source.iter().nth_back(1)) << OFF,
            route: route_bit(route),
            target_height: target.len() as u8,
            tops: board.tops(),
        }
    }
}

/// The qualities of a moving piece, of the one that it goes onto and of the one that it comes off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sight(u32);

impl Sight {
    /// Every sight that these pieces can give, and perhaps a few more.
    pub fn all(pieces: u8, colours: Colours) -> Vec<Self> {
        let mut sights = BTreeSet::new();
        for mover in 1..=pieces {
            let of = |piece| qualities(piece, mover, colours);
            let others = (1..=pieces).filter(|&piece| piece != mover).map(Some).chain([None]);
            let others: BTreeSet<_> = others.map(of).collect();
            for onto in &others {
                let sight = |off| Self(of(Some(mover)) | onto << ONTO | off << OFF);
                sights.extend(others.iter().copied().map(sight));
            }
        }
        sights.into_iter().collect()
    }
}

/// All the conditions of one rule.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    qualities: u32,
    barred_routes: u16,
    target_height: u8,
    covered: u64,
    uncovered: u64,
}

impl Filter {
    pub fn new(conditions: &[Condition]) -> Self {
        let mut filter = Self::default();
        for &condition in conditions {
            let mut keep = |is_kept: &dyn Fn(usize, usize) -> bool| {
                let routes =
                    (0..MAX_STACKS).flat_map(|from| (0..MAX_STACKS).map(move |to| (from, to)));
                let barred = routes.filter(|&(from, to)| !is_kept(from, to));
                filter.barred_routes |= barred.map(route_bit).sum::<u16>();
            };
            match condition {
                Condition::From(stacks) => keep(&|from, _| stacks.has(from)),
                Condition::To(stacks) => keep(&|_, to| stacks.has(to)),
                Condition::Rightwards(rightwards) => keep(&|from, to| (to > from) == rightwards),
                Condition::Distance(gaps) => keep(&|from, to| gaps.has(from.abs_diff(to))),
                Condition::Piece(quality) => filter.qualities |= quality.bit(),
                Condition::Onto(quality) => filter.qualities |= quality.bit() << ONTO,
                Condition::Off(quality) => filter.qualities |= quality.bit() << OFF,
                Condition::ToHolds(count) => filter.target_height = count,
                Condition::Covered(piece) => filter.covered |= 1 << piece,
                Condition::Uncovered(piece) => filter.uncovered |= 1 << piece,
            }
        }
        filter
    }

    pub fn and(&self, other: &Self) -> Self {
        Self {
            qualities: self.qualities | other.qualities,
            barred_routes: self.barred_routes | other.barred_routes,
            target_height: self.target_height.max(other.target_height),
            covered: self.covered | other.covered,
            uncovered: self.uncovered | other.uncovered,
        }
    }

    /// Of the moves with this route and sight that match, the one with the lowest target and the
    /// fewest top pieces.
    pub fn least_match(&self, route: Route, Sight(qualities): Sight) -> Option<Facts> {
        let is_empty = qualities & Quality::Nothing.bit() << ONTO != 0;
        let target_height = if is_empty { 0 } else { self.target_height.max(1) };
        let facts =
            Facts { qualities, route: route_bit(route), target_height, tops: self.uncovered };
        self.matches(&facts).then_some(facts)
    }

    /// Whether it matches all the moves that a least match of `other` stands for.
    pub fn follows_from(&self, other: &Self, least: &Facts) -> bool {
        self.matches(least) && self.covered & !other.covered == 0
    }

    /// False only where the route alone rules a match out.
    pub fn allows(&self, route: Route) -> bool {
        self.barred_routes & route_bit(route) == 0
    }

    #[inline]
    pub fn matches(&self, facts: &Facts) -> bool {
        (self.qualities & !facts.qualities == 0)
            & (self.barred_routes & facts.route == 0)
            & (self.target_height <= facts.target_height)
            & (self.covered & facts.tops | self.uncovered & !facts.tops == 0)
    }
}
