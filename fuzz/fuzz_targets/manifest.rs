//! No bytes make the manifest reader panic, or give an entry that would pass unchecked.

#![no_main]

use hashmill_files::Method;
use hashmill_files::manifest::{Item, Reader};
use std::path::Path;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sidecar = Reader::new(bytes, Path::new("a.zip.sha256"), None);
    let bagit = Reader::bagit(bytes, Method::Ed2k, true, "UTF-8");
    for item in sidecar.chain(bagit) {
        if let Ok(Item::Entry(entry)) = item {
            assert!(!entry.checksums.is_empty() && !entry.path.as_os_str().is_empty());
            for (method, checksum) in entry.checksums {
                assert_eq!(checksum.bytes().len(), method.digest_size());
            }
        }
    }
});
