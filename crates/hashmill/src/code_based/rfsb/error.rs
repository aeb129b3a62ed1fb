//! What RFSB's types refuse.

use core::fmt;

/// Why a call was refused. Its `Display` names the broken condition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the numbers that each variant's text names")]
pub enum Error {
    /// `r` is not an odd prime.
    #[non_exhaustive]
    NotAnOddPrime { r: usize },
    /// Modulo `r`, 2 has an `order` below `r - 1`.
    #[non_exhaustive]
    Reducible { r: usize, order: usize },
    /// `r` is above 32,768.
    #[non_exhaustive]
    RingTooLarge { r: usize },
    /// `b` is not from 1 to 16.
    #[non_exhaustive]
    ChunkBits { b: usize },
    /// `w` is not from 1 to `r`.
    #[non_exhaustive]
    Weight { r: usize, w: usize },
    /// A string of `bits` was given in the wrong `length` of bytes.
    #[non_exhaustive]
    Length { bits: usize, length: usize },
    /// A string of `bits` has a higher one set.
    #[non_exhaustive]
    SpareBits { bits: usize },
    /// A `position` is not below `w`.
    #[non_exhaustive]
    Position { position: usize, w: usize },
    /// A `chunk` does not fit in `b` bits.
    #[non_exhaustive]
    Chunk { chunk: u16, b: usize },
    /// An edit of `size` bytes at `offset` ends past the message's `length`.
    #[non_exhaustive]
    OutOfRange { offset: usize, size: usize, length: usize },
    /// A tree of `length` bytes was to be joined with one that must start at a `multiple`.
    #[non_exhaustive]
    Misaligned { length: u64, multiple: u64 },
    /// A security level of `bits` is not from 1 to 1,024.
    #[non_exhaustive]
    SecurityLevel { bits: u32 },
    /// The system gave no random bytes.
    NoRandomness,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotAnOddPrime { r } => write!(out, "r must be an odd prime, and {r} is not"),
            Self::Reducible { r, order } => write!(
                out,
                "2 must have order r - 1 modulo r, but modulo {r} it has order {order}, so that \
                 (x^r - 1)/(x - 1) is reducible"
            ),
            Self::RingTooLarge { r } => write!(out, "r must be at most 32768, not {r}"),
            Self::ChunkBits { b } => write!(out, "b must be from 1 to 16, not {b}"),
            Self::Weight { r, w } => write!(out, "w must be from 1 to r, which is {r}, not {w}"),
            Self::Length { bits, length } => {
                write!(out, "{bits} bits take {} bytes, not {length}", bits.div_ceil(8))
            }
            Self::SpareBits { bits } => {
                write!(out, "a string of {bits} bits has a spare high bit set")
            }
            Self::Position { position, w } => {
                write!(out, "position {position} is not below w, which is {w}")
            }
            Self::Chunk { chunk, b } => write!(out, "chunk {chunk} does not fit in {b} bits"),
            Self::OutOfRange { offset, size, length } => {
                write!(out, "{size} bytes at offset {offset} end past the message's {length}")
            }
            Self::Misaligned { length, multiple } => {
                write!(
                    out,
                    "this part must start at a multiple of {multiple} bytes, not at {length}"
                )
            }
            Self::SecurityLevel { bits } => {
                write!(out, "the security level must be from 1 to 1024 bits, not {bits}")
            }
            Self::NoRandomness => write!(out, "the system gave no random bytes"),
        }
    }
}

impl core::error::Error for Error {}
