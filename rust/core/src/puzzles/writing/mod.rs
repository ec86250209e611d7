//! Creative writing: a passage whose paragraphs close with given sentences.

mod check;
mod drafts;
mod grammar;
mod instance;
mod read;
mod words;

use std::fmt::Write;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::cell::Cell;
use crate::error::Result;
use crate::fields::{Fields, invalid};
use crate::grade::{self, Reply};
use crate::info::{Facts, Freshness, Info};
use crate::puzzle::{Answers, Puzzle, Sampler, Size};
use crate::reading::plain;
use instance::Ending;
pub use instance::Writing;

const LEVELS: RangeInclusive<u32> = 2..=12;
const MAX_WORDS: usize = 100;

impl Ending {
    fn new(text: String) -> Self {
        let words = words::words(&plain(&text)).map(|word| word.letters().collect()).collect();
        Self { text, words }
    }

    fn line(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Writing {
    fn new(endings: Vec<String>) -> Self {
        Self { endings: endings.into_iter().map(Ending::new).collect() }
    }

    /// False where an ending is itself markup that hides or splits a reply, such as `<think>`.
    fn can_be_passed(&self) -> Result<bool> {
        let Some(solution) = self.solve()? else { return Ok(false) };
        Ok(grade::reply(self, &Reply { text: &solution.text, ..Reply::default() })?.is_solved())
    }
}

impl Puzzle for Writing {
    const INFO: Info = Info {
        name: "writing",
        description: "Creative writing: a coherent passage whose paragraphs close with given \
            sentences. Only the endings are verified. The level is the number of paragraphs.",
        levels: LEVELS,
        classic_levels: Some(4..=4),
        parameters: &[],
        freshness: Freshness::Instance {
            recipe: "End each paragraph of any filler with its sentence.",
        },
        facts: Facts {
            rankable: false,
            judged: true,
            progress_metric: Some("endings"),
            ..Facts::USUAL
        },
        generator_version: 1,
        prompt_version: 1,
        grader_version: 2,
        algorithm: None,
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        let level = cell.level;
        let draw = move |rng: &mut _| Ok(Self::new(grammar::sentences(level as usize, rng)));
        Ok(Sampler::new(draw).sized(Self::fresh_size(level)))
    }

    fn fresh_size(level: u32) -> Size {
        Size::Estimate(grammar::lists(level as usize))
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        fields.allow(&["endings"])?;
        let (fewest, most) = LEVELS.into_inner();
        let expected =
            format!("a list of {fewest} to {most} plain sentences of 1 to {MAX_WORDS} words");
        let writing = Self::new(fields.required("endings", &expected)?);
        let fits = |ending: &Ending| (1..=MAX_WORDS).contains(&ending.words.len());
        if LEVELS.contains(&writing.level())
            && writing.endings.iter().all(fits)
            && writing.can_be_passed()?
        {
            return Ok(writing);
        }
        Err(invalid("endings", &expected))
    }

    fn to_json(&self) -> Value {
        json!({"endings": self.endings.iter().map(|ending| &ending.text).collect::<Vec<_>>()})
    }

    fn level(&self) -> u32 {
        self.endings.len() as u32
    }

    fn statement(&self) -> String {
        let count = self.endings.len();
        let mut text = format!(
            "Write a coherent passage of exactly {count} short paragraphs, which end with these \
             sentences, in this order:\n"
        );
        for (ending, number) in self.endings.iter().zip(1..) {
            write!(text, "\n{number}. {}", ending.line()).expect("a string takes any text");
        }
        text + "\n\nRules:\n\
            - Put a blank line between paragraphs.\n\
            - The last words of each paragraph must be its sentence, word for word.\n\
            - Before that sentence, each paragraph needs at least five words of its own."
    }

    fn canonical(&self) -> Vec<u8> {
        let endings: Vec<_> = self.endings.iter().map(|ending| ending.words.join(" ")).collect();
        endings.join("\n").into_bytes()
    }
}
