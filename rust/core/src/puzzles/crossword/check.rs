//! Solving, and checking a filled grid against the solution.

use std::fmt::Write;

use super::grid::{BLOCK, EMPTY, Grid};
use super::instance::{Answer, Crossword};
use super::lexicon::Lexicon;
use super::read;
use super::search::Search;
use crate::error::{Error, Result};
use crate::puzzle::{Answers, Solution, Stepwise};
use crate::reading::markers::Marker;
use crate::reading::{Candidate, Rank};
use crate::verdict::{Metric, Outcome, Verdict, Violation};

impl Crossword {
    /// The solution. A public view finds it by looking its clues up.
    pub(super) fn solved_grid(&self) -> Result<Grid> {
        let look_up = || {
            let search = Search::new(Lexicon::built_in(), &self.pattern, &self.entries);
            search.solve(|index| std::slice::from_ref(&self.clues[index]))
        };
        self.solution.or_else(look_up).ok_or_else(|| {
            Error::input(
                "this crossword can't be solved: it was served without its solution, and its clues \
                 are not from the built-in lexicon",
            )
        })
    }
}

impl Answers for Crossword {
    type Answer = Answer;

    fn answer_format(&self) -> String {
        let side = self.pattern.side();
        let blocks =
            if self.pattern.cells().contains(&BLOCK) { ", with # for a block" } else { "" };
        format!(
            "End your reply with a line that says \"Answer:\" and then the whole grid, one row a \
             line: {side} rows of {side} cells each{blocks}. Every letter must be right."
        )
    }

    fn solve(&self) -> Result<Option<Solution>> {
        let grid = self.solved_grid()?;
        let length = self.entries_between(self.pattern, &grid).count() as u32;
        Ok(Some(Solution { text: self.write(&Answer::Grid(grid)), length }))
    }

    fn optimal_length(&self) -> Option<u32> {
        None
    }

    fn can_check(&self) -> Result<()> {
        self.solution.map(drop).ok_or_else(|| {
            Error::input(
                "instance field solution is missing: only the service that served this crossword \
                 can check an answer to it",
            )
        })
    }

    fn read(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Answer>> {
        read::candidates(self, text, markers)
    }

    /// With no marker anywhere, a last line such as "Output:" does as well, unless labels follow it.
    fn last_marker(text: &str, markers: &[Marker]) -> Option<(usize, Rank)> {
        let leads = |at: &usize| {
            text[*at..].starts_with(":\n") && !text[*at..].contains(|it: char| it.is_ascii_digit())
        };
        let marker = markers.last().map(|marker| (marker.start, Rank::Marked));
        marker.or_else(|| Some((text.rfind(':').filter(leads)?, Rank::Unmarked)))
    }

    fn write(&self, answer: &Answer) -> String {
        match answer {
            Answer::Grid(grid) => grid.rows().join("\n"),
            Answer::Clashing(steps, _) => {
                let lines = steps.iter().map(|step| format!("\n{}", self.write_step(step)));
                format!("Answer:{}", lines.collect::<String>())
            }
        }
    }

    fn check(&self, answer: &Answer) -> Verdict {
        let solution = self.solution.expect("the grader calls can_check first");
        let (grid, verdict) = match answer {
            Answer::Grid(grid) => (*grid, self.compare(grid, &solution)),
            Answer::Clashing(steps, Violation { reason, predicate, .. }) => {
                let count = steps.len() as u32;
                let verdict = Verdict::illegal(count, reason, format!("step {count} {predicate}"));
                (self.play(steps).0, verdict)
            }
        };
        let cells = solution.cells().iter().zip(grid.cells()).filter(|(cell, _)| **cell != BLOCK);
        let words = self.entries.iter().map(|entry| grid.agrees(&solution, entry));
        verdict.with("letters", share(cells.map(|(a, b)| a == b))).with("words", share(words))
    }

    /// A reply without a grid has nothing right, and counts as such in an average.
    fn diagnose(&self, _text: &str, verdict: &mut Verdict) {
        for name in ["letters", "words"] {
            if verdict.metrics.iter().all(|&(other, _)| other != name) {
                verdict.metrics.push((name, Metric::Share(0.0)));
            }
        }
    }
}

impl Crossword {
    /// The messages say where the grid is wrong, but not what is right.
    fn compare(&self, grid: &Grid, solution: &Grid) -> Verdict {
        let side = grid.side();
        let first = |is_bad: fn(u8, u8) -> bool| {
            let at = grid.cells().iter().zip(solution.cells()).position(|(&a, &b)| is_bad(a, b))?;
            Some(format!("row {}, column {}", at / side, at % side))
        };
        let wrong = |reason, message: String| Verdict::new(Outcome::Wrong, reason, message);
        let verdict = if let Some(cell) = first(|given, due| given != BLOCK && due == BLOCK) {
            wrong("wrong_blocks", format!("the block at {cell} is missing"))
        } else if let Some(cell) = first(|given, due| given == BLOCK && due != BLOCK) {
            wrong("wrong_blocks", format!("{cell} takes a letter, not a block"))
        } else if let Some(cell) = first(|given, due| given != EMPTY && given != due) {
            let mut message = format!("the first wrong letter is at {cell}; check");
            message.reserve(5 * self.entries.len());
            let missed = self.entries.iter().filter(|entry| !grid.agrees(solution, entry));
            for (index, entry) in missed.enumerate() {
                message += if index == 0 { " " } else { ", " };
                write!(message, "{}", entry.label).expect("a String takes any text");
            }
            wrong("wrong_letters", message)
        } else if let Some(cell) = first(|given, _| given == EMPTY) {
            wrong("cells_left_empty", format!("the grid has empty cells, the first at {cell}"))
        } else {
            Verdict::solved("every letter is right")
        };
        let steps = self.entries_between(self.pattern, solution);
        verdict.after(steps.take_while(|entry| grid.agrees(solution, entry)).count() as u32)
    }
}

fn share(hits: impl Iterator<Item = bool>) -> Metric {
    let (right, all) = hits.fold((0, 0), |(right, all), hit| (right + u32::from(hit), all + 1));
    Metric::Share(f64::from(right) / f64::from(all))
}
