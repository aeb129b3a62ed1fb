//! RustCrypto's crates.

use hashmill::Algorithm::{self, *};
use sha2::Digest;

use crate::compare::in_memory::{Interface, Library};

pub const LIBRARY: Library = |_, algorithm| Ok(vec![interface(algorithm)?]);

fn interface(algorithm: Algorithm) -> anyhow::Result<Interface> {
    Ok(match algorithm {
        Md4 => of::<md4::Md4>(),
        Md5 => of::<md5::Md5>(),
        Sha1 => of::<sha1::Sha1>(),
        Ripemd128 => of::<ripemd::Ripemd128>(),
        Ripemd160 => of::<ripemd::Ripemd160>(),
        Ripemd256 => of::<ripemd::Ripemd256>(),
        Ripemd320 => of::<ripemd::Ripemd320>(),
        Sha224 => of::<sha2::Sha224>(),
        Sha256 => of::<sha2::Sha256>(),
        Sha384 => of::<sha2::Sha384>(),
        Sha512 => of::<sha2::Sha512>(),
        Groestl224 => of::<groestl::Groestl224>(),
        Groestl256 => of::<groestl::Groestl256>(),
        Groestl384 => of::<groestl::Groestl384>(),
        Groestl512 => of::<groestl::Groestl512>(),
        Fsb160 => of::<fsb::Fsb160>(),
        Fsb224 => of::<fsb::Fsb224>(),
        Fsb256 => of::<fsb::Fsb256>(),
        Fsb384 => of::<fsb::Fsb384>(),
        Fsb512 => of::<fsb::Fsb512>(),
        other => anyhow::bail!("RustCrypto: it has no {other}"),
    })
}

fn of<D: Digest>() -> Interface {
    Interface::one_by_one("RustCrypto", |message, out| out.copy_from_slice(&D::digest(message)))
}
