//! Checker Jumping, between any two rows.

mod census;
mod crossings;
mod disguise;
mod generate;
mod instance;
mod row;
mod rules;
mod size;
mod solve;

use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::cell::{Cell, Variant};
use crate::disguise::{Disguise, Nouns};
use crate::error::Result;
use crate::fields::{Fields, invalid};
use crate::info::{Facts, Freshness, Info};
use crate::moves::MovePuzzle;
use crate::puzzle::{Puzzle, Sampler, Size};
pub use instance::Checkers;
use instance::MAX_CHECKERS;
use row::Row;

impl Checkers {
    fn classic_rows(level: u32) -> (Row, Row) {
        let (left, cells) = ((1 << level) - 1, 2 * level + 1);
        let right = left << (level + 1);
        (Row { red: left, blue: right, cells }, Row { red: right, blue: left, cells })
    }
}

impl Puzzle for Checkers {
    const INFO: Info = Info {
        name: "checkers",
        description: "Checker Jumping: red and blue checkers slide and jump past each other in a \
            row, and never move back. The level is the number of checkers of each colour.",
        levels: 1..=MAX_CHECKERS,
        classic_levels: Some(1..=MAX_CHECKERS),
        parameters: &[],
        freshness: Freshness::Instance {
            recipe: "Jump where that blocks nothing, and otherwise slide; back up at a dead end.",
        },
        facts: Facts::USUAL,
        generator_version: 1,
        prompt_version: 1,
        grader_version: 2,
        algorithm: Some(
            "This algorithm solves the puzzle from any row. Carry it out by hand.\n\n\
             Checkers of one colour keep their order, so the k-th red checker's destination is \
             the cell of the k-th red checker in the goal, and likewise for blue.\n\n\
             search(row):\n\
             \x20   if row is the goal: stop; the moves made so far are the answer\n\
             \x20   if a checker is past its destination: return\n\
             \x20   if a run of checkers with no empty cell starts with RR and ends with BB,\n\
             \x20           and one of them is not at its destination: return  # it can never move\n\
             \x20   for each legal move, from left to right:\n\
             \x20       make the move\n\
             \x20       search(the new row)\n\
             \x20       take the move back, and strike it from the answer",
        ),
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        let level = cell.level;
        if cell.variant == Variant::Classic {
            let (start, goal) = Self::classic_rows(level);
            return Ok(Sampler::only(Self { start, goal, optimum: OnceLock::new() }));
        }
        Ok(Sampler::new(move |rng| generate::draw(level, rng)))
    }

    fn fresh_size(level: u32) -> Size {
        size::of(level)
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        fields.allow(&["start", "goal"])?;
        let (start, goal) = (read_row(fields, "start")?, read_row(fields, "goal")?);
        let counts = |row: Row| [row.red, row.blue, row.gaps()].map(u64::count_ones);
        if counts(start) != counts(goal) {
            let [red, blue, gaps] = counts(start);
            let expected = format!("made of the same {red} R, {blue} B and {gaps} _ as start");
            return Err(invalid("goal", &expected));
        }
        if start == goal {
            return Err(invalid("goal", "different from start"));
        }
        Ok(Self { start, goal, optimum: OnceLock::new() })
    }

    fn to_json(&self) -> Value {
        json!({"start": self.start.to_string(), "goal": self.goal.to_string()})
    }

    fn level(&self) -> u32 {
        self.start.red.count_ones().max(self.start.blue.count_ones())
    }

    fn statement(&self) -> String {
        format!(
            "Solve this Checker Jumping puzzle. A row of cells is numbered from 0 on the left to \
             {} on the right. R is a red checker, B a blue checker and _ an empty cell.\n\n\
             Start:\n{}\n\n\
             Goal:\n{}\n\n\
             Rules:\n\
             - Red checkers move only to the right, and blue checkers only to the left.\n\
             - A checker may slide one cell, into an empty cell.\n\
             - Or it may jump two cells, over exactly one checker of the other colour, into an \
             empty cell. The checker that is jumped stays where it is.\n\
             - The colours need not take turns.\n\
             - After the last move, the row must be exactly as in the goal.",
            self.start.cells - 1,
            self.show(&self.start),
            self.show(&self.goal),
        )
    }

    fn disguise(&self, nouns: &Nouns) -> Option<Disguise> {
        Some(disguise::write(self, nouns))
    }

    fn disguised_words(&self) -> &'static [&'static str] {
        &["checker", "cell"]
    }

    fn canonical(&self) -> Vec<u8> {
        let rows = [self.start, self.goal];
        let [start, goal] = rows.min(rows.map(Row::mirrored));
        [start.red, start.blue, start.gaps(), goal.red, goal.blue].map(u64::to_le_bytes).concat()
    }
}

fn read_row(fields: &Fields, name: &str) -> Result<Row> {
    let expected =
        format!("a string of R, B and _, with 1 to {MAX_CHECKERS} of each, such as \"RR_BB\"");
    let text: String = fields.required(name, &expected)?;
    let is_sized = |row: &Row| {
        [row.red, row.blue, row.gaps()]
            .iter()
            .all(|it| (1..=MAX_CHECKERS).contains(&it.count_ones()))
    };
    Row::parse(text.as_bytes()).filter(is_sized).ok_or_else(|| invalid(name, &expected))
}
