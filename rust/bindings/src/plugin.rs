//! Lets the core call plug-ins, through `unseen._plugins`.

use std::sync::Arc;

use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use unseen_core::plugin::{Host, Instance, Private};
use unseen_core::{Error, Result};

/// The level, the prompt and, unless it is a public view, the JSON and its canonical form.
type Parts = (u32, String, Option<(String, String)>);

/// It takes the GIL for each call, so the core may hold it or not.
pub struct PythonHost;

impl Host for PythonHost {
    fn open(
        &self,
        puzzle: &str,
        variant: &str,
        level: i64,
        parameters: &str,
    ) -> Result<(u32, u32)> {
        call("open_cell", (puzzle, variant, level, parameters))
    }

    fn load(&self, puzzle: &str, json: &str) -> Result<Instance> {
        call("read", (puzzle, json)).map(instance)
    }

    fn generate(&self, puzzle: &str, level: u32, key: [u64; 4]) -> Result<Instance> {
        call("generate", (puzzle, level, key)).map(instance)
    }

    fn solve(&self, puzzle: &str, json: &str) -> Result<String> {
        call("solve", (puzzle, json))
    }

    fn check(&self, puzzle: &str, json: &str, answer: &str) -> Result<bool> {
        call("check", (puzzle, json, answer))
    }
}

fn instance((level, prompt, private): Parts) -> Instance {
    Instance {
        level,
        prompt,
        private: private.map(|(json, canonical)| Private { json, canonical }),
    }
}

fn call<T>(function: &str, arguments: impl for<'py> PyCallArgs<'py>) -> Result<T>
where
    T: for<'py> FromPyObjectOwned<'py>,
{
    Python::attach(|py| {
        let module = py.import("unseen._plugins.instances");
        let result = module.and_then(|module| module.call_method1(function, arguments));
        result.and_then(|value| value.extract::<T>().map_err(Into::into)).map_err(|error| {
            if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                Error::Interrupted(Arc::new(error))
            } else {
                Error::Plugin(Arc::new(error))
            }
        })
    })
}
