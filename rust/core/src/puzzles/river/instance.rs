//! An instance, and the types that its parts share.

use std::sync::OnceLock;

use super::people::{Group, Pairs, Person};
use crate::error::Result;

pub const MAX_PAIRS: usize = 10;

pub const MAX_CAPACITY: u32 = 2 * MAX_PAIRS as u32;

/// For each actor, the agents who are their rivals.
pub type Rivals = [Pairs; MAX_PAIRS];

#[derive(Clone)]
pub struct River {
    pub pairs: u32,
    pub capacity: u32,
    pub rivals: Rivals,
    pub rowers: Group,
    pub may_be_impossible: bool,
    pub length: OnceLock<Result<Option<u32>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Banks {
    pub left: Group,
    pub boat_is_left: bool,
}

#[derive(Clone, PartialEq)]
pub struct Move {
    /// Sorted, as their order means nothing.
    pub people: Vec<Person>,
    /// The direction, where a sentence states one.
    pub to_left: Option<bool>,
}
