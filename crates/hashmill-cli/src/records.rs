//! Reads lines, or names that end in NUL, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const LONGEST: usize = 1 << 20;

pub(crate) struct Records {
    reader: BufReader<Box<dyn Read + Send>>,
    end: u8,
    is_regular_file: bool,
    record: Vec<u8>,
    number: u64,
}

impl Records {
    /// Opens `path`, or standard input for `-`. Each record ends with the byte `end`.
    pub(crate) fn open(path: &Path, end: u8) -> io::Result<Self> {
        let (is_regular_file, source): (_, Box<dyn Read + Send>) = if path.as_os_str() == "-" {
            (false, Box::new(io::stdin()))
        } else {
            let file = File::open(path)?;
            (file.metadata()?.is_file(), Box::new(file))
        };
        let reader = BufReader::with_capacity(64 << 10, source);
        Ok(Self { reader, end, is_regular_file, record: Vec::new(), number: 0 })
    }

    /// The next records, as far as they come without a wait, turned into items by `convert`. It
    /// gets each one's number too, and may drop it.
    pub(crate) fn batch<T, F>(&mut self, convert: F) -> Batch<'_, F>
    where
        F: FnMut(&[u8], u64) -> io::Result<Option<T>>,
    {
        Batch { records: self, convert, has_begun: false, end: None }
    }

    /// The next record without its end, and its number from 1.
    fn next(&mut self) -> io::Result<Option<(&[u8], u64)>> {
        self.record.clear();
        if (&mut self.reader).take(LONGEST as u64 + 1).read_until(self.end, &mut self.record)? == 0
        {
            return Ok(None);
        }
        self.number += 1;
        self.record.pop_if(|last| *last == self.end);
        if self.record.len() > LONGEST {
            let problem = format!("line {} is longer than 1 MiB", self.number);
            return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
        }
        Ok(Some((&self.record, self.number)))
    }

    /// Whether `next` may have to wait for another program, which may itself wait for our results.
    fn may_wait(&self) -> bool {
        !self.is_regular_file && !self.reader.buffer().contains(&self.end)
    }
}

pub(crate) struct Batch<'r, F> {
    records: &'r mut Records,
    convert: F,
    has_begun: bool,
    end: Option<io::Result<()>>,
}

impl<F> Batch<'_, F> {
    /// How the records ended, or `None` if another batch follows.
    pub(crate) fn end(self) -> Option<io::Result<()>> {
        self.end
    }
}

impl<T, F: FnMut(&[u8], u64) -> io::Result<Option<T>>> Iterator for Batch<'_, F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        while self.end.is_none() && !(self.has_begun && self.records.may_wait()) {
            self.has_begun = true;
            match self.records.next() {
                Ok(Some((record, number))) => match (self.convert)(record, number) {
                    Ok(Some(item)) => return Some(item),
                    Ok(None) => {}
                    Err(error) => self.end = Some(Err(error)),
                },
                end => self.end = Some(end.map(drop)),
            }
        }
        None
    }
}

/// The path that these bytes spell.
#[cfg(unix)]
pub(crate) fn path_of(name: &[u8]) -> std::path::PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
pub(crate) fn path_of(name: &[u8]) -> std::path::PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
