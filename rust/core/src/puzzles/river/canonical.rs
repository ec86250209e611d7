//! A form that is the same under every order of the pairs.
//!
//! Pairs are the vertices of a directed graph, with rivalries as edges and rowers as colours. This
//! is canonical labelling by refinement: tell pairs apart by their neighbours until nothing
//! changes, break a remaining tie in every way, and keep the least encoding.

use super::instance::{MAX_PAIRS, River};
use super::people::Pairs;
use crate::moves::search::bits;

/// For each pair, how many pairs come strictly before it.
type Ranks = [u32; MAX_PAIRS];

pub fn encoding(river: &River) -> u128 {
    let graph = Graph { river, pairs: river.pairs as usize };
    graph.least(graph.rank_by(|pair| graph.colour(pair)))
}

struct Graph<'a> {
    river: &'a River,
    pairs: usize,
}

impl Graph<'_> {
    fn colour(&self, pair: usize) -> Pairs {
        (self.river.rowers.actors >> pair & 1) << 1 | self.river.rowers.agents >> pair & 1
    }

    fn has_edge(&self, from: usize, to: usize) -> bool {
        self.river.rivals[from] >> to & 1 == 1
    }

    fn rank_by<K: Ord>(&self, key: impl Fn(usize) -> K) -> Ranks {
        let keys: [K; MAX_PAIRS] = std::array::from_fn(key);
        let before = |key: &K| keys[..self.pairs].iter().filter(|&other| other < key).count();
        std::array::from_fn(|pair| if pair < self.pairs { before(&keys[pair]) as u32 } else { 0 })
    }

    fn refine(&self, ranks: Ranks) -> Ranks {
        // One hexadecimal digit a rank counts the edges out, and another the edges in.
        let mut neighbours = [[0_u64; 2]; MAX_PAIRS];
        for from in 0..self.pairs {
            for to in bits(self.river.rivals[from]).map(|to| to as usize) {
                neighbours[from][0] += 1 << (4 * ranks[to]);
                neighbours[to][1] += 1 << (4 * ranks[from]);
            }
        }
        let refined = self.rank_by(|pair| (ranks[pair], neighbours[pair]));
        if refined == ranks { ranks } else { self.refine(refined) }
    }

    fn least(&self, ranks: Ranks) -> u128 {
        let ranks = self.refine(ranks);
        let ranked = |rank| (0..self.pairs).filter(move |&pair| ranks[pair] == rank);
        let Some(tie) = (0..self.pairs as u32).find(|&rank| ranked(rank).count() > 1) else {
            return self.encode(ranks);
        };
        // Twins give the same encodings, and trying each would take 10! steps for the classic item.
        let is_new = |&pair: &usize| !ranked(tie).any(|it| it < pair && self.are_twins(it, pair));
        let put_first = |first| self.least(self.rank_by(|pair| (ranks[pair], pair != first)));
        ranked(tie).filter(is_new).map(put_first).min().expect("the first of a tie is new")
    }

    /// Whether swapping two pairs of one colour changes nothing.
    fn are_twins(&self, one: usize, other: usize) -> bool {
        let edges = |pair, third| (self.has_edge(pair, third), self.has_edge(third, pair));
        let mut thirds = (0..self.pairs).filter(|&third| third != one && third != other);
        self.has_edge(one, other) == self.has_edge(other, one)
            && thirds.all(|third| edges(one, third) == edges(other, third))
    }

    fn encode(&self, ranks: Ranks) -> u128 {
        let row = |pair: usize| {
            let rivals: Pairs =
                bits(self.river.rivals[pair]).map(|to| 1 << ranks[to as usize]).sum();
            u128::from(rivals << 2 | self.colour(pair)) << (ranks[pair] * (MAX_PAIRS as u32 + 2))
        };
        (0..self.pairs).map(row).sum()
    }
}
