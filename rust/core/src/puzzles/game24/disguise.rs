//! The same task, as things that merge until one is left.

use super::instance::{Game24, listed};
use crate::disguise::{Disguise, Glossary, Nouns};

pub fn write(puzzle: &Game24, [number, target, ..]: &Nouns) -> Disguise {
    let glossary =
        Glossary::new(&[("number", number), ("target", target), ("expression", "formula")]);
    glossary.with_statement(format!(
        "Each {number} has a worth. You hold one {number} for each of these worths: {}. The \
         {target} is a {number} worth {}. Make the {target} out of all that you hold.\n\n\
         Rules:\n\
         - Any two {number}s, worth x and y, can be merged into one, worth x + y, x - y, x * y or \
         x / y, as you choose. The two are then gone.\n\
         - A worth is exact, and may be a fraction or below zero. In x / y, y may not be zero.\n\
         - Nothing else changes a worth, and there are no other {number}s.\n\
         - In the end you must hold the {target} and nothing else.\n\
         - Write all your merges as a single formula, with brackets for their order. It holds each \
         listed worth exactly as often as it is listed, and otherwise only +, -, * and /.",
        listed(&puzzle.numbers),
        puzzle.target,
    ))
}
