//! Reads a file to its real end, in as few system calls as is safe.

use crate::sys::{self, FileKind};
use std::fs::File;
use std::io::{self, ErrorKind, Read};

pub(crate) struct Reader {
    file: File,
    /// The size that a regular file had when it was looked up. It may be wrong.
    stated_size: Option<u64>,
    position: u64,
}

/// What a read gave.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) len: usize,
    pub(crate) is_last: bool,
}

impl Reader {
    pub(crate) fn new(file: File, stated_size: Option<u64>) -> Self {
        Self { file, stated_size, position: 0 }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// Reads once, which gives at least a byte unless the file has ended.
    pub(crate) fn read(&mut self, room: &mut [u8]) -> io::Result<Piece> {
        let len = loop {
            match self.file.read(room) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.position += len as u64;
        // A short read alone proves nothing, and neither does the stated size. Together they
        // spare the read that would return nothing.
        let as_stated = self.stated_size == Some(self.position);
        let is_last = len == 0 || (len < room.len() && as_stated);
        if is_last && !as_stated && self.stated_size.is_some() {
            self.regular_size()?;
        }
        Ok(Piece { len, is_last })
    }

    /// Reads until `room` is full or the file ends.
    pub(crate) fn fill(&mut self, room: &mut [u8]) -> io::Result<Piece> {
        let mut len = 0;
        loop {
            let piece = self.read(&mut room[len..])?;
            len += piece.len;
            if piece.is_last || len == room.len() {
                return Ok(Piece { len, ..piece });
            }
        }
    }

    /// The size that the file states now. Fails if, say, a FIFO took the file's place after the
    /// lookup, which would otherwise pass as an empty file.
    pub(crate) fn regular_size(&self) -> io::Result<u64> {
        match sys::kind_of(&self.file)? {
            FileKind::Regular { size } => Ok(size),
            _ => Err(io::Error::other("No longer a regular file")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_real_end_counts_whatever_size_was_stated() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [7; 100]).unwrap();
        for stated in [0, 10, 50, 99, 100, 101, 4096] {
            for room in [1, 10, 50, 100, 101] {
                let mut reader = Reader::new(file.reopen().unwrap(), Some(stated));
                while !reader.fill(&mut vec![0; room]).unwrap().is_last {}
                assert_eq!(reader.position(), 100, "stated {stated}, room {room}");
            }
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_pipe_in_place_of_a_file_is_an_error() {
        let (pipe, _) = io::pipe().unwrap();
        let file = File::from(std::os::fd::OwnedFd::from(pipe));
        assert!(Reader::new(file, Some(5)).fill(&mut [0; 10]).is_err());
    }
}
