//! What a puzzle that is answered with a list of moves implements.

use super::row::Field;
use crate::error::Result;
use crate::picture::Shape;
use crate::puzzle::Solution;
use crate::verdict::Violation;

/// Implementing this gives a puzzle [`crate::puzzle::Answers`] and [`crate::puzzle::Stepwise`].
pub trait MovePuzzle: Sized {
    type Board: Clone + Send + Sync;
    /// A move as a reply wrote it, which may name things that don't exist. Keep it small.
    type Move: Clone + PartialEq + Send + Sync;

    /// One move with names for values, such as `[disk, from, to]`. It must not read as a move.
    const TEMPLATE: &str;
    /// Completes "Each move is TEMPLATE: …".
    const MOVE_MEANS: &str;

    /// Whether it implements [`MovePuzzle::read_sentence`].
    const HAS_SENTENCES: bool = false;

    /// Whether those sentences are equations, in which rough work is written too. A run of them is
    /// then only a mention unless it is announced, and neither "(5 Q 8)" nor "[3, 6]" is a move.
    const HAS_EQUATIONS: bool = false;

    /// As [`crate::puzzle::Answers::NEEDS_A_PLAN`].
    const IS_DEAR_TO_SOLVE: bool = false;

    fn first_board(&self) -> Self::Board;

    /// None for fields that don't have the shape of a move. A number out of range or an unknown
    /// name has that shape: it is for [`MovePuzzle::play`] to call it illegal.
    fn read_move(&self, fields: &[Field]) -> Option<Self::Move>;

    /// A move in a line of prose other than "move X from A to B", which is read already.
    fn read_sentence(&self, _line: &str) -> Option<Self::Move> {
        None
    }

    /// Whether rows that each read as a move are, together, a picture of a position.
    fn is_position(&self, _rows: &[Self::Move]) -> bool {
        false
    }

    /// Appends the move as a JSON array, such as `[1, 0, 2]`.
    fn write_move(&self, step: &Self::Move, out: &mut String);

    /// Leaves the board as it was if the move is illegal.
    fn play(
        &self,
        board: &mut Self::Board,
        step: &Self::Move,
    ) -> std::result::Result<(), Violation>;

    fn legal_moves(&self, board: &Self::Board) -> Vec<Self::Move>;

    fn is_solved(&self, board: &Self::Board) -> bool;

    /// Whether nothing is left to do, right or wrong.
    fn is_over(&self, board: &Self::Board) -> bool {
        self.is_solved(board)
    }

    /// The reason code and the message for `count` legal moves that don't solve it.
    fn shortfall(&self, _board: &Self::Board, count: u32) -> (&'static str, String) {
        goal_not_reached(count)
    }

    /// As [`crate::puzzle::Answers::move_limit`].
    fn most_moves(&self) -> Option<u32> {
        None
    }

    /// The last sentence of the answer format.
    fn what_passes(&self) -> String {
        "Any legal sequence that ends at the goal is right, even if it is not the shortest.".into()
    }

    /// Moves from `board` to the goal, as few as can be found. None proves that there are none.
    fn plan_from(&self, board: &Self::Board) -> Result<Option<Vec<Self::Move>>>;

    /// The plan from the start as a reply, where that can be written faster than move by move.
    fn quick_solution(&self) -> Option<Solution> {
        None
    }

    fn can_finish(&self, board: &Self::Board) -> Result<bool> {
        Ok(self.plan_from(board)?.is_some())
    }

    /// The proved optimum from the start. Verdicts ask, so keep it once it is known.
    fn optimum(&self) -> Option<u32>;

    /// As [`crate::puzzle::Answers::warns_of_impossible`].
    fn may_be_impossible(&self) -> bool {
        false
    }

    fn show(&self, board: &Self::Board) -> String;

    fn picture(&self, board: &Self::Board) -> Vec<Shape>;
}

pub fn goal_not_reached(count: u32) -> (&'static str, String) {
    ("goal_not_reached", format!("every move is legal, but move {count} doesn't end at the goal"))
}
