//! What the manifests say about one file.

use super::finding::{Finding, Tally};
use crate::expected::Content;
use crate::manifest::{Entry, Error, Item, Reader};
use crate::{Checksum, Method};
use std::io;
use std::path::Path;

pub(super) struct Record {
    pub(super) key: Box<Path>,
    pub(super) size: Option<u64>,
    pub(super) checksums: Box<[(Method, Checksum)]>,
}

impl Record {
    pub(super) fn new(key: Box<Path>, entry: Entry) -> Self {
        // A copy, since shrinking a vector in place leaves a hole in the heap.
        Self { key, size: entry.size, checksums: entry.checksums[..].into() }
    }

    pub(super) fn matches(&self, content: &Content) -> bool {
        content.meets(self.size, &self.checksums)
    }
}

/// Passes a manifest's entries to `take`, which may object, and reports all else in it.
pub(super) fn load(
    reader: Reader,
    name: &Path,
    tally: &mut Tally,
    mut take: impl FnMut(Entry) -> Result<(), &'static str>,
) -> io::Result<()> {
    let mut is_empty = true;
    for item in reader {
        match item {
            Ok(Item::Entry(entry)) => {
                is_empty = false;
                let line = entry.line;
                take(entry).or_else(|cause| tally.fault(name, format!("line {line}: {cause}")))?;
            }
            Ok(Item::Damaged { line, cause }) => {
                tally.fault(name, format!("line {line}: {cause}"))?
            }
            Ok(Item::Notice(notice)) => tally.add(Finding::Notice(name, notice.to_string()))?,
            Err(Error::Io(error)) => return tally.add(Finding::Unreadable(name, error)),
            Err(error) => return tally.fault(name, error.to_string()),
        }
    }
    if is_empty { tally.fault(name, "lists no files") } else { Ok(()) }
}

/// Sorts records by key, and joins those of one file.
pub(super) fn merge(records: &mut Vec<Record>) {
    records.sort_unstable_by(|a, b| a.key.as_os_str().cmp(b.key.as_os_str()));
    let mut start = 0;
    while let Some(first) = records.get(start) {
        let same = |record: &&Record| record.key.as_os_str() == first.key.as_os_str();
        let count = records[start..].iter().take_while(same).count();
        let group = &mut records[start..start + count];
        if count > 1 {
            let all = group.iter_mut().flat_map(|record| std::mem::take(&mut record.checksums));
            group[0].checksums = all.collect();
            group[0].size = group.iter().find_map(|record| record.size);
        }
        start += count;
    }
    records.dedup_by(|a, b| a.key.as_os_str() == b.key.as_os_str());
    records.shrink_to_fit();
}

pub(super) fn find(records: &[Record], key: &Path) -> Option<usize> {
    records.binary_search_by(|record| record.key.as_os_str().cmp(key.as_os_str())).ok()
}
