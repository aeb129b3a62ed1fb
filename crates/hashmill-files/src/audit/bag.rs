//! Loads the manifests of a BagIt bag, and checks that they agree on what it holds.

use super::finding::{Finding, Tally};
use super::record::{self, Record};
use crate::Method;
use crate::bag::{Bag, DECLARATION, Declaration, Manifest};
use crate::places::Places;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

const PAYLOAD: &str = "data";

impl Bag {
    /// The payload's folder, if it is safe to walk.
    pub(super) fn payload(
        &self,
        places: &Places,
        tally: &mut Tally,
    ) -> io::Result<Option<PathBuf>> {
        match places.confine(Path::new(PAYLOAD)) {
            Ok(()) => Ok(Some(places.absolute(Path::new(PAYLOAD)))),
            Err(error) => {
                tally.add(Finding::Unreadable(&self.folder().join(PAYLOAD), error)).map(|()| None)
            }
        }
    }

    /// The merged records of all manifests; none if the bag is past checking.
    pub(super) fn load(&self, places: &Places, tally: &mut Tally) -> io::Result<Vec<Record>> {
        let declaration = open(places, Path::new(DECLARATION)).and_then(Declaration::read);
        let (declaration, manifests) = match (declaration, self.manifests()) {
            (Ok(declaration), Ok(manifests)) => (declaration, manifests),
            (Err(error), _) => {
                tally.add(Finding::Unreadable(&self.folder().join(DECLARATION), error))?;
                return Ok(Vec::new());
            }
            (_, Err(error)) => {
                tally.add(Finding::Unreadable(self.folder(), error))?;
                return Ok(Vec::new());
            }
        };
        let payload_manifests = || manifests.iter().filter(|manifest| manifest.is_payload);
        if payload_manifests().next().is_none() {
            tally.fault(self.folder(), "the bag has no manifest-ALGO.txt")?;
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
                tally.fault(
                    &self.folder().join(&manifest.name),
                    format!("does not list {name:?}"),
                )?;
            }
        }
        Ok(records)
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
        let path = self.folder().join(&manifest.name);
        let Ok(method) = manifest.algorithm.parse() else {
            return tally.fault(&path, "its algorithm is unknown to hashmill").map(|()| None);
        };
        let file = match open(places, &manifest.name) {
            Ok(file) => file,
            Err(error) => return tally.add(Finding::Unreadable(&path, error)).map(|()| None),
        };
        let reader = declaration.reader(file, method);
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
