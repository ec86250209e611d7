//! Shortest paths between any two positions.
//!
//! Disks larger than the largest misplaced one never move. That one goes straight to its goal peg,
//! or, in some positions more quickly, by way of the third peg.

use super::instance::Pegs;

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    pub disk: i32,
    pub from: i32,
    pub to: i32,
}

impl Move {
    fn new(disk: u32, from: usize, to: usize) -> Self {
        Self { disk: disk as i32, from: from as i32, to: to as i32 }
    }
}

fn peg_of(pegs: &Pegs, disk: u32) -> usize {
    let on = |peg: usize| (pegs[peg] >> (disk - 1) & 1) as usize;
    on(1) + 2 * on(2)
}

/// The moves it takes to gather disks 1 to `disks` on `target`.
fn gathering_cost(pegs: &Pegs, disks: u32, mut target: usize) -> u32 {
    let mut cost = 0;
    for disk in (1..=disks).rev() {
        let peg = peg_of(pegs, disk);
        cost += u32::from(peg != target) << (disk - 1);
        // The third peg if the disk must move, and otherwise the same one.
        target = [0, 2, 1, 0, 2][peg + target];
    }
    cost
}

struct Route {
    disk: u32,
    from: usize,
    to: usize,
    direct: u32,
    detour: u32,
}

fn route(start: &Pegs, goal: &Pegs) -> Option<Route> {
    let disk = ((start[0] ^ goal[0]) | (start[1] ^ goal[1])).checked_ilog2()? + 1;
    let (from, to) = (peg_of(start, disk), peg_of(goal, disk));
    let cost = |pegs, target| gathering_cost(pegs, disk - 1, target);
    let direct = cost(start, 3 - from - to) + 1 + cost(goal, 3 - from - to);
    let detour = cost(start, to) + (1 << (disk - 1)) + 1 + cost(goal, from);
    Some(Route { disk, from, to, direct, detour })
}

pub fn distance(start: &Pegs, goal: &Pegs) -> u32 {
    route(start, goal).map_or(0, |route| route.direct.min(route.detour))
}

/// Takes down a plan, which is a few single moves with whole towers between them.
pub trait Plan {
    fn push(&mut self, step: Move);

    /// Moves disks 1 to `disks`, which stand together on `from`.
    fn tower(&mut self, disks: u32, from: usize, to: usize) {
        tower_by_halves(self, disks, from, to);
    }
}

impl Plan for Vec<Move> {
    fn push(&mut self, step: Move) {
        Vec::push(self, step);
    }
}

/// Gives `plan` the moves of a shortest path.
pub fn follow(plan: &mut impl Plan, start: &Pegs, goal: &Pegs) {
    let Some(Route { disk, from, to, direct, detour }) = route(start, goal) else { return };
    let (spare, smaller) = (3 - from - to, disk - 1);
    if direct <= detour {
        gather(plan, start, smaller, spare);
        plan.push(Move::new(disk, from, to));
        scatter(plan, goal, smaller, spare);
    } else {
        gather(plan, start, smaller, to);
        plan.push(Move::new(disk, from, spare));
        plan.tower(smaller, to, from);
        plan.push(Move::new(disk, spare, to));
        scatter(plan, goal, smaller, from);
    }
}

pub fn tower_by_halves(plan: &mut (impl Plan + ?Sized), disks: u32, from: usize, to: usize) {
    if disks > 1 {
        plan.tower(disks - 1, from, 3 - from - to);
        plan.push(Move::new(disks, from, to));
        plan.tower(disks - 1, 3 - from - to, to);
    } else if disks == 1 {
        plan.push(Move::new(1, from, to));
    }
}

/// From disks 1 to `disks` as they lie in `pegs` to a tower on `target`.
fn gather(plan: &mut impl Plan, pegs: &Pegs, disks: u32, target: usize) {
    if let Some(disk) = (1..=disks).rfind(|&disk| peg_of(pegs, disk) != target) {
        let peg = peg_of(pegs, disk);
        gather(plan, pegs, disk - 1, 3 - peg - target);
        plan.push(Move::new(disk, peg, target));
        plan.tower(disk - 1, 3 - peg - target, target);
    }
}

/// The reverse of [`gather`].
fn scatter(plan: &mut impl Plan, pegs: &Pegs, disks: u32, source: usize) {
    if let Some(disk) = (1..=disks).rfind(|&disk| peg_of(pegs, disk) != source) {
        let peg = peg_of(pegs, disk);
        plan.tower(disk - 1, source, 3 - peg - source);
        plan.push(Move::new(disk, source, peg));
        scatter(plan, pegs, disk - 1, 3 - peg - source);
    }
}
