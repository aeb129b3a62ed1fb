//! `hashmill._native`: the extension module under the typed layer in `python/hashmill`.

mod names;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    names::register(module)?;
    Ok(())
}
