//! One large file, cut into parts that lanes and threads hash independently.

use crate::checksum::Checksum;
use crate::joiner::{Joiner, part_len};
use crate::method::Method;
use crate::summer::{Recipe, Sums};
use crate::sys::{Files, Links};
use hashmill::{Algorithm, Rfsb509Tree};
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Smaller parts cost more than lanes gain.
const LEAST_PART: u64 = 64 << 10;
const LEAST_TREE_PART: u64 = 1 << 20;
/// Bounds the memory of subtrees that wait for an earlier one.
const MOST_TREE_PARTS: u64 = 1024;
const TREE: Method = Method::Hash(Algorithm::Rfsb509Tree);

/// Whether a large file could be split for `method`.
pub(crate) fn has_parts(method: Method) -> bool {
    method == TREE || part_len(method, 0).is_some()
}

/// The bytes in each part, if all of `recipe` can be made of the same parts of such a file.
fn common_part_len(recipe: &Recipe, size: u64) -> Option<u64> {
    let (&first, others) = recipe.methods.split_first()?;
    if first == TREE && others.is_empty() && recipe.forced_lanes.is_none() {
        return Some((size / MOST_TREE_PARTS).next_power_of_two().max(LEAST_TREE_PART));
    }
    let len = part_len(first, size).filter(|&len| len >= LEAST_PART)?;
    let agrees = |&other: &Method| {
        other.algorithm() == first.algorithm() && part_len(other, size) == Some(len)
    };
    others.iter().all(agrees).then_some(len)
}

/// What hashing a part gave.
pub(crate) enum PartSum {
    Digest(Checksum),
    Subtree(Box<Rfsb509Tree>),
}

pub(crate) struct Split {
    pub(crate) path: PathBuf,
    links: Links,
    size: u64,
    part_len: u64,
    pub(crate) is_tree: bool,
    assembly: Mutex<Assembly>,
}

struct Assembly {
    /// Opened once, so that all parts come from one file even if it is replaced.
    file: Option<Arc<File>>,
    /// One for each method, unless it is the tree.
    joiners: Vec<Joiner>,
    tree: Rfsb509Tree,
    joined: u64,
    /// Parts that ended before an earlier one.
    early: BTreeMap<u64, PartSum>,
    unsettled: u64,
    error: Option<io::Error>,
}

impl Split {
    /// `None` unless the file has several parts that gain from being hashed apart.
    pub(crate) fn new(
        path: &Path,
        links: Links,
        size: u64,
        recipe: &Recipe,
        threads: usize,
    ) -> Option<Self> {
        let part_len = common_part_len(recipe, size).filter(|&len| len < size)?;
        let is_tree = recipe.methods[0] == TREE;
        if is_tree && threads == 1 {
            return None;
        }
        let assembly = Mutex::new(Assembly {
            file: None,
            joiners: recipe.methods.iter().filter_map(|&one| Joiner::new(one, size)).collect(),
            tree: Rfsb509Tree::new(),
            joined: 0,
            early: BTreeMap::new(),
            unsettled: size.div_ceil(part_len),
            error: None,
        });
        Some(Self { path: path.into(), links, size, part_len, is_tree, assembly })
    }

    pub(crate) fn parts(&self) -> u64 {
        self.size.div_ceil(self.part_len)
    }

    /// Where a part starts, and its length.
    pub(crate) fn extent(&self, number: u64) -> (u64, u64) {
        let start = number * self.part_len;
        (start, self.part_len.min(self.size - start))
    }

    /// Fails at once if another part has failed, whose error is the one to be reported.
    pub(crate) fn open(&self, files: &Files) -> io::Result<Arc<File>> {
        let mut assembly = self.lock();
        match &assembly.file {
            _ if assembly.error.is_some() => Err(io::ErrorKind::Other.into()),
            Some(file) => Ok(file.clone()),
            None => Ok(assembly.file.insert(files.open(&self.path, self.links)?.into()).clone()),
        }
    }

    /// Takes in a part. The last to arrive gets the result of the file.
    pub(crate) fn settle(&self, number: u64, sum: io::Result<PartSum>) -> Option<io::Result<Sums>> {
        let mut assembly = self.lock();
        if assembly.error.is_none() {
            assembly.error = sum.and_then(|sum| assembly.join(number, sum)).err();
        }
        assembly.unsettled -= 1;
        (assembly.unsettled == 0).then(|| {
            let checksums = match assembly.error.take() {
                Some(error) => return Err(error),
                None if self.is_tree => vec![assembly.tree.finalize().into()],
                None => {
                    let joiners = assembly.joiners.drain(..);
                    joiners.map(|joiner| joiner.finish(self.size)).collect::<Result<_, _>>()?
                }
            };
            Ok(Sums { size: self.size, checksums })
        })
    }

    fn lock(&self) -> MutexGuard<'_, Assembly> {
        self.assembly.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Assembly {
    fn join(&mut self, number: u64, sum: PartSum) -> io::Result<()> {
        self.early.insert(number, sum);
        while let Some(sum) = self.early.remove(&self.joined) {
            match sum {
                PartSum::Digest(digest) => self.joiners.iter_mut().for_each(|to| to.push(digest)),
                PartSum::Subtree(subtree) => self.tree.join(&subtree).map_err(io::Error::other)?,
            }
            self.joined += 1;
        }
        Ok(())
    }
}
