//! Puzzles with their types erased, so that one list can hold them all.

use std::any::Any;

use std::sync::Arc;

use crate::disguise::{Disguise, Nouns};
use crate::error::Result;
use crate::grade::{self, Claim, Reply};
use crate::puzzle::{Puzzle, Solution};
use crate::trace;
use crate::verdict::Verdict;

/// The object-safe face of [`Puzzle`].
pub(crate) trait AnyPuzzle: Any + Send + Sync {
    fn json(&self) -> String;
    fn public(&self) -> Option<Arc<dyn AnyPuzzle>>;
    fn planted_reply(&self) -> Option<String>;
    fn planted_from(&self, reply: &str) -> Option<Arc<dyn AnyPuzzle>>;
    fn rules(&self) -> Vec<String>;
    fn limit(&self) -> Option<u32>;
    fn level(&self) -> u32;
    fn statement(&self) -> String;
    fn disguise(&self, nouns: &Nouns) -> Option<Disguise>;
    fn disguised_words(&self) -> &'static [&'static str] {
        &[]
    }
    fn solution_count(&self) -> Option<usize>;
    fn format(&self) -> String;
    fn canonical(&self) -> Vec<u8>;
    fn solution(&self) -> Result<Option<Solution>>;
    fn optimum(&self) -> Option<u32>;
    fn has_goal(&self) -> bool;
    fn may_be_impossible(&self) -> bool;
    fn reveals_part(&self) -> bool;
    fn grade(&self, reply: &Reply) -> Result<Verdict>;
    fn grade_trace(&self, thinking: &str) -> Result<Vec<(f64, Verdict)>>;
    fn canonical_answer(&self, reply: &str) -> Option<String>;
}

impl<P: Puzzle> AnyPuzzle for P {
    fn json(&self) -> String {
        self.to_json().to_string()
    }
    fn public(&self) -> Option<Arc<dyn AnyPuzzle>> {
        Some(Arc::new(self.public_view()?))
    }
    fn planted_reply(&self) -> Option<String> {
        Some(self.write(&self.planted()?))
    }
    fn planted_from(&self, reply: &str) -> Option<Arc<dyn AnyPuzzle>> {
        match grade::chosen(self, reply)? {
            Claim::Answer(plan) if self.check(&plan).is_solved() => {
                Some(Arc::new(self.with_planted(plan)?))
            }
            _ => None,
        }
    }
    fn rules(&self) -> Vec<String> {
        self.drawn_rules()
    }
    fn limit(&self) -> Option<u32> {
        self.move_limit()
    }
    fn level(&self) -> u32 {
        Puzzle::level(self)
    }
    fn statement(&self) -> String {
        Puzzle::statement(self)
    }
    fn disguise(&self, nouns: &Nouns) -> Option<Disguise> {
        Puzzle::disguise(self, nouns)
    }

    fn disguised_words(&self) -> &'static [&'static str] {
        Puzzle::disguised_words(self)
    }
    fn solution_count(&self) -> Option<usize> {
        Puzzle::solution_count(self)
    }
    fn format(&self) -> String {
        self.answer_format()
    }
    fn canonical(&self) -> Vec<u8> {
        Puzzle::canonical(self)
    }
    fn solution(&self) -> Result<Option<Solution>> {
        self.solve()
    }
    fn optimum(&self) -> Option<u32> {
        self.optimal_length()
    }
    fn has_goal(&self) -> bool {
        self.can_check().is_ok()
    }
    fn may_be_impossible(&self) -> bool {
        self.warns_of_impossible()
    }
    fn reveals_part(&self) -> bool {
        Puzzle::reveals_part(self)
    }
    fn grade(&self, reply: &Reply) -> Result<Verdict> {
        grade::reply(self, reply)
    }
    fn grade_trace(&self, thinking: &str) -> Result<Vec<(f64, Verdict)>> {
        trace::analyze(self, thinking)
    }
    fn canonical_answer(&self, reply: &str) -> Option<String> {
        Some(grade::chosen(self, reply)?.write(self))
    }
}
