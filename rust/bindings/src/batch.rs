//! Long work without the GIL that Ctrl-C can still interrupt.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::convert::raise;

/// How long the GIL is left alone. Taking it back can cost a switch interval, 5 ms.
const SLICE: Duration = Duration::from_millis(100);

/// Calls `next` with the count so far until it has given `count` values.
pub fn collect<T: Send>(
    py: Python<'_>,
    count: usize,
    mut next: impl FnMut(usize) -> unseen_core::Result<Option<T>> + Send,
) -> PyResult<Vec<T>> {
    let mut values = Vec::with_capacity(count.min(1 << 16));
    while values.len() < count {
        let slice = || {
            let deadline = Instant::now() + SLICE;
            loop {
                values.extend(next(values.len())?);
                if values.len() == count || Instant::now() > deadline {
                    return Ok(());
                }
            }
        };
        py.detach(slice).map_err(raise)?;
        py.check_signals()?;
    }
    Ok(values)
}
