//! Checker Jumping's moves.

use std::fmt::Write;

use super::instance::Checkers;
use super::row::Row;
use super::solve;
use crate::error::Result;
use crate::moves::search::bits;
use crate::moves::{Field, MovePuzzle, listed};
use crate::picture::{Shape, Tone};
use crate::verdict::Violation;

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    /// An upper-case letter, which may be neither `R` nor `B`.
    colour: char,
    from: i32,
    to: i32,
}

impl Move {
    fn of(row: Row, from: u32) -> Self {
        Self { colour: row.mark(from), from: from as i32, to: row.landing(from) as i32 }
    }
}

fn read_colour(text: &str) -> Option<char> {
    match text.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_uppercase().into()),
        _ if text.eq_ignore_ascii_case("red") => Some('R'),
        _ if text.eq_ignore_ascii_case("blue") => Some('B'),
        _ => None,
    }
}

fn colour_name(mark: char) -> &'static str {
    if mark == 'R' { "red" } else { "blue" }
}

/// Why a move that [`MovePuzzle::play`] refused is illegal.
#[cold]
fn explain(row: Row, &Move { colour, from, to }: &Move) -> Violation {
    let last = row.cells as i32 - 1;
    if let Some(cell) = [from, to].into_iter().find(|cell| !(0..=last).contains(cell)) {
        let predicate = format!("names cell {cell}; the cells are 0 to {last}");
        return Violation::new("no_such_cell", predicate);
    }
    let (name, actual) = (colour_name(colour), row.mark(from as u32));
    let (forward, way) = if colour == 'R' { (to - from, "right") } else { (from - to, "left") };
    let route = format!("from cell {from} to cell {to}");
    let (reason, predicate) = if !matches!(colour, 'R' | 'B') {
        ("no_such_colour", format!("names the colour {colour}; the colours are R and B"))
    } else if actual == '_' {
        ("empty_cell", format!("takes a checker from cell {from}, which is empty"))
    } else if actual != colour {
        let actual = colour_name(actual);
        ("wrong_colour", format!("calls the checker on cell {from} {name}, but it is {actual}"))
    } else if forward <= 0 {
        ("not_forward", format!("takes a {name} checker {route}, but {name} moves only {way}"))
    } else if forward > 2 {
        ("too_far", format!("goes {route}; a slide goes one cell and a jump two"))
    } else if row.mark(to as u32) != '_' {
        ("cell_occupied", format!("lands on cell {to}, which is not empty"))
    } else if row.mark((from + to) as u32 / 2) == '_' {
        ("jumps_a_gap", format!("jumps {route}, over an empty cell"))
    } else {
        ("jumps_own_colour", format!("jumps {route}, over another {name} checker"))
    };
    Violation::new(reason, predicate)
}

impl MovePuzzle for Checkers {
    type Board = Row;
    type Move = Move;

    const TEMPLATE: &str = "[colour, from, to]";
    const MOVE_MEANS: &str =
        "the checker's colour (\"R\" or \"B\"), the cell it leaves and the cell it lands on";

    fn first_board(&self) -> Row {
        self.start
    }

    fn read_move(&self, fields: &[Field]) -> Option<Move> {
        let [colour, from, to] = fields else { return None };
        Some(Move { colour: read_colour(colour.text())?, from: from.integer()?, to: to.integer()? })
    }

    fn write_move(&self, &Move { colour, from, to }: &Move, out: &mut String) {
        write!(out, "[\"{colour}\", {from}, {to}]").expect("a String takes any text");
    }

    fn play(&self, row: &mut Row, step: &Move) -> std::result::Result<(), Violation> {
        let from = step.from as u32;
        let can_move = from < row.cells && row.movers() >> from & 1 == 1;
        if !can_move || row.mark(from) != step.colour || row.landing(from) != step.to as u32 {
            return Err(explain(*row, step));
        }
        *row = row.after(from);
        Ok(())
    }

    fn legal_moves(&self, &row: &Row) -> Vec<Move> {
        bits(row.movers()).map(|from| Move::of(row, from)).collect()
    }

    fn is_solved(&self, row: &Row) -> bool {
        *row == self.goal
    }

    fn plan_from(&self, &(mut row): &Row) -> Result<Option<Vec<Move>>> {
        let plan = solve::plan(row, self.goal, solve::BUDGET)?;
        let take = |from| {
            let step = Move::of(row, from);
            row = row.after(from);
            step
        };
        Ok(plan.map(|plan| plan.into_iter().map(take).collect()))
    }

    fn optimum(&self) -> Option<u32> {
        *self.optimum.get_or_init(|| Some(self.plan_from(&self.start).ok()??.len() as u32))
    }

    fn show(&self, row: &Row) -> String {
        let cells = (0..row.cells).map(|cell| format!("{cell}:{}", row.mark(cell)));
        format!("{row}\nBy cell: {}", listed(cells))
    }

    fn picture(&self, row: &Row) -> Vec<Shape> {
        let shapes = |cell: u32| {
            let (label, tone) = match row.mark(cell) {
                'R' => ("R", Tone::Red),
                'B' => ("B", Tone::Blue),
                _ => ("", Tone::Plain),
            };
            let x = cell as f32;
            [Shape::cell(x, 0.0, label, tone), Shape::cell(x, 1.0, cell, Tone::Text)]
        };
        (0..row.cells).flat_map(shapes).collect()
    }
}
