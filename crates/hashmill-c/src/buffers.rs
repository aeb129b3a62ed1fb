//! Turns C's pointers and sizes into slices, refusing what cannot be one.

use std::slice;

use crate::status::Refusal;

/// The header's `hashmill_bytes`.
#[repr(C)]
pub(crate) struct Bytes {
    data: *const u8,
    size: usize,
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: a `Bytes` is only reached through `messages`, whose caller vouches for it.
        unsafe { array(self.data, self.size) }.unwrap_or_default()
    }
}

fn check<T>(start: *const T, count: usize) -> Result<(), Refusal> {
    if start.is_null() && count > 0 {
        Err(Refusal::NullPointer)
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Refusal::TooLarge)
    } else {
        Ok(())
    }
}

/// # Safety
///
/// Unless it is null, `start` points to `count` values that stay unchanged for `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize) -> Result<&'a [T], Refusal> {
    check(start, count)?;
    // SAFETY: not null, not too large, and readable by the caller's promise.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } })
}

/// # Safety
///
/// As for [`array`], both for the list and for each of its messages.
pub(crate) unsafe fn messages<'a>(
    start: *const Bytes,
    count: usize,
) -> Result<&'a [Bytes], Refusal> {
    // SAFETY: the caller's promise.
    let messages = unsafe { array(start, count) }?;
    messages.iter().try_for_each(|message| check(message.data, message.size))?;
    Ok(messages)
}

/// The part of the caller's buffer that a call will fill.
pub(crate) struct Output {
    start: *mut u8,
    size: usize,
}

impl Output {
    pub(crate) fn new(start: *mut u8, room: usize, size: usize) -> Result<Self, Refusal> {
        check(start, size)?;
        if room < size { Err(Refusal::OutputTooShort) } else { Ok(Self { start, size }) }
    }

    pub(crate) fn overlaps<T>(&self, input: &[T]) -> bool {
        let (input, start) = (input.as_ptr_range(), self.start.addr());
        start.max(input.start.addr()) < start.saturating_add(self.size).min(input.end.addr())
    }

    /// # Safety
    ///
    /// The buffer is writable, and nothing else refers to it for `'a`.
    pub(crate) unsafe fn into_slice<'a>(self) -> &'a mut [u8] {
        if self.size == 0 {
            return &mut [];
        }
        // SAFETY: `new` checked the pointer and size. Zeroing initializes what C may not have.
        unsafe {
            self.start.write_bytes(0, self.size);
            slice::from_raw_parts_mut(self.start, self.size)
        }
    }
}
