//! Playing an instance: its moves, its limit and its picture.

use std::fmt::Write;

use super::board::{Board, Route};
use super::condition::Quality;
use super::instance::Rulebook;
use super::ladder::Level;
use super::prompt::{self, counted};
use super::search::{self, ANALYSIS_BUDGET, SOLVING_BUDGET};
use crate::error::Result;
use crate::moves::{Field, MovePuzzle, goal_not_reached, listed};
use crate::picture::{Shape, Tone};
use crate::verdict::Violation;

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    piece: i32,
    from: i32,
    to: i32,
}

impl Move {
    fn on(board: &Board, (from, to): Route) -> Self {
        let piece = board.stack(from).last().map_or(0, |&piece| piece.into());
        Self { piece, from: from as i32, to: to as i32 }
    }

    pub fn route(&self) -> Route {
        (self.from as usize, self.to as usize)
    }
}

#[derive(Clone)]
pub struct Position {
    board: Board,
    made: u32,
}

impl Rulebook {
    pub(super) fn list(&self, board: &Board) -> String {
        let line = |stack| format!("Stack {stack}: [{}]", listed(board.stack(stack)));
        (0..self.book.stacks).map(line).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn moves_along(&self, board: Board, plan: &[Route]) -> Vec<Move> {
        self.book.along(board, plan).map(|(board, route)| Move::on(&board, route)).collect()
    }

    /// None once the limit is passed.
    fn moves_left(&self, position: &Position) -> Option<u32> {
        self.max_moves.unwrap_or(u32::MAX).checked_sub(position.made)
    }

    /// The rest of the planted plan where that serves, and otherwise what a search finds.
    fn way_on(&self, position: &Position, budget: usize) -> Result<Option<Vec<Route>>> {
        let Some(left) = self.moves_left(position) else { return Ok(None) };
        if let Some(plan) = &self.planted
            && let Some(at) =
                self.book.along(self.start, plan).position(|it| it.0 == position.board)
            && plan.len() - at <= left as usize
        {
            return Ok(Some(plan[at..].to_vec()));
        }
        search::shortest(&self.book, [position.board, self.goal], left, budget)
    }

    /// What is wrong with a move before any drawn rule is asked.
    fn misplay(&self, board: &Board, &Move { piece, from, to }: &Move) -> Option<Violation> {
        let (last, pieces) = (self.book.stacks as i32 - 1, self.pieces());
        if let Some(stack) = [from, to].into_iter().find(|stack| !(0..=last).contains(stack)) {
            let predicate = format!("names stack {stack}; the stacks are 0 to {last}");
            return Some(Violation::new("no_such_stack", predicate));
        }
        let taking = || format!("takes piece {piece} from stack {from}");
        let (reason, predicate) = match board.stack(from as usize).last() {
            _ if !(1..=pieces.into()).contains(&piece) => {
                ("no_such_piece", format!("names piece {piece}; the pieces are 1 to {pieces}"))
            }
            _ if from == to => ("same_stack", format!("leaves piece {piece} on stack {from}")),
            None => ("empty_stack", format!("{}, which is empty", taking())),
            Some(&top) if piece == i32::from(top) => return None,
            Some(top) => ("not_on_top", format!("{}, whose top piece is {top}", taking())),
        };
        Some(Violation::new(reason, predicate))
    }
}

impl MovePuzzle for Rulebook {
    type Board = Position;
    type Move = Move;

    const TEMPLATE: &str = "[piece, from, to]";
    const MOVE_MEANS: &str = "the number of the moving piece, its source and its target";
    const IS_DEAR_TO_SOLVE: bool = true;

    fn first_board(&self) -> Position {
        Position { board: self.start, made: 0 }
    }

    fn read_move(&self, fields: &[Field]) -> Option<Move> {
        let [piece, from, to] = fields else { return None };
        Some(Move { piece: piece.integer()?, from: from.integer()?, to: to.integer()? })
    }

    /// Nine pieces may stand three to a stack. No plan names every piece as a stack.
    fn is_position(&self, rows: &[Move]) -> bool {
        let holds = |piece| rows.iter().any(|row| [row.piece, row.from, row.to].contains(&piece));
        rows.len() == self.book.stacks
            && usize::from(self.pieces()) == 3 * rows.len()
            && (1..=self.pieces().into()).all(holds)
    }

    fn write_move(&self, Move { piece, from, to }: &Move, out: &mut String) {
        write!(out, "[{piece}, {from}, {to}]").expect("a String takes any text");
    }

    fn play(&self, position: &mut Position, step: &Move) -> std::result::Result<(), Violation> {
        let Position { board, made } = position;
        if let Some(violation) = self.misplay(board, step) {
            return Err(violation);
        }
        *board = self.book.play(board, step.route()).ok_or_else(|| {
            let index = self.book.deciding_rule(board, step.route()).unwrap_or_default();
            let (Move { piece, from, to }, rule) = (step, prompt::rule(&self.book.rules[index]));
            let predicate = format!(
                "takes piece {piece} from stack {from} to stack {to}, against rule {}: {rule}",
                index + 1
            );
            Violation::new("forbidden", predicate).of_drawn_rule(index)
        })?;
        *made += 1;
        Ok(())
    }

    fn legal_moves(&self, Position { board, .. }: &Position) -> Vec<Move> {
        self.book.successors(board).map(|(route, _)| Move::on(board, route)).collect()
    }

    fn is_solved(&self, position: &Position) -> bool {
        position.board == self.goal && self.moves_left(position).is_some()
    }

    fn is_over(&self, position: &Position) -> bool {
        position.board == self.goal || self.moves_left(position).is_none_or(|left| left == 0)
    }

    fn shortfall(&self, position: &Position, count: u32) -> (&'static str, String) {
        match self.max_moves.filter(|_| position.board == self.goal) {
            Some(limit) => (
                "too_many_moves",
                format!("the plan reaches the goal in {count} moves, but the limit is {limit}"),
            ),
            None => goal_not_reached(count),
        }
    }

    fn most_moves(&self) -> Option<u32> {
        self.max_moves
    }

    fn what_passes(&self) -> String {
        let within = self.max_moves.map(|it| format!(" of at most {}", counted(it, "move")));
        format!("Any legal sequence{} that ends at the goal is right.", within.unwrap_or_default())
    }

    fn plan_from(&self, position: &Position) -> Result<Option<Vec<Move>>> {
        let plan = self.way_on(position, SOLVING_BUDGET)?;
        Ok(plan.map(|plan| self.moves_along(position.board, &plan)))
    }

    fn can_finish(&self, position: &Position) -> Result<bool> {
        Ok(self.way_on(position, ANALYSIS_BUDGET)?.is_some())
    }

    fn optimum(&self) -> Option<u32> {
        let prove = || self.way_on(&self.first_board(), SOLVING_BUDGET).ok().flatten();
        let is_proved = Level(self.pieces().into()).is_proved();
        *self.optimum.get_or_init(|| Some(is_proved.then(prove)??.len() as u32))
    }

    fn show(&self, position: &Position) -> String {
        let stacks = self.list(&position.board);
        match self.max_moves {
            Some(limit) => format!("{stacks}\nMoves made: {} of at most {limit}", position.made),
            None => stacks,
        }
    }

    fn picture(&self, Position { board, .. }: &Position) -> Vec<Shape> {
        let (book, has_colours) = (&self.book, self.book.looks_at(Quality::is_colour));
        let floor = (0..book.stacks).map(|it| board.stack(it).len()).max().unwrap_or(0) as f32;
        let width = 3.0 * book.stacks as f32;
        let mut shapes = vec![Shape::cell(0.0, floor, "", Tone::Frame).sized(width, 0.2)];
        for stack in 0..book.stacks {
            let (x, label) = (3.0 * stack as f32, format!("stack {stack}"));
            shapes.push(Shape::cell(x, floor + 0.2, label, Tone::Text).sized(3.0, 1.0));
            shapes.extend(board.stack(stack).iter().zip(1..).map(|(&piece, height)| {
                let tone = match (has_colours, book.colours.is_red(piece)) {
                    (false, _) => Tone::Plain,
                    (true, true) => Tone::Red,
                    (true, false) => Tone::Blue,
                };
                Shape::cell(x + 0.5, floor - height as f32, piece, tone).sized(2.0, 1.0)
            }));
        }
        shapes
    }
}
