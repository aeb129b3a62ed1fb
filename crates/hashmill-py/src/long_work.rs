//! Work that lets other threads run, and stops on Ctrl-C.

use pyo3::prelude::*;
use std::time::{Duration, Instant};

/// The longest wait for a signal's handler. Taking the GIL back from a busy thread costs 5 ms.
pub(crate) const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);
/// Bytes that even the slowest algorithm hashes in a moment.
pub(crate) const STEP_BYTES: usize = 1 << 20;

/// Repeats `step` without the GIL until it returns `None`, or a signal's handler raises.
pub(crate) fn repeat(py: Python<'_>, mut step: impl FnMut() -> Option<()> + Send) -> PyResult<()> {
    let mut stint = || {
        let start = Instant::now();
        while start.elapsed() < SIGNAL_INTERVAL {
            step()?;
        }
        Some(())
    };
    while py.detach(&mut stint).is_some() {
        py.check_signals()?;
    }
    Ok(())
}
