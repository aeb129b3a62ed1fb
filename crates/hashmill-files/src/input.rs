//! The things that can be hashed.

use crate::method::Method;
use crate::sys::{EntryKind, FileKind, Files, Links};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file, pipe or device to hash.
#[derive(Debug)]
pub struct Input {
    pub(crate) path: PathBuf,
    pub(crate) origin: Origin,
    pub(crate) methods: Option<Arc<[Method]>>,
}

#[derive(Debug)]
pub(crate) enum Origin {
    Stdin,
    /// Named by the caller, and so read whatever it is.
    Named,
    /// Met in a folder, and so read only if it is a regular file.
    Found(EntryKind),
    /// Met in a folder as a link, to be followed, to a regular file.
    Linked,
    /// A folder that could not be listed, or a link that could not be followed.
    Unlisted(io::Error),
}

impl Input {
    /// Whatever `path` names. Links are followed, and pipes and devices are read.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::new(path.into(), Origin::Named)
    }

    /// Standard input, which is reported under the path `-`.
    pub fn stdin() -> Self {
        Self::new("-".into(), Origin::Stdin)
    }

    pub(crate) fn new(path: PathBuf, origin: Origin) -> Self {
        Self { path, origin, methods: None }
    }

    /// Hashes this input with `methods` instead of the hasher's. A walk passes them on to all that a
    /// folder holds.
    ///
    /// With no methods nothing is opened or looked up: the input keeps its place among the events,
    /// as [`Hashed`](crate::Event::Hashed) with size 0.
    #[must_use]
    pub fn with_methods(mut self, methods: Arc<[Method]>) -> Self {
        self.methods = Some(methods);
        self
    }

    /// The path under which it will be reported.
    pub fn as_path(&self) -> &Path {
        &self.path
    }
}

/// Adds up the stated sizes of `inputs` without reading them, for an estimate of the time left.
///
/// Returns `None` if one of them has no size, as a pipe has not. Inputs that would fail or be
/// skipped count as empty.
pub fn total_size(inputs: impl IntoIterator<Item = Input>) -> Option<u64> {
    let mut files = Files::default();
    inputs.into_iter().try_fold(0u64, |total, input| {
        if input.methods.as_ref().is_some_and(|methods| methods.is_empty()) {
            return Some(total);
        }
        files.visit(&input.path);
        let kind = match input.origin {
            Origin::Stdin => crate::sys::stdin().and_then(|file| crate::sys::kind_of(&file)),
            Origin::Named | Origin::Linked => files.kind(&input.path, Links::Follow),
            Origin::Found(_) => files.kind(&input.path, Links::Refuse),
            Origin::Unlisted(_) => return Some(total),
        };
        match kind {
            Ok(FileKind::Regular { size }) => Some(total.saturating_add(size)),
            Ok(FileKind::Special) if !matches!(input.origin, Origin::Found(_)) => None,
            _ => Some(total),
        }
    })
}
