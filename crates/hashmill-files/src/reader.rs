//! Reads a file to its real end, in as few system calls as is safe.

use crate::limits::PAGE;
use crate::sys::{self, FileKind};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;

/// How far ahead the disk is asked to read, in each lane, once the cache has failed it.
const AHEAD: u64 = 1 << 20;

enum Source {
    Whole(File),
    /// It must have exactly the stated size.
    Part {
        file: Arc<File>,
        start: u64,
        ends_file: bool,
    },
}

pub(crate) struct Reader {
    source: Source,
    /// Where the bytes end that the disk was asked for; 0 while the cache has had them all.
    requested: u64,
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

impl Piece {
    pub(crate) const NOTHING: Self = Self { len: 0, is_last: false };
}

impl Reader {
    pub(crate) fn new(file: File, stated_size: Option<u64>) -> Self {
        Self { source: Source::Whole(file), requested: 0, stated_size, position: 0 }
    }

    pub(crate) fn of_part(file: Arc<File>, start: u64, len: u64, ends_file: bool) -> Self {
        let source = Source::Part { file, start, ends_file };
        Self { source, requested: 0, stated_size: Some(len), position: 0 }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// Reads once, which gives at least a byte unless the file has ended.
    pub(crate) fn read(&mut self, room: &mut [u8]) -> io::Result<Piece> {
        let room = self.within_part(room);
        loop {
            let result = match &mut self.source {
                Source::Whole(file) => file.read(room),
                Source::Part { file, start, .. } => {
                    sys::read_at(file, room, *start + self.position)
                }
            };
            match result {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return self.advance(result?, room.len()),
            }
        }
    }

    /// Reads what takes no waiting, which may be nothing, and has the disk start on what follows.
    pub(crate) fn read_cached(&mut self, room: &mut [u8]) -> io::Result<Piece> {
        let room = self.within_part(room);
        let offset = self.part_start().map(|start| start + self.position);
        let Some(len) = sys::read_cached(self.file(), room, offset) else {
            return Ok(Piece::NOTHING);
        };
        // Where a page ends, a short read may only mean that the next is not cached.
        let end = self.part_start().unwrap_or(0) + self.position + len as u64;
        let asked = if end.is_multiple_of(PAGE as u64) { len } else { room.len() };
        let piece = if len == 0 { Piece::NOTHING } else { self.advance(len, asked)? };
        let is_cold = self.requested > 0 || len < room.len();
        if is_cold && !piece.is_last && self.requested < self.position + AHEAD / 2 {
            let from = self.requested.max(self.position);
            self.requested = (self.position + AHEAD).min(self.stated_size.unwrap_or(0));
            let offset = self.part_start().unwrap_or(0) + from;
            sys::prefetch(self.file(), offset, self.requested.saturating_sub(from));
        }
        Ok(piece)
    }

    /// Reads until `room` is full or the file ends.
    pub(crate) fn fill(&mut self, room: &mut [u8]) -> io::Result<Piece> {
        self.fill_after(Piece::NOTHING, room)
    }

    /// The same, if `room` already starts with `piece`.
    pub(crate) fn fill_after(&mut self, mut piece: Piece, room: &mut [u8]) -> io::Result<Piece> {
        while !piece.is_last && piece.len < room.len() {
            let more = self.read(&mut room[piece.len..])?;
            piece = Piece { len: piece.len + more.len, ..more };
        }
        Ok(piece)
    }

    /// Takes note of a read that gave `len` bytes.
    fn advance(&mut self, len: usize, asked: usize) -> io::Result<Piece> {
        self.position += len as u64;
        // A short read alone proves nothing, and neither does the stated size. Together they
        // spare the read that would return nothing.
        let as_stated = self.stated_size == Some(self.position);
        let is_last = len == 0 || (as_stated && (len < asked || self.is_inner_part()));
        let is_misstated = (is_last && !as_stated) || Some(self.position) > self.stated_size;
        match self.source {
            Source::Part { .. } if is_misstated => {
                return Err(io::Error::other("Changed size while it was being read"));
            }
            Source::Whole(_) if is_last && !as_stated && self.stated_size.is_some() => {
                self.regular_size()?;
            }
            _ => {}
        }
        Ok(Piece { len, is_last })
    }

    /// Cuts `room` short of the next part.
    fn within_part<'r>(&self, room: &'r mut [u8]) -> &'r mut [u8] {
        let end = self.stated_size.filter(|_| self.is_inner_part()).unwrap_or(u64::MAX);
        let len = (end - self.position).min(room.len() as u64);
        &mut room[..len as usize]
    }

    fn is_inner_part(&self) -> bool {
        matches!(self.source, Source::Part { ends_file: false, .. })
    }

    fn part_start(&self) -> Option<u64> {
        match self.source {
            Source::Whole(_) => None,
            Source::Part { start, .. } => Some(start),
        }
    }

    fn file(&self) -> &File {
        match &self.source {
            Source::Whole(file) => file,
            Source::Part { file, .. } => file,
        }
    }

    /// The size that the file states now. Fails if, say, a FIFO took the file's place after the
    /// lookup, which would otherwise pass as an empty file.
    pub(crate) fn regular_size(&self) -> io::Result<u64> {
        match sys::kind_of(self.file())? {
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
