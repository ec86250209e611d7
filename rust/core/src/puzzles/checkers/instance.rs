//! An instance, and the types that its parts share.

use std::sync::OnceLock;

use super::row::Row;

pub const MAX_CHECKERS: u32 = 15;

#[derive(Clone)]
pub struct Checkers {
    pub start: Row,
    pub goal: Row,
    pub optimum: OnceLock<Option<u32>>,
}
