//! The ways in which a file's checksum can be made.

use crate::checksum::Checksum;
use crate::part_size::PartSize;
use hashmill::{Algorithm, Security};
use std::fmt;
use std::str::FromStr;

pub(crate) const ED2K_CHUNK: u64 = 9_728_000;
/// The named methods that are no algorithms.
const COMPOSITE: [Method; 2] = [Method::Ed2k, Method::S3Etag(PartSize::Default)];

/// An algorithm, or a checksum that is made of the digests of a file's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The digest of the whole file.
    Hash(Algorithm),
    /// eD2k as RHash has it: an empty chunk follows a file that fills its last chunk.
    Ed2k,
    /// eD2k without that empty chunk.
    Ed2kWithoutExtraChunk,
    /// The ETag that S3 gives to an unencrypted upload.
    S3Etag(PartSize),
}

impl Method {
    /// One method for each name.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Algorithm::ALL.iter().copied().map(Self::Hash).chain(COMPOSITE)
    }

    /// The name in lower case, which is how it displays. Variants of a method share theirs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hash(algorithm) => algorithm.name(),
            Self::Ed2k | Self::Ed2kWithoutExtraChunk => "ed2k",
            Self::S3Etag(_) => "s3-etag",
        }
    }

    /// The name in a BSD-style checksum line. It parses too.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Hash(algorithm) => algorithm.tag(),
            Self::Ed2k | Self::Ed2kWithoutExtraChunk => "ED2K",
            Self::S3Etag(_) => "S3-ETAG",
        }
    }

    /// The length of [`Checksum::bytes`].
    pub fn digest_size(self) -> usize {
        self.algorithm().digest_size()
    }

    /// The bytes that one compression takes in.
    pub fn block_size(self) -> usize {
        self.algorithm().block_size()
    }

    /// How far the method can be trusted.
    pub fn security(self) -> Security {
        self.algorithm().security()
    }

    /// The algorithm that hashes the file's bytes.
    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::Hash(algorithm) => algorithm,
            Self::Ed2k | Self::Ed2kWithoutExtraChunk => Algorithm::Md4,
            Self::S3Etag(_) => Algorithm::Md5,
        }
    }

    /// Gives `part_size` to an ETag that has none of its own.
    pub(crate) fn or_part_size(self, part_size: PartSize) -> Self {
        if self == Self::S3Etag(PartSize::Default) { Self::S3Etag(part_size) } else { self }
    }

    /// The variants of this method under which a file of this size might give `expected`, the
    /// likeliest first. There is always at least one.
    ///
    /// These are both conventions of eD2k where they differ, and for an ETag under
    /// [`PartSize::Default`] the usual part sizes that fit its count of parts.
    pub fn candidates(self, expected: &Checksum, file_size: u64) -> Vec<Self> {
        let candidates = match (self, expected.parts()) {
            (Self::Ed2k, _) if file_size > 0 && file_size.is_multiple_of(ED2K_CHUNK) => {
                vec![Self::Ed2k, Self::Ed2kWithoutExtraChunk]
            }
            (Self::S3Etag(PartSize::Default), None) => vec![Self::Hash(Algorithm::Md5)],
            (Self::S3Etag(PartSize::Default), Some(parts)) => {
                PartSize::giving(parts.into(), file_size).into_iter().map(Self::S3Etag).collect()
            }
            _ => Vec::new(),
        };
        if candidates.is_empty() { vec![self] } else { candidates }
    }
}

impl From<Algorithm> for Method {
    fn from(algorithm: Algorithm) -> Self {
        Self::Hash(algorithm)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(text: &str) -> Result<Self, UnknownMethod> {
        text.parse().map(Self::Hash).or_else(|cause| {
            let letters = fold(text);
            let named = COMPOSITE.into_iter().find(|method| fold(method.name()) == letters);
            let near = COMPOSITE.into_iter().find(|method| is_near(&letters, &fold(method.name())));
            named.ok_or(UnknownMethod { cause, near })
        })
    }
}

/// The letters that count, in lower case.
fn fold(text: &str) -> String {
    text.replace(['-', '_', '/'], "").to_ascii_lowercase()
}

/// Whether `text` is a piece of `name`, holds it, or is a slip away from it.
fn is_near(text: &str, name: &str) -> bool {
    let (one, other) = (text.bytes(), name.bytes());
    let same_start = one.clone().zip(other.clone()).take_while(|(a, b)| a == b).count();
    let same_end = one.rev().zip(other.rev()).take_while(|(a, b)| a == b).count();
    let longer = text.len().max(name.len());
    (text.len() >= 2 && name.contains(text))
        || text.contains(name)
        || same_start + same_end + 2 >= longer
}

/// No [`Method`] has this name. Its `Display` is a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownMethod {
    cause: hashmill::Error,
    near: Option<Method>,
}

impl fmt::Display for UnknownMethod {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.cause.to_string();
        let hashmill::Error::UnknownAlgorithm { name, .. } = &self.cause else {
            return out.write_str(&message);
        };
        match self.near {
            Some(near) => write!(out, "unknown algorithm '{name}'; did you mean {near}?"),
            None if message.ends_with('?') => out.write_str(&message),
            None => write!(out, "{message}, or else {} or {}", COMPOSITE[0], COMPOSITE[1]),
        }
    }
}

impl std::error::Error for UnknownMethod {}
