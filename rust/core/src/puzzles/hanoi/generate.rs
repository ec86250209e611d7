//! Counts the (start, goal) pairs whose optimum lies in a range, and draws them uniformly.
//!
//! Rejection won't do: at 20 disks, one pair in millions has a given length. But both routes of
//! `solve` cost a sum of powers of two, settled disk by disk from the largest down, and only a few
//! partial sums per disk can still end either side of a bound. So the pairs form a small graph.

use rustc_hash::FxHashMap;

use super::instance::{Hanoi, Pegs};
use crate::seed::Rng;

/// What the smaller disks need to know about the larger ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Prefix {
    disks_left: u32,
    /// For the direct route and the detour: where start and goal are being gathered.
    targets: [[u8; 2]; 2],
    /// For each route: how much more it must cost at least, and may cost at most.
    slack: [[i32; 2]; 2],
}

struct Node {
    count: u64,
    /// One for each of the next disk's 3 × 3 pegs in start and goal.
    children: [usize; 9],
}

/// Up to symmetry: the largest misplaced disk goes from peg 0 to peg 1.
pub struct Pairs {
    disks: u32,
    nodes: Vec<Node>,
    /// For each choice of that disk: its number, its first node, and its count of pairs.
    roots: Vec<(u32, usize, u64)>,
}

const NONE: usize = 0;
const DONE: usize = 1;

impl Pairs {
    pub fn far_apart(disks: u32) -> Self {
        Self::new(disks, 1 << (disks - 1), (1 << disks) - 1)
    }

    pub fn new(disks: u32, shortest: u32, longest: u32) -> Self {
        let nodes = [0, 1].map(|count| Node { count, children: [NONE; 9] }).into();
        let mut pairs = Self { disks, nodes, roots: Vec::new() };
        let mut known = FxHashMap::default();
        for disk in (1..=disks).filter(|disk| 1 << disk > shortest) {
            let bounds = [shortest as i32, longest as i32];
            let slack = [1, (1 << (disk - 1)) + 1].map(|cost| bounds.map(|bound| bound - cost));
            let prefix = Prefix { disks_left: disk - 1, targets: [[2, 2], [1, 0]], slack };
            let root = pairs.node(prefix, &mut known);
            pairs.roots.push((disk, root, pairs.nodes[root].count * 3_u64.pow(disks - disk)));
        }
        pairs
    }

    fn node(&mut self, mut prefix: Prefix, known: &mut FxHashMap<Prefix, usize>) -> usize {
        let most = 2 * ((1 << prefix.disks_left) - 1);
        let [direct, detour] = prefix.slack;
        if direct[0] > most || detour[0] > most || (direct[1] < 0 && detour[1] < 0) {
            return NONE;
        }
        if prefix.disks_left == 0 {
            return DONE;
        }
        for (targets, slack) in prefix.targets.iter_mut().zip(&mut prefix.slack) {
            *slack = [slack[0].max(0), slack[1].clamp(-1, most)];
            if slack[0] == 0 && (slack[1] == -1 || slack[1] == most) {
                // This route's fate is sealed, so prefixes that differ only in it are one.
                *targets = [0, 0];
            }
        }
        if let Some(&node) = known.get(&prefix) {
            return node;
        }
        let children = std::array::from_fn(|pegs| self.node(prefix.place(pegs), known));
        let count = children.iter().map(|&child| self.nodes[child].count).sum();
        self.nodes.push(Node { count, children });
        known.insert(prefix, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    pub fn count(&self) -> u64 {
        self.roots.iter().map(|&(_, _, count)| count).sum()
    }

    pub fn draw(&self, rng: &mut Rng) -> Hanoi {
        let mut rank = rng.below(self.count());
        let root = select(&mut rank, self.roots.iter().map(|&(_, _, count)| count));
        let (misplaced, mut node, _) = self.roots[root];
        rank %= self.nodes[node].count;

        let mut names = [0, 1, 2];
        rng.shuffle(&mut names);
        let (mut start, mut goal) = (Pegs::default(), Pegs::default());
        for disk in (1..=self.disks).rev() {
            let (from, to) = if disk > misplaced {
                let peg = rng.index(3);
                (peg, peg)
            } else if disk == misplaced {
                (0, 1)
            } else {
                let children = &self.nodes[node].children;
                let pegs = select(&mut rank, children.iter().map(|&child| self.nodes[child].count));
                node = children[pegs];
                (pegs / 3, pegs % 3)
            };
            start[names[from]] |= 1 << (disk - 1);
            goal[names[to]] |= 1 << (disk - 1);
        }
        Hanoi { disks: self.disks, start, goal }
    }
}

impl Prefix {
    /// Puts the next disk on peg `pegs / 3` in the start and `pegs % 3` in the goal.
    fn place(mut self, pegs: usize) -> Self {
        self.disks_left -= 1;
        for (targets, slack) in self.targets.iter_mut().zip(&mut self.slack) {
            for (target, peg) in targets.iter_mut().zip([pegs as u8 / 3, pegs as u8 % 3]) {
                if *target != peg {
                    *target = 3 - *target - peg;
                    *slack = slack.map(|slack| slack - (1 << self.disks_left));
                }
            }
        }
        self
    }
}

/// The index of the group that holds `rank`, which becomes the rank within that group.
fn select(rank: &mut u64, mut counts: impl Iterator<Item = u64>) -> usize {
    let within = |count| {
        let found = *rank < count;
        *rank -= if found { 0 } else { count };
        found
    };
    counts.position(within).expect("the rank is below the total")
}
