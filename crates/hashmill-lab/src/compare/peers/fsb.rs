//! RustCrypto's `fsb` crate.

use fsb::{Digest, Fsb256};
use hashmill::Algorithm;

use crate::compare::in_memory::{Interface, Library};

pub const LIBRARY: Library = |_, algorithm| {
    anyhow::ensure!(algorithm == Algorithm::Fsb256, "the fsb crate: it is bound for fsb256 alone");
    let digest = |message: &[u8], out: &mut [u8]| out.copy_from_slice(&Fsb256::digest(message));
    Ok(vec![Interface::one_by_one("fsb crate", digest)])
};
