//! Lines on standard error.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::path::Path;

pub(crate) fn warn(message: impl Display) {
    let line = printable(format!("hashmill: {message}\n").as_bytes());
    // One write keeps the line whole. There is nowhere to report its failure.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// Text that is safe on a terminal: of the control characters, only the line ends remain.
pub(crate) fn printable(bytes: &[u8]) -> String {
    escape(bytes, |c| c.is_control() && c != '\n' && c != '\0')
}

/// The system's words for an error, without its number.
pub(crate) fn cause(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.find(" (os error ").unwrap_or(text.len()));
    text
}

/// `PATH: CAUSE`
pub(crate) fn failure(path: &Path, error: &io::Error) -> String {
    format!("{}: {}", quote(path), cause(error))
}

/// The warnings with which md5sum ends a check.
pub(crate) fn check_warnings(
    malformed: u64,
    unreadable: u64,
    mismatched: u64,
) -> impl Iterator<Item = String> {
    let warnings = [
        (malformed, "line is", "lines are", "improperly formatted"),
        (unreadable, "listed file", "listed files", "could not be read"),
        (mismatched, "computed checksum", "computed checksums", "did NOT match"),
    ];
    warnings.into_iter().filter(|(count, ..)| *count > 0).map(|(count, one, many, fault)| {
        format!("WARNING: {count} {} {fault}", if count == 1 { one } else { many })
    })
}

/// A path on one line, spelled so that a shell would read it back.
pub(crate) fn quote(path: &Path) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || "%+,-./@_".contains(c) || std::path::is_separator(c);
    match path.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) if !text.contains(|c: char| c == '\'' || c.is_control()) => format!("'{text}'"),
        _ => {
            let is_special = |c: char| c.is_control() || c == '\'' || c == '\\';
            format!("$'{}'", escape(path.as_os_str().as_encoded_bytes(), is_special))
        }
    }
}

/// Spells special characters, and bytes that are not UTF-8, with backslashes.
fn escape(bytes: &[u8], is_special: impl Fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_special(c) {
                let _ = write!(text, "{}", c.to_string().as_bytes().escape_ascii());
            } else {
                text.push(c);
            }
        }
        let _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    text
}
