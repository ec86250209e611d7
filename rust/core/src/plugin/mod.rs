//! Items of puzzles whose rules live outside the core. They share its seeding and its grader.

mod read;

use std::cell::OnceCell;
use std::sync::Arc;

use serde_json::json;

use crate::any_puzzle::AnyPuzzle;
use crate::disguise::{Disguise, Nouns};
use crate::error::{Error, Result};
use crate::grade::{self, Reply};
use crate::puzzle::{Answers, Solution};
use crate::reading::Candidate;
use crate::reading::markers::Marker;
use crate::trace;
use crate::verdict::{Outcome, Verdict};
use read::{Marked, Originals};

/// Raise it when some reply hands a plug-in another answer, or gets another verdict.
pub const GRADER_VERSION: u32 = 1;

/// The key of an instance under which its level and its prompt are kept.
pub const LABEL: &str = "_unseen";

/// Runs the code of plug-ins. Any thread may call it.
pub trait Host: Sync {
    /// The plug-in's version and the level, or an error if it has no such cell.
    fn open(&self, puzzle: &str, variant: &str, level: i64, parameters: &str)
    -> Result<(u32, u32)>;

    fn load(&self, puzzle: &str, json: &str) -> Result<Instance>;

    fn generate(&self, puzzle: &str, level: u32, key: [u64; 4]) -> Result<Instance>;

    /// An answer that passes, without its marker.
    fn solve(&self, puzzle: &str, json: &str) -> Result<String>;

    fn check(&self, puzzle: &str, json: &str, answer: &str) -> Result<bool>;
}

/// It holds its prompt, so it can be served and shown where its plug-in isn't installed.
pub struct Instance {
    pub level: u32,
    pub prompt: String,
    /// None for a public view.
    pub private: Option<Private>,
}

pub struct Private {
    /// The core never parses it, so numbers of any size and the order of keys survive.
    pub json: String,
    /// The same for equal instances, however they were written.
    pub canonical: String,
}

pub(crate) struct PluginPuzzle {
    pub host: &'static dyn Host,
    pub name: Arc<str>,
    pub instance: Instance,
}

impl PluginPuzzle {
    fn private_json(&self) -> Result<&str> {
        let private = self.instance.private.as_ref().ok_or_else(|| {
            Error::input(format!(
                "this {} instance holds only its prompt: submit the reply to the service that \
                 served it, or use the instance in its answer key",
                self.name
            ))
        })?;
        Ok(&private.json)
    }

    /// If the plug-in fails, its error takes the place of whatever `work` found.
    fn grading<T>(&self, text: &str, work: impl FnOnce(&Grading) -> Result<T>) -> Result<T> {
        let grading = Grading::new(self, text);
        let found = work(&grading);
        grading.fault.into_inner().map_or(found, Err)
    }
}

impl AnyPuzzle for PluginPuzzle {
    fn json(&self) -> String {
        let Instance { level, prompt, private } = &self.instance;
        match private {
            Some(private) => private.json.clone(),
            None => json!({LABEL: {"level": level, "prompt": prompt}}).to_string(),
        }
    }
    fn public(&self) -> Option<Arc<dyn AnyPuzzle>> {
        let instance = Instance { level: self.level(), prompt: self.statement(), private: None };
        Some(Arc::new(Self { host: self.host, name: self.name.clone(), instance }))
    }
    fn planted_reply(&self) -> Option<String> {
        None
    }
    fn planted_from(&self, _reply: &str) -> Option<Arc<dyn AnyPuzzle>> {
        None
    }
    fn rules(&self) -> Vec<String> {
        Vec::new()
    }
    fn limit(&self) -> Option<u32> {
        None
    }
    fn level(&self) -> u32 {
        self.instance.level
    }
    fn statement(&self) -> String {
        self.instance.prompt.clone()
    }
    fn disguise(&self, _nouns: &Nouns) -> Option<Disguise> {
        None
    }
    fn solution_count(&self) -> Option<usize> {
        None
    }
    fn format(&self) -> String {
        String::new()
    }
    /// A public view's comes from its prompt alone, or guesses at the instance could be tested.
    fn canonical(&self) -> Vec<u8> {
        let private = self.instance.private.as_ref();
        private.map_or_else(|| self.json(), |private| private.canonical.clone()).into_bytes()
    }
    fn solution(&self) -> Result<Option<Solution>> {
        let answer = self.host.solve(&self.name, self.private_json()?)?;
        Ok(Some(Solution { text: read::write(&answer), length: 1 }))
    }
    fn optimum(&self) -> Option<u32> {
        None
    }
    fn has_goal(&self) -> bool {
        self.instance.private.is_some()
    }
    fn may_be_impossible(&self) -> bool {
        false
    }
    fn reveals_part(&self) -> bool {
        false
    }
    fn grade(&self, reply: &Reply) -> Result<Verdict> {
        self.grading(reply.text, |grading| grade::reply(grading, reply))
    }
    fn grade_trace(&self, thinking: &str) -> Result<Vec<(f64, Verdict)>> {
        self.grading(thinking, |grading| trace::analyze(grading, thinking))
    }
    fn canonical_answer(&self, reply: &str) -> Option<String> {
        let grading = Grading::new(self, reply);
        Some(grade::chosen(&grading, reply)?.write(&grading))
    }
}

/// The grading of one text. The shared grader expects no check to fail, so a failure waits here.
struct Grading<'a> {
    puzzle: &'a PluginPuzzle,
    text: &'a str,
    originals: OnceCell<Originals>,
    fault: OnceCell<Error>,
}

impl<'a> Grading<'a> {
    fn new(puzzle: &'a PluginPuzzle, text: &'a str) -> Self {
        Self { puzzle, text, originals: OnceCell::new(), fault: OnceCell::new() }
    }

    /// Only the plug-in knows whether a star or a full stop is part of an answer, so it is shown
    /// the bare answer and then the answer as written. It may raise on the forms with markup.
    fn passes(&self, answer: &Marked) -> Result<bool> {
        let PluginPuzzle { host, name, .. } = self.puzzle;
        let json = self.puzzle.private_json()?;
        let bare = host.check(name, json, answer.bare());
        if matches!(bare, Ok(true) | Err(Error::Interrupted(_))) {
            return bare;
        }
        for form in answer.other_forms(self.originals.get_or_init(|| Originals::of(self.text))) {
            let found = host.check(name, json, form);
            if matches!(found, Ok(true) | Err(Error::Interrupted(_))) {
                return found;
            }
        }
        bare
    }
}

impl Answers for Grading<'_> {
    type Answer = Marked;

    // Every item has a solution, and the word may be one.
    const READS_IMPOSSIBLE: bool = false;

    fn answer_format(&self) -> String {
        self.puzzle.format()
    }

    fn solve(&self) -> Result<Option<Solution>> {
        self.puzzle.solution()
    }

    fn optimal_length(&self) -> Option<u32> {
        None
    }

    fn can_check(&self) -> Result<()> {
        self.puzzle.private_json().map(drop)
    }

    fn read(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Marked>> {
        read::candidates(text, markers, &self.puzzle.instance.prompt)
    }

    fn write(&self, answer: &Marked) -> String {
        read::write(answer.bare())
    }

    fn check(&self, answer: &Marked) -> Verdict {
        if self.fault.get().is_none() {
            match self.passes(answer) {
                Ok(true) => return Verdict::solved("the answer passes the puzzle's check"),
                Ok(false) => {}
                Err(error) => drop(self.fault.set(error)),
            }
        }
        Verdict::new(Outcome::Wrong, "check_failed", "the answer fails the puzzle's check")
    }
}
