//! Pieces on stacks, under rules that are drawn for each item.

mod board;
mod book;
mod canonical;
mod compose;
mod condition;
mod facts;
mod generate;
mod instance;
mod json;
mod ladder;
mod moves;
mod narrow;
mod prompt;
mod rule;
mod search;
mod walk;

use serde_json::Value;

use crate::cell::Cell;
use crate::error::Result;
use crate::fields::Fields;
use crate::info::{Facts, Freshness, Info, Kind, Parameter};
use crate::puzzle::{Puzzle, Sampler, Size};
use compose::Split;
pub use instance::Rulebook;
use ladder::Level;
use moves::Move;

impl Rulebook {
    fn pieces(&self) -> u8 {
        self.start.pieces().len() as u8
    }
}

impl Puzzle for Rulebook {
    const INFO: Info = Info {
        name: "rulebook",
        description: "Rearrange stacks of pieces within a move limit, under rules that are drawn \
            for each item. The level is the number of pieces.",
        levels: ladder::LOWEST..=ladder::HIGHEST,
        classic_levels: None,
        parameters: &[
            Parameter {
                name: "slack",
                kind: Kind::Count(1000),
                description: "Moves allowed beyond the optimum or the planted plan; 0 by default.",
            },
            Parameter {
                name: "split",
                kind: Kind::Choice(&["all", "train", "test"]),
                description: "all (the default), train or test. Every test item has a kind of \
                    rule that no train item has.",
            },
        ],
        freshness: Freshness::Rules,
        facts: Facts {
            classic_gets_harder: false,
            planted: true,
            has_move_limit: true,
            ..Facts::USUAL
        },
        generator_version: 1,
        prompt_version: 1,
        grader_version: 1,
        algorithm: None,
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        let (level, slack) = (Level(cell.level), cell.integer("slack").unwrap_or(0));
        let split = match cell.choice("split") {
            None => Split::All,
            Some("train") => Split::Train,
            Some(_) => Split::Test,
        };
        let sampler = Sampler::new(move |rng| Ok(generate::draw(level, split, slack, rng)));
        Ok(sampler.sized(Self::fresh_size(cell.level)))
    }

    /// On the low side: a million books, and two ways on at each move.
    fn fresh_size(level: u32) -> Size {
        Size::Estimate(1e6 * (1u64 << level) as f64)
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        json::read(fields)
    }

    fn to_json(&self) -> Value {
        json::write(self)
    }

    fn public_view(&self) -> Option<Self> {
        self.planted.is_some().then(|| Self { planted: None, ..self.clone() })
    }

    fn planted(&self) -> Option<Vec<Move>> {
        Some(self.moves_along(self.start, self.planted.as_ref()?))
    }

    fn with_planted(&self, plan: Vec<Move>) -> Option<Self> {
        // A proved level's plan comes from a search, so that it is sure to be a shortest one.
        let plan =
            (!Level(self.level()).is_proved()).then(|| plan.iter().map(Move::route).collect());
        Some(Self { planted: plan, ..self.clone() })
    }

    fn drawn_rules(&self) -> Vec<String> {
        prompt::rules(&self.book)
    }

    fn level(&self) -> u32 {
        self.pieces().into()
    }

    fn statement(&self) -> String {
        prompt::statement(self)
    }

    fn canonical(&self) -> Vec<u8> {
        canonical::encode(self)
    }
}
