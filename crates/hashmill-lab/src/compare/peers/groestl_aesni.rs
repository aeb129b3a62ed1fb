//! The `groestl-aesni` crate.

use anyhow::bail;

use crate::compare::in_memory::Library;

#[cfg(target_arch = "x86_64")]
pub const LIBRARY: Library = |_, algorithm| {
    use groestl_aesni::{Digest, Groestl256, Groestl512};

    if !is_x86_feature_detected!("aes") {
        bail!("groestl-aesni: this CPU has no AES instructions");
    }
    let digest: fn(&[u8], &mut [u8]) = match algorithm.name() {
        "groestl256" => |message, out| out.copy_from_slice(&Groestl256::digest(message)),
        "groestl512" => |message, out| out.copy_from_slice(&Groestl512::digest(message)),
        other => bail!("groestl-aesni: no binding for {other}"),
    };
    Ok(vec![crate::compare::in_memory::Interface::one_by_one("groestl-aesni", digest)])
};

#[cfg(not(target_arch = "x86_64"))]
pub const LIBRARY: Library = |_, _| bail!("groestl-aesni: it is for x86-64 alone");
