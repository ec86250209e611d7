//! The same task, as things that are sent back and forth between two sets.

use super::instance::River;
use super::people::{Group, Person};
use crate::disguise::{Disguise, Glossary, Nouns};
use crate::moves::listed;

pub fn write(puzzle: &River, [actor, agent, bank, boat, rival, rower]: &Nouns) -> Disguise {
    let River { pairs, capacity, .. } = puzzle;
    let rivals = if puzzle.has_classic_rivals() {
        format!("The {rival}s of a {actor} are all the {agent}s but its own.")
    } else {
        let line = |(one, rivals): (Person, Group)| match rivals.count() {
            0 => format!("\n- {one} has no {rival}s"),
            _ => format!("\n- {one} has the {rival}s: {}", listed(rivals.persons())),
        };
        let lines: String = puzzle.rivalries().map(line).collect();
        format!("These {agent}s, and no others, are the {rival}s of each {actor}:{lines}")
    };
    let rowers = match puzzle.rowers.count() {
        0 => format!("No unit has a {rower}."),
        count if count == 2 * pairs => format!("Every unit has a {rower}."),
        _ => format!("Only these units have a {rower}: {}.", listed(puzzle.rowers.persons())),
    };
    let [first, second] = [1, 2].map(|number| format!("{bank} {number}"));
    let glossary = Glossary::new(&[
        ("the left bank", &first),
        ("left bank", &first),
        ("the right bank", &second),
        ("right bank", &second),
        ("boat", boat),
        ("rival", rival),
        ("nobody who can row", &format!("no unit with a {rower}")),
        ("nobody", "nothing"),
        ("who", "which"),
        ("person", "unit"),
        ("people", "units"),
        ("crossing", "move"),
    ]);
    glossary.with_statement(format!(
        "There are two kinds of unit: {pairs} {actor}s, a_1 to a_{pairs}, and {pairs} {agent}s, \
         A_1 to A_{pairs}. A {actor}'s own {agent} is the one with the same number. Upper and \
         lower case matter. Units are kept in {first} or {second}, and a {boat} takes them from \
         one to the other. At first the {boat} and all the units are at {first}.\n\n\
         {rivals}\n\n\
         {rowers}\n\n\
         Rules:\n\
         - In a move, the {boat} goes from the {bank} where it is to the other one. So the first \
         move goes from {first} to {second}, and the direction then alternates.\n\
         - The {boat} takes at least 1 unit and at most {capacity}, all from the {bank} it leaves. \
         At least one of them must have a {rower}.\n\
         - A {actor} may not be with any of its {rival}s unless its own {agent} is there too. This \
         holds in the {boat} during each move, and in both {bank}s after it. Units that have just \
         moved count as being in the {bank} they reach, even if they go straight back.\n\
         - The goal is to have every unit in {second} when the moves are done."
    ))
}
