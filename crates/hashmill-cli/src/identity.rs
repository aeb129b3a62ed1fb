//! Recognizes the file that the output goes to, so that a manifest never lists itself.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::Path;

pub(crate) struct Identity {
    id: (u64, u64),
    /// The only name under which it can be met, if known. This spares other files a system call.
    name: Option<OsString>,
}

impl Identity {
    /// The regular file that standard output is redirected to, if any.
    #[cfg(unix)]
    pub(crate) fn of_stdout(follows_links: bool) -> Option<Self> {
        use std::os::{fd::AsFd, unix::fs::MetadataExt};
        let file = fs::File::from(std::io::stdout().as_fd().try_clone_to_owned().ok()?);
        let metadata = file.metadata().ok()?;
        let id = id(&metadata)?;
        let has_one_name = metadata.nlink() == 1 && !follows_links;
        let path = fs::read_link("/proc/self/fd/1").ok().filter(|_| has_one_name);
        Some(Self { id, name: path.and_then(|path| Some(path.file_name()?.to_owned())) })
    }

    #[cfg(not(unix))]
    pub(crate) fn of_stdout(_follows_links: bool) -> Option<Self> {
        None
    }

    /// The regular file at `path`, under any name.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        Some(Self { id: id(&fs::metadata(path).ok()?)?, name: None })
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        self.name.as_deref().is_none_or(|name| path.file_name() == Some(name))
            && Self::of(path).is_some_and(|other| other.id == self.id)
    }
}

#[cfg(unix)]
fn id(metadata: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    metadata.is_file().then(|| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn id(_metadata: &Metadata) -> Option<(u64, u64)> {
    None
}
