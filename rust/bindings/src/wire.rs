//! Verdicts as the messages of `protos/unseen/v1`. Filling those from Python takes longer than
//! grading a short reply.

use std::collections::BTreeMap;

use prost::Message;
use pyo3::prelude::*;
use unseen_core::verdict::Metric;

use crate::verdict;

#[derive(Message)]
struct Verdict {
    #[prost(bool, tag = 1)]
    solved: bool,
    #[prost(string, tag = 2)]
    outcome: String,
    #[prost(uint32, optional, tag = 3)]
    first_error: Option<u32>,
    #[prost(uint32, tag = 4)]
    valid_steps: u32,
    #[prost(string, tag = 5)]
    reason: String,
    #[prost(string, tag = 6)]
    message: String,
    #[prost(btree_map = "string, double", tag = 7)]
    metrics: BTreeMap<String, f64>,
}

#[derive(Message)]
struct Candidate {
    #[prost(double, tag = 1)]
    position: f64,
    #[prost(message, required, tag = 2)]
    verdict: Verdict,
}

#[derive(Message)]
struct Grading {
    #[prost(message, required, tag = 1)]
    verdict: Verdict,
    #[prost(message, repeated, tag = 2)]
    candidates: Vec<Candidate>,
    #[prost(string, tag = 3)]
    search_json: String,
}

impl From<&verdict::Verdict> for Verdict {
    fn from(verdict::Verdict(verdict): &verdict::Verdict) -> Self {
        let entry = |&(name, metric): &(&str, Metric)| match metric {
            Metric::Count(count) => (name.to_owned(), count as f64),
            Metric::Share(share) => (name.to_owned(), share),
        };
        Self {
            solved: verdict.is_solved(),
            outcome: verdict.outcome.name().to_owned(),
            first_error: verdict.first_error,
            valid_steps: verdict.valid_steps,
            reason: verdict.reason.to_owned(),
            message: verdict.message.to_string(),
            metrics: verdict.metrics.iter().map(entry).collect(),
        }
    }
}

/// A serialised `Grading`, and its `Verdict` alone.
#[pyfunction]
pub fn encode_grading(
    verdict: &verdict::Verdict,
    candidates: Vec<Py<verdict::Candidate>>,
    search_json: String,
) -> (Vec<u8>, Vec<u8>) {
    let candidate = |found: &verdict::Candidate| Candidate {
        position: found.position,
        verdict: (&found.verdict).into(),
    };
    let candidates = candidates.iter().map(Py::get).map(candidate).collect();
    let grading = Grading { verdict: verdict.into(), candidates, search_json };
    (grading.encode_to_vec(), grading.verdict.encode_to_vec())
}
