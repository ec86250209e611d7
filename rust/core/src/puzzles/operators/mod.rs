//! The Game of 24 with drawn arithmetic.

mod formula;
mod generate;
mod instance;
mod read;
mod rules;
mod solve;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::cell::Cell;
use crate::error::{Result, quoted};
use crate::fields::{Fields, invalid};
use crate::info::{Facts, Freshness, Info};
use crate::moves::listed;
use crate::puzzle::{Puzzle, Sampler, Size};
use formula::{Formula, LIMIT};
pub use instance::Operators;
use instance::{Move, Operator};

const MAX_NUMBERS: usize = 20;
const MAX_OPERATORS: usize = 16;

impl Operator {
    fn new(name: &str, text: String) -> Result<Self> {
        let formula = Formula::parse(&text).map_err(|fault| {
            let name = quoted(name);
            invalid("operators", &format!("valid formulas, but the one for {name} {fault}"))
        })?;
        Ok(Self { name: name.into(), text, formula })
    }

    fn definition(&self) -> String {
        let words: Vec<_> = self.text.split_ascii_whitespace().collect();
        format!("a {} b = {}", self.name, words.join(" "))
    }
}

impl Puzzle for Operators {
    const INFO: Info = Info {
        name: "operators",
        description: "Drawn operators: make a target from some numbers, each used once, with \
            operators that are invented for the item. The level is how many numbers there are.",
        levels: generate::LEVELS,
        classic_levels: None,
        parameters: &[],
        freshness: Freshness::Rules,
        facts: Facts { planted: true, has_move_limit: true, ..Facts::USUAL },
        generator_version: 1,
        prompt_version: 1,
        grader_version: 1,
        algorithm: None,
    };

    fn sampler(cell: &Cell) -> Result<Sampler<Self>> {
        let level = cell.level;
        Ok(Sampler::new(move |rng| generate::draw(level, rng)))
    }

    fn fresh_size(level: u32) -> Size {
        generate::size(level)
    }

    fn from_json(fields: &Fields) -> Result<Self> {
        fields.allow(&["numbers", "target", "operators", "modulus"])?;
        let fits = |number: &i64| (1 - LIMIT..LIMIT).contains(number);

        let expected = format!("2 to {MAX_NUMBERS} whole numbers, each under 10^15 in size");
        let numbers: Vec<i64> = fields.required("numbers", &expected)?;
        if !(2..=MAX_NUMBERS).contains(&numbers.len()) || !numbers.iter().all(fits) {
            return Err(invalid("numbers", &expected));
        }

        let expected = "a whole number from 2 to 10^15, or left out";
        let modulus: Option<i64> = fields.optional("modulus", expected)?;
        if modulus.is_some_and(|modulus| !(2..=LIMIT).contains(&modulus)) {
            return Err(invalid("modulus", expected));
        }

        let expected = match modulus {
            Some(modulus) => format!("a whole number from 0 to {}, below the modulus", modulus - 1),
            None => "a whole number under 10^15 in size".to_owned(),
        };
        let target: i64 = fields.required("target", &expected)?;
        if !modulus.map_or(fits(&target), |modulus| (0..modulus).contains(&target)) {
            return Err(invalid("target", &expected));
        }

        let operators = read_operators(fields)?;
        let puzzle = Self { numbers, target, operators, modulus, planted: None };
        read::check_names(&puzzle)?;
        Ok(puzzle)
    }

    fn to_json(&self) -> Value {
        let operators: BTreeMap<_, _> =
            self.operators.iter().map(|operator| (&*operator.name, &operator.text)).collect();
        let mut instance =
            json!({"numbers": self.numbers, "target": self.target, "operators": operators});
        if let Some(modulus) = self.modulus {
            instance["modulus"] = modulus.into();
        }
        instance
    }

    fn public_view(&self) -> Option<Self> {
        self.planted.is_some().then(|| Self { planted: None, ..self.clone() })
    }

    fn planted(&self) -> Option<Vec<Move>> {
        self.planted.clone()
    }

    fn with_planted(&self, plan: Vec<Move>) -> Option<Self> {
        Some(Self { planted: Some(plan), ..self.clone() })
    }

    fn drawn_rules(&self) -> Vec<String> {
        let reduction = self.modulus.map(|it| format!("Every result is reduced modulo {it}."));
        self.operators.iter().map(Operator::definition).chain(reduction).collect()
    }

    fn level(&self) -> u32 {
        self.numbers.len() as u32
    }

    fn statement(&self) -> String {
        let results = match self.modulus {
            Some(modulus) => format!(
                "Every result is reduced modulo {modulus} before it is put back: add or subtract \
                 a multiple of {modulus} so that it lies between 0 and {0}, inclusive. So a \
                 result of -1 becomes {0}. Later moves use the reduced number.",
                modulus - 1
            ),
            None => "A result may be negative or zero. A move is not allowed if its result is \
                10^15 or more in absolute value."
                .to_owned(),
        };
        format!(
            "Combine the numbers below, two at a time, until only the target is left.\n\n\
             Numbers at the start: {}\n\
             Target: {}\n\n\
             The operators are defined for this puzzle alone. In a definition, a is the number \
             before the operator and b is the number after it. To the right of the equals sign, \
             +, - and * are ordinary addition, subtraction and multiplication.\n{}\n\n\
             Rules:\n\
             - A move takes away any two of the numbers that are left, in the order you choose, \
             applies one operator to them, and puts back the result as a new number.\n\
             - A number that a move takes is used up. A move may take the same value twice only \
             if two copies of it are left.\n\
             - {results}\n\
             - Each operator may be used any number of times, or not at all. No other operation \
             is allowed.\n\
             - Every number must be used: after the last move, the target must be the only number \
             left.",
            listed(&self.numbers),
            self.target,
            self.operators.iter().map(Operator::definition).collect::<Vec<_>>().join("\n"),
        )
    }

    fn canonical(&self) -> Vec<u8> {
        let mut numbers = self.numbers.clone();
        numbers.sort_unstable();
        let written = |operator: &Operator| {
            let terms = operator.formula.normal_form(self.modulus).into_iter();
            listed(terms.map(|((a, b), factor)| format!("{factor} {a} {b}")))
        };
        let formulas: BTreeSet<_> = self.operators.iter().map(written).collect();
        json!([numbers, self.target, self.modulus, formulas]).to_string().into_bytes()
    }
}

fn read_operators(fields: &Fields) -> Result<Vec<Operator>> {
    let expected = format!(
        "an object of 1 to {MAX_OPERATORS} names with their formulas, like {{\"P\": \"2*a + b\"}}"
    );
    let mut formulas: BTreeMap<String, Option<String>> = fields.required("operators", &expected)?;
    // Table libraries give every row the names that any row has, filled with nulls.
    formulas.retain(|_, text| text.is_some());
    if !(1..=MAX_OPERATORS).contains(&formulas.len()) {
        return Err(invalid("operators", &expected));
    }
    formulas.into_iter().filter_map(|(name, text)| Some(Operator::new(&name, text?))).collect()
}
