//! The same task, as lists that must stay in falling order.

use super::instance::Hanoi;
use super::write;
use crate::disguise::{Disguise, Glossary, Nouns};

pub fn write(puzzle: &Hanoi, [disk, peg, ..]: &Nouns) -> Disguise {
    let within = format!("in {peg}");
    let glossary = Glossary::new(&[
        ("disk", disk),
        ("peg", peg),
        ("top", "last"),
        ("on peg", &within),
        ("on", "after"),
    ]);
    let [start, goal] = [puzzle.start, puzzle.goal].map(|it| glossary.reword(&write::pegs(&it)));
    glossary.with_statement(format!(
        "A {peg} is a list of {disk}s. There are {peg}s 0, 1 and 2, and each {disk} is known by \
         its number, from 1 to {}.\n\n\
         Now:\n{start}\n\n\
         Goal:\n{goal}\n\n\
         Rules:\n\
         - A move removes the last {disk} of one {peg} and adds it to the end of a different \
         {peg}.\n\
         - A {disk} may be added only to an empty {peg}, or after a {disk} with a higher number.\n\
         - When the moves are done, every {peg} must be exactly as in the goal.",
        puzzle.disks,
    ))
}
