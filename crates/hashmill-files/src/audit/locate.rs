//! Matches the files in the folders with the records, by path alone.

use super::finding::{Finding, Tally};
use super::record::{self, Record};
use crate::input::{Input, Origin};
use crate::manifest::respellings;
use crate::places::Places;
use crate::sys::{EntryKind, FileKind, Files, Links};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;

#[derive(Default)]
pub(super) struct Located<'a> {
    /// Listed files that exist, each with its own key if the listed one is a respelling.
    pub(super) present: Vec<(&'a Record, Option<Box<Path>>)>,
    pub(super) absent: Vec<&'a Record>,
    /// The keys and sizes of the other files.
    pub(super) unlisted: BTreeMap<Box<Path>, u64>,
}

/// In a bag, listed files may lie outside the walked folder, but no link may lead out of the bag.
pub(super) fn locate<'a>(
    records: &'a [Record],
    found: impl Iterator<Item = Input>,
    places: &Places,
    is_bag: bool,
    tally: &mut Tally,
) -> io::Result<Located<'a>> {
    let mut located = Located::default();
    let mut is_seen = vec![false; records.len()];
    let mut files = Files::default();
    let mut kind_of = |path: &Path, links| {
        files.visit(path);
        files.kind(path, links)
    };
    for input in found {
        let key = places.key(&input.path);
        let is_regular = matches!(input.origin, Origin::Found(EntryKind::Regular) | Origin::Linked);
        let links = match (input.origin, record::find(records, &key)) {
            (Origin::Unlisted(error), None) => {
                tally.add(Finding::Unreadable(&input.path, error))?;
                continue;
            }
            (_, Some(index)) => {
                is_seen[index] |= is_regular;
                continue;
            }
            (Origin::Found(_), None) => Links::Refuse,
            (_, None) => Links::Follow,
        };
        match kind_of(&input.path, links) {
            Ok(FileKind::Regular { size }) => _ = located.unlisted.insert(key, size),
            Ok(_) if is_bag => tally.add(Finding::New(&key))?,
            Ok(_) => tally.totals.skipped += 1,
            Err(error) => tally.add(Finding::Unreadable(&input.path, error))?,
        }
    }

    for (record, is_seen) in records.iter().zip(is_seen) {
        if is_seen {
            located.present.push((record, None));
            continue;
        }
        // The walk passes over links and excluded files, but a listed one is checked all the same.
        let is_covered = is_bag || places.covers(&record.key);
        let kind = match (is_covered, is_bag) {
            (false, _) => Err(ErrorKind::NotFound.into()),
            (true, true) => places.confine(&record.key),
            (true, false) => Ok(()),
        };
        let path = places.path(&record.key);
        match kind.and_then(|()| kind_of(&path, Links::Follow)) {
            Ok(FileKind::Regular { .. }) => {
                // Where the file system ignores normalisation, the walk met it under another name.
                if cfg!(target_vendor = "apple") && !path.is_symlink() {
                    located.take_respelled(record, places, |key| is_same(&path, &places.path(key)));
                }
                located.present.push((record, None));
            }
            Ok(_) => located.absent.push(record),
            Err(error) if !is_gone(&error) => tally.add(Finding::Unreadable(&record.key, error))?,
            Err(_) => match located.take_respelled(record, places, |_| true) {
                Some(key) => located.present.push((record, Some(key))),
                None => located.absent.push(record),
            },
        }
    }
    Ok(located)
}

impl Located<'_> {
    fn take_respelled(
        &mut self,
        record: &Record,
        places: &Places,
        accept: impl Fn(&Path) -> bool,
    ) -> Option<Box<Path>> {
        let keys = respellings(&record.key).map(|path| places.key(&path));
        keys.filter(|key| accept(key)).find(|key| self.unlisted.remove(key).is_some())
    }
}

fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn is_same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
