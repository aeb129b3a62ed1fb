//! Algorithm names.

use hashmill::Algorithm;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(algorithm_names, module)?)?;
    module.add_function(wrap_pyfunction!(canonical_name, module)?)
}

/// Parses a name, or raises `ValueError`, as hashlib does.
pub(crate) fn parse_algorithm(name: &str) -> PyResult<Algorithm> {
    name.parse().map_err(value_error)
}

pub(crate) fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The usual spelling of an algorithm's name.
#[pyfunction]
fn canonical_name(name: &str) -> PyResult<&'static str> {
    Ok(parse_algorithm(name)?.name())
}

#[pyfunction]
fn algorithm_names() -> Vec<&'static str> {
    Algorithm::ALL.iter().map(|algorithm| algorithm.name()).collect()
}
