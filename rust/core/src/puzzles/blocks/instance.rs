//! An instance, and the types that its parts share.

use std::sync::OnceLock;

use super::name::Name;

/// A move, as the stack it leaves and the stack it goes to.
pub type Route = (usize, usize);

pub const MAX_BLOCKS: usize = 40;

/// Indices into the names, bottom to top.
pub type Stacks = [Vec<u8>; 3];

#[derive(Clone)]
pub struct Blocks {
    pub names: Vec<Name>,
    pub start: Stacks,
    pub goal: Stacks,
    pub optimum: OnceLock<Option<u32>>,
}

pub fn shift(stacks: &mut Stacks, (from, to): Route) {
    let block = stacks[from].pop();
    stacks[to].extend(block);
}
