//! Errors, text and metrics across the boundary.

use std::ops::Deref;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};
use unseen_core::Error;
use unseen_core::verdict::{Metric, Metrics};

pyo3::import_exception!(unseen._types, InputError);
pyo3::import_exception!(unseen._types, BudgetError);
pyo3::import_exception!(unseen._types, PluginError);

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Input(message) => InputError::new_err(message),
        Error::Budget(message) => BudgetError::new_err(message),
        Error::Plugin(error) | Error::Interrupted(error) => match error.downcast_ref::<PyErr>() {
            Some(raised) => Python::attach(|py| raised.clone_ref(py)),
            None => PluginError::new_err(error.to_string()),
        },
    }
}

/// Any `str`, borrowed unless it holds a lone surrogate, which becomes U+FFFD.
pub enum Text {
    Borrowed(PyBackedStr),
    Mended(String),
}

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let text = object.cast::<PyString>()?;
        Ok(match PyBackedStr::try_from(text.to_owned()) {
            Ok(text) => Self::Borrowed(text),
            Err(_) => Self::Mended(text.to_string_lossy().into_owned()),
        })
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Mended(text) => text,
        }
    }
}

pub fn owned(texts: Vec<Text>) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

pub fn metrics<'py>(py: Python<'py>, metrics: &Metrics) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for &(name, metric) in metrics {
        match metric {
            Metric::Count(count) => dict.set_item(name, count)?,
            Metric::Share(share) => dict.set_item(name, share)?,
        }
    }
    Ok(dict)
}
