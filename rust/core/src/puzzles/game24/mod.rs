//! Game of 24, with any numbers and any target.

mod check;
mod disguise;
mod expression;
mod form;
mod generate;
mod instance;
mod ratio;
mod read;
mod sieve;
mod solve;
mod steps;
mod values;

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::cell::Cell;
use crate::disguise::{Disguise, Nouns};
use crate::error::Result;
use crate::fields::{Fields, invalid};
use crate::info::{Facts, Freshness, Info};
use crate::puzzle::{Puzzle, Sampler, Size};
pub use instance::Game24;
use instance::{MAX_NUMBER, MAX_TARGET, listed};
use ratio::Ratio;
use solve::Solver;

const LEVELS: RangeInclusive<u32> = 3..=7;
/// Counting stops here, as one more solution no longer makes an item easier.
const MANY_SOLUTIONS: usize = 64;

/// The most that the numbers, each plus one, may multiply to. Times the target it fits an `i128`,
/// which is what [`Ratio`] needs.
const MAX_WEIGHT: u128 = 10_u128.pow(29);
const _: () = assert!(MAX_WEIGHT * (MAX_TARGET as u128 + 1) < i128::MAX as u128);

impl Game24 {
    fn values(&self) -> Vec<Ratio> {
        self.numbers.iter().map(|&number| number.into()).collect()
    }

    fn has_solution(&self) -> bool {
        self.solvable.unwrap_or_else(|| solve::reaches(&self.values(), self.target.into()))
    }
}

impl Puzzle for Game24 {
    const INFO: Info = Info {
        name: "game24",
        description: "Game of 24: make a target from some numbers, each used once, with + - * / \
            and brackets. The level is how many numbers there are.",
        levels: LEVELS,
        classic_levels: Some(4..=4),
        parameters: generate::PARAMETERS,
        freshness: Freshness::Instance {
            recipe: "Combine two numbers at a time, working back from the factors of the target.",
        },
        facts: Facts::USUAL,
        generator_version: 1,
        prompt_version: 1,
        grader_version: 2,
        algorithm: Some(
            "This algorithm finds a solution whenever there is one. Carry it out by hand.\n\n\
             search(numbers):\n\
             \x20   if one number is left: succeed if it is the target, or else fail\n\
             \x20   for each pair a, b of the numbers:\n\
             \x20       for each result of a + b, a - b, b - a, a * b, a / b, b / a:\n\
             \x20           if search(the other numbers and that result) succeeds: succeed\n\
             \x20   fail\n\n\
             Keep fractions exact, and pass over divisions by zero. On success, put the \
             operations that led there together into one expression.",
        ),
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        generate::sampler(cell)
    }

    fn fresh_size(level: u32) -> Size {
        generate::fresh_size(level)
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        fields.allow(&["numbers", "target", "may_be_impossible"])?;
        let (fewest, most) = LEVELS.into_inner();
        let expected = format!("a list of {fewest} to {most} whole numbers from 0 to {MAX_NUMBER}");
        let numbers: Vec<u32> = fields.required("numbers", &expected)?;
        if !LEVELS.contains(&(numbers.len() as u32)) || numbers.iter().any(|&n| n > MAX_NUMBER) {
            return Err(invalid("numbers", &expected));
        }
        let weights = numbers.iter().map(|&number| u128::from(number) + 1);
        if weights.fold(1, u128::saturating_mul) > MAX_WEIGHT {
            return Err(invalid("numbers", "smaller: each plus one, they may multiply to 10^29"));
        }
        let expected = format!("a whole number from 0 to {MAX_TARGET}");
        let target = fields.required("target", &expected)?;
        if target > MAX_TARGET {
            return Err(invalid("target", &expected));
        }
        let may_be_impossible = fields.optional("may_be_impossible", "true or false")?;
        Ok(Self {
            numbers,
            target,
            may_be_impossible: may_be_impossible.unwrap_or(false),
            solvable: None,
        })
    }

    fn to_json(&self) -> Value {
        let mut instance = json!({"numbers": self.numbers, "target": self.target});
        if self.may_be_impossible {
            instance["may_be_impossible"] = true.into();
        }
        instance
    }

    fn level(&self) -> u32 {
        self.numbers.len() as u32
    }

    fn statement(&self) -> String {
        format!(
            "Combine the numbers into an arithmetic expression that equals the target.\n\n\
             Numbers: {}\n\
             Target: {}\n\n\
             Rules:\n\
             - Use every number exactly as often as it is listed, and no other number.\n\
             - Use only addition (+), subtraction (-), multiplication (*), division (/) and \
             brackets.\n\
             - Division is exact, and never by zero. Values along the way may be fractions or \
             negative.\n\
             - Powers, roots, factorials, rounding, decimal points and joining digits into a \
             longer number are not allowed.",
            listed(&self.numbers),
            self.target,
        )
    }

    fn disguise(&self, nouns: &Nouns) -> Option<Disguise> {
        Some(disguise::write(self, nouns))
    }

    fn solution_count(&self) -> Option<usize> {
        Some(Solver::new(&self.values()).count(&self.numbers, self.target.into(), MANY_SOLUTIONS))
    }

    fn canonical(&self) -> Vec<u8> {
        let mut numbers = self.numbers.clone();
        numbers.sort_unstable();
        numbers.into_iter().chain([self.target]).flat_map(u32::to_le_bytes).collect()
    }
}
