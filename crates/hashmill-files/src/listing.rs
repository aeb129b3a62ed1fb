//! The names in one folder, sorted, in little memory.
//!
//! A folder whose names do not fit is listed in several passes, each of which keeps the first
//! names after those of the pass before.

use crate::sys::{self, EntryKind, Links};
use std::io;
use std::path::Path;

/// Bytes that one pass may keep of any folder.
const BUDGET: usize = 16 << 20;
/// The budget grows to this many bytes for each entry, which bounds the number of passes.
const BUDGET_PER_ENTRY: usize = 32;

#[derive(Default)]
pub(crate) struct Listing {
    names: Vec<u8>,
    /// In falling order, so that the next one is last.
    entries: Vec<Entry>,
    /// The first name that did not fit, where the next pass starts.
    cut: Option<Vec<u8>>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    len: u16,
    kind: EntryKind,
}

impl Entry {
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

impl Listing {
    /// A listing that reads its folder on the first call of `next`.
    pub(crate) fn unread() -> Self {
        Self { cut: Some(Vec::new()), ..Self::default() }
    }

    /// The next name in `folder`, and its kind.
    pub(crate) fn next(
        &mut self,
        folder: &Path,
        links: Links,
    ) -> io::Result<Option<(&[u8], EntryKind)>> {
        self.next_within(folder, links, |seen| {
            (seen.saturating_mul(BUDGET_PER_ENTRY)).clamp(BUDGET, 1 << 30)
        })
    }

    fn next_within(
        &mut self,
        folder: &Path,
        links: Links,
        budget: impl Fn(usize) -> usize,
    ) -> io::Result<Option<(&[u8], EntryKind)>> {
        if self.entries.is_empty()
            && let Some(first) = self.cut.take()
        {
            self.names.clear();
            let mut seen = 0;
            sys::list(folder, links, |name, kind| {
                seen += 1;
                if *name >= *first && self.cut.as_deref().is_none_or(|cut| name < cut) {
                    self.push(name, kind);
                    if self.names.len() + size_of_val(&self.entries[..]) > budget(seen) {
                        self.drop_last_quarter();
                    }
                }
            })?;
            let names = &self.names;
            (self.entries).sort_unstable_by(|a, b| names[b.range()].cmp(&names[a.range()]));
        }
        let entry = self.entries.pop();
        Ok(entry.map(|entry| (&self.names[entry.range()], entry.kind)))
    }

    fn push(&mut self, name: &[u8], kind: EntryKind) {
        // The budget keeps `start` in range, and no system has names near 64 KiB.
        self.entries.push(Entry { start: self.names.len() as u32, len: name.len() as u16, kind });
        self.names.extend_from_slice(name);
    }

    fn drop_last_quarter(&mut self) {
        let Self { names, entries, .. } = self;
        let kept = entries.len() * 3 / 4;
        let (_, cut, _) = entries.select_nth_unstable_by_key(kept, |entry| &names[entry.range()]);
        self.cut = Some(names[cut.range()].to_vec());
        entries.truncate(kept);
        entries.sort_unstable_by_key(|entry| entry.start);
        let mut end = 0;
        for entry in entries {
            names.copy_within(entry.range(), end);
            entry.start = end as u32;
            end = entry.range().end;
        }
        names.truncate(end);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_over_the_budget_gives_every_name_once_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let mut names: Vec<String> = (0..500).map(|n| (n * n * 7919).to_string()).collect();
        for name in &names {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        names.sort();
        for budget in [100, 1000, 100_000] {
            let mut listing = Listing::unread();
            let mut listed = Vec::new();
            while let Some((name, _)) =
                (listing.next_within(folder.path(), Links::Follow, |_| budget)).unwrap()
            {
                listed.push(String::from_utf8(name.to_vec()).unwrap());
                assert!(listing.names.len() <= budget);
            }
            assert_eq!(listed, names);
        }
    }
}
