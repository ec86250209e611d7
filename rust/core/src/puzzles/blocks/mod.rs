//! Blocks World on three stacks.

mod disguise;
mod generate;
mod instance;
mod name;
mod rules;
mod solve;

use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::cell::{Cell, Variant};
use crate::disguise::{Disguise, Nouns};
use crate::error::Result;
use crate::fields::{Fields, invalid};
use crate::info::{Facts, Freshness, Info};
use crate::moves::MovePuzzle;
use crate::puzzle::{Puzzle, Sampler, Size};
pub use instance::Blocks;
use instance::{MAX_BLOCKS, Route, Stacks};
use name::Name;

impl Blocks {
    fn lettered(start: Stacks, goal: Stacks) -> Self {
        let count = start.iter().map(Vec::len).sum::<usize>() as u8;
        let names = (0..count).map(Name::lettered).collect();
        Self { names, start, goal, optimum: OnceLock::new() }
    }

    fn classic(count: u8) -> Self {
        let half = count.div_ceil(2);
        let start = [(0..half).collect(), (half..count).collect(), Vec::new()];
        let mut left: Stacks = start.clone();
        let tower = (0..half).flat_map(|_| [left[1].pop(), left[0].pop()]).flatten().collect();
        Self::lettered(start, [tower, Vec::new(), Vec::new()])
    }

    fn name(&self, block: u8) -> Name {
        self.names[usize::from(block)]
    }
}

impl Puzzle for Blocks {
    const INFO: Info = Info {
        name: "blocks",
        description: "Blocks World: rearrange three stacks of blocks, moving one top block at a \
            time. The level is the number of blocks.",
        levels: 2..=MAX_BLOCKS as u32,
        classic_levels: Some(2..=MAX_BLOCKS as u32),
        parameters: &[],
        freshness: Freshness::Instance {
            recipe: "Build each goal stack from the bottom, digging out one block at a time.",
        },
        facts: Facts::USUAL,
        generator_version: 1,
        prompt_version: 1,
        grader_version: 2,
        algorithm: Some(
            "This algorithm solves the puzzle from any position. Carry it out by hand.\n\n\
             A block is settled when it and every block under it are as in the goal.\n\n\
             for each stack T, and each block X of T in the goal, from the bottom up:\n\
             \x20   if X is settled: go on to the next block\n\
             \x20   if X is in stack T:\n\
             \x20       call the other two stacks S and U\n\
             \x20       move the blocks above X, one at a time, to U\n\
             \x20       move X to S\n\
             \x20   else:\n\
             \x20       call the stack that X is in S, and the third stack U\n\
             \x20       move the blocks above X, one at a time, to U\n\
             \x20   move the blocks of T that are not settled, one at a time, to U\n\
             \x20   move X to T",
        ),
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        let (level, classic) = (cell.level, Self::classic(cell.level as u8));
        if cell.variant == Variant::Classic {
            return Ok(Sampler::only(classic));
        }
        let classic = classic.canonical();
        Ok(Sampler::new(move |rng| Ok(generate::draw(level, &classic, rng))))
    }

    fn fresh_size(level: u32) -> Size {
        generate::size(level)
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        fields.allow(&["start", "goal"])?;
        let (start, goal) = (read_stacks(fields, "start")?, read_stacks(fields, "goal")?);
        let (names, in_goal) = (start.concat(), goal.concat());
        if in_goal.len() != names.len() || !in_goal.iter().all(|name| names.contains(name)) {
            return Err(invalid(
                "goal",
                &format!("made of the same {} blocks as start", names.len()),
            ));
        }
        if start == goal {
            return Err(invalid("goal", "different from start"));
        }
        let index = |name| names.iter().position(|&known| known == name).map(|index| index as u8);
        let [start, goal] = [start, goal]
            .map(|stacks| stacks.map(|stack| stack.into_iter().filter_map(index).collect()));
        Ok(Self { names, start, goal, optimum: OnceLock::new() })
    }

    fn to_json(&self) -> Value {
        let names = |stack: &Vec<u8>| stack.iter().map(|&it| self.name(it).to_string()).collect();
        let lists = |stacks: &Stacks| -> [Vec<String>; 3] { stacks.each_ref().map(names) };
        json!({"start": lists(&self.start), "goal": lists(&self.goal)})
    }

    fn level(&self) -> u32 {
        self.names.len() as u32
    }

    fn statement(&self) -> String {
        format!(
            "Solve this Blocks World puzzle. There are {} blocks and three stacks, numbered 0, 1 \
             and 2. Each stack is listed from its bottom block to its top block.\n\n\
             Start:\n{}\n\n\
             Goal:\n{}\n\n\
             Rules:\n\
             - A move takes the top block of one stack and puts it on top of a different stack, \
             which may be empty.\n\
             - Any block may be put on any other, and there is no place but the three stacks.\n\
             - After the last move, every stack must be exactly as in the goal.",
            self.level(),
            self.show(&self.start),
            self.show(&self.goal),
        )
    }

    fn disguise(&self, nouns: &Nouns) -> Option<Disguise> {
        Some(disguise::write(self, nouns))
    }

    fn disguised_words(&self) -> &'static [&'static str] {
        &["block", "stack"]
    }

    /// Under the best order of the stacks: the start's heights, and where each block ends.
    fn canonical(&self) -> Vec<u8> {
        let encode = |(first, second): Route| {
            let order = [first, second, 3 - first - second];
            let mut renamed = [0; MAX_BLOCKS];
            for (name, &block) in (0..).zip(order.iter().flat_map(|&stack| &self.start[stack])) {
                renamed[usize::from(block)] = name;
            }
            let heights = order.map(|stack| [self.start[stack].len(), self.goal[stack].len()]);
            let goal = order.iter().flat_map(|&stack| &self.goal[stack]);
            let heights = heights.as_flattened().iter().map(|&height| height as u8);
            heights.chain(goal.map(|&block| renamed[usize::from(block)])).collect()
        };
        solve::ROUTES.into_iter().map(encode).min().unwrap_or_default()
    }
}

fn read_stacks(fields: &Fields, field: &str) -> Result<[Vec<Name>; 3]> {
    let expected =
        format!("three lists of block names, each of 1 to {} letters or digits", name::MAX_LENGTH);
    let lists: [Vec<String>; 3] = fields.required(field, &expected)?;
    let parse = |list: Vec<String>| list.iter().map(|text| Name::parse(text)).collect();
    let [Some(first), Some(second), Some(third)] = lists.map(parse) else {
        return Err(invalid(field, &expected));
    };
    let stacks: [Vec<Name>; 3] = [first, second, third];
    let names = stacks.concat();
    if !(2..=MAX_BLOCKS).contains(&names.len()) {
        return Err(invalid(
            field,
            &format!("made of 2 to {MAX_BLOCKS} blocks, not {}", names.len()),
        ));
    }
    match (1..names.len()).find(|&at| names[..at].iter().any(|name| name.matches(names[at]))) {
        Some(at) => Err(invalid(field, &format!("free of repeats, but has {} twice", names[at]))),
        None => Ok(stacks),
    }
}
