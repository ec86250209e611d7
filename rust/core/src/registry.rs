//! Finds puzzles by name, and describes them all.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::any_puzzle::AnyPuzzle;
use crate::cell::Cell;
use crate::error::{Error, Result, quoted};
use crate::fields::Fields;
use crate::info::{Freshness, Info, Kind};
use crate::puzzle::{Puzzle, Sampler, Size, Stepwise};
use crate::puzzles::{
    blocks, checkers, crossword, game24, hanoi, operators, river, rulebook, writing,
};
use crate::state::{AnyInstance, State};

static REGISTRY: &[Entry] = &[
    // In the order of the two papers.
    Entry::stepwise::<hanoi::Hanoi>(),
    Entry::stepwise::<checkers::Checkers>(),
    Entry::stepwise::<river::River>(),
    Entry::stepwise::<blocks::Blocks>(),
    Entry::stepwise::<game24::Game24>(),
    Entry::stepwise::<crossword::Crossword>(),
    Entry::whole::<writing::Writing>(),
    // Their rules are drawn too.
    Entry::stepwise::<rulebook::Rulebook>(),
    Entry::stepwise::<operators::Operators>(),
];

pub(crate) type AnySampler = Sampler<Arc<dyn AnyPuzzle>>;

/// The puzzle that an item belongs to.
#[derive(Clone)]
pub(crate) enum Family {
    BuiltIn(&'static Entry),
    Plugin(Arc<str>),
}

impl Family {
    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(entry) => entry.info.name,
            Self::Plugin(name) => name,
        }
    }

    pub fn entry(&self) -> Option<&'static Entry> {
        match self {
            Self::BuiltIn(entry) => Some(entry),
            Self::Plugin(_) => None,
        }
    }
}

/// A puzzle with its type erased.
pub(crate) struct Entry {
    pub info: Info,
    pub load: fn(&Fields) -> Result<Arc<dyn AnyPuzzle>>,
    pub sampler: fn(&Cell) -> Result<AnySampler>,
    pub fresh_size: fn(u32) -> Size,
    pub start: Option<fn(AnyInstance) -> State>,
}

impl Entry {
    /// A puzzle that is answered all at once.
    pub const fn whole<P: Puzzle>() -> Self {
        Self {
            info: P::INFO,
            load: |fields| Ok(Arc::new(P::from_json(fields)?)),
            sampler: |cell| {
                let Sampler { draw, size } = P::sampler(cell)?;
                Ok(Sampler { draw: Box::new(move |rng| Ok(Arc::new(draw(rng)?) as _)), size })
            },
            fresh_size: P::fresh_size,
            start: None,
        }
    }

    pub const fn stepwise<P: Stepwise>() -> Self {
        Self { start: Some(State::start::<P>), ..Self::whole::<P>() }
    }
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    REGISTRY.iter().map(|entry| entry.info.name)
}

pub fn is_built_in(name: &str) -> bool {
    built_in_names().any(|own| own == name)
}

pub(crate) fn find(name: &str) -> Result<&'static Entry> {
    REGISTRY.iter().find(|entry| entry.info.name == name).ok_or_else(|| {
        let names: Vec<_> = built_in_names().collect();
        let (name, names) = (quoted(name), names.join(", "));
        Error::input(format!("unknown puzzle {name}; the puzzles are {names}"))
    })
}

fn describe(entry: &Entry) -> Value {
    let (info, facts) = (&entry.info, &entry.info.facts);
    let parameters = info.parameters.iter().map(|parameter| {
        let (name, kind) = (parameter.name, parameter.kind.name());
        json!({"name": name, "kind": kind, "description": parameter.description})
    });
    let sizes = info.levels.clone().map(|level| {
        let (count, exact) = (entry.fresh_size)(level).parts();
        json!([level, count, exact])
    });
    let classic = info.classic_levels.as_ref().map_or([0, 0], |it| [*it.start(), it.end() + 1]);
    let (freshness, recipe) = match info.freshness {
        Freshness::Instance { recipe } => ("instance", Some(recipe)),
        Freshness::Rules => ("rules", None),
    };
    let table = info.parameters.iter().find(|it| matches!(it.kind, Kind::Table(_)));
    json!({
        "name": info.name,
        "description": info.description,
        "levels": [info.levels.start(), info.levels.end() + 1],
        "classic_levels": classic,
        "parameters": parameters.collect::<Value>(),
        "sizes": sizes.collect::<Value>(),
        "stepwise": entry.start.is_some(),
        "rankable": facts.rankable,
        "classic_gets_harder": facts.classic_gets_harder,
        "generator_version": info.generator_version,
        "prompt_version": info.prompt_version,
        "grader_version": info.grader_version,
        "freshness": freshness,
        "recipe": recipe,
        "facts": {
            "judged": facts.judged,
            "planted": facts.planted,
            "has_move_limit": facts.has_move_limit,
            "length_parameter": facts.length_parameter,
            "progress_metric": facts.progress_metric,
            "private_table": table.map(|parameter| parameter.name),
        },
    })
}

impl Size {
    /// The count, and whether it is exact (to the precision of a float).
    pub fn parts(self) -> (f64, bool) {
        match self {
            Self::Exact(count) => (count as f64, true),
            Self::Estimate(count) => (count, false),
        }
    }
}

/// The catalogue as a JSON array. Level ranges leave out their end.
pub fn catalog() -> String {
    REGISTRY.iter().map(describe).collect::<Value>().to_string()
}
