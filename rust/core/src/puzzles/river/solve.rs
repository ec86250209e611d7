//! Lists the legal crossings, and searches them for a shortest plan.

use super::instance::{Banks, River};
use super::people::{Group, Pairs};
use crate::error::Result;
use crate::moves::search::{bits, shortest_path};

const BUDGET: usize = 20_000_000;

pub struct Solver<'a> {
    river: &'a River,
    /// For each set of agents, the actors who may not be with just those.
    threatened: Vec<Pairs>,
}

impl<'a> Solver<'a> {
    pub fn new(river: &'a River) -> Self {
        let threatened = (0..1 << river.pairs).map(|agents| river.threatened_by(agents)).collect();
        Self { river, threatened }
    }

    /// Calls `visit` with every group that may cross, given who can row.
    ///
    /// The agents aboard settle which actors must come and which may, so few groups are tried.
    pub fn crossings(&self, banks: Banks, rowers: Group, mut visit: impl FnMut(Group)) {
        let (here, there) = (self.river.with_boat(banks), self.river.with_boat(banks.turned()));
        let threatened = |agents: Pairs| self.threatened[usize::from(agents)];
        subsets(here.agents, self.river.capacity, 0, &mut |agents| {
            let on_arrival = threatened(there.agents | agents);
            let must = here.actors & threatened(here.agents ^ agents);
            let may = here.actors & !threatened(agents) & !on_arrival;
            let seats = self.river.capacity - agents.count_ones();
            if there.actors & on_arrival != 0 || must & !may != 0 || must.count_ones() > seats {
                return;
            }
            subsets(may ^ must, seats - must.count_ones(), must, &mut |actors| {
                if rowers.meets(Group { actors, agents }) {
                    visit(Group { actors, agents });
                }
            });
        });
    }

    /// Who crosses in each move of a shortest plan. None proves that there is no plan.
    pub fn plan(&self, banks: Banks, rowers: Group) -> Result<Option<Vec<Group>>> {
        let expand = |&banks: &Banks, next: &mut Vec<Banks>| {
            self.crossings(banks, rowers, |boat| next.push(banks.after(boat)));
        };
        let path = shortest_path(banks, |&banks| self.lower_bound(banks), expand, BUDGET)?;
        let boat = |pair: &[Banks]| pair[0].left.toggled(pair[1].left);
        Ok(path.map(|path| path.windows(2).map(boat).collect()))
    }

    /// The crossings it takes when the boat goes over full and comes back with one person.
    fn lower_bound(&self, banks: Banks) -> u32 {
        let (waiting, capacity) = (banks.left.count(), self.river.capacity);
        let from_left =
            |waiting: u32| 1 + 2 * waiting.saturating_sub(capacity).div_ceil((capacity - 1).max(1));
        match waiting {
            0 => 0,
            _ if banks.boat_is_left => from_left(waiting),
            _ => 1 + from_left(waiting + 1),
        }
    }
}

/// Visits `chosen` with each subset of `pool` that has up to `room` members.
fn subsets(pool: Pairs, room: u32, chosen: Pairs, visit: &mut impl FnMut(Pairs)) {
    visit(chosen);
    if room > 0 {
        for member in bits(pool) {
            subsets(pool & ((1 << member) - 1), room - 1, chosen | 1 << member, visit);
        }
    }
}
