//! Blocks World's moves.

use std::fmt::Write;

use super::instance::{Blocks, Route, Stacks, shift};
use super::name::Name;
use super::solve::{self, ROUTES};
use crate::error::Result;
use crate::moves::{Field, MovePuzzle, listed};
use crate::picture::{Shape, Tone};
use crate::verdict::Violation;

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    block: Name,
    from: i32,
    to: i32,
}

impl Blocks {
    fn top(&self, stack: &[u8]) -> Option<Name> {
        stack.last().map(|&block| self.name(block))
    }

    fn along(&self, stacks: &Stacks, (from, to): Route) -> Option<Move> {
        Some(Move { block: self.top(&stacks[from])?, from: from as i32, to: to as i32 })
    }

    /// Why a move that [`MovePuzzle::play`] refused is illegal.
    #[cold]
    fn explain(&self, stacks: &Stacks, &Move { block, from, to }: &Move) -> Violation {
        if let Some(stack) = [from, to].into_iter().find(|stack| !(0..3).contains(stack)) {
            let predicate = format!("names stack {stack}; the stacks are 0, 1 and 2");
            return Violation::new("no_such_stack", predicate);
        }
        let taking = format!("takes block {block} from stack {from}");
        let (reason, predicate) = if !self.names.contains(&block) {
            ("no_such_block", format!("names block {block}, which is not in the puzzle"))
        } else if from == to {
            ("same_stack", format!("leaves block {block} on stack {from}"))
        } else if let Some(top) = self.top(&stacks[from as usize]) {
            ("not_on_top", format!("{taking}, whose top block is {top}"))
        } else {
            ("empty_stack", format!("{taking}, which is empty"))
        };
        Violation::new(reason, predicate)
    }
}

impl MovePuzzle for Blocks {
    type Board = Stacks;
    type Move = Move;

    const TEMPLATE: &str = "[block, from, to]";
    const MOVE_MEANS: &str =
        "the name of the block in quotes, the stack it leaves and the stack it goes to";

    fn first_board(&self) -> Stacks {
        self.start.clone()
    }

    fn read_move(&self, fields: &[Field]) -> Option<Move> {
        let [block, from, to] = fields else { return None };
        let written = Name::parse(block.text())?;
        let known = self.names.iter().find(|name| name.matches(written));
        Some(Move { block: *known.unwrap_or(&written), from: from.integer()?, to: to.integer()? })
    }

    fn write_move(&self, &Move { block, from, to }: &Move, out: &mut String) {
        write!(out, "[\"{block}\", {from}, {to}]").expect("a String takes any text");
    }

    fn play(&self, stacks: &mut Stacks, step: &Move) -> std::result::Result<(), Violation> {
        let (from, to) = (step.from as usize, step.to as usize);
        if from > 2 || to > 2 || from == to || self.top(&stacks[from]) != Some(step.block) {
            return Err(self.explain(stacks, step));
        }
        shift(stacks, (from, to));
        Ok(())
    }

    fn legal_moves(&self, stacks: &Stacks) -> Vec<Move> {
        ROUTES.into_iter().filter_map(|route| self.along(stacks, route)).collect()
    }

    fn is_solved(&self, stacks: &Stacks) -> bool {
        *stacks == self.goal
    }

    fn plan_from(&self, stacks: &Stacks) -> Result<Option<Vec<Move>>> {
        let (routes, mut stacks) = (solve::plan(stacks, &self.goal)?, stacks.clone());
        let take = |route| {
            let step = self.along(&stacks, route).expect("a plan takes from no empty stack");
            shift(&mut stacks, route);
            step
        };
        Ok(Some(routes.into_iter().map(take).collect()))
    }

    fn can_finish(&self, _: &Stacks) -> Result<bool> {
        Ok(true)
    }

    fn optimum(&self) -> Option<u32> {
        *self.optimum.get_or_init(|| solve::optimum(&self.start, &self.goal))
    }

    fn show(&self, stacks: &Stacks) -> String {
        let names = |stack: usize| listed(stacks[stack].iter().map(|&block| self.name(block)));
        [0, 1, 2].map(|stack| format!("Stack {stack}: [{}]", names(stack))).join("\n")
    }

    fn picture(&self, stacks: &Stacks) -> Vec<Shape> {
        let floor = stacks.iter().map(Vec::len).max().unwrap_or(0) as f32;
        let mut shapes = vec![Shape::cell(0.0, floor, "", Tone::Frame).sized(9.0, 0.2)];
        for (number, stack) in stacks.iter().enumerate() {
            let (x, label) = (3.0 * number as f32, format!("stack {number}"));
            shapes.push(Shape::cell(x, floor + 0.2, label, Tone::Text).sized(3.0, 1.0));
            for (height, &block) in stack.iter().enumerate() {
                let y = floor - 1.0 - height as f32;
                shapes.push(Shape::cell(x + 0.5, y, self.name(block), Tone::Blue).sized(2.0, 1.0));
            }
        }
        shapes
    }
}
