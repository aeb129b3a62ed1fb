//! From a manifest's items to the hasher's inputs.

use super::locate::{Locator, Place};
use crate::input::Origin;
use crate::manifest::{self, Damage, Entry, Item, Notice, Reader};
use crate::{Checksum, Input, Method, PartSize};
use std::cell::LazyCell;
use std::iter::Peekable;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;

/// Manifests mix few sets of methods, and the hasher prepares each set once.
const KEPT_SETS: usize = 16;
/// The clients' own part sizes, for a pipe, whose size rules out none.
const CLIENTS_MIB: [u64; 4] = [8, 5, 15, 16];

/// What to do with the event of one input.
pub(super) enum Job {
    /// The neighbouring entries of one file, and all the methods that it is hashed with.
    Check {
        entries: Vec<Entry>,
        methods: Arc<[Method]>,
    },
    Damaged {
        line: u64,
        cause: Damage,
    },
    Notice(Notice),
    Unreadable(manifest::Error),
}

pub(super) struct Jobs<'a> {
    items: Peekable<Reader<'static>>,
    locator: &'a Locator,
    part_size: PartSize,
    sets: Vec<Arc<[Method]>>,
    wanted: Vec<Method>,
}

impl<'a> Jobs<'a> {
    pub(super) fn new(reader: Reader<'static>, locator: &'a Locator, part_size: PartSize) -> Self {
        Self { items: reader.peekable(), locator, part_size, sets: Vec::new(), wanted: Vec::new() }
    }

    fn check(&mut self, first: Entry) -> (Input, Job) {
        let input = match self.locator.place(&first) {
            // Links are followed, but a FIFO or device is left unopened.
            Place::File(path) => Input::new(path, Origin::Linked),
            Place::Stdin => Input::stdin(),
            Place::OutsideBag => {
                return self.in_turn(Job::Damaged { line: first.line, cause: Damage::OutsideBag });
            }
        };
        let mut entries = vec![first];
        while let Some(Ok(Item::Entry(next))) = self
            .items
            .next_if(|item| matches!(item, Ok(Item::Entry(next)) if joins(next, &entries)))
        {
            entries.push(next);
        }
        self.wanted.clear();
        let size = LazyCell::new(|| size_of_file(&input));
        for (method, expected) in entries.iter().flat_map(|entry| &entry.checksums) {
            match method {
                Method::Hash(_) => self.want([*method]),
                Method::S3Etag(PartSize::Default) => {
                    self.want(variants(Method::S3Etag(self.part_size), expected, *size))
                }
                _ => self.want(variants(*method, expected, *size)),
            }
        }
        let methods = self.wanted_set();
        (input.with_methods(methods.clone()), Job::Check { entries, methods })
    }

    /// An input without methods opens nothing, and keeps the job in its place.
    fn in_turn(&mut self, job: Job) -> (Input, Job) {
        self.wanted.clear();
        (Input::path(PathBuf::new()).with_methods(self.wanted_set()), job)
    }

    fn want(&mut self, methods: impl IntoIterator<Item = Method>) {
        for method in methods {
            if !self.wanted.contains(&method) {
                self.wanted.push(method);
            }
        }
    }

    fn wanted_set(&mut self) -> Arc<[Method]> {
        if let Some(set) = self.sets.iter().find(|set| ***set == *self.wanted) {
            return set.clone();
        }
        let set: Arc<[Method]> = self.wanted.as_slice().into();
        self.sets.truncate(KEPT_SETS - 1);
        self.sets.insert(0, set.clone());
        set
    }
}

impl Iterator for Jobs<'_> {
    type Item = (Input, Job);

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.items.next()? {
            Ok(Item::Entry(entry)) => self.check(entry),
            Ok(Item::Damaged { line, cause }) => self.in_turn(Job::Damaged { line, cause }),
            Ok(Item::Notice(notice)) => self.in_turn(Job::Notice(notice)),
            Err(error) => self.in_turn(Job::Unreadable(error)),
        })
    }
}

/// Whether `next` lists the same file under a further method, which also bounds a job's size.
fn joins(next: &Entry, entries: &[Entry]) -> bool {
    // `Path`'s own equality would take `a/` for `a`.
    let is_same_file = |entry: &Entry| {
        entry.path.as_os_str() == next.path.as_os_str() && entry.reading == next.reading
    };
    let listed = || entries.iter().flat_map(|entry| &entry.checksums);
    entries.first().is_some_and(is_same_file)
        && next.checksums.iter().any(|(method, _)| listed().all(|(known, _)| known != method))
}

fn size_of_file(input: &Input) -> Option<u64> {
    let again = match input.origin {
        Origin::Stdin => Input::stdin(),
        _ => Input::path(&input.path),
    };
    crate::total_size([again])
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
pub(super) fn is_variant(made: Method, listed: Method) -> bool {
    let is_plain_etag = matches!(listed, Method::S3Etag(_)) && made == listed.algorithm().into();
    made == listed || made.name() == listed.name() || is_plain_etag
}
