//! Grading replies and thinking traces.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;
use unseen_core::reading::thinking::{self, Markers};
use unseen_core::{Error, Reply};

use crate::batch::collect;
use crate::convert::{self, Text, raise};
use crate::item::Item;
use crate::pickling::{Reduced, reduce};

/// What grading says about one reply.
#[pyclass(frozen, eq, module = "unseen", skip_from_py_object)]
#[derive(Clone)]
pub struct Verdict(pub unseen_core::verdict::Verdict);

/// One answer gets equal verdicts however it is presented.
impl PartialEq for Verdict {
    fn eq(&self, other: &Self) -> bool {
        let mut other = other.0.clone();
        other.found_by = self.0.found_by;
        self.0 == other
    }
}

#[pymethods]
impl Verdict {
    #[getter]
    fn solved(&self) -> bool {
        self.0.is_solved()
    }

    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // Calling the enum takes longer than grading a short reply.
        static MEMBERS: [PyOnceLock<Py<PyAny>>; 8] = [const { PyOnceLock::new() }; 8];
        let member = MEMBERS[self.0.outcome as usize].get_or_try_init(py, || {
            let outcomes = py.import("unseen._types")?.getattr("Outcome")?;
            outcomes.call1((self.0.outcome.name(),)).map(Bound::unbind)
        })?;
        Ok(member.bind(py).clone())
    }

    /// The 1-based step of the first illegal move.
    #[getter]
    fn first_error(&self) -> Option<u32> {
        self.0.first_error
    }

    #[getter]
    fn valid_steps(&self) -> u32 {
        self.0.valid_steps
    }

    /// A stable code, listed in docs/grading.md.
    #[getter]
    fn reason(&self) -> &str {
        self.0.reason
    }

    #[getter]
    fn message(&self) -> &str {
        &self.0.message
    }

    #[getter]
    fn metrics<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        convert::metrics(py, &self.0.metrics)
    }

    /// "marker", "code_block" or "guess"; None where no answer was found.
    #[getter]
    fn found_by(&self) -> Option<&str> {
        self.0.found_by.map(|how| how.name())
    }

    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(py);
        dict.set_item("solved", self.solved())?;
        dict.set_item("outcome", self.0.outcome.name())?;
        dict.set_item("reason", self.reason())?;
        dict.set_item("message", self.message())?;
        dict.set_item("first_error", self.first_error())?;
        dict.set_item("valid_steps", self.valid_steps())?;
        dict.set_item("metrics", self.metrics(py)?)?;
        dict.set_item("found_by", self.found_by())?;
        Ok(dict)
    }

    fn __bool__(&self) -> bool {
        self.solved()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let (outcome, reason, message) = (self.0.outcome.name(), self.reason(), self.message());
        let (error, steps, metrics) = (self.first_error(), self.valid_steps(), self.metrics(py)?);
        let fields = (outcome, reason, message, error, steps, metrics, self.found_by());
        reduce(py, "restore_verdict", fields)
    }

    fn __repr__(&self) -> String {
        format!("<Verdict {}: {}>", self.0.outcome.name(), self.0.message)
    }
}

/// A solution tried inside a thinking trace.
#[pyclass(frozen, get_all, eq, hash, module = "unseen")]
#[derive(PartialEq)]
pub struct Candidate {
    /// Where it first ends, as a share of the trace.
    pub position: f64,
    pub verdict: Verdict,
}

impl Hash for Candidate {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.position.to_bits().hash(hasher);
    }
}

#[pymethods]
impl Candidate {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce(py, "restore_candidate", (self.position, self.verdict.clone()))
    }

    fn __repr__(&self) -> String {
        format!("<Candidate at {:.2}: {}>", self.position, self.verdict.0.outcome.name())
    }
}

fn parse(markers: Option<Vec<String>>) -> PyResult<Option<Markers>> {
    markers.map(|markers| Markers::parse(&markers).map_err(raise)).transpose()
}

fn grade(
    item: &Item,
    text: &Option<Text>,
    finish_reason: &Option<Text>,
    starts_in_thinking: bool,
    markers: Option<&Markers>,
) -> unseen_core::Result<Verdict> {
    let (text, finish_reason) = (text.as_deref().unwrap_or_default(), finish_reason.as_deref());
    item.0.verify(&Reply { text, finish_reason, starts_in_thinking, markers }).map(Verdict)
}

/// Grade one reply. Whatever it holds, it gets a verdict; None counts as empty.
///
/// `finish_reason` is the provider's, and "length" marks a cut-off. `starts_in_thinking` says that
/// the chat template has already opened the thinking tag. `markers` adds a family's tokens, such as
/// "thinking=<plan>...</plan>"; docs/grading.md has the forms.
#[pyfunction]
#[pyo3(signature = (item, reply, finish_reason = None, starts_in_thinking = false, *, markers = None))]
pub fn verify(
    py: Python<'_>,
    item: &Item,
    reply: Option<Text>,
    finish_reason: Option<Text>,
    starts_in_thinking: bool,
    markers: Option<Vec<String>>,
) -> PyResult<Verdict> {
    let markers = parse(markers)?;
    py.detach(|| grade(item, &reply, &finish_reason, starts_in_thinking, markers.as_ref()))
        .map_err(raise)
}

#[pyfunction]
#[pyo3(signature = (items, replies, finish_reasons, starts_in_thinking, *, markers = None))]
pub fn verify_many(
    py: Python<'_>,
    items: Vec<Py<Item>>,
    replies: Vec<Option<Text>>,
    finish_reasons: Vec<Option<Text>>,
    starts_in_thinking: bool,
    markers: Option<Vec<String>>,
) -> PyResult<Vec<Verdict>> {
    let markers = parse(markers)?;
    for (name, length) in [("replies", replies.len()), ("finish reasons", finish_reasons.len())] {
        if length != items.len() {
            let message = format!("there are {} items but {length} {name}", items.len());
            return Err(raise(Error::input(message)));
        }
    }
    collect(py, items.len(), |at| {
        grade(
            items[at].get(),
            &replies[at],
            &finish_reasons[at],
            starts_in_thinking,
            markers.as_ref(),
        )
        .map(Some)
    })
}

/// Every distinct solution that a thinking trace tries, in order, each with its verdict.
#[pyfunction]
#[pyo3(signature = (item, thinking, *, markers = None))]
pub fn analyze_trace(
    py: Python<'_>,
    item: &Item,
    thinking: Option<Text>,
    markers: Option<Vec<String>>,
) -> PyResult<Vec<Candidate>> {
    let markers = parse(markers)?;
    let found = py
        .detach(|| item.0.analyze_trace(thinking.as_deref().unwrap_or_default(), markers.as_ref()));
    let candidate = |(position, verdict)| Candidate { position, verdict: Verdict(verdict) };
    Ok(found.map_err(raise)?.into_iter().map(candidate).collect())
}

#[pyfunction]
#[pyo3(signature = (reply, starts_in_thinking = false, *, markers = None))]
pub fn split_thinking(
    py: Python<'_>,
    reply: Text,
    starts_in_thinking: bool,
    markers: Option<Vec<String>>,
) -> PyResult<(String, String)> {
    let markers = parse(markers)?;
    let split = || {
        let split = thinking::split(&reply, starts_in_thinking, markers.as_ref());
        (split.thinking.join("\n"), split.visible.into_owned())
    };
    // Winning the GIL back costs more than splitting an ordinary reply does.
    Ok(if reply.len() > 1 << 16 { py.detach(split) } else { split() })
}

#[pyfunction]
pub fn usual_finish_reason(finish_reason: Text) -> String {
    unseen_core::finish::Stop::of(&finish_reason)
        .map_or(&*finish_reason, |stop| stop.finish_reason())
        .to_owned()
}
