//! Which file an entry means.

use crate::manifest::{Entry, Reading, is_stdin, respellings, without_root};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(super) struct Locator {
    /// Empty for the working directory.
    base: PathBuf,
    /// The base without links, if it confines absolute paths or a bag.
    real_base: Option<PathBuf>,
    manifest: PathBuf,
    is_bag: bool,
}

pub(super) enum Place {
    Stdin,
    File(PathBuf),
    /// A link in a bag leads out of it.
    OutsideBag,
}

impl Locator {
    pub(super) fn new(manifest: &Path, root: Option<&Path>, is_bag: bool) -> io::Result<Self> {
        let base = root.or(manifest.parent().filter(|_| is_bag));
        let real_base = base.map(|base| fs::canonicalize(Path::new(".").join(base)));
        Ok(Self {
            base: base.map(Path::to_owned).unwrap_or_default(),
            real_base: real_base.transpose()?,
            manifest: manifest.to_owned(),
            is_bag,
        })
    }

    /// Asks nothing of the system, unless the name has other spellings or lies in a bag.
    pub(super) fn place(&self, entry: &Entry) -> Place {
        if is_stdin(&entry.path) && !is_stdin(&self.manifest) && self.real_base.is_none() {
            return Place::Stdin;
        }
        let path = self.path(entry);
        let leaves =
            |bag: &PathBuf| fs::canonicalize(&path).is_ok_and(|real| !real.starts_with(bag));
        match self.is_bag && self.real_base.as_ref().is_some_and(leaves) {
            true => Place::OutsideBag,
            false => Place::File(path),
        }
    }

    /// Whether the file would have been found from the manifest's folder.
    pub(super) fn lies_beside(&self, entry: &Entry) -> bool {
        let folder = self.manifest.parent().filter(|_| self.real_base.is_none());
        let beside = folder.and_then(|folder| Self::new(&self.manifest, Some(folder), false).ok());
        entry.path.is_relative() && beside.is_some_and(|beside| exists(&beside.path(entry)))
    }

    fn path(&self, entry: &Entry) -> PathBuf {
        let written = match &entry.reading {
            Reading::Subject => self.subject(&entry.path),
            _ => self.under_base(&entry.path),
        };
        let is_plain = entry.reading == Reading::Plain && respellings(&entry.path).next().is_none();
        if is_plain || exists(&written) {
            return written;
        }
        let otherwise = || match &entry.reading {
            Reading::OrSubject(subject) => respelled(&self.subject(subject)),
            Reading::Or(name) => self.find(name),
            _ => None,
        };
        let found = match entry.reading {
            Reading::Subject => respelled(&written),
            _ => self.find(&entry.path).or_else(otherwise),
        };
        found.unwrap_or(written)
    }

    fn find(&self, name: &Path) -> Option<PathBuf> {
        let spellings = || [name.to_owned()].into_iter().chain(respellings(name));
        let paths = || spellings().map(|name| self.under_base(&name));
        paths().find(|path| exists(path)).or_else(|| paths().find_map(|path| respelled(&path)))
    }

    fn subject(&self, subject: &Path) -> PathBuf {
        match (&self.real_base, subject.file_name()) {
            (Some(_), Some(name)) => self.base.join(name),
            _ => subject.to_owned(),
        }
    }

    fn under_base(&self, name: &Path) -> PathBuf {
        match &self.real_base {
            Some(real) if name.has_root() && !name.starts_with(real) => {
                self.base.join(without_root(name))
            }
            Some(_) => self.base.join(name),
            None => name.to_owned(),
        }
    }
}

/// A dangling link exists, and so does what may not be looked at.
fn exists(path: &Path) -> bool {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    let is_absent =
        |error: io::Error| matches!(error.kind(), NotFound | NotADirectory | InvalidFilename);
    !fs::symlink_metadata(path).is_err_and(is_absent)
}

/// Each folder on the way may be normalised differently.
fn respelled(path: &Path) -> Option<PathBuf> {
    path.iter().try_fold(PathBuf::new(), |folder, name| {
        let is_one_name = |name: &PathBuf| name.is_relative() && name.iter().count() == 1;
        let spellings =
            [name.into()].into_iter().chain(respellings(name.as_ref()).filter(is_one_name));
        spellings.map(|name| folder.join(name)).find(|path| exists(path))
    })
}
