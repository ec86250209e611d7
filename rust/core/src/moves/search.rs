//! A* over states whose moves all cost one.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};

/// The states of a shortest path, `start` first. None proves that there is no path.
///
/// `estimate` never exceeds the moves that are left, and is zero exactly at the goal. `expand`
/// appends the states one move away, and `budget` caps how many it may give in all.
pub fn shortest_path<S: Copy + Eq + Hash>(
    start: S,
    estimate: impl Fn(&S) -> u32,
    expand: impl Fn(&S, &mut Vec<S>),
    mut budget: usize,
) -> Result<Option<Vec<S>>> {
    struct Node<S> {
        state: S,
        parent: u32,
        depth: u32,
    }
    let floor = estimate(&start);
    let mut nodes = vec![Node { state: start, parent: 0, depth: 0 }];
    let mut depths = FxHashMap::from_iter([(start, 0)]);
    // A stack for each bound on the whole length: among equals, the deepest node goes first.
    let (mut open, mut bound) = (vec![vec![0]], 0);
    let mut children = Vec::new();
    while bound < open.len() {
        let Some(parent) = open[bound].pop() else {
            bound += 1;
            continue;
        };
        let Node { state, depth, .. } = nodes[parent as usize];
        if depths[&state] < depth {
            continue;
        }
        if estimate(&state) == 0 {
            let up = |&node: &u32| (node > 0).then(|| nodes[node as usize].parent);
            let trail = std::iter::successors(Some(parent), up);
            let mut path: Vec<_> = trail.map(|node| nodes[node as usize].state).collect();
            path.reverse();
            return Ok(Some(path));
        }
        expand(&state, &mut children);
        budget = budget
            .checked_sub(children.len())
            .ok_or_else(|| Error::budget("looking for a shortest plan"))?;
        let depth = depth + 1;
        for state in children.drain(..) {
            match depths.entry(state) {
                Entry::Occupied(known) if *known.get() <= depth => continue,
                entry => entry.insert_entry(depth),
            };
            let rank = ((depth + estimate(&state)).saturating_sub(floor) as usize).max(bound);
            if open.len() <= rank {
                open.resize_with(rank + 1, Vec::new);
            }
            open[rank].push(nodes.len() as u32);
            nodes.push(Node { state, parent, depth });
        }
    }
    Ok(None)
}

/// The positions of the set bits, lowest first.
pub fn bits(mask: impl Into<u64>) -> impl Iterator<Item = u32> + Clone {
    let mut rest = mask.into();
    std::iter::from_fn(move || {
        let bit = (rest != 0).then(|| rest.trailing_zeros())?;
        rest &= rest - 1;
        Some(bit)
    })
}
