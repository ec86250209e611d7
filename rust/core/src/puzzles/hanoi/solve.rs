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

fn peg_of(pegs: &Pegs, disk: u32) -> usize {
    let on = |peg: usize| (pegs[peg] >> (disk - 1) & 1) as usize;
    on(1) + 2 * on(2)
}

/// The moves it takes to gather disks 1 to `disks` on `target`.
fn gathering_cost(pegs: &Pegs, disks: u32, mut target: usize) -> u32 {
    let mut cost = 0;
    for disk in (1..=disks).rev() {
        let peg = peg_of(pegs, disk);
        if peg != target {
            cost += 1 << (disk - 1);
            target = 3 - peg - target;
        }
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

pub fn plan(start: &Pegs, goal: &Pegs) -> Vec<Move> {
    let Some(Route { disk, from, to, direct, detour }) = route(start, goal) else {
        return Vec::new();
    };
    let (spare, smaller) = (3 - from - to, disk - 1);
    let mut plan = Plan(Vec::with_capacity(direct.min(detour) as usize));
    if direct <= detour {
        plan.gather(start, smaller, spare);
        plan.push(disk, from, to);
        plan.scatter(goal, smaller, spare);
    } else {
        plan.gather(start, smaller, to);
        plan.push(disk, from, spare);
        plan.tower(smaller, to, from);
        plan.push(disk, spare, to);
        plan.scatter(goal, smaller, from);
    }
    plan.0
}

struct Plan(Vec<Move>);

impl Plan {
    fn push(&mut self, disk: u32, from: usize, to: usize) {
        self.0.push(Move { disk: disk as i32, from: from as i32, to: to as i32 });
    }

    fn tower(&mut self, disks: u32, from: usize, to: usize) {
        if disks == 1 {
            self.push(1, from, to);
        } else if disks > 1 {
            self.tower(disks - 1, from, 3 - from - to);
            self.push(disks, from, to);
            self.tower(disks - 1, 3 - from - to, to);
        }
    }

    /// From disks 1 to `disks` as they lie in `pegs` to a tower on `target`.
    fn gather(&mut self, pegs: &Pegs, disks: u32, target: usize) {
        if let Some(disk) = (1..=disks).rfind(|&disk| peg_of(pegs, disk) != target) {
            let peg = peg_of(pegs, disk);
            self.gather(pegs, disk - 1, 3 - peg - target);
            self.push(disk, peg, target);
            self.tower(disk - 1, 3 - peg - target, target);
        }
    }

    /// The reverse of [`Plan::gather`].
    fn scatter(&mut self, pegs: &Pegs, disks: u32, source: usize) {
        let done = self.0.len();
        self.gather(pegs, disks, source);
        self.0[done..].reverse();
        for step in &mut self.0[done..] {
            (step.from, step.to) = (step.to, step.from);
        }
    }
}
