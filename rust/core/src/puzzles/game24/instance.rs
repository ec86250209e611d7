//! An instance, and the types that its parts share.

use std::fmt::{Display, Write};

use super::expression::Expression;
use super::ratio::{Op, Ratio};

pub const MAX_NUMBER: u32 = 1_000_000_000;

pub const MAX_TARGET: u32 = 1_000_000_000;

#[derive(Clone)]
pub struct Game24 {
    pub numbers: Vec<u32>,
    pub target: u32,
    pub may_be_impossible: bool,
    /// What the generator has proved, so that it isn't searched for again.
    pub solvable: Option<bool>,
}

pub fn listed(values: impl IntoIterator<Item: Display>) -> String {
    let mut text = String::with_capacity(32);
    for value in values {
        let comma = if text.is_empty() { "" } else { ", " };
        write!(text, "{comma}{value}").expect("a String takes any text");
    }
    text
}

#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Expression(Expression),
    /// The reply itself says that it misses the target, as with `≠`.
    Denied(Expression),
    /// As it was written, with the rule that it breaks.
    Forbidden(Fault, Box<str>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Operation,
    Decimal,
    /// Too long a number, or too many, for any instance.
    Numbers,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    pub left: Ratio,
    pub op: Op,
    pub right: Ratio,
    /// As stated, so it may be wrong.
    pub result: Option<Ratio>,
}
