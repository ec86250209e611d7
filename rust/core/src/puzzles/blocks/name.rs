//! The names of blocks, stored inline so that a move allocates nothing.

use std::fmt::{self, Write};

pub const MAX_LENGTH: usize = 12;

/// ASCII letters and digits, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name([u8; MAX_LENGTH]);

impl Name {
    pub fn parse(text: &str) -> Option<Self> {
        let mut name = [0; MAX_LENGTH];
        name.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        let is_word = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_word.then_some(Self(name))
    }

    /// A to Z, then AA, AB and so on.
    pub fn lettered(index: u8) -> Self {
        let (mut name, last) = ([0; MAX_LENGTH], b'A' + index % 26);
        name[..2].copy_from_slice(&if index < 26 { [last, 0] } else { [b'@' + index / 26, last] });
        Self(name)
    }

    /// Whether the two differ at most in case.
    pub fn matches(self, other: Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = self.0.into_iter().take_while(|&byte| byte != 0);
        letters.try_for_each(|byte| f.write_char(byte.into()))
    }
}
