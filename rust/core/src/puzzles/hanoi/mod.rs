//! Tower of Hanoi, between any two legal positions.

mod disguise;
mod generate;
mod instance;
mod rules;
mod solve;
mod write;

use serde_json::{Value, json};

use crate::cell::{Cell, Variant};
use crate::disguise::{Disguise, Nouns};
use crate::error::{Error, Result};
use crate::fields::{Fields, invalid};
use crate::info::{Facts, Freshness, Info, Kind, Parameter};
use crate::puzzle::{Puzzle, Sampler, Size};
use generate::Pairs;
pub use instance::Hanoi;
use instance::{MAX_DISKS, Pegs, bottom_up};

impl Puzzle for Hanoi {
    const INFO: Info = Info {
        name: "hanoi",
        description: "Tower of Hanoi: move disks between three pegs, never a larger one onto a \
            smaller one. The level is the number of disks.",
        levels: 1..=MAX_DISKS,
        classic_levels: Some(1..=MAX_DISKS),
        parameters: &[Parameter {
            name: "length",
            kind: Kind::Integer(1, (1 << MAX_DISKS) - 1),
            description: "The exact length of the shortest solution, up to 2^level - 1. By \
                default it is at least 2^(level - 1).",
        }],
        freshness: Freshness::Instance {
            recipe: "Move the largest misplaced disk, having gathered the smaller ones on the spare peg.",
        },
        facts: Facts { length_parameter: Some("length"), ..Facts::USUAL },
        generator_version: 1,
        prompt_version: 1,
        grader_version: 2,
        algorithm: Some(
            "This algorithm solves the puzzle from any position. Carry it out by hand.\n\n\
             bring(k, target):  # gathers disks 1 to k on peg target\n\
             \x20   if k == 0: return\n\
             \x20   if disk k is not on peg target:\n\
             \x20       spare = the peg that is neither target nor the one disk k is on\n\
             \x20       bring(k - 1, spare)\n\
             \x20       move disk k to peg target\n\
             \x20   bring(k - 1, target)\n\n\
             for k from the largest disk down to 1:\n\
             \x20   if disk k is not on its goal peg:\n\
             \x20       spare = the peg that is neither its goal peg nor the one it is on\n\
             \x20       bring(k - 1, spare)\n\
             \x20       move disk k to its goal peg",
        ),
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        cell.fresh_only(&["length"])?;
        let disks = cell.level;
        let all = (1 << disks) - 1;
        if cell.variant == Variant::Classic {
            return Ok(Sampler::only(Self { disks, start: [all, 0, 0], goal: [0, 0, all] }));
        }
        let pairs = match cell.integer("length") {
            None => Pairs::far_apart(disks),
            Some(length) if length <= all => Pairs::new(disks, length, length),
            Some(length) => {
                return Err(Error::input(format!(
                    "parameter length must be from 1 to {all} at level {disks}, not {length}"
                )));
            }
        };
        let size = Size::Exact(pairs.count().into());
        Ok(Sampler::new(move |rng| Ok(pairs.draw(rng))).sized(size))
    }

    fn fresh_size(level: u32) -> Size {
        Size::Exact(Pairs::far_apart(level).count().into())
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        fields.allow(&["start", "goal"])?;
        let (start, goal) = (read_pegs(fields, "start")?, read_pegs(fields, "goal")?);
        let disks = start.iter().sum::<u32>().count_ones();
        if goal.iter().sum::<u32>().count_ones() != disks {
            return Err(invalid("goal", &format!("made of the same {disks} disks as start")));
        }
        if start == goal {
            return Err(invalid("goal", "different from start"));
        }
        Ok(Self { disks, start, goal })
    }

    fn to_json(&self) -> Value {
        let lists = |pegs: Pegs| pegs.map(|peg| bottom_up(peg).collect::<Vec<_>>());
        json!({"start": lists(self.start), "goal": lists(self.goal)})
    }

    fn level(&self) -> u32 {
        self.disks
    }

    fn statement(&self) -> String {
        format!(
            "Solve this Tower of Hanoi puzzle. There are three pegs, numbered 0, 1 and 2. The \
             disks are numbered by size from 1, the smallest, to {}. Each peg is listed from its \
             bottom disk to its top disk.\n\n\
             Start:\n{}\n\n\
             Goal:\n{}\n\n\
             Rules:\n\
             - A move takes the top disk of one peg and puts it on top of a different peg.\n\
             - A disk may never be put on a smaller disk.\n\
             - After the last move, every peg must be exactly as in the goal.",
            self.disks,
            write::pegs(&self.start),
            write::pegs(&self.goal),
        )
    }

    fn disguise(&self, nouns: &Nouns) -> Option<Disguise> {
        Some(disguise::write(self, nouns))
    }

    fn disguised_words(&self) -> &'static [&'static str] {
        &["disk", "peg"]
    }

    fn canonical(&self) -> Vec<u8> {
        let mut pegs = [0, 1, 2].map(|peg| [self.start[peg], self.goal[peg]]);
        pegs.sort_unstable();
        pegs.as_flattened().iter().flat_map(|disks| disks.to_le_bytes()).collect()
    }
}

fn read_pegs(fields: &Fields, name: &str) -> Result<Pegs> {
    let lists: [Vec<u32>; 3] = fields.required(name, "three lists of disk numbers")?;
    let mut disks = lists.concat();
    disks.sort_unstable();
    let count = disks.len() as u32;
    if !(1..=MAX_DISKS).contains(&count) || !disks.into_iter().eq(1..=count) {
        let expected = format!("the disks 1 to N, each once, with N from 1 to {MAX_DISKS}");
        return Err(invalid(name, &expected));
    }
    if let Some(pair) = lists.iter().flat_map(|peg| peg.windows(2)).find(|pair| pair[0] < pair[1]) {
        let (under, over) = (pair[0], pair[1]);
        let expected = format!("legal, listed bottom to top, but has disk {over} on disk {under}");
        return Err(invalid(name, &expected));
    }
    Ok(lists.map(|peg| peg.iter().map(|disk| 1 << (disk - 1)).sum()))
}
