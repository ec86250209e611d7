//! The catalogue and generation.

use pyo3::prelude::*;
use unseen_core::{Error, Fingerprint};

use crate::batch::collect;
use crate::convert::{Text, raise};
use crate::item::Item;
use crate::plugin::PythonHost;

#[pyfunction]
pub fn built_in_names() -> Vec<&'static str> {
    unseen_core::built_in_names().collect()
}

#[pyfunction]
pub fn catalog() -> String {
    unseen_core::catalog()
}

#[pyclass(frozen, module = "unseen._core")]
pub struct Generator(unseen_core::Generator);

#[pymethods]
impl Generator {
    #[new]
    fn new(
        py: Python<'_>,
        puzzle: Text,
        variant: Text,
        level: i64,
        parameters: Text,
        seed: Text,
    ) -> PyResult<Self> {
        use unseen_core::Generator as Core;
        py.detach(|| {
            if unseen_core::is_built_in(&puzzle) {
                Core::new(&puzzle, &variant, level, &parameters, &seed)
            } else {
                Core::of_plugin(&PythonHost, &puzzle, &variant, level, &parameters, &seed)
            }
        })
        .map(Self)
        .map_err(raise)
    }

    #[getter]
    fn parameters(&self) -> &str {
        self.0.parameters()
    }

    #[getter]
    fn size(&self) -> Option<(f64, bool)> {
        Some(self.0.size()?.parts())
    }

    fn draw(&self, py: Python<'_>, indices: Vec<u64>) -> PyResult<Vec<Item>> {
        collect(py, indices.len(), |done| Ok(Some(Item(self.0.draw(indices[done])?))))
    }

    #[pyo3(signature = (count, exclude = Vec::new()))]
    fn batch(
        &self,
        py: Python<'_>,
        count: usize,
        exclude: Vec<Text>,
    ) -> PyResult<Vec<(u64, Item)>> {
        let parse = |text: &Text| {
            Fingerprint::from_str_radix(text, 16).map_err(|_| {
                let text = unseen_core::error::quoted(text);
                raise(Error::input(format!("a fingerprint is 32 hex digits, not {text}")))
            })
        };
        let mut batch = self.0.batch(exclude.iter().map(parse).collect::<PyResult<_>>()?);
        collect(py, count, |_| Ok(batch.try_next()?.map(|(index, item)| (index, Item(item)))))
    }
}
