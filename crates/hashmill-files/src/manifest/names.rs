//! Names as manifests spell them.

use super::Damage;
use super::digests::method_in;
use std::path::{Component, Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// The other spellings of a listed name, to be tried in order if it does not exist: with slashes
/// for backslashes, and in Unicode's composed and decomposed forms.
pub(crate) fn respellings(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let written = path.as_os_str().as_encoded_bytes();
    let mut spellings = Vec::new();
    if !written.is_ascii() || written.contains(&b'\\') {
        let slashed = |&byte: &u8| if byte == b'\\' { b'/' } else { byte };
        let slashed: Vec<u8> = written.iter().map(slashed).collect();
        let texts = [written, &slashed].into_iter().filter_map(|name| str::from_utf8(name).ok());
        let forms = texts.flat_map(|text| [text.nfc().collect(), text.nfd().collect()]);
        for spelling in [slashed.clone()].into_iter().chain(forms.map(String::into_bytes)) {
            if spelling != written && !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        }
    }
    spellings.into_iter().filter_map(|spelling| to_path(spelling).ok())
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What is left of an absolute path when another folder takes the place of `/`.
pub(crate) fn without_root(path: &Path) -> PathBuf {
    let is_top = |part: &Component| matches!(part, Component::Prefix(_) | Component::RootDir);
    path.components().skip_while(is_top).collect()
}

pub(super) fn to_path(name: Vec<u8>) -> Result<PathBuf, Damage> {
    if name.is_empty() || name.contains(&0) {
        return Err(Damage::BadName);
    }
    #[cfg(unix)]
    return Ok(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(name).into());
    #[cfg(not(unix))]
    String::from_utf8(name).map(PathBuf::from).map_err(|_| Damage::BadName)
}

/// Undoes md5sum's escapes.
pub(super) fn unescape(name: &[u8]) -> Result<Vec<u8>, Damage> {
    let mut bytes = name.iter();
    let mut plain = Vec::with_capacity(name.len());
    while let Some(&byte) = bytes.next() {
        plain.push(match (byte == b'\\').then(|| bytes.next()) {
            None => byte,
            Some(Some(b'\\')) => b'\\',
            Some(Some(b'n')) => b'\n',
            Some(Some(b'r')) => b'\r',
            Some(_) => return Err(Damage::BadName),
        });
    }
    Ok(plain)
}

/// Undoes BagIt's escapes, and refuses a path that leaves the bag under any spelling.
pub(super) fn in_bag(mut name: &[u8], decodes_percent_25: bool) -> Result<Vec<u8>, Damage> {
    let mut plain = Vec::with_capacity(name.len());
    loop {
        let (byte, rest) = match name {
            [b'%', b'0', b'A' | b'a', rest @ ..] => (b'\n', rest),
            [b'%', b'0', b'D' | b'd', rest @ ..] => (b'\r', rest),
            [b'%', b'2', b'5', rest @ ..] if decodes_percent_25 => (b'%', rest),
            [byte, rest @ ..] => (*byte, rest),
            [] => break,
        };
        plain.push(byte);
        name = rest;
    }
    let climbs = plain.split(is_separator).any(|part| part == b"..");
    let is_outside = climbs || is_absolute(&plain) || plain.starts_with(b"~");
    if is_outside { Err(Damage::OutsideBag) } else { Ok(plain) }
}

/// The file that a sidecar such as `NAME.sha256` or `NAME.md5.txt` lies beside.
pub(super) fn subject_of(manifest: &Path) -> Option<PathBuf> {
    let extension = manifest.extension()?.to_str()?.to_ascii_lowercase();
    let subject = manifest.with_extension("");
    match extension.as_str() {
        "txt" | "asc" => subject_of(&subject),
        "checksum" | "digest" | "hash" | "sha" | "sha2" | "sum" => Some(subject),
        other => method_in(other).map(|_| subject),
    }
}

/// Whether `name` is some machine's absolute path of a file called as `subject` is.
pub(super) fn is_absolute_name_of(name: &[u8], subject: &Path) -> bool {
    let last = name.rsplit(is_separator).next().filter(|_| is_absolute(name));
    last.and_then(|last| to_path(last.to_vec()).ok()).is_some_and(|last| {
        let is_subject = |name: PathBuf| subject.file_name() == Some(name.as_os_str());
        respellings(&last).chain([last]).any(is_subject)
    })
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

/// On Unix or on Windows.
fn is_absolute(name: &[u8]) -> bool {
    matches!(name, [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}
