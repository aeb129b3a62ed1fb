//! Whole messages: one, or many in lanes.

use std::ffi::c_int;

use crate::algorithm::Entry;
use crate::buffers::{self, Bytes, Output};
use crate::status::{Refusal, guard, required};

#[unsafe(no_mangle)]
unsafe extern "C" fn hashmill_digest(
    entry: Option<&Entry>,
    data: *const u8,
    size: usize,
    out: *mut u8,
    out_size: usize,
) -> c_int {
    guard(|| {
        let algorithm = required(entry)?.algorithm;
        let out = Output::new(out, out_size, algorithm.digest_size())?;
        // SAFETY: the header's contract.
        let digest = algorithm.digest(unsafe { buffers::array(data, size) }?);
        // SAFETY: the header's contract. The message, which may overlap, is no longer borrowed.
        unsafe { out.into_slice() }.copy_from_slice(&digest);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hashmill_digest_many(
    entry: Option<&Entry>,
    messages: *const Bytes,
    count: usize,
    out: *mut u8,
    out_size: usize,
) -> c_int {
    guard(|| {
        let algorithm = required(entry)?.algorithm;
        let out = Output::new(out, out_size, count.saturating_mul(algorithm.digest_size()))?;
        // SAFETY: the header's contract.
        let messages = unsafe { buffers::messages(messages, count) }?;
        if out.overlaps(messages) || messages.iter().any(|message| out.overlaps(message.as_ref())) {
            return Err(Refusal::Overlap);
        }
        // SAFETY: the header's contract, and no input overlaps it.
        let out = unsafe { out.into_slice() };
        algorithm.digest_many(messages, out).map_err(|_| Refusal::Internal)
    })
}
