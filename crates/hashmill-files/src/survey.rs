//! The first look at each input: short files are hashed at once, and long ones set aside.

use crate::backlog::LongFile;
use crate::input::{Input, Origin};
use crate::limits::{BATCH, SHORT};
use crate::reader::Reader;
use crate::sys::{EntryKind, FileKind, Links};
use crate::window::Outcome;
use crate::worker::{Worker, hash_to_end};
use hashmill::MultiHasher;
use std::io::{self, ErrorKind};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

const CACHE_LINE: usize = 64;
/// A file counts as at least this much of a batch, since its hasher takes memory too.
const LEAST_SHARE: usize = 4096;
/// The reads that must spare a lookup, to pay for one that is wasted on a long file.
const SHORT_PER_LONG: usize = 8;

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
        let room = BATCH.min(self.board.limits.buffer);
        let mut used = 0;
        let mut short_files = 0;
        for (index, Input { path, origin }) in (first..).zip(inputs) {
            if self.board.is_stopped() {
                return;
            }
            if used + SHORT >= room || batch.len() * LEAST_SHARE >= room {
                self.hash_batch(&mut batch);
                used = 0;
            }
            self.files.visit(&path);
            // Among short files, reading the next one costs less than asking for its size.
            let is_likely_short = short_files > self.hand.found.len() * SHORT_PER_LONG;
            let finding = match origin {
                Origin::Found(EntryKind::Regular) if is_likely_short => {
                    let file = self.files.open(&path, Links::Refuse);
                    file.and_then(|file| {
                        self.read_short(Reader::new(file, None), Links::Refuse, used)
                    })
                }
                _ => self.examine(&path, origin, used),
            };
            match finding {
                Ok(Finding::Short(bytes)) => {
                    short_files += 1;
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
            Origin::Found(_) => (Links::Refuse, Outcome::Skipped),
            Origin::Stdin => return Ok(Finding::Settled(Outcome::Stdin)),
            Origin::Unlisted(error) => return Err(error),
        };
        match self.files.kind(path, links)? {
            FileKind::Regular { size } if size > SHORT as u64 => Ok(Finding::Long { size, links }),
            FileKind::Regular { size } => {
                let file = self.files.open(path, links)?;
                self.read_short(Reader::new(file, Some(size)), links, used)
            }
            FileKind::Folder => Err(io::Error::new(ErrorKind::IsADirectory, "Is a directory")),
            FileKind::Special => Ok(Finding::Settled(if_special)),
        }
    }

    /// Reads a file that seems to be short into the buffer at `start`.
    fn read_short(
        &mut self,
        mut reader: Reader,
        links: Links,
        start: usize,
    ) -> io::Result<Finding> {
        let room = &mut self.buffer.bytes()[start..][..SHORT + 1];
        let piece = reader.fill(room)?;
        if piece.len == 0 {
            reader.regular_size()?;
        }
        if piece.is_last {
            return Ok(Finding::Short(start..start + piece.len));
        }
        let size = reader.regular_size()?;
        if size > SHORT as u64 {
            return Ok(Finding::Long { size, links });
        }
        // Its size is a fiction, and a second reading might differ.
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
