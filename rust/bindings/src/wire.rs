//! Verdicts as the messages of `protos/unseen/v1`. Filling those from Python takes longer than
//! grading a short reply.

use prost::Message;
use pyo3::prelude::*;
use unseen_core::verdict::Metric;

use crate::verdict;

include!(concat!(env!("OUT_DIR"), "/unseen.v1.rs"));

impl From<&verdict::Verdict> for Verdict {
    fn from(verdict::Verdict(verdict): &verdict::Verdict) -> Self {
        let entry = |&(name, metric): &(&str, Metric)| match metric {
            Metric::Count(count) => (name.to_owned(), count as f64),
            Metric::Share(share) => (name.to_owned(), share),
        };
        Self {
            solved: verdict.is_solved(),
            outcome: verdict.outcome.name().to_owned(),
            first_error: verdict.first_error.map(u32::cast_signed),
            valid_steps: verdict.valid_steps.cast_signed(),
            reason: verdict.reason.to_owned(),
            message: verdict.message.to_string(),
            found_by: verdict.found_by.map(|how| how.name().to_owned()),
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
        verdict: Some((&found.verdict).into()),
    };
    let candidates = candidates.iter().map(Py::get).map(candidate).collect();
    let verdict = Verdict::from(verdict);
    let alone = verdict.encode_to_vec();
    (Grading { verdict: Some(verdict), candidates, search_json }.encode_to_vec(), alone)
}
