//! Moves, and what they do to the numbers that are left.

use std::fmt::Write;

use super::formula::{LIMIT, remainder};
use super::instance::{Move, Operator, Operators};
use super::{read, solve};
use crate::error::{Result, quoted};
use crate::moves::{Field, MovePuzzle, listed};
use crate::picture::{Shape, Tone};
use crate::verdict::Violation;

impl Operator {
    pub fn on(&self, a: i64, b: i64) -> Move {
        Move { a, operator: self.name.clone(), b }
    }
}

impl Operators {
    /// What a move puts back, or None if that is too large. The limit is judged after reducing.
    pub(super) fn result(&self, operator: &Operator, a: i64, b: i64) -> Option<i64> {
        match operator.formula.value(a, b) {
            Some(value) => self.reduced(value),
            None => {
                let value = operator.formula.big_value(a, b);
                let reduced = self.modulus.map(|modulus| remainder(&value, modulus));
                self.reduced(reduced.unwrap_or(value).try_into().ok()?)
            }
        }
    }

    pub(super) fn reduced(&self, value: i128) -> Option<i64> {
        let value = self.modulus.map_or(value, |modulus| value.rem_euclid(modulus.into()));
        value.try_into().ok().filter(|value| (1 - LIMIT..LIMIT).contains(value))
    }
}

/// Why `number` can't be taken from `board`.
fn missing(board: &[i64], number: i64) -> Violation {
    let taken = match number {
        _ if board.contains(&number) => format!("{number} twice"),
        read::TOO_LONG => "a number that is too large".to_owned(),
        _ => number.to_string(),
    };
    let left = if board.len() == 1 { "only number left is" } else { "numbers left are" };
    Violation::new("number_not_left", format!("takes {taken}, but the {left} {}", listed(board)))
}

impl MovePuzzle for Operators {
    /// The numbers left, in ascending order.
    type Board = Vec<i64>;
    type Move = Move;

    const TEMPLATE: &str = "[a, operator, b]";
    const MOVE_MEANS: &str = "the value of a, the name of the operator in quotes and the value of \
        b, with each value in plain digits and no thousands separators";
    const HAS_SENTENCES: bool = true;
    const HAS_EQUATIONS: bool = true;
    const IS_DEAR_TO_SOLVE: bool = true;

    fn first_board(&self) -> Vec<i64> {
        let mut board = self.numbers.clone();
        board.sort_unstable();
        board
    }

    fn read_move(&self, fields: &[Field]) -> Option<Move> {
        read::row(self, fields)
    }

    fn read_sentence(&self, line: &str) -> Option<Move> {
        read::equation(self, line)
    }

    fn write_move(&self, Move { a, operator, b }: &Move, out: &mut String) {
        write!(out, "[{a}, \"{operator}\", {b}]").expect("a String takes any text");
    }

    fn play(&self, board: &mut Vec<i64>, step: &Move) -> std::result::Result<(), Violation> {
        let &Move { a, operator: ref name, b } = step;
        let Some(index) = self.operators.iter().position(|known| known.name == *name) else {
            let names = listed(self.operators.iter().map(|known| &known.name));
            let predicate =
                format!("uses {}, which is not among the operators: {names}", quoted(name));
            return Err(Violation::new("no_such_operator", predicate));
        };
        let mut left = board.clone();
        for number in [a, b] {
            left.remove(left.binary_search(&number).map_err(|_| missing(board, number))?);
        }
        let result = self.result(&self.operators[index], a, b).ok_or_else(|| {
            let predicate = format!("works out {a} {name} {b}, which is 10^15 or more in size");
            Violation::new("result_too_large", predicate).of_drawn_rule(index)
        })?;
        left.insert(left.partition_point(|&number| number < result), result);
        *board = left;
        Ok(())
    }

    fn legal_moves(&self, board: &Vec<i64>) -> Vec<Move> {
        let copies = || board.chunk_by(i64::eq).map(|equal| (equal[0], equal.len()));
        let mut moves = Vec::new();
        for (a, count) in copies() {
            for (b, _) in copies().filter(|&(b, _)| a != b || count > 1) {
                let legal = self.operators.iter().filter(|it| self.result(it, a, b).is_some());
                moves.extend(legal.map(|operator| operator.on(a, b)));
            }
        }
        moves
    }

    fn is_solved(&self, board: &Vec<i64>) -> bool {
        board[..] == [self.target]
    }

    fn is_over(&self, board: &Vec<i64>) -> bool {
        board.len() == 1
    }

    fn shortfall(&self, board: &Vec<i64>, _count: u32) -> (&'static str, String) {
        let (left, target) = (listed(board), self.target);
        if self.is_over(board) {
            ("wrong_value", format!("every move is legal, but the last gives {left}, not {target}"))
        } else {
            ("numbers_left", format!("every move is legal, but several numbers are left: {left}"))
        }
    }

    fn most_moves(&self) -> Option<u32> {
        self.optimum()
    }

    fn what_passes(&self) -> String {
        "Any legal sequence that leaves the target as the only number is right.".into()
    }

    fn plan_from(&self, board: &Vec<i64>) -> Result<Option<Vec<Move>>> {
        solve::plan(self, board, solve::PLAN_BUDGET)
    }

    fn can_finish(&self, board: &Vec<i64>) -> Result<bool> {
        Ok(solve::plan(self, board, solve::GLANCE_BUDGET)?.is_some())
    }

    /// Every plan has this length, since each move leaves one number fewer.
    fn optimum(&self) -> Option<u32> {
        Some(self.numbers.len() as u32 - 1)
    }

    fn show(&self, board: &Vec<i64>) -> String {
        format!("Numbers left: {}", listed(board))
    }

    fn picture(&self, board: &Vec<i64>) -> Vec<Shape> {
        let numbers = board.iter().map(|number| (number.to_string(), Tone::Plain));
        let goal = [("target".to_owned(), Tone::Text), (self.target.to_string(), Tone::Blue)];
        Shape::row(numbers.chain(goal))
    }
}
