//! The result of a hash.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::hint::black_box;
use core::ops::Deref;

const CAPACITY: usize = 64;

/// A digest of at most 64 bytes. It displays as lower-case hex, and derefs to its bytes.
///
/// Comparison is not constant-time: verify a MAC with the `hmac` crate's own methods.
///
/// ```
/// let digest = hashmill::Algorithm::Sha1.digest(b"abc");
/// assert_eq!(digest.len(), 20);
/// assert_eq!(digest[..2], [0xa9, 0x99]);
/// assert!(format!("{digest:X}").starts_with("A9993E36"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest {
    /// Zero past `length`.
    bytes: [u8; CAPACITY],
    length: u8,
}

impl Digest {
    #[inline(always)]
    pub(crate) fn new(digest: &[u8]) -> Self {
        Self::start_of(digest, digest.len())
    }

    /// Moves whole 16-byte pieces only, and masks the excess. A load that straddles two stores
    /// would wait for both to reach the cache.
    #[inline(always)]
    pub(crate) fn start_of(state: &[u8], length: usize) -> Self {
        let (mut bytes, copied) = ([0; CAPACITY], length.next_multiple_of(16).min(state.len()));
        bytes[..copied].copy_from_slice(&state[..copied]);
        if length < copied {
            // Hidden, or the compiler would turn the mask into narrow stores.
            let masks = black_box(&[[0xff; 16], [0; 16]]).as_flattened();
            let last_piece = &mut bytes[length / 16 * 16..][..16];
            for (byte, mask) in last_piece.iter_mut().zip(&masks[16 - length % 16..]) {
                *byte &= mask;
            }
        }
        Self { bytes, length: length as u8 }
    }

    /// The digest's bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }

    fn write_hex(&self, digits: &[u8; 16], formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = [[0; 2]; CAPACITY];
        for (pair, byte) in text.iter_mut().zip(self.as_bytes()) {
            *pair = [digits[usize::from(byte >> 4)], digits[usize::from(byte & 15)]];
        }
        formatter.pad(str::from_utf8(text[..self.len()].as_flattened()).map_err(|_| fmt::Error)?)
    }
}

impl Deref for Digest {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl AsRef<[u8]> for Digest {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Hash for Digest {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::LowerHex for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_hex(b"0123456789abcdef", formatter)
    }
}

impl fmt::UpperHex for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_hex(b"0123456789ABCDEF", formatter)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::LowerHex::fmt(self, formatter)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Digest({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_of_a_state_never_reaches_a_digest() {
        for size in 0..=2 * CAPACITY {
            for length in 0..=size.min(CAPACITY) {
                let digest = Digest::start_of(&[0xff; 2 * CAPACITY][..size], length);
                let expected: [u8; CAPACITY] =
                    core::array::from_fn(|i| if i < length { 0xff } else { 0 });
                assert_eq!((digest.bytes, digest.len()), (expected, length));
            }
        }
    }
}
