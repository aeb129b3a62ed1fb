//! RustCrypto's `groestl` crate.

use groestl::{Digest, Groestl256, Groestl512};

use crate::compare::in_memory::{Interface, Library};

pub const LIBRARY: Library = |_, algorithm| {
    let digest = match algorithm.name() {
        "groestl256" => digest::<Groestl256>,
        "groestl512" => digest::<Groestl512>,
        other => anyhow::bail!("the groestl crate: no binding for {other}"),
    };
    Ok(vec![Interface::one_by_one("groestl", digest)])
};

fn digest<D: Digest>(message: &[u8], out: &mut [u8]) {
    out.copy_from_slice(&D::digest(message));
}
