//! The result of `hash_array`.

use std::ffi::CStr;

use arrow_data::{ArrayData, ffi::FFI_ArrowArray};
use arrow_schema::{ArrowError, Field, ffi::FFI_ArrowSchema};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::malformed;
use super::stream::Stream;

pub const SCHEMA_CAPSULE: &CStr = c"arrow_schema";
pub const ARRAY_CAPSULE: &CStr = c"arrow_array";
pub const STREAM_CAPSULE: &CStr = c"arrow_array_stream";

type Capsule<'py> = Bound<'py, PyCapsule>;

/// A column of digests, which any Arrow library can take, any number of times.
#[pyclass(frozen, module = "hashmill")]
#[derive(Clone)]
pub struct DigestArray {
    name: String,
    data: ArrayData,
}

impl DigestArray {
    pub(super) fn new(name: String, data: ArrayData) -> Self {
        Self { name, data }
    }

    pub(super) fn schema(&self) -> Result<FFI_ArrowSchema, ArrowError> {
        Field::new(&self.name, self.data.data_type().clone(), true).try_into()
    }

    pub(super) fn array(&self) -> FFI_ArrowArray {
        FFI_ArrowArray::new(&self.data)
    }
}

// The protocol lets a producer pass over `requested_schema`; the consumer then casts.
#[pymethods]
impl DigestArray {
    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Capsule<'py>> {
        PyCapsule::new_with_value(py, self.schema().map_err(malformed)?, SCHEMA_CAPSULE)
    }

    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        #[allow(unused_variables)] requested_schema: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        Ok((
            self.__arrow_c_schema__(py)?,
            PyCapsule::new_with_value(py, self.array(), ARRAY_CAPSULE)?,
        ))
    }

    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        #[allow(unused_variables)] requested_schema: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Capsule<'py>> {
        PyCapsule::new_with_value(py, Stream::of(self.clone()), STREAM_CAPSULE)
    }

    fn __len__(&self) -> usize {
        self.data.len()
    }

    fn __repr__(&self) -> String {
        format!("<hashmill.DigestArray of {} rows, {}>", self.data.len(), self.data.data_type())
    }
}
