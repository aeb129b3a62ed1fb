//! Gives all spellings of a path one key, without asking the file system about each.

use crate::manifest::{Entry, Reading, without_root};
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

/// The folders under audit or update, and the base that relative names start from.
///
/// A *key* is a path without `.` and `..`, which is relative if it lies under the base.
pub(crate) struct Places {
    base: PathBuf,
    root: Option<PathBuf>,
    /// The folders, as paths to open.
    folders: Vec<PathBuf>,
    scope: HashSet<PathBuf>,
    /// The real and the given path of each folder that was named through a link.
    aliases: Vec<(PathBuf, PathBuf)>,
}

impl Places {
    pub(crate) fn new(root: Option<&Path>, folders: &[PathBuf]) -> io::Result<Self> {
        let mut places = Self {
            base: root.map_or_else(env::current_dir, fs::canonicalize)?,
            root: root.map(Path::to_owned),
            folders: Vec::new(),
            scope: HashSet::new(),
            aliases: Vec::new(),
        };
        for folder in folders {
            let folder = places.locate_folder(folder)?;
            let given = tidy(&places.base, &folder);
            if let Ok(real) = fs::canonicalize(&folder)
                && real != given
            {
                places.aliases.push((real, given.clone()));
            }
            places.scope.insert(given);
            places.folders.push(folder);
        }
        Ok(places)
    }

    /// With a root, a folder may be named as in the manifest, or by its own path.
    fn locate_folder(&self, folder: &Path) -> io::Result<PathBuf> {
        if self.root.is_none() {
            return Ok(folder.to_owned());
        }
        let as_listed = self.absolute(folder);
        Ok(match fs::canonicalize(folder) {
            Ok(own) if !as_listed.exists() && own.starts_with(&self.base) => own,
            _ => as_listed,
        })
    }

    /// A root takes the place of `/` too, so that the original is never taken for its copy.
    pub(crate) fn absolute(&self, path: &Path) -> PathBuf {
        if self.root.is_some() && path.has_root() && !path.starts_with(&self.base) {
            return tidy(&self.base, &without_root(path));
        }
        tidy(&self.base, path)
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub(crate) fn key(&self, path: &Path) -> Box<Path> {
        let mut path = self.absolute(path);
        if !self.aliases.is_empty() && !self.covers(&path) {
            let respell = |(real, given): &(PathBuf, PathBuf)| {
                Some(tidy(given, path.strip_prefix(real).ok()?))
            };
            path = self.aliases.iter().find_map(respell).unwrap_or(path);
        }
        path.strip_prefix(&self.base).unwrap_or(&path).into()
    }

    /// The key of an entry's name or, if only that exists, of its other reading.
    pub(crate) fn key_of(&self, entry: &Entry) -> Box<Path> {
        let key = self.key(&entry.path);
        let (Reading::Or(other) | Reading::OrSubject(other)) = &entry.reading else { return key };
        let other = self.key(other);
        if !self.path(&key).exists() && self.path(&other).exists() { other } else { key }
    }

    /// The path to open.
    pub(crate) fn path(&self, key: &Path) -> PathBuf {
        self.root.as_ref().map_or_else(|| key.to_owned(), |root| root.join(key))
    }

    /// Whether `key` lies in one of the folders.
    pub(crate) fn covers(&self, key: &Path) -> bool {
        self.base.join(key).ancestors().any(|folder| self.scope.contains(folder))
    }

    /// Refuses a key that links lead out of the base.
    pub(crate) fn confine(&self, key: &Path) -> io::Result<()> {
        match fs::canonicalize(self.path(key))?.starts_with(&self.base) {
            true => Ok(()),
            false => Err(io::Error::other("leads outside the bag, and was not opened")),
        }
    }
}

fn tidy(base: &Path, path: &Path) -> PathBuf {
    let mut tidy = PathBuf::with_capacity(base.as_os_str().len() + 1 + path.as_os_str().len());
    tidy.push(base);
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}
