//! One rule: its conditions, and what follows when they all hold.

use super::board::Effect;
use super::condition::Condition;
use super::facts::Filter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Forbid,
    Apply(Effect),
}

pub const ACTIONS: [(&str, Action); 7] = [
    ("forbid", Action::Forbid),
    ("sink", Action::Apply(Effect::Sink)),
    ("flip_to", Action::Apply(Effect::FlipTo)),
    ("flip_from", Action::Apply(Effect::FlipFrom)),
    ("carry", Action::Apply(Effect::Carry)),
    ("deal", Action::Apply(Effect::Deal)),
    ("weave", Action::Apply(Effect::Weave)),
];

impl Action {
    /// Its place in [`ACTIONS`].
    pub fn index(self) -> usize {
        self.effect().map_or(0, |effect| 1 + effect as usize)
    }

    pub fn effect(self) -> Option<Effect> {
        match self {
            Self::Forbid => None,
            Self::Apply(effect) => Some(effect),
        }
    }
}

#[derive(Clone)]
pub struct Rule {
    /// In the order of their kinds, and at most one of a kind.
    pub conditions: Vec<Condition>,
    pub filter: Filter,
    pub action: Action,
}

impl Rule {
    pub fn new(mut conditions: Vec<Condition>, action: Action) -> Self {
        conditions.sort_by_key(|condition| condition.kind());
        conditions.dedup_by_key(|condition| condition.kind());
        Self { filter: Filter::new(&conditions), conditions, action }
    }

    /// Whether its shape is among the fifth that `split=train` never shows. Adding up the names'
    /// places spreads those evenly, so training still meets every condition and every effect.
    pub fn is_held_out(&self) -> bool {
        let names: usize = self.conditions.iter().map(|condition| condition.kind() + 1).sum();
        (names + self.action.index()).is_multiple_of(5)
    }
}
