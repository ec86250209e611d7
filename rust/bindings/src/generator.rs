//! The catalogue and generation.

use std::sync::Arc;

use pyo3::prelude::*;
use unseen_core::batch::{Batch, Fingerprints};
use unseen_core::{Error, Fingerprint};

use crate::batch::collect;
use crate::convert::{Text, raise};
use crate::item::Item;
use crate::plugin::PythonHost;
use crate::spill::Spilling;

#[pyfunction]
pub fn built_in_names() -> Vec<&'static str> {
    unseen_core::built_in_names().collect()
}

#[pyfunction]
pub fn catalog() -> String {
    unseen_core::catalog()
}

#[pyclass(frozen, module = "unseen._core")]
pub struct Generator(Arc<unseen_core::Generator>);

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
        .map(|generator| Self(Arc::new(generator)))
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
        let mut batch = Batch::new(self.0.clone(), parse(&exclude)?, Fingerprints::default());
        collect(py, count, |_| Ok(batch.try_next()?.map(|(index, item)| (index, Item(item)))))
    }

    fn stream(&self, count: u32, exclude: Vec<Text>, shard: (u32, u32)) -> PyResult<LongBatch> {
        let seen = Spilling::new(u64::from(count) + exclude.len() as u64);
        let batch = Batch::new(self.0.clone(), parse(&exclude)?, seen).shard(shard.0, shard.1);
        Ok(LongBatch { batch, left: count as usize })
    }
}

/// A batch that is taken a few items at a time, in flat memory.
#[pyclass(module = "unseen._core")]
pub struct LongBatch {
    batch: Batch<Spilling>,
    left: usize,
}

#[pymethods]
impl LongBatch {
    fn take(&mut self, py: Python<'_>, most: usize) -> PyResult<Vec<Item>> {
        let count = most.min(self.left);
        self.left -= count;
        collect(py, count, |_| Ok(self.batch.try_next()?.map(|(_, item)| Item(item))))
    }

    #[getter]
    fn tally(&self) -> (u64, u64, u64) {
        let tally = self.batch.tally();
        (tally.drawn, tally.distinct, tally.repeats)
    }
}

fn parse(fingerprints: &[Text]) -> PyResult<Fingerprints> {
    let parse = |text: &Text| {
        Fingerprint::from_str_radix(text, 16).map_err(|_| {
            let text = unseen_core::error::quoted(text);
            raise(Error::input(format!("a fingerprint is 32 hex digits, not {text}")))
        })
    };
    fingerprints.iter().map(parse).collect()
}
