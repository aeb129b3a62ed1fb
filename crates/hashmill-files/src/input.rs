//! The things that can be hashed.

use crate::sys::{EntryKind, FileKind, Files, Links};
use std::io;
use std::path::PathBuf;

/// A file, pipe or device to hash.
#[derive(Debug)]
pub struct Input {
    pub(crate) path: PathBuf,
    pub(crate) origin: Origin,
}

#[derive(Debug)]
pub(crate) enum Origin {
    Stdin,
    /// Named by the caller, and so read whatever it is.
    Named,
    /// Met in a folder, and so read only if it is a regular file.
    Found(EntryKind),
    /// A folder that could not be listed.
    Unlisted(io::Error),
}

impl Input {
    /// Whatever `path` names. Links are followed, and pipes and devices are read.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), origin: Origin::Named }
    }

    /// Standard input, which is reported under the path `-`.
    pub fn stdin() -> Self {
        Self { path: "-".into(), origin: Origin::Stdin }
    }
}

/// Adds up the stated sizes of `inputs` without reading them, for an estimate of the time left.
///
/// Returns `None` if one of them has no size, as a pipe has not. Inputs that would fail or be
/// skipped count as empty.
pub fn total_size(inputs: impl IntoIterator<Item = Input>) -> Option<u64> {
    let mut files = Files::default();
    inputs.into_iter().try_fold(0u64, |total, input| {
        files.visit(&input.path);
        let kind = match input.origin {
            Origin::Stdin => crate::sys::stdin().and_then(|file| crate::sys::kind_of(&file)),
            Origin::Named => files.kind(&input.path, Links::Follow),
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
