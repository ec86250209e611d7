//! Fresh items: random rivalries and rowers, kept when no stock plan gets everyone across.

use super::instance::{MAX_PAIRS, River};
use super::people::{Group, Pairs};
use super::solve::Solver;
use crate::error::{Error, Result};
use crate::moves::MovePuzzle;
use crate::moves::search::bits;
use crate::seed::Rng;

const MAX_TRIES: u32 = 200_000;
/// Below this level there are too few items to be choosy.
const FIRST_GUARDED_LEVEL: u32 = 4;
/// How many lookalikes of one draw are tried before another is drawn.
const LOOKALIKES: u32 = 3;

pub struct Recipe {
    classic: River,
    /// The crossings of a plan that a model may know by heart, where it fits the boat.
    memorised: Option<Vec<Group>>,
    capacity: u32,
}

impl Recipe {
    pub fn new(pairs: u32, capacity: u32) -> Result<Self> {
        let classic = River::classic(pairs, River::classic_capacity(pairs));
        let can_fail = pairs >= FIRST_GUARDED_LEVEL && capacity >= classic.capacity;
        let memorised = if can_fail { classic.shortest(classic.first_board())? } else { None };
        Ok(Self { classic, memorised, capacity })
    }

    pub fn solvable(&self, rng: &mut Rng) -> Result<River> {
        for _ in 0..MAX_TRIES {
            let river = self.random(1, 2, rng);
            if self.accepts(&river)? {
                return Ok(river);
            }
        }
        Err(Error::budget("looking for a solvable river item"))
    }

    /// A solvable item and an unsolvable one that look alike, whatever is counted.
    ///
    /// A batch with both kinds takes one of such a couple for every item, so nothing short of
    /// working on the puzzle tells which kind an item is.
    pub fn couple(&self, rng: &mut Rng) -> Result<[River; 2]> {
        // Both kinds are common with half of all rivalries for a boat of 2, and more for one of 3.
        for _ in 0..MAX_TRIES {
            let unsolvable = self.random(self.capacity - 1, self.capacity, rng);
            if !has_few_rowers(&unsolvable) || unsolvable.is_solvable()? {
                continue;
            }
            for _ in 0..LOOKALIKES {
                let solvable = lookalike(&unsolvable, rng);
                if self.accepts(&solvable)? {
                    return Ok([solvable, unsolvable]);
                }
            }
        }
        Err(Error::budget("looking for an unsolvable river item"))
    }

    /// Each rivalry holds `times` in every `out_of`, and each person rows one time in two.
    pub fn random(&self, times: u32, out_of: u32, rng: &mut Rng) -> River {
        let mut rivals = [0; MAX_PAIRS];
        for (rivals, all) in rivals.iter_mut().zip(self.classic.rivals) {
            *rivals = bits(all).filter(|_| rng.chance(times, out_of)).map(|it| 1 << it).sum();
        }
        let mut anyone = || rng.below(1 << self.classic.pairs) as Pairs;
        let rowers = Group { actors: anyone(), agents: anyone() };
        River::new(self.classic.pairs, self.capacity, rivals, rowers)
    }

    pub fn accepts(&self, river: &River) -> Result<bool> {
        Ok(has_few_rowers(river) && river.is_solvable()? && !self.is_stock(river)?)
    }

    /// Whether this is the classic item, or a plan that needs no thought solves it.
    fn is_stock(&self, river: &River) -> Result<bool> {
        if (river.rivals, river.rowers) == (self.classic.rivals, self.classic.rowers) {
            return Ok(true);
        }
        // The classic plan is safe among any rivals, so only the want of a rower stops it.
        if let Some(plan) = &self.memorised {
            return Ok(plan.iter().all(|&boat| boat.meets(river.rowers)));
        }
        if river.pairs < FIRST_GUARDED_LEVEL || river.capacity > 2 {
            return Ok(false);
        }
        // A shuttle: one rower is in every crossing.
        let solver = Solver::new(river);
        for rower in river.rowers.persons().filter_map(|person| person.group(river.pairs)) {
            if solver.plan(river.first_board(), rower)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// From level 5 at most half can row. With more, one fixed plan solves over 1% of that level.
fn has_few_rowers(river: &River) -> bool {
    river.pairs < 5 || river.rowers.count() <= river.pairs
}

/// Deals the rivalries again. Each actor keeps their number of rivals, each agent the number they
/// are a rival of, and the rowers stay.
///
/// Among two or three pairs that leaves next to no choice, so there the oars change hands instead.
fn lookalike(river: &River, rng: &mut Rng) -> River {
    let (pairs, mut rivals, mut rowers) = (river.pairs as usize, river.rivals, river.rowers);
    if river.pairs < FIRST_GUARDED_LEVEL {
        for mask in [&mut rowers.actors, &mut rowers.agents] {
            let mut order: Vec<_> = (0..pairs).collect();
            rng.shuffle(&mut order);
            *mask = bits(*mask).map(|pair| 1 << order[pair as usize]).sum();
        }
    }
    for _ in 0..pairs * pairs {
        let [one, other] = [(); 2].map(|()| rng.index(pairs));
        let gifts = [(one, other), (other, one)].map(|(giver, taker)| {
            let choices = rivals[giver] & !rivals[taker] & !(1 << taker);
            bits(choices).nth(rng.index(choices.count_ones().max(1) as usize))
        });
        if let [Some(given), Some(taken)] = gifts {
            rivals[one] ^= 1 << given | 1 << taken;
            rivals[other] ^= 1 << given | 1 << taken;
        }
    }
    River::new(river.pairs, river.capacity, rivals, rowers)
}
