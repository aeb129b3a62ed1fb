//! Pieces of kernels, for `hashmill-lab` to time. They are no part of the library's interface.

use alloc::string::String;
use alloc::vec::Vec;

/// An operation to time.
pub struct Probe {
    /// What it does, in the words of the paper that it comes from.
    pub name: String,
    /// Does it so many times.
    pub repeat: fn(usize),
}

impl Probe {
    pub(crate) fn new(name: String, repeat: fn(usize)) -> Self {
        Self { name, repeat }
    }
}

/// The operations of the AES constructions. There are none without x86's AES instructions.
#[inline]
pub fn aes() -> Vec<Probe> {
    #[cfg(all(x86_simd, feature = "aes-based"))]
    return crate::aes_based::probes::all();
    #[allow(unreachable_code)]
    Vec::new()
}
