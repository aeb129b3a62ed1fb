//! The bytes of a Python object, borrowed without a copy.

#![allow(unsafe_code)]

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::{ptr, slice};

pub(crate) struct Message<'py> {
    /// Kept here, since each look at an object is a call into Python.
    bytes: *const [u8],
    owner: Owner<'py>,
}

enum Owner<'py> {
    Bytes { _object: Bound<'py, PyAny> },
    Buffer { _export: Export<'py> },
}

impl<'py> Message<'py> {
    /// Takes what hashlib takes, and refuses the rest in hashlib's words.
    #[inline]
    pub(crate) fn of(object: Bound<'py, PyAny>) -> PyResult<Self> {
        // SAFETY: the message keeps the object alive.
        if let Some(bytes) = unsafe { bytes_of(object.as_ptr()) } {
            return Ok(Self { bytes, owner: Owner::Bytes { _object: object } });
        }
        let export = Export::of(&object)?;
        Ok(Self { bytes: export.as_bytes(), owner: Owner::Buffer { _export: export } })
    }

    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        // SAFETY: the owner keeps these bytes in place, outside of itself.
        unsafe { &*self.bytes }
    }

    /// Whether Python code could change the bytes.
    pub(crate) fn may_change(&self) -> bool {
        matches!(self.owner, Owner::Buffer { .. })
    }
}

/// The content of an object whose type is exactly `bytes`.
///
/// # Safety
///
/// The thread is attached, and the object stays alive for `'a`.
#[inline]
pub(crate) unsafe fn bytes_of<'a>(object: *mut ffi::PyObject) -> Option<&'a [u8]> {
    let (mut start, mut len) = (ptr::null_mut(), 0);
    // SAFETY: the caller's promise. For `bytes` the call cannot fail, and they never change.
    unsafe {
        (ffi::PyBytes_CheckExact(object) != 0).then(|| {
            ffi::PyBytes_AsStringAndSize(object, &mut start, &mut len);
            slice::from_raw_parts(start.cast(), len as usize)
        })
    }
}

/// A contiguous buffer, which its owner can neither free nor resize while this lives.
///
/// PyO3's own type refuses buffers with no shape, such as NumPy's and ctypes' scalars.
struct Export<'py> {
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
        unsafe { slice::from_raw_parts(self.view.buf.cast(), self.view.len as usize) }
    }
}

impl Drop for Export<'_> {
    fn drop(&mut self) {
        // SAFETY: the view was filled, is released once, and `_attached` ties it to this thread.
        unsafe { ffi::PyBuffer_Release(&mut *self.view) }
    }
}
