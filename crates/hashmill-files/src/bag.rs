//! BagIt bags (RFC 8493).

use crate::Method;
use crate::manifest::Reader;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(crate) const DECLARATION: &str = "bagit.txt";

/// A BagIt bag, for [`Audit::run_bag`](crate::Audit::run_bag).
#[derive(Clone, Debug)]
pub struct Bag {
    folder: PathBuf,
}

/// What `bagit.txt` says.
pub(crate) struct Declaration {
    /// Version 1.0 or later.
    pub(crate) is_rfc: bool,
    encoding: String,
}

/// A name of the form `manifest-ALGO.txt` or `tagmanifest-ALGO.txt`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Manifest {
    pub(crate) name: PathBuf,
    pub(crate) algorithm: String,
    pub(crate) is_payload: bool,
}

impl Manifest {
    fn named(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let (kind, algorithm) = name.strip_suffix(".txt")?.split_once("manifest-")?;
        let (name, algorithm) = (name.into(), algorithm.into());
        matches!(kind, "" | "tag").then_some(Self { name, algorithm, is_payload: kind.is_empty() })
    }
}

impl Bag {
    /// The bag that `path` names: its folder, its `bagit.txt` or one of its manifests.
    pub fn find(path: &Path) -> Option<Self> {
        let is_tag_file = path.ends_with(DECLARATION) || Manifest::named(path).is_some();
        let folder = match path.parent() {
            _ if path.is_dir() => path,
            _ if !is_tag_file || path.symlink_metadata().is_err() => return None,
            Some(parent) if !parent.as_os_str().is_empty() => parent,
            _ => Path::new("."),
        };
        let is_declared = folder.join(DECLARATION).symlink_metadata().is_ok();
        is_declared.then(|| Self { folder: folder.to_owned() })
    }

    /// The folder that holds `bagit.txt`.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn manifests(&self) -> io::Result<Vec<Manifest>> {
        let mut manifests = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            manifests.extend(Manifest::named(&entry?.path()));
        }
        manifests.sort();
        Ok(manifests)
    }
}

impl Declaration {
    pub(crate) fn read(file: File) -> io::Result<Self> {
        let mut bytes = Vec::new();
        file.take(4096).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let field = |label: &str| {
            let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
            let mut fields = lines.filter_map(|line| line.split_once(':'));
            let found = fields.find(|(own, _)| own.trim().eq_ignore_ascii_case(label));
            let absent = || io::Error::other(format!("no line starts with {label}"));
            found.map(|(_, value)| value.trim()).ok_or_else(absent)
        };
        let is_rfc = match field("BagIt-Version")?.split_once('.') {
            Some((major @ ("0" | "1"), minor)) if minor.parse::<u32>().is_ok() => major == "1",
            _ => return Err(io::Error::other("unknown BagIt-Version")),
        };
        Ok(Self { is_rfc, encoding: field("Tag-File-Character-Encoding")?.to_owned() })
    }

    /// Reads one of the bag's manifests.
    pub(crate) fn reader(&self, manifest: File, method: Method) -> Reader<'static> {
        Reader::bagit(manifest, method, self.is_rfc, &self.encoding)
    }

    /// For a manifest that is checked by itself: its method and its bag's declaration, if it is
    /// named as a bag's is and has a `bagit.txt` beside it. A faulty declaration counts as 1.0's.
    pub(crate) fn around(manifest: &Path) -> io::Result<Option<(Method, Self)>> {
        let method = Manifest::named(manifest).and_then(|named| named.algorithm.parse().ok());
        let path = manifest.with_file_name(DECLARATION);
        let Some(method) = method.filter(|_| path.is_file()) else { return Ok(None) };
        let usual = || Self { is_rfc: true, encoding: "UTF-8".into() };
        Ok(Some((method, Self::read(File::open(path)?).unwrap_or_else(|_| usual()))))
    }
}
