//! Mini crosswords.

mod check;
#[cfg(test)]
mod derived;
mod filler;
mod generate;
mod grid;
mod instance;
mod lexicon;
mod patterns;
mod read;
mod search;
mod steps;
mod table;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::fields::{Fields, invalid};
use crate::info::{Facts, Freshness, Info, Kind, Parameter};
use crate::puzzle::{Puzzle, Sampler, Size};
use grid::{BLOCK, Direction, EMPTY, Entry, Grid, MAX_SIDE, MIN_SIDE};
pub use instance::Crossword;
use table::MAX_CLUE_BYTES;

impl Puzzle for Crossword {
    const INFO: Info = Info {
        name: "crossword",
        description: "Mini crossword: fill a square grid from its clues. The level is the side of \
            the grid.",
        levels: MIN_SIDE as u32..=MAX_SIDE as u32,
        classic_levels: Some(5..=5),
        parameters: &[
            Parameter {
                name: "reveal",
                kind: Kind::Share,
                description: "The share of the letters that are given, rounded up. At least one \
                    stays hidden.",
            },
            Parameter {
                name: "lexicon",
                kind: Kind::Table(table::tidy),
                description: "A private lexicon in place of the built-in one: a CSV or TSV file \
                    with a word and its clues in each row.",
            },
        ],
        freshness: Freshness::Instance { recipe: "Learn the public clues, and look each one up." },
        facts: Facts { progress_metric: Some("words"), ..Facts::USUAL },
        generator_version: 1,
        prompt_version: 1,
        grader_version: 2,
        algorithm: None,
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        generate::sampler(cell)
    }

    /// The tests in `derived` count or measure these again.
    fn fresh_size(level: u32) -> Size {
        match level {
            3 => Size::Exact(8214),
            4 => Size::Exact(300_933),
            5 => Size::Estimate(9e6),
            6 => Size::Estimate(4e8),
            _ => Size::Estimate(1e10),
        }
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        fields.allow(&["solution", "pattern", "across", "down"])?;
        let solution = read_grid(fields, "solution", "letters and #", &[BLOCK])?;
        let pattern = read_grid(fields, "pattern", "letters, # and .", &[BLOCK, EMPTY])?;
        let Some(pattern) = pattern.or(solution.map(|solution| solution.without_letters())) else {
            return Err(Error::input(
                "instance field solution is missing; it must be the rows of the grid, unless \
                 pattern is given in its place",
            ));
        };
        let entries = pattern.entries();
        if let Some(solution) = &solution {
            check_solution(solution, &pattern, &entries)?;
        }
        let is_clued = |at| entries.iter().any(|entry| entry.cells().any(|cell| cell == at));
        let mut hidden = pattern.cells().iter().enumerate().filter(|(_, cell)| **cell == EMPTY);
        if pattern.is_full() || !hidden.all(|(at, _)| is_clued(at)) {
            let name = if fields.0.contains_key("pattern") { "pattern" } else { "solution" };
            let expected = "a grid with cells to fill, each in an entry of two letters or more";
            return Err(invalid(name, expected));
        }
        let mut clues = read_clues(fields, "across", Direction::Across, &entries)?;
        clues.extend(read_clues(fields, "down", Direction::Down, &entries)?);
        Ok(Self { pattern, solution, entries, clues })
    }

    fn to_json(&self) -> Value {
        let clues = |direction| self.clued(direction).map(|(_, clue)| clue).collect::<Value>();
        let mut json = json!({"across": clues(Direction::Across), "down": clues(Direction::Down)});
        if let Some(solution) = self.solution {
            json["solution"] = solution.rows().into();
        }
        if self.solution.is_none() || self.reveals_part() {
            json["pattern"] = self.pattern.rows().into();
        }
        json
    }

    fn public_view(&self) -> Option<Self> {
        Some(Self { solution: None, ..self.clone() })
    }

    fn reveals_part(&self) -> bool {
        self.pattern != self.pattern.without_letters()
    }

    fn level(&self) -> u32 {
        self.pattern.side() as u32
    }

    fn statement(&self) -> String {
        let side = self.pattern.side();
        let mut key = String::from("Each . is a cell for one letter.");
        if self.pattern.cells().contains(&BLOCK) {
            key.push_str(" Each # is a block, which stays as it is.");
        }
        if self.reveals_part() {
            key.push_str(" The letters that are shown are right.");
        }
        let list = |direction| {
            let line = |(entry, clue): (&Entry, &str)| {
                let Entry { label, first, length, .. } = entry;
                let (row, column) = (first / side, first % side);
                format!("\n{label} (row {row}, column {column}, {length} letters): {clue}")
            };
            self.clued(direction).map(line).collect::<String>()
        };
        format!(
            "Solve this {side} by {side} crossword.\n\n{}\n\n\
             {key} Each clue comes with the cell where its word starts. Rows count from 0 at the \
             top, and columns from 0 at the left. Across words read left to right, and down words \
             top to bottom. Words that cross share the letter in that cell, and no word appears \
             twice.\n\n\
             Across:{}\n\n\
             Down:{}",
            self.pattern.spaced(),
            list(Direction::Across),
            list(Direction::Down),
        )
    }

    /// Other clues or hints don't make a grid new. A public view has only those to go by.
    fn canonical(&self) -> Vec<u8> {
        if let Some(solution) = self.solution {
            return solution.min(solution.transposed()).cells().to_vec();
        }
        let described = |transposed: bool| {
            let grid = if transposed { self.pattern.transposed() } else { self.pattern };
            let place = |at| if transposed { grid.mirror(at) } else { at };
            let cells = |entry: &Entry| entry.cells().map(place).collect::<Vec<_>>();
            let mut clues: Vec<_> = self.entries.iter().map(cells).zip(&self.clues).collect();
            clues.sort_unstable();
            json!([grid.rows(), clues]).to_string()
        };
        described(false).min(described(true)).into_bytes()
    }
}

impl Crossword {
    fn clued(&self, direction: Direction) -> impl Iterator<Item = (&Entry, &str)> {
        let all = self.entries.iter().zip(self.clues.iter().map(String::as_str));
        all.filter(move |(entry, _)| entry.label.direction == direction)
    }
}

/// `marks` are the cells allowed besides letters, and `made_of` names them all.
fn read_grid(fields: &Fields, name: &str, made_of: &str, marks: &[u8]) -> Result<Option<Grid>> {
    let expected = format!("a square of {MIN_SIDE} to {MAX_SIDE} rows, each a string of {made_of}");
    let Some(rows) = fields.optional::<Vec<String>>(name, &expected)? else { return Ok(None) };
    let (side, cells) = (rows.len(), rows.concat().to_ascii_uppercase().into_bytes());
    let is_square = (MIN_SIDE..=MAX_SIDE).contains(&side) && rows.iter().all(|it| it.len() == side);
    if !is_square || !cells.iter().all(|cell| cell.is_ascii_uppercase() || marks.contains(cell)) {
        return Err(invalid(name, &expected));
    }
    Ok(Some(Grid::from_fn(side, |at| cells[at])))
}

fn check_solution(solution: &Grid, pattern: &Grid, entries: &[Entry]) -> Result<()> {
    if !pattern.is_part_of(solution) {
        return Err(invalid("pattern", "the solution with some of its letters turned into dots"));
    }
    let mut words = FxHashSet::default();
    match entries.iter().map(|entry| solution.word(entry)).find(|word| !words.insert(word.clone()))
    {
        Some(word) => Err(invalid("solution", &format!("free of repeats, but has {word} twice"))),
        None => Ok(()),
    }
}

fn read_clues(
    fields: &Fields,
    name: &str,
    direction: Direction,
    entries: &[Entry],
) -> Result<Vec<String>> {
    let count = entries.iter().filter(|entry| entry.label.direction == direction).count();
    let expected = format!(
        "a list of {count} clues, one for each {name} entry, none blank or over {MAX_CLUE_BYTES} \
         bytes"
    );
    let clues: Vec<String> = fields.required(name, &expected)?;
    let is_clue = |clue: &String| !clue.trim().is_empty() && clue.len() <= MAX_CLUE_BYTES;
    if clues.len() != count || !clues.iter().all(is_clue) {
        return Err(invalid(name, &expected));
    }
    Ok(clues)
}
