//! What to compute for the checksums that a manifest lists, and whether the result meets them.

use crate::{Checksum, Method, PartSize};
use std::cell::LazyCell;
use std::num::NonZeroU64;
use std::sync::Arc;

/// The clients' own part sizes, for a pipe, whose size rules out none.
const CLIENTS_MIB: [u64; 4] = [8, 5, 15, 16];

/// A file as it was read.
pub(crate) struct Content<'a> {
    pub(crate) size: u64,
    pub(crate) methods: &'a [Method],
    pub(crate) checksums: &'a [Checksum],
}

impl Content<'_> {
    /// Whether it has all the `listed` checksums, and the size if there is one.
    pub(crate) fn meets(&self, size: Option<u64>, listed: &[(Method, Checksum)]) -> bool {
        let is_met = |(listed, expected): &(Method, Checksum)| {
            let mut made = self.methods.iter().zip(self.checksums);
            made.any(|(&method, checksum)| checksum == expected && is_variant(method, *listed))
        };
        size.is_none_or(|size| size == self.size) && listed.iter().all(is_met)
    }
}

/// The methods that could give these checksums for a file. Only ETags and eD2k ask for its size.
pub(crate) fn methods_for<'a>(
    listed: impl IntoIterator<Item = &'a (Method, Checksum)>,
    part_size: PartSize,
    size: impl FnOnce() -> Option<u64>,
) -> Arc<[Method]> {
    let size = LazyCell::new(size);
    let mut methods = Vec::new();
    let mut want = |method| {
        if !methods.contains(&method) {
            methods.push(method);
        }
    };
    for &(method, ref expected) in listed {
        match method.or_part_size(part_size) {
            Method::Hash(_) => want(method),
            parted => variants(parted, expected, *size).into_iter().for_each(&mut want),
        }
    }
    methods.into()
}

/// The variants of eD2k or of an ETag that might give `expected`.
fn variants(method: Method, expected: &Checksum, size: Option<u64>) -> Vec<Method> {
    match (method, expected.parts(), size) {
        // The part size makes no difference to these.
        (Method::S3Etag(_), None | Some(1), _) => {
            Method::S3Etag(PartSize::Default).candidates(expected, 0)
        }
        (Method::S3Etag(PartSize::Default), _, None) => {
            let sizes = CLIENTS_MIB.iter().filter_map(|mib| NonZeroU64::new(mib << 20));
            sizes.map(|bytes| Method::S3Etag(PartSize::Fixed(bytes))).collect()
        }
        (Method::Ed2k, _, None) => vec![Method::Ed2k, Method::Ed2kWithoutExtraChunk],
        _ => method.candidates(expected, size.unwrap_or(0)),
    }
}

/// Whether a checksum made with `made` can confirm one that is listed under `listed`.
fn is_variant(made: Method, listed: Method) -> bool {
    let is_plain_etag = matches!(listed, Method::S3Etag(_)) && made == listed.algorithm().into();
    made == listed || made.name() == listed.name() || is_plain_etag
}
