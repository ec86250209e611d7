//! River Crossing with actors and their agents, for any rivalries and any rowers.

mod canonical;
mod disguise;
mod generate;
mod instance;
mod json;
mod people;
mod rules;
mod sentence;
mod size;
mod solve;

use std::sync::OnceLock;

use serde_json::Value;

use crate::cell::{Cell, Share, Variant};
use crate::disguise::{Disguise, Nouns};
use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::info::{Facts, Freshness, Info, Kind, Parameter};
use crate::moves::{MovePuzzle, listed};
use crate::puzzle::{Puzzle, Sampler, Size};
use generate::Recipe;
pub use instance::River;
use instance::{Banks, MAX_CAPACITY, MAX_PAIRS, Rivals};
use people::{Group, Pairs, Person};
use solve::Solver;

impl Banks {
    fn after(self, boat: Group) -> Self {
        Self { left: self.left.toggled(boat), boat_is_left: !self.boat_is_left }
    }

    /// As if the boat had drifted over.
    fn turned(self) -> Self {
        self.after(Group::default())
    }
}

fn classic_rivals(pairs: u32) -> Rivals {
    let all = Group::everyone(pairs).agents;
    std::array::from_fn(|actor| if actor < pairs as usize { all ^ 1 << actor } else { 0 })
}

impl River {
    fn new(pairs: u32, capacity: u32, rivals: Rivals, rowers: Group) -> Self {
        Self { pairs, capacity, rivals, rowers, may_be_impossible: false, length: OnceLock::new() }
    }

    fn classic(pairs: u32, capacity: u32) -> Self {
        Self::new(pairs, capacity, classic_rivals(pairs), Group::everyone(pairs))
    }

    /// The smallest boat that gets the classic item across.
    fn classic_capacity(pairs: u32) -> u32 {
        (pairs / 2 + 1).min(4)
    }

    fn has_classic_rivals(&self) -> bool {
        self.rivals == classic_rivals(self.pairs)
    }

    fn rivalries(&self) -> impl Iterator<Item = (Person, Group)> {
        let rivals = self.rivals.map(|agents| Group { actors: 0, agents });
        (0..self.pairs).map(Person::actor).zip(rivals)
    }

    /// The actors who may not be with exactly these agents.
    fn threatened_by(&self, agents: Pairs) -> Pairs {
        let has_rival = |actor: usize| Pairs::from(self.rivals[actor] & agents != 0) << actor;
        (0..MAX_PAIRS).map(has_rival).sum::<Pairs>() & !agents
    }

    fn sides(&self, banks: Banks) -> [Group; 2] {
        [banks.left, Group::everyone(self.pairs).toggled(banks.left)]
    }

    fn with_boat(&self, banks: Banks) -> Group {
        self.sides(banks)[usize::from(!banks.boat_is_left)]
    }

    fn shortest(&self, banks: Banks) -> Result<Option<Vec<Group>>> {
        Solver::new(self).plan(banks, self.rowers)
    }

    /// The optimum. None proves that there is no solution.
    fn proved_length(&self) -> Result<Option<u32>> {
        let solve = || Ok(self.shortest(self.first_board())?.map(|plan| plan.len() as u32));
        self.length.get_or_init(solve).clone()
    }

    fn is_solvable(&self) -> Result<bool> {
        Ok(self.proved_length()?.is_some())
    }
}

impl Puzzle for River {
    const INFO: Info = Info {
        name: "river",
        description: "River Crossing: ferry actors and their agents over a river, never leaving \
            an actor with a rival agent unprotected. The level is the number of pairs.",
        levels: 2..=MAX_PAIRS as u32,
        classic_levels: Some(2..=MAX_PAIRS as u32),
        parameters: &[
            Parameter {
                name: "capacity",
                kind: Kind::Integer(1, MAX_CAPACITY),
                description: "How many people the boat holds. By default 2 for fresh items; for \
                    classic ones 2 up to level 3, 3 up to level 5, and then 4.",
            },
            Parameter {
                name: "unsolvable",
                kind: Kind::Share,
                description: "The share of items that have no solution. Every prompt of such a \
                    batch says that there may be none.",
            },
        ],
        freshness: Freshness::Instance { recipe: "Search the few legal boatloads, bank by bank." },
        facts: Facts { classic_gets_harder: false, ..Facts::USUAL },
        generator_version: 1,
        prompt_version: 1,
        grader_version: 2,
        algorithm: Some(
            "This algorithm solves any puzzle of this kind that has a solution. Carry it out by \
             hand.\n\n\
             A position is who is on each bank and where the boat is.\n\n\
             search(position):\n\
             \x20   if everyone is on the right bank: stop; the crossings made are the answer\n\
             \x20   if this position has been seen before: return\n\
             \x20   for each group on the boat's bank that may cross under all the rules\n\
             \x20           (try large groups first going right, and small ones going left):\n\
             \x20       make the crossing\n\
             \x20       search(the new position)\n\
             \x20       take the crossing back, and strike it from the answer\n\n\
             If the search of the start returns without stopping, there is no solution.",
        ),
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        cell.fresh_only(&["unsolvable"])?;
        let (pairs, unsolvable) = (cell.level, cell.share("unsolvable"));
        let is_classic = cell.variant == Variant::Classic;
        let least = if is_classic { Self::classic_capacity(pairs) } else { 2 };
        let capacity = cell.integer("capacity").unwrap_or(least);
        if capacity < least {
            let variant = if is_classic { "classic" } else { "every" };
            return Err(Error::input(format!(
                "{variant} river with {pairs} pairs and capacity {capacity} is unsolvable (it has \
                 no solution); parameter capacity must be at least {least}"
            )));
        }
        if is_classic {
            return Ok(Sampler::only(Self::classic(pairs, capacity)));
        }
        let recipe = Recipe::new(pairs, capacity)?;
        let candidates = size::candidates(pairs);
        if unsolvable == Share(0) {
            return Ok(Sampler::new(move |rng| recipe.solvable(rng)).among(cell, candidates));
        }
        // With a larger boat, a rower and their partner can ferry everyone else.
        let most = if pairs < 4 { 2 } else { 3 };
        if capacity > most {
            return Err(Error::input(format!(
                "parameter unsolvable needs a capacity of at most {most} at level {pairs}, not \
                 {capacity}"
            )));
        }
        Ok(Sampler::new(move |rng| {
            let kind = usize::from(unsolvable.happens(rng));
            Ok(Self { may_be_impossible: true, ..recipe.couple(rng)?[kind].clone() })
        })
        .among(cell, candidates))
    }

    fn fresh_size(level: u32) -> Size {
        size::of(level)
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        json::read(fields)
    }

    fn to_json(&self) -> Value {
        json::write(self)
    }

    fn level(&self) -> u32 {
        self.pairs
    }

    fn statement(&self) -> String {
        let Self { pairs, capacity, .. } = self;
        let rivals = if self.has_classic_rivals() {
            "Every agent but their own is an actor's rival.".to_owned()
        } else {
            let line = |(actor, rivals): (Person, Group)| match rivals.count() {
                0 => format!("\n- {actor} has no rivals"),
                _ => format!("\n- {actor} has the rivals: {}", listed(rivals.persons())),
            };
            let lines: String = self.rivalries().map(line).collect();
            format!("These agents, and no others, are each actor's rivals:{lines}")
        };
        let rowers = match self.rowers.count() {
            0 => "Nobody can row.".to_owned(),
            count if count == 2 * pairs => "Everyone can row.".to_owned(),
            _ => format!("Only these people can row: {}.", listed(self.rowers.persons())),
        };
        format!(
            "Solve this River Crossing puzzle. There are {pairs} actors, a_1 to a_{pairs}, and \
             their {pairs} agents, A_1 to A_{pairs}. An actor's own agent is the one with the same \
             number. Upper and lower case matter. Everyone starts on the left bank of a river, \
             with a boat.\n\n\
             {rivals}\n\n\
             {rowers}\n\n\
             Rules:\n\
             - A move is one crossing, from the bank where the boat is to the other. So the first \
             goes from left to right, and the direction then alternates.\n\
             - The boat carries at least 1 person and at most {capacity}, all from the bank it \
             leaves. At least one of them must be able to row.\n\
             - An actor may not be with any of their rivals unless their own agent is there too. \
             This holds in the boat during each crossing, and on both banks after it. Those who \
             have just crossed count as being on the bank they reach, even if they go straight \
             back.\n\
             - After the last move, everyone must be on the right bank."
        )
    }

    fn disguise(&self, nouns: &Nouns) -> Option<Disguise> {
        Some(disguise::write(self, nouns))
    }

    fn disguised_words(&self) -> &'static [&'static str] {
        &["actor", "agent", "bank", "boat"]
    }

    /// Whether the prompt warns of impossible items is no part of an item's structure.
    fn canonical(&self) -> Vec<u8> {
        let sizes = [self.pairs as u8, self.capacity as u8];
        [&sizes[..], &canonical::encoding(self).to_le_bytes()].concat()
    }
}
