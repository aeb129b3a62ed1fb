//! Hashes Arrow columns, which come and go through the Arrow PyCapsule interface.

mod chunk;
mod export;
mod hash;
mod import;
mod memory;
mod stream;
mod workers;

use std::num::NonZeroUsize;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::names::parse_algorithm;
use export::DigestArray;
use hash::Job;
use import::Column;
use workers::Workers;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<DigestArray>()?;
    module.add_function(wrap_pyfunction!(hash_array, module)?)
}

#[pyfunction]
fn hash_array(
    algorithm: &str,
    column: &Bound<'_, PyAny>,
    hex: bool,
    threads: Option<isize>,
) -> PyResult<DigestArray> {
    let algorithm = parse_algorithm(algorithm)?;
    let threads = threads.map(|count| {
        usize::try_from(count).ok().and_then(NonZeroUsize::new).ok_or_else(|| {
            PyValueError::new_err(format!("threads must be at least 1, not {count}"))
        })
    });
    let job = Job { algorithm, hex, workers: Workers::new(threads.transpose()?) };
    let imported = Column::import(column)?;
    let digests = column.py().detach(|| job.hash_column(&imported.chunks()?))?;
    Ok(DigestArray::new(imported.name, digests))
}

fn malformed(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("the Arrow column is malformed: {cause}"))
}
