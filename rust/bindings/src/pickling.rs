//! What pickles call to restore a value. They hold these names and arguments, so both must stay.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyTuple};
use unseen_core::Error;
use unseen_core::error::quoted;
use unseen_core::verdict::{self, FoundBy, Metric, Outcome};

use crate::convert::raise;
use crate::item::{Item, Solution};
use crate::state::{State, Violation};
use crate::verdict::{Candidate, Verdict};

pub type Reduced<'py> = PyResult<Bound<'py, PyTuple>>;

/// What `__reduce__` returns to have a function of the extension called with `arguments`.
pub fn reduce<'py>(
    py: Python<'py>,
    function: &str,
    arguments: impl IntoPyObject<'py>,
) -> Reduced<'py> {
    (py.import("unseen._core")?.getattr(function)?, arguments).into_pyobject(py)
}

#[pyfunction]
pub fn restore_solution(text: String, length: u32) -> Solution {
    Solution { text, length }
}

#[pyfunction]
pub fn restore_verdict(
    outcome: &str,
    reason: &str,
    message: String,
    first_error: Option<u32>,
    valid_steps: u32,
    metrics: &Bound<'_, PyDict>,
    found_by: Option<&str>,
) -> PyResult<Verdict> {
    let unknown = |name| raise(Error::input(format!("a pickled verdict holds {}", quoted(name))));
    let known = Outcome::ALL.into_iter().find(|it| it.name() == outcome);
    let outcome = known.ok_or_else(|| unknown(outcome))?;
    let how =
        |name| FoundBy::ALL.into_iter().find(|it| it.name() == name).ok_or_else(|| unknown(name));
    let mut verdict = verdict::Verdict::new(outcome, interned(reason), message).after(valid_steps);
    (verdict.first_error, verdict.found_by) = (first_error, found_by.map(how).transpose()?);
    for (name, value) in metrics {
        let metric = match value.cast::<PyFloat>() {
            Ok(share) => Metric::Share(share.value()),
            Err(_) => Metric::Count(value.extract()?),
        };
        verdict = verdict.with(interned(name.extract()?), metric);
    }
    Ok(Verdict(verdict))
}

#[pyfunction]
pub fn restore_candidate(position: f64, verdict: &Verdict) -> Candidate {
    Candidate { position, verdict: verdict.clone() }
}

#[pyfunction]
pub fn restore_violation(step: usize, reason: &str, message: String) -> Violation {
    Violation { step, reason: interned(reason), message }
}

/// Plays the legal steps again. `violation` is a reason, a predicate and a drawn rule's index.
#[pyfunction]
pub fn restore_state(
    py: Python<'_>,
    item: &Item,
    steps: Vec<String>,
    violation: Option<(String, String, Option<usize>)>,
) -> PyResult<State> {
    let mut state = py.detach(|| item.0.start().map(|it| it.advance(&steps))).map_err(raise)?;
    if let Some((step, broken)) = state.violation() {
        let message = format!("step {step} of a pickled state {}", broken.predicate);
        return Err(raise(Error::input(message)));
    }
    if let Some((reason, predicate, drawn_rule)) = violation {
        let reason = interned(&reason);
        state = state.stopped_by(verdict::Violation { reason, predicate, drawn_rule });
    }
    Ok(State(state, item.clone()))
}

/// Reasons and the names of metrics are constants to the grader. There are few, so one copy of
/// each is kept for good.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let kept: &str = name.to_owned().leak();
        names.insert(kept);
        kept
    })
}
