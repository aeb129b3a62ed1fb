//! `rfsb509-tree` with every node kept.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use std::io::{self, Read, Seek, SeekFrom};
use std::thread;

use super::absorber::Absorber;
use super::matrix::{Matrix, STANDARD};
use super::tree_stream::{LEAF, digest_of_top};
use super::{STATE, State};
use crate::Digest;

/// The leaves that are read at once.
const BATCH: usize = 2048;
/// The fewest leaves that are worth a thread.
const SHARE: usize = 128;

/// The `rfsb509-tree` digest of a message that changes. Only the leaves that a change touches, and
/// the nodes above them, are hashed again.
///
/// It keeps 128 bytes for every 4 KiB, and not the message, which it reads from a file or a
/// [`Cursor`](io::Cursor). Long reads are hashed on all cores.
///
/// ```
/// use std::io::Cursor;
/// use hashmill::Rfsb509Tree;
/// use hashmill::rfsb::Tree;
///
/// let mut message = vec![0; 1 << 20];
/// let mut tree = Tree::new(Cursor::new(&message))?;
///
/// message[70_000] = 1;
/// message.extend(b"and more");
/// tree.refresh(Cursor::new(&message), 70_000..70_001)?;
/// assert_eq!(tree.digest(), Rfsb509Tree::digest(&message));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Tree {
    pub(super) salt: [u8; 16],
    /// Unless it is the standard one.
    matrix: Option<Arc<Matrix>>,
    pub(super) length: u64,
    /// The leaves first, and the top node alone last. An odd last node moves up unchanged.
    pub(super) levels: Vec<Vec<State>>,
}

impl Tree {
    /// Hashes all of `message`, from its start.
    ///
    /// # Errors
    ///
    /// Those of reading.
    pub fn new(message: impl Read + Seek) -> io::Result<Self> {
        Self::with_salt(message, &[0; 16])
    }

    /// The same, under a salt.
    ///
    /// # Errors
    ///
    /// Those of reading.
    pub fn with_salt(message: impl Read + Seek, salt: &[u8; 16]) -> io::Result<Self> {
        let mut tree = Self::from_leaves(*salt, 0, vec![[0; STATE]]);
        tree.refresh(message, 0..u64::MAX)?;
        Ok(tree)
    }

    pub(super) fn from_leaves(salt: [u8; 16], length: u64, leaves: Vec<State>) -> Self {
        let matrix = (salt != [0; 16]).then(|| Arc::new(Matrix::new(&salt)));
        let all = 0..leaves.len();
        let mut tree = Self { salt, matrix, length, levels: vec![leaves] };
        tree.hash_parents(all);
        tree
    }

    /// Follows a change. `message` is the whole message as it now stands, and `changed` covers the
    /// bytes that were overwritten. An append or a truncation is seen from the length, so for
    /// those `0..0` will do. After an insertion or a deletion, all later bytes have changed.
    ///
    /// # Errors
    ///
    /// Those of reading, which leave the tree as it was.
    pub fn refresh(
        &mut self,
        mut message: impl Read + Seek,
        changed: Range<u64>,
    ) -> io::Result<()> {
        let length = message.seek(SeekFrom::End(0))?;
        let count = usize::try_from(leaf_count(length)).map_err(io::Error::other)?;
        let leaf_at = |offset: u64| (offset / LEAF as u64).min(count as u64 - 1) as usize;

        let resized = if length == self.length { count } else { leaf_at(self.length) }..count;
        let mut edited = 0..0;
        if !changed.is_empty() {
            edited = leaf_at(changed.start)..resized.start.min(leaf_at(changed.end - 1) + 1);
        }
        let mut updates = Vec::new();
        for leaves in [edited, resized].into_iter().filter(|leaves| !leaves.is_empty()) {
            updates.push((self.hash_leaves(&mut message, length, leaves.clone())?, leaves));
        }

        self.length = length;
        self.levels[0].resize(count, [0; STATE]);
        for (values, leaves) in updates {
            self.levels[0][leaves.clone()].copy_from_slice(&values);
            self.hash_parents(leaves);
        }
        Ok(())
    }

    /// The digest of the message.
    pub fn digest(&self) -> Digest {
        digest_of_top(&self.levels[self.levels.len() - 1][0], self.length)
    }

    /// The bytes in the message.
    pub fn message_length(&self) -> u64 {
        self.length
    }

    fn hash_leaves(
        &self,
        mut message: impl Read + Seek,
        length: u64,
        leaves: Range<usize>,
    ) -> io::Result<Vec<State>> {
        let absorber = Absorber::fastest(self.matrix.as_deref().unwrap_or(&STANDARD));
        let hash = move |values: &mut [State], data: &[u8]| {
            for (i, value) in values.iter_mut().enumerate() {
                *value = absorber.leaf(&data[i * LEAF..data.len().min((i + 1) * LEAF)]);
            }
        };
        let threads = match leaves.len() / SHARE {
            ..2 => 1,
            most => thread::available_parallelism().map_or(1, |cores| most.min(cores.get())),
        };

        let mut left = length - message.seek(SeekFrom::Start(leaves.start as u64 * LEAF as u64))?;
        let (mut values, mut buffer) = (Vec::new(), Vec::new());
        for done in (0..leaves.len()).step_by(BATCH) {
            let count = BATCH.min(leaves.len() - done);
            buffer.resize(left.min((count * LEAF) as u64) as usize, 0);
            message.read_exact(&mut buffer)?;
            left -= buffer.len() as u64;
            values.resize(done + count, [0; STATE]);

            let share = count.div_ceil(threads);
            let (own, others) = values[done..].split_at_mut(share);
            thread::scope(|scope| -> io::Result<()> {
                for (values, data) in
                    others.chunks_mut(share).zip(buffer.chunks(share * LEAF).skip(1))
                {
                    thread::Builder::new().spawn_scoped(scope, move || hash(values, data))?;
                }
                hash(own, &buffer);
                Ok(())
            })?;
        }
        Ok(values)
    }

    /// Fits the upper levels to the leaves, and hashes the nodes above the `changed` ones.
    fn hash_parents(&mut self, mut changed: Range<usize>) {
        let absorber = Absorber::fastest(self.matrix.as_deref().unwrap_or(&STANDARD));
        let mut height = 0;
        while self.levels[height].len() > 1 {
            self.levels.resize_with(self.levels.len().max(height + 2), Vec::new);
            let [children, parents, ..] = &mut self.levels[height..] else { unreachable!() };
            parents.resize(children.len().div_ceil(2), [0; STATE]);
            changed = changed.start / 2..changed.end.div_ceil(2);
            for parent in changed.clone() {
                let left = &children[2 * parent];
                parents[parent] = children
                    .get(2 * parent + 1)
                    .map_or(*left, |right| absorber.parent(left, right));
            }
            height += 1;
        }
        self.levels.truncate(height + 1);
    }
}

/// Even the empty message has one.
pub(super) fn leaf_count(length: u64) -> u64 {
    length.div_ceil(LEAF as u64).max(1)
}

impl fmt::Debug for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tree").field("length", &self.length).finish_non_exhaustive()
    }
}
