//! Items and their solutions.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;

use crate::convert::{Text, raise};
use crate::pickling::{Reduced, reduce};
use crate::plugin::PythonHost;

/// One puzzle instance. Immutable, hashable and picklable.
#[pyclass(frozen, eq, hash, module = "unseen", skip_from_py_object)]
#[derive(Clone)]
pub struct Item(pub unseen_core::Item);

#[pymethods]
impl Item {
    #[getter]
    fn puzzle(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn level(&self) -> u32 {
        self.0.level()
    }

    /// The rules, the instance and the answer format.
    #[getter]
    fn prompt(&self) -> String {
        self.0.prompt()
    }

    #[getter]
    fn instance<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.0.instance(),))
    }

    /// 32 hex digits, shared by all instances that differ only by a symmetry.
    #[getter]
    fn fingerprint(&self) -> String {
        format!("{:032x}", self.0.fingerprint())
    }

    /// Steps in a shortest solution, or None where that isn't proved.
    #[getter]
    fn optimal_length(&self, py: Python<'_>) -> Option<u32> {
        py.detach(|| self.0.optimal_length())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        match self.0.planted() {
            None => (py.import("unseen")?.getattr("load")?, self.identity()).into_pyobject(py),
            Some(plan) => reduce(py, "with_planted", (public_view(self), plan)),
        }
    }

    fn __repr__(&self) -> String {
        format!("<Item {} level {} {}>", self.0.name(), self.0.level(), self.fingerprint())
    }
}

impl Item {
    fn identity(&self) -> (&str, String) {
        (self.0.name(), self.0.instance())
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Item {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

#[pyclass(frozen, get_all, eq, hash, module = "unseen")]
#[derive(PartialEq, Hash)]
pub struct Solution {
    /// A reply that passes.
    pub text: String,
    pub length: u32,
}

#[pymethods]
impl Solution {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce(py, "restore_solution", (&self.text, self.length))
    }

    fn __repr__(&self) -> String {
        format!("<Solution of {} steps>", self.length)
    }
}

#[pyfunction]
pub fn load(puzzle: Text, instance: Text) -> PyResult<Item> {
    let item = if unseen_core::is_built_in(&puzzle) {
        unseen_core::Item::load(&puzzle, &instance)
    } else {
        unseen_core::Item::load_plugin(&PythonHost, &puzzle, &instance)
    };
    item.map(Item).map_err(raise)
}

/// A solution of `item`, or None if it is proved to have none.
#[pyfunction]
pub fn solve(py: Python<'_>, item: &Item) -> PyResult<Option<Solution>> {
    let solution = py.detach(|| item.0.solve()).map_err(raise)?;
    Ok(solution.map(|found| Solution { text: found.text, length: found.length }))
}

#[pyfunction]
pub fn instance_json(item: &Item) -> String {
    item.0.instance()
}

#[pyfunction]
pub fn public_view(item: &Item) -> Item {
    Item(item.0.public_view())
}

#[pyfunction]
pub fn planted(item: &Item) -> Option<String> {
    item.0.planted()
}

#[pyfunction]
pub fn with_planted(item: &Item, reply: Text) -> PyResult<Item> {
    item.0.with_planted(&reply).map(Item).map_err(raise)
}

#[pyfunction]
pub fn drawn_rules(item: &Item) -> Vec<String> {
    item.0.drawn_rules()
}

#[pyfunction]
pub fn move_limit(item: &Item) -> Option<u32> {
    item.0.move_limit()
}

#[pyfunction]
pub fn has_goal(item: &Item) -> bool {
    item.0.has_goal()
}

#[pyfunction]
pub fn may_be_impossible(item: &Item) -> bool {
    item.0.may_be_impossible()
}

#[pyfunction]
pub fn reveals_part(item: &Item) -> bool {
    item.0.reveals_part()
}

#[pyfunction]
pub fn statement(item: &Item) -> String {
    item.0.statement()
}

#[pyfunction]
pub fn answer_format(item: &Item) -> String {
    item.0.answer_format()
}

#[pyfunction]
pub fn algorithm_prompt(item: &Item) -> PyResult<String> {
    item.0.algorithm_prompt().map_err(raise)
}

#[pyfunction]
pub fn disguised_prompt(item: &Item) -> PyResult<String> {
    item.0.disguised_prompt().map_err(raise)
}

#[pyfunction]
pub fn in_disguise(item: &Item, text: Text) -> PyResult<String> {
    Ok(item.0.disguise().map_err(raise)?.reword(&text))
}

#[pyfunction]
pub fn solution_count(py: Python<'_>, item: &Item) -> Option<usize> {
    py.detach(|| item.0.solution_count())
}

#[pyfunction]
pub fn canonical_answer(py: Python<'_>, item: &Item, reply: Text) -> Option<String> {
    py.detach(|| item.0.canonical_answer(&reply))
}
