//! The words in which providers say that something other than the model ended a reply.

use crate::verdict::Outcome;

const CAPS: [&str; 7] = [
    "length",
    "max_tokens",
    "max_output_tokens",
    "model_length",                  // Mistral: the context is full.
    "model_context_window_exceeded", // Anthropic: the same.
    "error_limit",                   // Cohere: the same.
    "reasoning_deadline_exceeded",   // OpenAI: a cap in time.
];
const FILTERS: [&str; 11] = [
    "content_filter",
    "refusal",
    // Gemini
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
    "spii",
    // Bedrock
    "content_filtered",
    "guardrail_intervened",
    "sensitive",   // GLM
    "error_toxic", // Cohere
];

/// Why a reply was stopped before the model had finished it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    TokenCap,
    /// Our own strategies' cap on a sample.
    Budget,
    Filter,
}

impl Stop {
    pub fn of(finish_reason: &str) -> Option<Self> {
        // Gemini's compatible endpoint adds a detail, as in "content_filter: RECITATION".
        let word = finish_reason.split(':').next()?.trim();
        let among = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(word));
        if among(&CAPS) {
            Some(Self::TokenCap)
        } else if among(&FILTERS) {
            Some(Self::Filter)
        } else {
            (word == "budget").then_some(Self::Budget)
        }
    }

    /// The one finish reason that stands for all of its kind.
    pub fn finish_reason(self) -> &'static str {
        match self {
            Self::TokenCap => "length",
            Self::Budget => "budget",
            Self::Filter => "content_filter",
        }
    }

    /// The outcome, reason code and message of a reply that doesn't pass.
    pub(crate) fn finding(self) -> (Outcome, &'static str, &'static str) {
        match self {
            Self::TokenCap => (Outcome::Truncated, "token_cap", "the reply hit the token cap"),
            Self::Budget => (
                Outcome::Truncated,
                "budget_spent",
                "the strategy used up its calls, tokens or states",
            ),
            Self::Filter => {
                (Outcome::Refused, "provider_refused", "the provider's filter stopped the reply")
            }
        }
    }
}
