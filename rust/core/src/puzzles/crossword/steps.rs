//! Filling the grid one word at a time. Letters that are in stay in.

use std::ops::ControlFlow;

use super::grid::{self, BLOCK, EMPTY, Entry, Grid, Label};
use super::instance::{Answer, Crossword, Step};
use super::lexicon::{self, Lexicon};
use super::read;
use super::search::Search;
use crate::error::{Result, quoted};
use crate::picture::{Shape, Tone};
use crate::puzzle::{Answers, Stepwise};
use crate::seed::Rng;
use crate::verdict::{Metric, Metrics, Violation};

const COUNTING_NODES: u32 = 100_000;

#[derive(Clone)]
pub struct Board {
    grid: Grid,
    /// The cells in which the last word tried disagreed with the grid, and so was refused.
    conflicts: u32,
}

impl Crossword {
    pub(super) fn entry(&self, label: Label) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.label == label)
    }

    /// The grid after the legal steps at the start, and the index and fault of the next, if any.
    pub(super) fn play(&self, steps: &[Step]) -> (Grid, Option<(usize, Violation)>) {
        let mut board = self.start();
        let broken = steps.iter().map(|step| self.apply(&mut board, step)).enumerate();
        let broken = broken.filter_map(|(index, result)| Some((index, result.err()?))).next();
        (board.grid, broken)
    }

    pub(super) fn answer_of(&self, steps: &[Step]) -> Answer {
        match self.play(steps) {
            (grid, None) => Answer::Grid(grid),
            (_, Some((index, violation))) => Answer::Clashing(steps[..=index].to_vec(), violation),
        }
    }

    /// The whole words of `to` in order, but for those that would change nothing in `from`.
    pub(super) fn steps_between(&self, from: Grid, to: &Grid) -> Vec<Step> {
        let step = |entry: &Entry| Step { label: entry.label, word: to.word(entry) };
        self.entries_between(from, to).map(step).collect()
    }

    /// The entries of those steps.
    pub(super) fn entries_between(
        &self,
        mut from: Grid,
        to: &Grid,
    ) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| {
            let is_step =
                to.letters(entry).all(|cell| cell.is_ascii_uppercase()) && !from.agrees(to, entry);
            if is_step {
                entry.cells().for_each(|at| from.set(at, to.cells()[at]));
            }
            is_step
        })
    }

    /// A line for each `wanted` entry, with its clue and its letters so far.
    fn describe(&self, grid: &Grid, wanted: impl Fn(&Entry) -> bool) -> Vec<String> {
        let line = |(entry, clue): (&Entry, &String)| {
            let letters = grid::spaced(&grid.word(entry).replace(char::from(EMPTY), "_"));
            format!("{} ({} letters): {clue}: {letters}", entry.label, entry.length)
        };
        self.entries.iter().zip(&self.clues).filter(|(entry, _)| wanted(entry)).map(line).collect()
    }
}

impl Stepwise for Crossword {
    type State = Board;
    type Step = Step;

    fn step_format(&self) -> String {
        "Write each step as the label of one entry, a full stop and its whole word in capitals, in \
         the form \"h<number>. <word>\" for across or \"v<number>. <word>\" for down. The word must \
         agree with the letters already in the grid, which can't be changed."
            .into()
    }

    fn start(&self) -> Board {
        Board { grid: self.pattern, conflicts: 0 }
    }

    fn read_steps(&self, text: &str) -> Vec<(Step, usize)> {
        read::steps(self, text)
    }

    fn write_step(&self, step: &Step) -> String {
        format!("{}. {}", step.label, step.word)
    }

    fn apply(&self, board: &mut Board, step: &Step) -> std::result::Result<(), Violation> {
        let Step { label, word } = step;
        board.conflicts = 0;
        let Some(entry) = self.entry(*label) else {
            return Err(Violation::new(
                "unknown_entry",
                format!("names {label}, which is no entry"),
            ));
        };
        if word.len() != entry.length {
            let (word, length) = (quoted(word), entry.length);
            let predicate = format!("puts {word} in {label}, which takes {length} letters");
            return Err(Violation::new("wrong_length", predicate));
        }
        let clashes = |(cell, letter): &(u8, u8)| *cell != EMPTY && cell != letter;
        board.conflicts =
            board.grid.letters(entry).zip(word.bytes()).filter(clashes).count() as u32;
        if board.conflicts > 0 {
            let held = board.grid.word(entry).replace(char::from(EMPTY), "_");
            let predicate = format!("puts {word} in {label}, where the grid already has {held}");
            return Err(Violation::new("crossing_conflict", predicate));
        }
        entry.cells().zip(word.bytes()).for_each(|(at, letter)| board.grid.set(at, letter));
        Ok(())
    }

    fn legal_steps(&self, _: &Board) -> Option<Vec<Step>> {
        None
    }

    /// Any word for the first open entry, with the letters that are already there written over it.
    fn stray_step(&self, board: &Board, rng: &mut Rng) -> Option<Step> {
        let entry = self.entries.iter().find(|entry| board.grid.is_open(entry))?;
        let shelf = Lexicon::built_in().shelf(entry.length.max(grid::MIN_SIDE));
        let letter = |(cell, &other)| if cell == EMPTY { lexicon::first(other) } else { cell };
        let word =
            grid::text(board.grid.letters(entry).zip(rng.pick(&shelf.spellings)).map(letter));
        Some(Step { label: entry.label, word })
    }

    /// A public view has no goal to compare with.
    fn is_goal(&self, board: &Board) -> bool {
        self.solution == Some(board.grid)
    }

    fn is_final(&self, board: &Board) -> bool {
        board.grid.is_full()
    }

    fn plan(&self, board: &Board) -> Result<Option<Vec<Step>>> {
        let solution = self.solved_grid()?;
        Ok(board.grid.is_part_of(&solution).then(|| self.steps_between(board.grid, &solution)))
    }

    fn answer(&self, steps: &[Step]) -> String {
        self.write(&self.answer_of(steps))
    }

    fn steps_of(&self, answer: Answer) -> Option<Vec<Step>> {
        Some(match answer {
            Answer::Grid(grid) => self.steps_between(self.pattern, &grid),
            Answer::Clashing(steps, _) => steps,
        })
    }

    fn render(&self, board: &Board) -> String {
        let mut text = board.grid.spaced();
        for (heading, open) in [("Filled", false), ("Open", true)] {
            let lines = self.describe(&board.grid, |entry| board.grid.is_open(entry) == open);
            if !lines.is_empty() {
                text.push_str(&format!("\n\n{heading}:\n{}", lines.join("\n")));
            }
        }
        text
    }

    fn key(&self, board: &Board) -> String {
        board.grid.rows().join("/")
    }

    /// Fills take no notice of the clues, so they say nothing about the solution.
    fn metrics(&self, board: &Board) -> Metrics {
        let search = Search::new(Lexicon::built_in(), &board.grid, &self.entries);
        let mut fills = 0;
        let is_exact = search.root().filter(|_| board.conflicts == 0).is_none_or(|root| {
            let mut count = |_: &_| {
                fills += 1;
                ControlFlow::Continue(())
            };
            search.explore(&root, &mut { COUNTING_NODES }, None, &mut count).is_continue()
        });
        vec![
            ("conflicts", Metric::Count(board.conflicts.into())),
            ("fills", Metric::Count(fills)),
            ("fills_exact", Metric::Count(is_exact.into())),
        ]
    }

    /// Every entry that has a letter. Full ones count, as crossings may have spelt nonsense.
    fn parts(&self, board: &Board) -> Vec<String> {
        self.describe(&board.grid, |entry| board.grid.letters(entry).any(|cell| cell != EMPTY))
    }

    fn draw(&self, board: &Board) -> Vec<Shape> {
        let side = board.grid.side();
        let shape = |(at, &cell): (usize, &u8)| {
            let (x, y) = ((at % side) as f32, (at / side) as f32);
            match cell {
                BLOCK => Shape::cell(x, y, "", Tone::Dark),
                EMPTY => Shape::cell(x, y, "", Tone::Plain),
                letter => Shape::cell(x, y, char::from(letter), Tone::Plain),
            }
        };
        board.grid.cells().iter().enumerate().map(shape).collect()
    }
}
