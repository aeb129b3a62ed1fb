//! The bytes of a Python object, borrowed without a copy.

#![allow(unsafe_code)]

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

pub(crate) enum Message<'py> {
    Bytes(Bound<'py, PyBytes>),
    Buffer(Export<'py>),
}

impl<'py> Message<'py> {
    /// Takes what hashlib takes, and refuses the rest in hashlib's words.
    #[inline]
    pub(crate) fn of(object: Bound<'py, PyAny>) -> PyResult<Self> {
        match object.cast_into_exact() {
            Ok(bytes) => Ok(Self::Bytes(bytes)),
            Err(other) => Export::of(&other.into_inner()).map(Self::Buffer),
        }
    }

    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes.as_bytes(),
            Self::Buffer(export) => export.as_bytes(),
        }
    }
}

/// A contiguous buffer, which its owner can neither free nor resize while this lives.
///
/// PyO3's own type refuses buffers with no shape, such as NumPy's and ctypes' scalars.
pub(crate) struct Export<'py> {
    /// Boxed, since an exporter may keep its address.
    view: Box<ffi::Py_buffer>,
    _attached: Python<'py>,
}

impl<'py> Export<'py> {
    fn of(object: &Bound<'py, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err("Strings must be encoded before hashing"));
        }
        // SAFETY: the object is alive, and the thread is attached.
        if unsafe { ffi::PyObject_CheckBuffer(object.as_ptr()) } == 0 {
            return Err(PyTypeError::new_err("object supporting the buffer API required"));
        }
        let mut view = Box::new(ffi::Py_buffer::new());
        // SAFETY: as above, and `view` is writable.
        match unsafe { ffi::PyObject_GetBuffer(object.as_ptr(), &mut *view, ffi::PyBUF_SIMPLE) } {
            0 => Ok(Self { view, _attached: object.py() }),
            _ => Err(PyErr::fetch(object.py())),
        }
    }

    fn as_bytes(&self) -> &[u8] {
        if self.view.len <= 0 {
            return &[];
        }
        // SAFETY: a simple buffer is `len` bytes in a row, valid until it is released. As with
        // hashlib, the caller must not write to it from another thread meanwhile.
        unsafe { std::slice::from_raw_parts(self.view.buf.cast(), self.view.len as usize) }
    }
}

impl Drop for Export<'_> {
    fn drop(&mut self) {
        // SAFETY: the view was filled, is released once, and `_attached` ties it to this thread.
        unsafe { ffi::PyBuffer_Release(&mut *self.view) }
    }
}
