use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// A bad name, level, parameter or instance. The text names the field and what is allowed.
    Input(String),
    /// A search ran out of nodes, which proves nothing.
    Budget(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    /// `goal` completes "ran out of its node budget while …".
    pub fn budget(goal: &str) -> Self {
        Self::Budget(format!("the search ran out of its node budget while {goal}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(message) | Self::Budget(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Error {}

/// Quotes someone else's text for a message: escaped, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
