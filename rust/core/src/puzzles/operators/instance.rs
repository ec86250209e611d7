//! An instance, and the types that its parts share.

use std::sync::Arc;

use super::formula::Formula;

#[derive(Clone)]
pub struct Operator {
    pub name: Arc<str>,
    /// The formula as the instance spells it.
    pub text: String,
    pub formula: Formula,
}

#[derive(Clone)]
pub struct Operators {
    pub numbers: Vec<i64>,
    pub target: i64,
    /// In the order of their names.
    pub operators: Vec<Operator>,
    pub modulus: Option<i64>,
    pub planted: Option<Vec<Move>>,
}

#[derive(Clone, PartialEq)]
pub struct Move {
    pub a: i64,
    pub operator: Arc<str>,
    pub b: i64,
}
