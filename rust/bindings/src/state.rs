//! Playing a stepwise puzzle.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use unseen_core::Error;

use crate::convert::{self, Text, owned, raise};
use crate::item::Item;
use crate::pickling::{Reduced, reduce};

/// Where some steps lead. After a violation, the state just before the step that broke it.
#[pyclass(frozen, eq, hash, module = "unseen")]
pub struct State(pub unseen_core::State, pub Item);

/// Equal states were reached by the same steps. `key` compares positions, however reached.
impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
            && self.0.violation() == other.0.violation()
            && self.0.steps_taken() == other.0.steps_taken()
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.1, self.0.steps_taken()).hash(hasher);
    }
}

#[pymethods]
impl State {
    #[getter]
    fn text(&self) -> String {
        self.0.render()
    }

    /// Equal for equivalent states of one item.
    #[getter]
    fn key(&self) -> String {
        self.0.key()
    }

    /// True only if every step was legal.
    #[getter]
    fn is_goal(&self) -> bool {
        self.0.violation().is_none() && self.0.is_goal()
    }

    #[getter]
    fn violation(&self) -> Option<Violation> {
        let (step, violation) = self.0.violation()?;
        let message = format!("step {step} {}", violation.predicate);
        Some(Violation { step, reason: violation.reason, message })
    }

    #[getter]
    fn metrics<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        convert::metrics(py, &py.detach(|| self.0.metrics()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let violation = self.0.violation().map(|(_, it)| (it.reason, &it.predicate, it.drawn_rule));
        reduce(py, "restore_state", (self.1.clone(), self.0.steps_taken(), violation))
    }

    fn __repr__(&self) -> String {
        format!("<State {:?}>", self.0.render())
    }
}

/// The rule that a step broke.
#[pyclass(frozen, get_all, eq, hash, module = "unseen")]
#[derive(PartialEq, Hash)]
pub struct Violation {
    /// Counts from 1.
    pub step: usize,
    pub reason: &'static str,
    pub message: String,
}

#[pymethods]
impl Violation {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce(py, "restore_violation", (self.step, self.reason, &self.message))
    }

    fn __str__(&self) -> &str {
        &self.message
    }

    fn __repr__(&self) -> String {
        format!("<Violation {}: {}>", self.reason, self.message)
    }
}

#[pyfunction]
pub fn start(item: &Item) -> PyResult<State> {
    Ok(State(item.0.start().map_err(raise)?, item.clone()))
}

#[pyfunction]
pub fn advance(py: Python<'_>, state: &State, steps: Vec<Text>) -> State {
    State(py.detach(|| state.0.advance(&owned(steps))), state.1.clone())
}

#[pyfunction]
pub fn step_format(item: &Item) -> PyResult<String> {
    Ok(start(item)?.0.step_format())
}

#[pyfunction]
pub fn read_steps(py: Python<'_>, item: &Item, text: Text) -> PyResult<Vec<(String, usize)>> {
    py.detach(|| Ok(start(item)?.0.read_steps(&item.0.in_usual_words(&text))))
}

#[pyfunction]
pub fn replay(py: Python<'_>, item: &Item, reply: Text) -> PyResult<Option<State>> {
    let state = |position| State(position, item.clone());
    py.detach(|| Ok(start(item)?.0.replay(&item.0.in_usual_words(&reply)).map(state)))
}

#[pyfunction]
pub fn answer(py: Python<'_>, item: &Item, steps: Vec<Text>) -> PyResult<String> {
    py.detach(|| Ok(start(item)?.0.answer(&owned(steps))))
}

#[pyfunction]
pub fn answer_so_far(state: &State) -> String {
    state.0.answer_so_far()
}

#[pyfunction]
pub fn steps_taken(state: &State) -> Vec<String> {
    state.0.steps_taken()
}

#[pyfunction]
pub fn broken_rule(state: &State) -> Option<usize> {
    state.0.violation()?.1.drawn_rule
}

#[pyfunction]
pub fn is_final(state: &State) -> bool {
    state.0.is_final()
}

#[pyfunction]
pub fn legal_steps(state: &State) -> Option<Vec<String>> {
    state.0.legal_steps()
}

#[pyfunction]
pub fn stray_step(state: &State, seed: u64) -> Option<String> {
    state.0.stray_step(seed)
}

#[pyfunction]
pub fn plan(py: Python<'_>, state: &State) -> PyResult<Option<Vec<String>>> {
    py.detach(|| state.0.plan()).map_err(raise)
}

#[pyfunction]
pub fn solvable(py: Python<'_>, state: &State) -> PyResult<&'static str> {
    match py.detach(|| state.0.is_alive()) {
        Ok(true) => Ok("yes"),
        Ok(false) => Ok("no"),
        Err(Error::Budget(_)) => Ok("unknown"),
        Err(error) => Err(raise(error)),
    }
}

#[pyfunction]
pub fn parts(state: &State) -> Vec<String> {
    state.0.parts()
}

#[pyfunction]
pub fn drawing(state: &State) -> Vec<(f32, f32, f32, f32, String, &'static str)> {
    let shapes = state.0.draw().into_iter();
    shapes.map(|it| (it.x, it.y, it.width, it.height, it.label, it.tone.name())).collect()
}
