//! What can go wrong.

use core::fmt;

use crate::{Algorithm, Kernel, names};

/// Why a call was refused. Its `Display` is a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No algorithm has this name.
    #[non_exhaustive]
    UnknownAlgorithm {
        /// As it was given.
        name: Name,
    },
    /// The algorithm's Cargo feature is off.
    #[non_exhaustive]
    NotBuiltIn {
        /// The algorithm's usual name.
        name: &'static str,
    },
    /// The algorithm has no kernel of this name.
    #[non_exhaustive]
    UnknownKernel {
        /// Whose kernels were searched.
        algorithm: Algorithm,
        /// As it was given.
        name: Name,
    },
    /// This CPU cannot run the kernel.
    #[non_exhaustive]
    KernelUnavailable {
        /// The kernel that was asked for.
        kernel: Kernel,
    },
    /// There were more messages than the output has room for.
    #[non_exhaustive]
    OutputTooShort {
        /// The algorithm of the digests.
        algorithm: Algorithm,
        /// The bytes in the output.
        length: usize,
    },
    /// The digests did not fill the output.
    #[non_exhaustive]
    OutputTooLong {
        /// The algorithm of the digests.
        algorithm: Algorithm,
        /// The bytes in the output.
        length: usize,
        /// The number of messages.
        messages: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownAlgorithm { name } => {
                let known = Algorithm::ALL.iter().map(|algorithm| algorithm.name());
                let mut near = names::near(name.as_str(), known.clone()).peekable();
                write!(out, "unknown algorithm '{name}'; ")?;
                if near.peek().is_some() {
                    write!(out, "did you mean ")?;
                    write_list(out, near)?;
                    write!(out, "?")
                } else {
                    write!(out, "choose ")?;
                    write_list(out, known)
                }
            }
            Self::NotBuiltIn { name } => {
                write!(out, "{name} is not built in; switch on its family's Cargo feature")
            }
            Self::UnknownKernel { algorithm, name } => {
                write!(out, "{algorithm} has no kernel '{name}'; choose ")?;
                write_list(out, algorithm.kernels().map(Kernel::name))
            }
            Self::KernelUnavailable { kernel } => {
                let algorithm = kernel.algorithm();
                write!(out, "{algorithm} kernel '{kernel}' is not available on this CPU; choose ")?;
                write_list(out, algorithm.kernels().filter(|k| k.is_available()).map(Kernel::name))
            }
            Self::OutputTooShort { algorithm, length } => write!(
                out,
                "an output of {length} bytes holds {} {algorithm} digests, but there are more messages",
                length / algorithm.digest_size()
            ),
            Self::OutputTooLong { algorithm, length, messages } => write!(
                out,
                "the output has {length} bytes, but {messages} {algorithm} digests take {}",
                messages * algorithm.digest_size()
            ),
        }
    }
}

impl core::error::Error for Error {}

/// Writes `a, b or c`.
fn write_list<'a>(
    out: &mut fmt::Formatter<'_>,
    names: impl Iterator<Item = &'a str>,
) -> fmt::Result {
    let mut names = names.peekable();
    out.write_str(names.next().unwrap_or("nothing"))?;
    while let Some(name) = names.next() {
        write!(out, "{}{name}", if names.peek().is_some() { ", " } else { " or " })?;
    }
    Ok(())
}

/// A name that was not recognized, cut to 40 bytes so that an [`Error`] needs no allocation.
#[derive(Clone, PartialEq, Eq)]
pub struct Name {
    bytes: [u8; 40],
    length: u8,
}

impl Name {
    pub(crate) fn new(text: &str) -> Self {
        let mut bytes = [0; _];
        let length = text.floor_char_boundary(bytes.len());
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self { bytes, length: length as u8 }
    }

    /// The text that was kept.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.as_str().escape_debug())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), out)
    }
}
