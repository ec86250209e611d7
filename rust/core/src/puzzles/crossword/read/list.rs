//! Gathers labelled words into an answer.

use crate::puzzles::crossword::grid::BLOCK;
use crate::puzzles::crossword::instance::{Answer, Crossword, Step};
use crate::reading::{Candidate, Rank, Reading};

#[derive(Default)]
pub struct List {
    steps: Vec<Step>,
    /// The words of the draft before, which this one may only amend.
    earlier: Vec<Step>,
    pub is_marked: bool,
    end: usize,
}

impl List {
    /// Outside a marked list, a second word for an entry starts a new draft and ends the last one.
    pub fn add(
        &mut self,
        puzzle: &Crossword,
        step: Step,
        end: usize,
        is_marked: bool,
    ) -> Option<Candidate<Answer>> {
        let mut draft = None;
        if !self.is_marked && self.steps.iter().any(|other| other.label == step.label) {
            self.earlier = self.words(puzzle);
            draft = self.candidate_of(puzzle, &self.earlier);
            self.earlier.retain(|step| puzzle.entry(step.label).is_some());
            self.steps.clear();
        }
        // With more different steps than entries, one already breaks a rule.
        if self.steps.len() <= puzzle.entries.len() && !self.steps.contains(&step) {
            self.steps.push(step);
        }
        (self.end, self.is_marked) = (end, self.is_marked || is_marked);
        draft
    }

    pub fn candidate(&self, puzzle: &Crossword) -> Option<Candidate<Answer>> {
        self.candidate_of(puzzle, &self.words(puzzle))
    }

    fn candidate_of(&self, puzzle: &Crossword, words: &[Step]) -> Option<Candidate<Answer>> {
        words.first()?;
        let rank = match covers(puzzle, words) {
            _ if self.is_marked && words.len() > 1 => Rank::Marked,
            true => Rank::Unmarked,
            false => Rank::Mention,
        };
        let reading = Reading::Complete(puzzle.answer_of(words));
        Some(Candidate { end: self.end, rank, reading })
    }

    fn words(&self, puzzle: &Crossword) -> Vec<Step> {
        let is_kept = |step: &&Step| self.steps.iter().all(|other| other.label != step.label);
        let earlier = if covers(puzzle, &self.steps) { &[] } else { &self.earlier[..] };
        earlier.iter().filter(is_kept).chain(&self.steps).cloned().collect()
    }
}

/// Whether the entries that the steps name reach every cell.
fn covers(puzzle: &Crossword, steps: &[Step]) -> bool {
    let mut grid = puzzle.pattern;
    let entries = steps.iter().filter_map(|step| puzzle.entry(step.label));
    entries.flat_map(|entry| entry.cells()).for_each(|at| grid.set(at, BLOCK));
    grid.is_full()
}
