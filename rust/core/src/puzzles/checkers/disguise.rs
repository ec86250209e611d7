//! The same task, as letters whose places go only up or only down.

use super::instance::Checkers;
use crate::disguise::{Disguise, Glossary, Nouns};
use crate::moves::MovePuzzle;

pub fn write(puzzle: &Checkers, [checker, cell, ..]: &Nouns) -> Disguise {
    let glossary = Glossary::new(&[
        ("checker", checker),
        ("cell", cell),
        ("colour", "type"),
        ("red", "type R"),
        ("blue", "type B"),
        ("only right", "only to higher numbers"),
        ("only left", "only to lower numbers"),
        ("slide", "short move"),
        ("jumps", "goes"),
        ("jump", "long move"),
        ("lands on", "goes to"),
    ]);
    let [start, goal] = [puzzle.start, puzzle.goal].map(|it| glossary.reword(&puzzle.show(&it)));
    glossary.with_statement(format!(
        "There are {cell}s 0 to {}, written in that order. Each is empty (_) or holds one \
         {checker}, of type R or type B.\n\n\
         Now:\n{start}\n\n\
         Goal:\n{goal}\n\n\
         Rules:\n\
         - A move takes one {checker} from its {cell} to an empty {cell}. Type R goes only to a \
         higher number, and type B only to a lower one.\n\
         - In a short move, the two numbers differ by 1.\n\
         - In a long move they differ by 2, and the {cell} between them must hold a {checker} of \
         the other type, which stays where it is. There is no other kind of move.\n\
         - The types need not take turns.\n\
         - When the moves are done, every {cell} must be exactly as in the goal.",
        puzzle.start.cells - 1,
    ))
}
