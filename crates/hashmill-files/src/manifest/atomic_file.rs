//! An output file that is replaced in one step.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

const DRAFT_PREFIX: &str = ".hashmill-draft-";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A buffered file that takes its target's place on [`commit`](Self::commit), and not before.
///
/// Until then the bytes go to a draft beside the target, which is removed on drop. The target keeps
/// its permissions, and a link to it stays a link. A device or FIFO is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    file: BufWriter<File>,
    target: Target,
    draft: Option<PathBuf>,
}

impl AtomicFile {
    /// Starts a draft for `path`, which need not exist.
    ///
    /// # Errors
    /// If `path` is a folder or is write-protected, or its folder takes no new file.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let target = Target::of(path);
        let buffered = |file| BufWriter::with_capacity(64 << 10, file);
        // A rename would pass over the target's write protection, so ask for it here.
        let permissions = match File::options().write(true).open(path) {
            Ok(file) => match file.metadata()? {
                old if old.is_file() => Some(old.permissions()),
                _ => return Ok(Self { file: buffered(file), target, draft: None }),
            },
            Err(error) if error.kind() == ErrorKind::NotFound && names_file(path) => None,
            Err(error) => return Err(error),
        };
        let (file, draft) = create_draft(folder_of(&target.path))?;
        let atomic = Self { file: buffered(file), target, draft: Some(draft) };
        // Some file systems, FAT among them, have no permissions to set.
        if let Some(permissions) = permissions
            && atomic.file.get_ref().metadata()?.permissions() != permissions
        {
            atomic.file.get_ref().set_permissions(permissions)?;
        }
        Ok(atomic)
    }

    /// A test of whether a path, however it is spelled, is the target or a draft beside it.
    ///
    /// Drafts that a killed run left behind count too. Most other names cost no system call.
    pub fn own_path_matcher(&self) -> impl Fn(&Path) -> bool + Clone + Send + Sync + use<> {
        let target = self.target.clone();
        move |path| target.is_self(path)
    }

    /// Writes everything to the disk, then replaces the target.
    ///
    /// # Errors
    /// If either step fails. The target is then as it was.
    pub fn commit(mut self) -> io::Result<()> {
        self.file.flush()?;
        if let Some(draft) = &self.draft {
            self.file.get_ref().sync_all()?;
            fs::rename(draft, &self.target.path)?;
            self.draft = None;
            // Not every system can sync a folder, and either version of the target is whole.
            let _ = File::open(folder_of(&self.target.path)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            let _ = fs::remove_file(draft);
        }
    }
}

/// Where a manifest lies, or is going to.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    path: PathBuf,
    /// The last part of the path as given, which may be a link's.
    given_name: Option<OsString>,
}

impl Target {
    pub(crate) fn of(path: &Path) -> Self {
        Self { path: resolve(path), given_name: path.file_name().map(OsStr::to_owned) }
    }

    pub(crate) fn is_self(&self, path: &Path) -> bool {
        let Some(name) = path.file_name() else { return false };
        if name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) {
            return resolve(path).parent() == self.path.parent();
        }
        [self.path.file_name(), self.given_name.as_deref()].contains(&Some(name))
            && resolve(path) == self.path
    }
}

/// Like `fs::canonicalize`, but the file need not exist.
fn resolve(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    let end = chain.take(MOST_LINKS + 1).last().unwrap_or_default();
    match (fs::canonicalize(folder_of(&end)), end.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => end,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// False for `a/` and `a/.`, whose `file_name` is `a` all the same.
fn names_file(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    path.file_name().is_some_and(|name| bytes.ends_with(name.as_encoded_bytes()))
}

fn create_draft(folder: &Path) -> io::Result<(File, PathBuf)> {
    let mut attempt = 0u64;
    loop {
        let path = folder.join(format!("{DRAFT_PREFIX}{}-{attempt}", std::process::id()));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return Ok((created?, path)),
        }
    }
}
