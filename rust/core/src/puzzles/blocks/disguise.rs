//! The same task, as lists that change only at their ends.

use super::instance::Blocks;
use crate::disguise::{Disguise, Glossary, Nouns};
use crate::moves::MovePuzzle;

pub fn write(puzzle: &Blocks, [block, stack, ..]: &Nouns) -> Disguise {
    let within = format!("in {stack}");
    let glossary = Glossary::new(&[
        ("block", block),
        ("on stack", &within),
        ("stack", stack),
        ("top", "last"),
    ]);
    let [start, goal] = [&puzzle.start, &puzzle.goal].map(|it| glossary.reword(&puzzle.show(it)));
    glossary.with_statement(format!(
        "A {stack} is a list of {block}s, in which order matters. There are {stack}s 0, 1 and 2, \
         and {} {block}s, each known by its name.\n\n\
         Now:\n{start}\n\n\
         Goal:\n{goal}\n\n\
         Rules:\n\
         - A move removes the last {block} of one {stack} and adds it to the end of a different \
         {stack}, which may be empty.\n\
         - Any {block} may come after any other, and a {block} can be nowhere but in one of the \
         three {stack}s.\n\
         - When the moves are done, every {stack} must be exactly as in the goal.",
        puzzle.names.len(),
    ))
}
