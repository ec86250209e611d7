//! An instance of any puzzle.

use std::borrow::Cow;
use std::sync::Arc;

use crate::any_puzzle::AnyPuzzle;
use crate::disguise::{self, Disguise};
use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::grade::Reply;
use crate::plugin::{Host, PluginPuzzle};
use crate::puzzle::Solution;
use crate::reading::thinking::{self, Markers};
use crate::registry::{self, Family};
use crate::state::State;
use crate::verdict::Verdict;

pub const MAX_INSTANCE_BYTES: usize = 64 << 10;

/// Shared by all instances that differ only by a symmetry.
pub type Fingerprint = u128;

#[derive(Clone)]
pub struct Item {
    pub(crate) family: Family,
    pub(crate) puzzle: Arc<dyn AnyPuzzle>,
}

impl Item {
    pub fn load(puzzle: &str, instance: &str) -> Result<Self> {
        let entry = registry::find(puzzle)?;
        let puzzle = (entry.load)(&Fields::parse("instance", within_limit(instance)?)?)?;
        Ok(Self { family: Family::BuiltIn(entry), puzzle })
    }

    pub fn load_plugin(host: &'static dyn Host, puzzle: &str, instance: &str) -> Result<Self> {
        let instance = host.load(puzzle, within_limit(instance)?)?;
        let name = Arc::<str>::from(puzzle);
        let family = Family::Plugin(name.clone());
        Ok(Self { family, puzzle: Arc::new(PluginPuzzle { host, name, instance }) })
    }

    pub fn name(&self) -> &str {
        self.family.name()
    }

    pub fn level(&self) -> u32 {
        self.puzzle.level()
    }

    /// JSON that [`Item::load`] reads back.
    pub fn instance(&self) -> String {
        self.puzzle.json()
    }

    pub fn public_view(&self) -> Self {
        Self {
            family: self.family.clone(),
            puzzle: self.puzzle.public().unwrap_or(self.puzzle.clone()),
        }
    }

    /// The plan that a generated item carries, as a reply.
    pub fn planted(&self) -> Option<String> {
        self.puzzle.planted_reply()
    }

    /// The same item, carrying the plan in `reply`.
    pub fn with_planted(&self, reply: &str) -> Result<Self> {
        let puzzle = self.puzzle.planted_from(reply).ok_or_else(|| {
            Error::input(format!("that is no plan that this {} item can carry", self.name()))
        })?;
        Ok(Self { family: self.family.clone(), puzzle })
    }

    pub fn drawn_rules(&self) -> Vec<String> {
        self.puzzle.rules()
    }

    pub fn move_limit(&self) -> Option<u32> {
        self.puzzle.limit()
    }

    pub fn statement(&self) -> String {
        self.puzzle.statement()
    }

    pub fn answer_format(&self) -> String {
        self.puzzle.format()
    }

    pub fn prompt(&self) -> String {
        match self.answer_format() {
            format if format.is_empty() => self.statement(),
            format => [self.statement(), format].join("\n\n"),
        }
    }

    pub fn algorithm_prompt(&self) -> Result<String> {
        let algorithm =
            self.family.entry().and_then(|entry| entry.info.algorithm).ok_or_else(|| {
                Error::input(format!("{} has no algorithm to put in its prompt", self.name()))
            })?;
        Ok([&self.statement(), algorithm, &self.answer_format()].join("\n\n"))
    }

    pub fn disguise(&self) -> Result<Disguise> {
        let missing = || Error::input(format!("{} has no disguised prompt", self.name()));
        self.puzzle.disguise(&disguise::nouns(&self.instance())).ok_or_else(missing)
    }

    pub fn disguised_prompt(&self) -> Result<String> {
        let disguise = self.disguise()?;
        let format = disguise.reword(&self.answer_format());
        Ok([disguise.statement, format].join("\n\n"))
    }

    pub fn solution_count(&self) -> Option<usize> {
        self.puzzle.solution_count()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.name().as_bytes()).update(b"\0").update(&self.puzzle.canonical());
        let digest = hasher.finalize();
        Fingerprint::from_be_bytes(std::array::from_fn(|index| digest.as_bytes()[index]))
    }

    pub fn solve(&self) -> Result<Option<Solution>> {
        self.puzzle.solution()
    }

    pub fn optimal_length(&self) -> Option<u32> {
        self.puzzle.optimum()
    }

    /// False for a public view that keeps its goal secret.
    pub fn has_goal(&self) -> bool {
        self.puzzle.has_goal()
    }

    pub fn may_be_impossible(&self) -> bool {
        self.puzzle.may_be_impossible()
    }

    pub fn reveals_part(&self) -> bool {
        self.puzzle.reveals_part()
    }

    /// An error is about the item, never about the reply.
    pub fn verify(&self, reply: &Reply) -> Result<Verdict> {
        self.puzzle.grade(&Reply { text: &self.in_usual_words(reply.text), ..*reply })
    }

    /// A reply in the words of a disguise must be read as leniently as one in the usual words, or
    /// the reader alone would make a gap between the two.
    pub fn in_usual_words<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let usual = self.puzzle.disguised_words();
        if usual.is_empty() || !disguise::may_be_in(text) {
            return text.into();
        }
        disguise::undo(text, &disguise::nouns(&self.instance()), usual).into()
    }

    /// Each distinct candidate in order, with where it first ends as a share of the trace.
    pub fn analyze_trace(
        &self,
        thinking: &str,
        markers: Option<&Markers>,
    ) -> Result<Vec<(f64, Verdict)>> {
        self.puzzle.grade_trace(&self.in_usual_words(&thinking::draft(thinking, markers)))
    }

    /// The answer that would be graded, as a reply in standard form.
    pub fn canonical_answer(&self, reply: &str) -> Option<String> {
        self.puzzle.canonical_answer(&self.in_usual_words(reply))
    }

    pub fn start(&self) -> Result<State> {
        let start = self.family.entry().and_then(|entry| entry.start).ok_or_else(|| {
            Error::input(format!("puzzle {} has no steps to simulate", self.name()))
        })?;
        Ok(start(self.puzzle.clone()))
    }
}

fn within_limit(instance: &str) -> Result<&str> {
    if instance.len() > MAX_INSTANCE_BYTES {
        return Err(Error::input(format!(
            "instance is {} bytes long; the limit is {MAX_INSTANCE_BYTES}",
            instance.len()
        )));
    }
    Ok(instance)
}
