//! Puzzles whose answer is a list of moves. They share one simulator and one reader.

mod read;
mod row;
mod rules;
pub mod search;
mod wording;

use std::fmt::Display;

pub use row::Field;

use crate::error::Result;
use crate::picture::Shape;
use crate::puzzle::{Answers, Puzzle, Solution, Stepwise};
use crate::reading::markers::Marker;
use crate::reading::{Candidate, Rank, impossible};
use crate::verdict::{Outcome, Verdict, Violation};
pub use rules::{MovePuzzle, goal_not_reached};

/// Joins values with commas, as prompts and moves list them.
pub fn listed(values: impl IntoIterator<Item = impl Display>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
}

/// What a written list has before its first move.
pub const LIST_OPENING: &str = "moves = [";

fn write_moves<P: MovePuzzle>(puzzle: &P, moves: &[P::Move]) -> String {
    let mut text = String::with_capacity(16 + 12 * moves.len());
    text.push_str(LIST_OPENING);
    for (index, step) in moves.iter().enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        puzzle.write_move(step, &mut text);
    }
    text.push(']');
    text
}

impl<P: MovePuzzle> Answers for P {
    type Answer = Vec<P::Move>;

    const NEEDS_A_PLAN: bool = P::IS_DEAR_TO_SOLVE;

    fn answer_format(&self) -> String {
        let mut format = format!(
            "End your reply with the whole list of moves, in this form:\n\n\
             moves = [{0}, ...]\n\n\
             Each move is {0}: {1}. Write out every move; a shortened list or a program does not \
             count. {2}",
            P::TEMPLATE,
            P::MOVE_MEANS,
            self.what_passes(),
        );
        if self.may_be_impossible() {
            format.extend(["\n\n", impossible::NOTICE]);
        }
        format
    }

    fn solve(&self) -> Result<Option<Solution>> {
        if let Some(solution) = self.quick_solution() {
            return Ok(Some(solution));
        }
        let solution = |moves: Vec<_>| Solution {
            text: write_moves(self, &moves),
            length: moves.len() as u32,
        };
        Ok(self.plan_from(&self.first_board())?.map(solution))
    }

    fn is_solvable(&self) -> Result<bool> {
        self.can_finish(&self.first_board())
    }

    fn optimal_length(&self) -> Option<u32> {
        self.optimum()
    }

    fn move_limit(&self) -> Option<u32> {
        self.most_moves()
    }

    fn warns_of_impossible(&self) -> bool {
        self.may_be_impossible()
    }

    fn read(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Self::Answer>> {
        read::candidates(self, text, markers)
    }

    fn last_marker(text: &str, markers: &[Marker]) -> Option<(usize, Rank)> {
        let last = read::last_assignment(text).max(markers.last().map(|marker| marker.start));
        Some((last?, Rank::Marked))
    }

    fn write(&self, moves: &Self::Answer) -> String {
        write_moves(self, moves)
    }

    fn check(&self, moves: &Self::Answer) -> Verdict {
        let mut board = self.first_board();
        let broken = moves.iter().enumerate().find_map(|(at, step)| {
            self.play(&mut board, step).err().map(|violation| (at as u32 + 1, violation))
        });
        let count = moves.len() as u32;
        let verdict = match broken {
            Some((number, Violation { reason, predicate, .. })) => {
                Verdict::illegal(number, reason, format!("move {number} {predicate}"))
            }
            None if self.is_solved(&board) => {
                Verdict::solved("every move is legal, and the last reaches the goal").after(count)
            }
            None => {
                let (reason, message) = self.shortfall(&board, count);
                Verdict::new(Outcome::Wrong, reason, message).after(count)
            }
        };
        verdict.with_length(moves.len(), if P::IS_DEAR_TO_SOLVE { None } else { self.optimum() })
    }

    fn leaves_steps_out(text: &str) -> bool {
        wording::leaves_steps_out(text)
    }
}

impl<P: MovePuzzle + Puzzle<Answer = Vec<<P as MovePuzzle>::Move>>> Stepwise for P {
    type State = P::Board;
    type Step = P::Move;

    fn step_format(&self) -> String {
        format!("Write each move as {}: {}.", P::TEMPLATE, P::MOVE_MEANS)
    }
    fn start(&self) -> P::Board {
        self.first_board()
    }
    fn read_steps(&self, text: &str) -> Vec<(P::Move, usize)> {
        read::steps(self, text)
    }
    fn write_step(&self, step: &P::Move) -> String {
        let mut text = String::new();
        self.write_move(step, &mut text);
        text
    }
    fn apply(&self, board: &mut P::Board, step: &P::Move) -> std::result::Result<(), Violation> {
        self.play(board, step)
    }
    fn legal_steps(&self, board: &P::Board) -> Option<Vec<P::Move>> {
        Some(self.legal_moves(board))
    }
    fn is_goal(&self, board: &P::Board) -> bool {
        self.is_solved(board)
    }
    fn is_final(&self, board: &P::Board) -> bool {
        self.is_over(board)
    }
    fn plan(&self, board: &P::Board) -> Result<Option<Vec<P::Move>>> {
        self.plan_from(board)
    }
    fn is_alive(&self, board: &P::Board) -> Result<bool> {
        self.can_finish(board)
    }
    fn answer(&self, steps: &[P::Move]) -> String {
        write_moves(self, steps)
    }
    fn steps_of(&self, moves: Vec<P::Move>) -> Option<Vec<P::Move>> {
        Some(moves)
    }
    fn render(&self, board: &P::Board) -> String {
        self.show(board)
    }
    fn draw(&self, board: &P::Board) -> Vec<Shape> {
        self.picture(board)
    }
}
