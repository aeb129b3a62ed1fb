//! Work on files, done by a thread of its own, so that Ctrl-C ends even a read that blocks.

use crate::long_work::SIGNAL_INTERVAL;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

/// What the working thread and the caller's share.
#[derive(Default)]
pub(crate) struct Job {
    files: AtomicU64,
    bytes: AtomicU64,
    is_abandoned: AtomicBool,
}

impl Job {
    /// Waits for `work` without the GIL. Meanwhile and at the end, calls `progress(files, bytes)`.
    pub(crate) fn run<T: Send + 'static>(
        py: Python<'_>,
        progress: Option<&Bound<'_, PyAny>>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> PyResult<T> {
        let job = Arc::new(Self::default());
        let (sender, receiver) = mpsc::channel();
        let shared = job.clone();
        thread::Builder::new().spawn(move || drop(sender.send(work(&shared))))?;
        let outcome = job.wait(py, progress, receiver);
        job.is_abandoned.store(true, Relaxed);
        outcome
    }

    fn wait<T: Send>(
        &self,
        py: Python<'_>,
        progress: Option<&Bound<'_, PyAny>>,
        mut receiver: mpsc::Receiver<T>,
    ) -> PyResult<T> {
        loop {
            let receiver = &mut receiver;
            let received = py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL));
            py.check_signals()?;
            if let Some(progress) = progress {
                progress.call1((self.files.load(Relaxed), self.bytes.load(Relaxed)))?;
            }
            match received {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Timeout) => {}
                Err(_) => return Err(PyRuntimeError::new_err("the hashing thread panicked")),
            }
        }
    }

    pub(crate) fn count_file(&self) {
        self.files.fetch_add(1, Relaxed);
    }

    pub(crate) fn reach_bytes(&self, bytes: u64) {
        self.bytes.fetch_max(bytes, Relaxed);
    }

    /// Whether nobody waits for the outcome any more.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }
}
