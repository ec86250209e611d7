//! What a puzzle declares about itself in the catalogue.

use std::ops::RangeInclusive;

use crate::error::Result;

/// A puzzle's entry in the catalogue.
pub struct Info {
    pub name: &'static str,
    pub description: &'static str,
    pub levels: RangeInclusive<u32>,
    /// None for a puzzle that no paper made famous.
    pub classic_levels: Option<RangeInclusive<u32>>,
    pub parameters: &'static [Parameter],
    pub freshness: Freshness,
    pub facts: Facts,
    /// Raise it when a seed gives other items.
    pub generator_version: u32,
    pub prompt_version: u32,
    /// Raise it when some reply gets another verdict, other than in its wording.
    pub grader_version: u32,
    /// How to solve any instance, for the prompt that gives the algorithm away.
    pub algorithm: Option<&'static str>,
}

/// What callers must know to serve, play and score a puzzle. They infer none of it.
pub struct Facts {
    /// False where filler passes.
    pub rankable: bool,
    /// A judge model may rate what the verifier can't check.
    pub judged: bool,
    pub classic_gets_harder: bool,
    /// Items are built around a plan, since they may be past any solver.
    pub planted: bool,
    pub has_move_limit: bool,
    /// The parameter that pins the length of the shortest solution.
    pub length_parameter: Option<&'static str>,
    /// The metric that gives the share of an answer that is right.
    pub progress_metric: Option<&'static str>,
}

impl Facts {
    pub const USUAL: Self = Self {
        rankable: true,
        judged: false,
        classic_gets_harder: true,
        planted: false,
        has_move_limit: false,
        length_parameter: None,
        progress_metric: None,
    };
}

/// What is new in a fresh item.
#[derive(Clone, Copy)]
pub enum Freshness {
    /// The rules are famous, so one method, learnt once, serves for every item.
    Instance { recipe: &'static str },
    /// The rules are drawn for each item.
    Rules,
}

pub type Table = Vec<Vec<String>>;

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub description: &'static str,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Between the two bounds, inclusive.
    Integer(u32, u32),
    /// From 0, the default, to the bound.
    Count(u32),
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    /// From 0, the default, to 1.
    Share,
    /// Off by default.
    Flag,
    /// Rows of text, such as a lexicon. It is private: specs show only its digest. The function
    /// checks the rows and tidies them, so that the digest is the same however they were saved.
    Table(fn(Table) -> Result<Table>),
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Integer(..) | Self::Count(_) => "integer",
            Self::Choice(_) => "choice",
            Self::Share => "share",
            Self::Flag => "flag",
            Self::Table(_) => "table",
        }
    }
}
