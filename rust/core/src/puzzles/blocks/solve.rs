//! Shortest plans for a few blocks, and good ones for many.
//!
//! A block that is in place, with all below it in place, never needs to move again. So the solver
//! leaves such blocks out, and a block vanishes as it is put in place.

use super::instance::{MAX_BLOCKS, Route, Stacks, shift};
use crate::error::Result;
use crate::moves::search::shortest_path;

/// Plans are shortest when at most this many blocks are out of place.
const MOST_PROVED: usize = 10;
const BUDGET: usize = 4_000_000;
/// How many moves ahead a plan for more blocks looks before it trusts the greedy rule.
const LOOKAHEAD: u32 = 2;

pub const ROUTES: [Route; 6] = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];

/// A goal stack, times 64, plus a height in it.
type Place = u8;

fn home(place: Place) -> usize {
    usize::from(place / 64)
}

/// Up to `N` blocks that are out of place, each known by the place it belongs in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Yard<const N: usize> {
    /// Zero above each stack's height, so that equal yards are equal bytes.
    blocks: [[Place; N]; 3],
    heights: [u8; 3],
    /// The lowest place of each stack that is still to be filled.
    wanted: [Place; 3],
}

fn settled(stack: &[u8], goal: &[u8]) -> usize {
    stack.iter().zip(goal).take_while(|(block, wanted)| block == wanted).count()
}

fn misplaced(stacks: &Stacks, goal: &Stacks) -> usize {
    stacks.iter().zip(goal).map(|(stack, goal)| stack.len() - settled(stack, goal)).sum()
}

/// The length of a shortest plan, where that can be proved.
pub fn optimum(start: &Stacks, goal: &Stacks) -> Option<u32> {
    let proved = (misplaced(start, goal) <= MOST_PROVED).then(|| shortest(start, goal))?;
    Some(proved.ok()?.len() as u32)
}

/// Each move depends on the position alone, so planning again midway never goes in circles.
pub fn plan(start: &Stacks, goal: &Stacks) -> Result<Vec<Route>> {
    let (mut stacks, mut plan) = (start.clone(), Vec::new());
    while misplaced(&stacks, goal) > MOST_PROVED {
        let yard = Yard::<MAX_BLOCKS>::new(&stacks, goal);
        let best = yard.moves().min_by_key(|(_, next)| next.outlook(LOOKAHEAD - 1));
        let (route, _) = best.expect("a block that is out of place can be moved");
        shift(&mut stacks, route);
        plan.push(route);
    }
    plan.extend(shortest(&stacks, goal)?);
    Ok(plan)
}

fn shortest(start: &Stacks, goal: &Stacks) -> Result<Vec<Route>> {
    let path = shortest_path(
        Yard::<MOST_PROVED>::new(start, goal),
        Yard::lower_bound,
        |yard, next| next.extend(yard.moves().map(|(_, yard)| yard)),
        BUDGET,
    )?;
    let path = path.expect("three stacks can be put in any order");
    let route = |pair: &[Yard<MOST_PROVED>]| pair[0].moves().find(|(_, next)| *next == pair[1]);
    Ok(path.windows(2).filter_map(route).map(|(route, _)| route).collect())
}

impl<const N: usize> Yard<N> {
    fn new(stacks: &Stacks, goal: &Stacks) -> Self {
        let mut places = [0; MAX_BLOCKS];
        for (first, stack) in [0, 64, 128].into_iter().zip(goal) {
            for (height, &block) in stack.iter().enumerate() {
                places[usize::from(block)] = first + height as Place;
            }
        }
        let mut yard = Self { blocks: [[0; N]; 3], heights: [0; 3], wanted: [0, 64, 128] };
        for (number, stack) in stacks.iter().enumerate() {
            stack.iter().for_each(|&block| yard.put(places[usize::from(block)], number));
        }
        yard
    }

    fn stack(&self, number: usize) -> &[Place] {
        &self.blocks[number][..self.heights[number].into()]
    }

    fn put(&mut self, block: Place, to: usize) {
        if self.heights[to] == 0 && block == self.wanted[to] {
            self.wanted[to] += 1;
        } else {
            self.blocks[to][usize::from(self.heights[to])] = block;
            self.heights[to] += 1;
        }
    }

    fn shift(&mut self, from: usize, to: usize) {
        self.heights[from] -= 1;
        let block = std::mem::take(&mut self.blocks[from][usize::from(self.heights[from])]);
        self.put(block, to);
    }

    fn moves(&self) -> impl Iterator<Item = (Route, Self)> {
        ROUTES.into_iter().filter(|&(from, _)| self.heights[from] > 0).map(|(from, to)| {
            let mut next = *self;
            next.shift(from, to);
            ((from, to), next)
        })
    }

    /// Every block moves twice, but for those that can go straight home.
    ///
    /// Such a block covers none that it must end above, and its goal stack is emptied before its
    /// own. So only the best of the six orders of emptying counts.
    fn lower_bound(&self) -> u32 {
        let mut straight = [[0; 3]; 3];
        for (from, straight) in straight.iter_mut().enumerate() {
            let mut lowest = [Place::MAX; 3];
            for &block in self.stack(from) {
                let to = home(block);
                straight[to] += u32::from(block < lowest[to]);
                lowest[to] = block.min(lowest[to]);
            }
        }
        let saved = |(first, second): Route| {
            let last = straight[3 - first - second];
            straight[second][first] + last[first] + last[second]
        };
        let blocks = u32::from(self.heights.iter().sum::<u8>());
        2 * blocks - ROUTES.map(saved).into_iter().fold(0, u32::max)
    }

    /// The length of the best plan that is free for `depth` moves and greedy from there.
    fn outlook(&self, depth: u32) -> u32 {
        if depth == 0 {
            return self.greedy_length();
        }
        self.moves().map(|(_, next)| 1 + next.outlook(depth - 1)).min().unwrap_or(0)
    }

    /// The moves it takes to place, again and again, the block that is quickest to place.
    fn greedy_length(mut self) -> u32 {
        let mut length = 0;
        while let Some((cost, to, from, depth)) = (0..3).filter_map(|to| self.errand(to)).min() {
            length += cost as u32;
            let other = if from == to { (to + 1) % 3 } else { from };
            let spare = 3 - to - other;
            (0..depth).for_each(|_| self.shift(from, spare));
            if from == to {
                self.shift(to, other);
            }
            (0..self.heights[to]).for_each(|_| self.shift(to, spare));
            self.shift(other, to);
        }
        length
    }

    /// For the block that stack `to` wants next: the moves it takes to place, `to`, the stack it
    /// is in, and how many blocks cover it.
    fn errand(&self, to: usize) -> Option<(usize, usize, usize, usize)> {
        (0..3).find_map(|from| {
            let depth = self.stack(from).iter().rev().position(|&it| it == self.wanted[to])?;
            let digging = if from == to { 0 } else { depth };
            Some((digging + self.stack(to).len() + 1, to, from, depth))
        })
    }
}
