//! One short message at a time, for every algorithm that RustCrypto has too.

use super::{Case, Group};
use crate::compare::in_memory::{self, Interface};
use crate::compare::peers::rustcrypto;
use crate::compare::report::Target;
use crate::messages::Messages;

pub const GROUP: Group =
    Group { name: "short", about: "one digest of 64 bytes, against RustCrypto's crates", cases };

const SIZE: usize = 64;
/// Enough calls to time, on messages that stay in the first-level cache.
const CALLS: usize = 128;

/// Each algorithm's own type, which is what a program that could use RustCrypto's would call.
macro_rules! by_types {
    ($($name:ident)*) => {
        vec![$(case(hashmill::Algorithm::$name, hashmill::$name::digest)),*]
    };
}

fn cases() -> Vec<Case> {
    by_types!(
        Md4 Md5 Sha1 Ripemd128 Ripemd160 Ripemd256 Ripemd320 Sha224 Sha256 Sha384 Sha512
        Groestl224 Groestl256 Groestl384 Groestl512 Fsb160 Fsb224 Fsb256 Fsb384 Fsb512
    )
}

fn case(
    algorithm: hashmill::Algorithm,
    digest: impl Fn(&[u8]) -> hashmill::Digest + Copy + 'static,
) -> Case {
    Case {
        name: format!("{algorithm}, one message of {SIZE} B"),
        target: Some(Target::RatioAtLeast(1.0)),
        needs_command: false,
        run: Box::new(move |lab| {
            let ours = Interface::one_by_one("hashmill", move |message, out| {
                out.copy_from_slice(&digest(message));
            });
            let messages = Messages::new(CALLS, SIZE);
            let peers = &[rustcrypto::LIBRARY];
            in_memory::race_fastest(lab, algorithm, &messages.slices(), vec![ours], peers)
        }),
    }
}
