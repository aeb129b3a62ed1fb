//! Makes an eD2k hash or an ETag of the digests of a file's parts.

use crate::checksum::Checksum;
use crate::method::{ED2K_CHUNK, Method};
use crate::part_size::PartSize;
use hashmill::Hasher;
use std::io;
use std::num::NonZeroU32;

/// The bytes in each part of a file of this size, or `None` if `method` takes files whole.
pub(crate) fn part_len(method: Method, file_size: u64) -> Option<u64> {
    match method {
        Method::Hash(_) => None,
        Method::Ed2k | Method::Ed2kWithoutExtraChunk => Some(ED2K_CHUNK),
        Method::S3Etag(rule) => Some(rule.bytes(file_size)),
    }
}

#[derive(Clone)]
pub(crate) struct Joiner {
    method: Method,
    pub(crate) part_len: u64,
    of_digests: Hasher,
    latest: Option<Checksum>,
    parts: u64,
}

impl Joiner {
    pub(crate) fn new(method: Method, expected_size: u64) -> Option<Self> {
        let part_len = part_len(method, expected_size)?;
        let of_digests = Hasher::new(method.algorithm());
        Some(Self { method, part_len, of_digests, latest: None, parts: 0 })
    }

    /// Takes the next part. Only the last may be short, and none is empty.
    pub(crate) fn push(&mut self, part: Checksum) {
        self.of_digests.update(part.bytes());
        self.latest = Some(part);
        self.parts += 1;
    }

    pub(crate) fn finish(mut self, size: u64) -> io::Result<Checksum> {
        if part_len(self.method, size) != Some(self.part_len) {
            let cause = "Its size was not known in advance, so the ETag's part size must be given";
            return Err(io::Error::other(cause));
        }
        if size == 0 || (self.method == Method::Ed2k && size.is_multiple_of(self.part_len)) {
            self.push(self.method.algorithm().digest(&[]).into());
        }
        let is_joined = match self.method {
            Method::S3Etag(PartSize::AlwaysMultipart(_)) => true,
            Method::S3Etag(_) => size >= self.part_len,
            _ => self.parts > 1,
        };
        match (self.latest, self.method) {
            (Some(only), _) if !is_joined => Ok(only),
            (_, Method::S3Etag(_)) => (self.parts.try_into().ok().and_then(NonZeroU32::new))
                .map(|parts| Checksum::multipart(self.of_digests.finalize(), parts))
                .ok_or_else(|| io::Error::other("Too many parts for an ETag")),
            _ => Ok(self.of_digests.finalize().into()),
        }
    }
}
