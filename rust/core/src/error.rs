use std::fmt;
use std::sync::Arc;

/// An error of the program that runs plug-ins, on its way back there.
pub type HostError = Arc<dyn std::error::Error + Send + Sync>;

#[derive(Debug, Clone)]
pub enum Error {
    /// A bad name, level, parameter or instance. The text names the field and what is allowed.
    Input(String),
    /// A search ran out of nodes, which proves nothing.
    Budget(String),
    /// A plug-in failed, which says nothing of the reply.
    Plugin(HostError),
    /// The user stopped a plug-in.
    Interrupted(HostError),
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
        match self {
            Self::Input(message) | Self::Budget(message) => f.write_str(message),
            Self::Plugin(error) | Self::Interrupted(error) => error.fmt(f),
        }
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
