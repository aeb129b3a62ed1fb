//! Lines on standard error.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::path::Path;

pub(crate) fn warn(message: impl Display) {
    // One write keeps the line whole. There is nowhere to report its failure.
    let _ = io::stderr().write_all(format!("hashmill: {message}\n").as_bytes());
}

/// The system's words for an error, without its number.
pub(crate) fn cause(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.find(" (os error ").unwrap_or(text.len()));
    text
}

/// A path on one line, spelled so that a shell would read it back.
pub(crate) fn quote(path: &Path) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || "%+,-./@_".contains(c) || std::path::is_separator(c);
    match path.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) if !text.contains(|c: char| c == '\'' || c.is_control()) => format!("'{text}'"),
        _ => quote_with_escapes(path.as_os_str().as_encoded_bytes()),
    }
}

fn quote_with_escapes(name: &[u8]) -> String {
    let mut quoted = String::from("$'");
    for chunk in name.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_control() || c == '\'' || c == '\\' {
                let _ = write!(quoted, "{}", c.to_string().as_bytes().escape_ascii());
            } else {
                quoted.push(c);
            }
        }
        let _ = write!(quoted, "{}", chunk.invalid().escape_ascii());
    }
    quoted + "'"
}
