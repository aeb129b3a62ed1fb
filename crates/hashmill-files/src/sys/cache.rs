//! Linux's page cache: reads that do not wait, and requests for what will be read.

use rustix::fs::{Advice, fadvise};
use rustix::io::{Errno, ReadWriteFlags, preadv2};
use std::fs::File;
use std::io::IoSliceMut;

/// Reads what is cached at `offset`, or else at the file's own position. `Some(0)` does not prove
/// the end, and `None` means that the file system cannot do this.
pub(crate) fn read_cached(file: &File, room: &mut [u8], offset: Option<u64>) -> Option<usize> {
    let offset = offset.unwrap_or(u64::MAX);
    match preadv2(file, &mut [IoSliceMut::new(room)], offset, ReadWriteFlags::NOWAIT) {
        Err(Errno::AGAIN) => Some(0),
        result => result.ok(),
    }
}

/// Has the disk start on these bytes.
pub(crate) fn prefetch(file: &File, offset: u64, len: u64) {
    if let Ok(len) = len.try_into() {
        let _ = fadvise(file, offset, Some(len), Advice::WillNeed);
    }
}
