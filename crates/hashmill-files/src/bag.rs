//! BagIt bags (RFC 8493).

use crate::Method;
use crate::audit::finding::{Finding, Tally};
use crate::audit::places::Places;
use crate::audit::record::{self, Record};
use crate::manifest::Reader;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const DECLARATION: &str = "bagit.txt";
const PAYLOAD: &str = "data";

/// A BagIt bag, for [`Audit::run_bag`](crate::Audit::run_bag).
#[derive(Clone, Debug)]
pub struct Bag {
    folder: PathBuf,
}

/// What `bagit.txt` says.
pub(crate) struct Declaration {
    /// Version 1.0 or later.
    pub(crate) is_rfc: bool,
    pub(crate) encoding: String,
}

/// A name of the form `manifest-ALGO.txt` or `tagmanifest-ALGO.txt`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Manifest {
    name: PathBuf,
    algorithm: String,
    is_payload: bool,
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

    /// The payload's folder, if it is safe to walk.
    pub(crate) fn payload(
        &self,
        places: &Places,
        tally: &mut Tally,
    ) -> io::Result<Option<PathBuf>> {
        match places.confine(Path::new(PAYLOAD)) {
            Ok(()) => Ok(Some(places.absolute(Path::new(PAYLOAD)))),
            Err(error) => {
                tally.add(Finding::Unreadable(&self.folder.join(PAYLOAD), error)).map(|()| None)
            }
        }
    }

    /// The merged records of all manifests; none if the bag is past checking.
    pub(crate) fn load(&self, places: &Places, tally: &mut Tally) -> io::Result<Vec<Record>> {
        let declaration = open(places, Path::new(DECLARATION)).and_then(Declaration::read);
        let (declaration, manifests) = match (declaration, self.manifests()) {
            (Ok(declaration), Ok(manifests)) => (declaration, manifests),
            (Err(error), _) => {
                tally.add(Finding::Unreadable(&self.folder.join(DECLARATION), error))?;
                return Ok(Vec::new());
            }
            (_, Err(error)) => {
                tally.add(Finding::Unreadable(&self.folder, error))?;
                return Ok(Vec::new());
            }
        };
        let payload_manifests = || manifests.iter().filter(|manifest| manifest.is_payload);
        if payload_manifests().next().is_none() {
            tally.fault(&self.folder, "the bag has no manifest-ALGO.txt")?;
            return Ok(Vec::new());
        }
        let mut records = Vec::new();
        let mut were_read = Vec::new();
        for manifest in &manifests {
            let method = self.read(manifest, &declaration, places, &mut records, tally)?;
            were_read.extend(method.map(|method| (manifest, method)));
        }
        record::merge(&mut records);
        for (manifest, method) in were_read.into_iter().filter(|_| declaration.is_rfc) {
            let is_due = |record: &&Record| manifest.is_payload && record.key.starts_with(PAYLOAD);
            let lists = |record: &Record| record.checksums.iter().any(|(own, _)| *own == method);
            let payload = records.iter().filter(is_due).filter(|record| !lists(record));
            let tags = payload_manifests().map(|due| &*due.name).filter(|name| {
                !manifest.is_payload
                    && !record::find(&records, name).is_some_and(|index| lists(&records[index]))
            });
            for name in payload.map(|record| &*record.key).chain(tags) {
                tally
                    .fault(&self.folder.join(&manifest.name), format!("does not list {name:?}"))?;
            }
        }
        Ok(records)
    }

    fn manifests(&self) -> io::Result<Vec<Manifest>> {
        let mut manifests = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            manifests.extend(Manifest::named(&entry?.path()));
        }
        manifests.sort();
        Ok(manifests)
    }

    /// Adds one manifest's records, and returns its method if it had any.
    fn read(
        &self,
        manifest: &Manifest,
        declaration: &Declaration,
        places: &Places,
        records: &mut Vec<Record>,
        tally: &mut Tally,
    ) -> io::Result<Option<Method>> {
        let path = self.folder.join(&manifest.name);
        let Ok(method) = manifest.algorithm.parse() else {
            return tally.fault(&path, "its algorithm is unknown to hashmill").map(|()| None);
        };
        let file = match open(places, &manifest.name) {
            Ok(file) => file,
            Err(error) => return tally.add(Finding::Unreadable(&path, error)).map(|()| None),
        };
        let reader = Reader::bagit(file, method, declaration.is_rfc, &declaration.encoding);
        let before = records.len();
        record::load(reader, &path, tally, |entry| {
            let key = places.key(&entry.path);
            match (manifest.is_payload, key.starts_with(PAYLOAD)) {
                (true, false) => return Err("the file is not under data/"),
                (false, true) => return Err("a tag manifest must not list the payload"),
                _ => records.push(Record::new(key, entry)),
            }
            Ok(())
        })?;
        Ok((records.len() > before).then_some(method))
    }
}

fn open(places: &Places, name: &Path) -> io::Result<File> {
    places.confine(name)?;
    let path = places.path(name);
    if path.is_file() { File::open(path) } else { Err(io::Error::other("not a regular file")) }
}

impl Declaration {
    fn read(file: File) -> io::Result<Self> {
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
