//! RFSB's kept trees and chains, against hashing afresh.

use std::fs;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};

use fastrand::Rng;
use hashmill::rfsb::{Chain, Error, SaltedHasher, Tree};
use hashmill::{Rfsb509, Rfsb509Tree};

use crate::support::*;

const SALT: &[u8; 16] = b"0123456789abcdef";

/// Often on or beside the end of a leaf.
fn random_offset(rng: &mut Rng, most: usize) -> usize {
    let offset = rng.usize(..=most);
    if rng.bool() {
        offset
    } else {
        (offset / 4096 * 4096 + rng.usize(..3)).saturating_sub(1).min(most)
    }
}

#[test]
fn a_tree_follows_edits_appends_and_truncations() {
    let mut rng = Rng::with_seed(30);
    let mut message = Vec::new();
    let mut tree = Tree::new(Cursor::new(&message)).unwrap();
    for step in 0..1500 {
        let mut changed = 0..0;
        if rng.bool() {
            changed.start = random_offset(&mut rng, message.len());
            changed.end = message.len().min(changed.start + random_offset(&mut rng, 9000));
            rng.fill(&mut message[changed.clone()]);
        }
        if rng.bool() {
            let length = random_offset(&mut rng, 70_000);
            message.resize_with(length, || rng.u8(..));
        }
        tree.refresh(Cursor::new(&message), changed.start as u64..changed.end as u64).unwrap();
        assert_eq!(tree.digest(), Rfsb509Tree::digest(&message), "step {step}");
    }
}

/// Counts the bytes that are read, and fails past a limit.
struct Metered<'a>(Cursor<&'a [u8]>, usize);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = self.1.checked_sub(buffer.len()).ok_or(ErrorKind::QuotaExceeded)?;
        self.0.read(buffer)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

#[test]
fn a_large_tree_reads_only_what_changed_and_survives_a_failed_read() {
    let mut message = random_bytes(&mut Rng::with_seed(31), 9 << 20);
    let mut tree = Tree::new(Cursor::new(&message)).unwrap();
    let before = Rfsb509Tree::digest(&message);
    message[5_000_000] ^= 1;
    message.push(1);

    let changed = 5_000_000..5_000_001;
    assert!(tree.refresh(Metered(Cursor::new(&message), 4096), changed.clone()).is_err());
    assert_eq!(tree.digest(), before);
    tree.refresh(Metered(Cursor::new(&message), 4097), changed).unwrap();
    assert_eq!(tree.digest(), Rfsb509Tree::digest(&message));
}

#[test]
fn parts_join_only_between_subtrees() {
    let message = pattern(150_000);
    let hasher_of = |part: &[u8]| {
        let mut hasher = Rfsb509Tree::new();
        hasher.update(part);
        hasher
    };
    for size in [4096, 8192, 65536] {
        for length in [0, 1, 4096, 65536, 98305, 150_000] {
            let mut whole = Rfsb509Tree::new();
            message[..length].chunks(size).for_each(|part| whole.join(&hasher_of(part)).unwrap());
            assert_eq!(
                whole.finalize(),
                Rfsb509Tree::digest(&message[..length]),
                "{size}, {length}"
            );
        }
    }
    for (first, second) in [(1, 1), (4096, 8192), (8193, 4096)] {
        let outcome = hasher_of(&message[..first]).join(&hasher_of(&message[..second]));
        assert!(matches!(outcome, Err(Error::Misaligned { .. })));
    }
}

#[test]
fn a_saved_tree_loads_and_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    for length in [0, 4096, 30_000] {
        let mut message = pattern(length);
        Tree::with_salt(Cursor::new(&message), SALT).unwrap().save(&path).unwrap();
        let (mut tree, mut afresh) = (Tree::load(&path).unwrap(), SaltedHasher::tree(SALT));
        message.push(7);
        tree.refresh(Cursor::new(&message), 0..0).unwrap();
        afresh.update(&message);
        assert_eq!(tree.digest(), afresh.finalize());
    }
    assert!(Tree::load(&path).unwrap().save(folder.path()).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// The file was written from the format's description, by other code.
#[test]
fn format_version_1_keeps_loading_and_any_damage_is_refused() {
    let stored = include_bytes!("../vectors/version-1.tree");
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: &[u8]| {
        fs::write(folder.path().join("tree"), bytes).unwrap();
        Tree::load(folder.path().join("tree"))
    };
    assert_eq!(load(stored).unwrap().digest(), Rfsb509Tree::digest(&pattern(8193)));

    let refusal = |bytes: &[u8]| {
        let error = load(bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidData);
        error.to_string()
    };
    for at in 0..stored.len() {
        let mut damaged = stored.to_vec();
        damaged[at] ^= 0x80;
        let cause = match at {
            ..22 => "not an rfsb509-tree file",
            22..24 => "format version",
            _ => "damaged",
        };
        assert!(refusal(&damaged).contains(cause), "byte {at}");
        refusal(&stored[..at]);
    }
    assert!(refusal(&[&stored[..], &[0]].concat()).contains("bytes follow"));
}

#[test]
fn a_chain_follows_edits() {
    let mut rng = Rng::with_seed(32);
    for length in [0, 1, 40, 41, 48, 96, 1000] {
        let mut message = random_bytes(&mut rng, length);
        let (mut chain, mut salted) = (Chain::new(&message), Chain::with_salt(&message, SALT));
        for _ in 0..40 {
            let offset = rng.usize(..=length);
            let edited = &mut message[offset..length.min(offset + rng.usize(..120))];
            edited.iter_mut().for_each(|byte| *byte ^= rng.u8(..3));
            chain.edit(offset, edited).unwrap();
            salted.edit(offset, edited).unwrap();
            assert_eq!(
                (chain.digest(), chain.message()),
                (Rfsb509::digest(&message), &message[..])
            );
        }
        let mut afresh = SaltedHasher::new(SALT);
        afresh.update(&message);
        assert_eq!(salted.digest(), afresh.finalize());
        for offset in [length, usize::MAX] {
            assert!(matches!(chain.edit(offset, &[1]), Err(Error::OutOfRange { .. })));
        }
    }
}
