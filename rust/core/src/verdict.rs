//! What grading says about a reply.

use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Solved,
    Illegal,
    Wrong,
    Abbreviated,
    Truncated,
    Malformed,
    NoAnswer,
    Refused,
}

impl Outcome {
    pub const ALL: [Self; 8] = [
        Self::Solved,
        Self::Illegal,
        Self::Wrong,
        Self::Abbreviated,
        Self::Truncated,
        Self::Malformed,
        Self::NoAnswer,
        Self::Refused,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Illegal => "illegal",
            Self::Wrong => "wrong",
            Self::Abbreviated => "abbreviated",
            Self::Truncated => "truncated",
            Self::Malformed => "malformed",
            Self::NoAnswer => "no_answer",
            Self::Refused => "refused",
        }
    }
}

/// How a reply's answer was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoundBy {
    Marker,
    CodeBlock,
    /// Nothing announced it: it is the last thing that looks like an answer.
    Guess,
}

impl FoundBy {
    pub const ALL: [Self; 3] = [Self::Marker, Self::CodeBlock, Self::Guess];

    pub fn name(self) -> &'static str {
        match self {
            Self::Marker => "marker",
            Self::CodeBlock => "code_block",
            Self::Guess => "guess",
        }
    }
}

pub type Metrics = Vec<(&'static str, Metric)>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Metric {
    Count(u64),
    Share(f64),
}

/// A rule that one step breaks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// A stable code, listed in docs/grading.md.
    pub reason: &'static str,
    /// Completes "move 12 …", as in "puts disk 3 on disk 1".
    pub predicate: String,
    /// Which of the instance's drawn rules it is, counting from 0.
    pub drawn_rule: Option<usize>,
}

impl Violation {
    #[cold]
    pub fn new(reason: &'static str, predicate: impl Into<String>) -> Self {
        Self { reason, predicate: predicate.into(), drawn_rule: None }
    }

    pub fn of_drawn_rule(self, index: usize) -> Self {
        Self { drawn_rule: Some(index), ..self }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub outcome: Outcome,
    /// A stable code, listed in docs/grading.md.
    pub reason: &'static str,
    pub message: Cow<'static, str>,
    /// Set exactly when the outcome is `Illegal`. It counts from 1.
    pub first_error: Option<u32>,
    pub valid_steps: u32,
    pub metrics: Metrics,
    /// None where no answer was found.
    pub found_by: Option<FoundBy>,
}

impl Verdict {
    pub fn new(
        outcome: Outcome,
        reason: &'static str,
        message: impl Into<Cow<'static, str>>,
    ) -> Self {
        let message = message.into();
        Self {
            outcome,
            reason,
            message,
            first_error: None,
            valid_steps: 0,
            metrics: Vec::new(),
            found_by: None,
        }
    }

    pub fn solved(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Outcome::Solved, "solved", message)
    }

    /// `step` counts from 1, and the steps before it were legal.
    pub fn illegal(step: u32, reason: &'static str, message: impl Into<Cow<'static, str>>) -> Self {
        Self { first_error: Some(step), ..Self::new(Outcome::Illegal, reason, message) }
            .after(step - 1)
    }

    pub fn after(self, valid_steps: u32) -> Self {
        Self { valid_steps, ..self }
    }

    pub fn with(mut self, name: &'static str, metric: Metric) -> Self {
        self.metrics.push((name, metric));
        self
    }

    /// Adds the answer's length in steps, and the optimum where it is proved.
    pub fn with_length(mut self, length: usize, optimal: Option<u32>) -> Self {
        if self.metrics.is_empty() {
            self.metrics = Vec::with_capacity(3);
        }
        let verdict = self.with("length", Metric::Count(length as u64));
        match optimal {
            Some(optimal) => verdict.with("optimal_length", Metric::Count(optimal.into())),
            None => verdict,
        }
    }

    pub fn is_solved(&self) -> bool {
        self.outcome == Outcome::Solved
    }
}
