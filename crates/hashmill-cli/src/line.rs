//! Result lines, byte for byte as md5sum writes them.

use hashmill_files::{Checksum, Method};
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// `HEX  NAME`
    Text,
    /// `HEX *NAME`
    Binary,
    /// `MD5 (NAME) = HEX`
    Tagged,
}

#[derive(Clone, Copy)]
pub(crate) struct LineFormat {
    pub(crate) layout: Layout,
    /// Lines end in NUL, and so names need no escapes.
    pub(crate) zero: bool,
}

impl LineFormat {
    pub(crate) fn write(
        self,
        out: &mut impl Write,
        algorithm: Method,
        digest: &Checksum,
        name: &[u8],
    ) -> io::Result<()> {
        let escaped = if self.zero { None } else { escape(name) };
        if escaped.is_some() {
            out.write_all(b"\\")?;
        }
        let name = escaped.as_deref().unwrap_or(name);
        match self.layout {
            Layout::Text | Layout::Binary => {
                write!(out, "{digest}")?;
                let is_binary = matches!(self.layout, Layout::Binary);
                out.write_all(if is_binary { b" *" } else { b"  " })?;
                out.write_all(name)?;
            }
            Layout::Tagged => {
                for part in [algorithm.tag().as_bytes(), b" (", name, b") = "] {
                    out.write_all(part)?;
                }
                write!(out, "{digest}")?;
            }
        }
        out.write_all(if self.zero { b"\0" } else { b"\n" })
    }
}

/// The name with its backslashes and line ends escaped, if it has any.
fn escape(name: &[u8]) -> Option<Vec<u8>> {
    // A fold, unlike `any`, is vectorized.
    let special = |found, byte: &u8| found | matches!(byte, b'\\' | b'\n' | b'\r');
    name.iter().fold(false, special).then(|| {
        let spell = |byte| match byte {
            &b'\\' => br"\\",
            &b'\n' => br"\n",
            &b'\r' => br"\r",
            other => std::slice::from_ref(other),
        };
        name.iter().flat_map(spell).copied().collect()
    })
}
