//! The messages of `protos/unseen/v1` as bytes. Reading and filling them a field at a time from
//! Python takes longer than grading a short reply.

use std::collections::BTreeMap;

use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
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

/// A serialised `Grading`, and a `SubmitAttemptsResponse` whose one result holds the verdict.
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
    let grading = Grading { verdict: Some(verdict.into()), candidates, search_json };
    let stored = grading.encode_to_vec();
    let results = vec![AttemptResult { verdict: grading.verdict, ..Default::default() }];
    (stored, SubmitAttemptsResponse { results }.encode_to_vec())
}

#[derive(Clone, Copy, IntoPyObject)]
pub enum Measure {
    Integer(i64),
    Double(f64),
    Length(usize),
}

/// For each field number that any of the messages has, its value in each of them, or for text its
/// length in bytes. The messages hold only text, signed integers, booleans and doubles.
#[pyfunction]
pub fn measure_fields(
    messages: Vec<PyBackedBytes>,
) -> PyResult<BTreeMap<u32, Vec<Option<Measure>>>> {
    let mut columns = BTreeMap::new();
    for (at, message) in messages.iter().enumerate() {
        let mut rest = &message[..];
        while !rest.is_empty() {
            let (number, measure) = next_field(&mut rest)
                .ok_or_else(|| PyValueError::new_err("a field is cut off, or of another kind"))?;
            columns.entry(number).or_insert_with(|| vec![None; messages.len()])[at] = Some(measure);
        }
    }
    Ok(columns)
}

fn next_field(rest: &mut &[u8]) -> Option<(u32, Measure)> {
    let (number, kind) = decode_key(rest).ok()?;
    let measure = match kind {
        WireType::Varint => Measure::Integer(decode_varint(rest).ok()?.cast_signed()),
        WireType::SixtyFourBit => {
            Measure::Double(f64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?))
        }
        WireType::LengthDelimited => {
            let length = usize::try_from(decode_varint(rest).ok()?).ok()?;
            Measure::Length(rest.split_off(..length)?.len())
        }
        _ => return None,
    };
    Some((number, measure))
}
