//! The first look at each input: short files are hashed at once, and long ones set aside.

use crate::backlog::LongFile;
use crate::input::{Input, Origin};
use crate::limits::{BATCH, SHORT};
use crate::reader::Reader;
use crate::sys::{FileKind, Links};
use crate::window::Outcome;
use crate::worker::{Worker, hash_to_end};
use hashmill::MultiHasher;
use std::io::{self, ErrorKind};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

const CACHE_LINE: usize = 64;

/// A file that has been read whole into the buffer.
struct ShortFile {
    index: u64,
    path: PathBuf,
    bytes: Range<usize>,
}

enum Finding {
    /// Where it lies in the buffer.
    Short(Range<usize>),
    Long {
        size: u64,
        links: Links,
    },
    Settled(Outcome),
}

impl Worker<'_, '_> {
    /// `first` is the index of the first input.
    pub(crate) fn survey(&mut self, first: u64, inputs: Vec<Input>) {
        let mut batch = Vec::with_capacity(inputs.len());
        let mut used = 0;
        for (index, Input { path, origin }) in (first..).zip(inputs) {
            if self.board.is_stopped() {
                return;
            }
            if used + SHORT >= BATCH.min(self.board.limits.buffer) {
                self.hash_batch(&mut batch);
                used = 0;
            }
            match self.examine(&path, origin, used) {
                Ok(Finding::Short(bytes)) => {
                    used = bytes.end.next_multiple_of(CACHE_LINE);
                    batch.push(ShortFile { index, path, bytes });
                }
                Ok(Finding::Long { size, links }) => {
                    self.hand.found.push(LongFile { index, path, links, size, started: None });
                }
                Ok(Finding::Settled(outcome)) => self.hand.finish(index, path, outcome),
                Err(error) => self.hand.finish(index, path, Outcome::Read(Err(error))),
            }
        }
        self.hash_batch(&mut batch);
    }

    /// Looks before it opens, since opening a FIFO or device has effects of its own.
    fn examine(&mut self, path: &Path, origin: Origin, used: usize) -> io::Result<Finding> {
        let (links, if_special) = match origin {
            Origin::Named => (Links::Follow, Outcome::Pipe),
            Origin::Found => (Links::Refuse, Outcome::Skipped),
            Origin::Stdin => return Ok(Finding::Settled(Outcome::Stdin)),
            Origin::Unlisted(error) => return Err(error),
        };
        match self.files.kind(path, links)? {
            FileKind::Regular { size } if size > SHORT as u64 => Ok(Finding::Long { size, links }),
            FileKind::Regular { size } => {
                let file = self.files.open(path, links)?;
                self.read_short(Reader::new(file, Some(size)), used)
            }
            FileKind::Folder => Err(io::Error::new(ErrorKind::IsADirectory, "Is a directory")),
            FileKind::Special => Ok(Finding::Settled(if_special)),
        }
    }

    /// Reads a file that claims to be short into the buffer at `start`.
    fn read_short(&mut self, mut reader: Reader, start: usize) -> io::Result<Finding> {
        let room = &mut self.buffer.bytes()[start..][..SHORT + 1];
        let piece = reader.fill(room)?;
        if piece.is_last {
            return Ok(Finding::Short(start..start + piece.len));
        }
        // It has grown, or its size was a fiction. No descriptor is spare to keep it open.
        let mut hasher = self.blank.clone();
        hasher.update(room);
        self.board.count_bytes(room.len());
        let unless_stopped = || match self.board.is_stopped() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        match hash_to_end(self.board, reader, hasher, room, unless_stopped) {
            ControlFlow::Continue(digests) => Ok(Finding::Settled(Outcome::Read(digests))),
            ControlFlow::Break(()) => Err(ErrorKind::Interrupted.into()),
        }
    }

    fn hash_batch(&mut self, batch: &mut Vec<ShortFile>) {
        let buffer = &*self.buffer.bytes();
        let mut hashers = vec![self.blank.clone(); batch.len()];
        let contents = batch.iter().map(|file| &buffer[file.bytes.clone()]);
        MultiHasher::update_many(hashers.iter_mut().zip(contents));
        self.board.count_bytes(batch.iter().map(|file| file.bytes.len()).sum());
        for (file, digests) in batch.drain(..).zip(MultiHasher::finalize_many(&hashers)) {
            self.hand.finish(file.index, file.path, Outcome::Read(Ok(digests)));
        }
    }
}
