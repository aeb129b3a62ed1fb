//! IVs and fixed keys. Number `i`, from 1, is the SHA-256 digest of `hashmill/NAME/iv/i` or of
//! `hashmill/NAME/key/i`.

use crate::sha2::digest_of_text;
use crate::unroll::const_for;

pub(super) const fn iv<const COUNT: usize>(name: &str) -> [[u8; 32]; COUNT] {
    numbered(name, "iv")
}

/// AES-128 takes the first half of each.
pub(super) const fn keys<const COUNT: usize>(name: &str) -> [[u8; 32]; COUNT] {
    numbered(name, "key")
}

const fn numbered<const COUNT: usize>(name: &str, kind: &str) -> [[u8; 32]; COUNT] {
    let mut constants = [[0; 32]; COUNT];
    const_for!(i in 0..COUNT => {
        let number = [b'/', b'1' + i as u8];
        constants[i] = digest_of_text(&[b"hashmill/", name.as_bytes(), b"/", kind.as_bytes(), &number]);
    });
    constants
}
