//! sphlib's Luffa, which the `x16rs-sys` crate compiles and links but does not declare.

#![allow(unsafe_code)]

use x16rs_sys as _;

use crate::compare::in_memory::{Interface, Library};

/// `sph_luffa512_context`. Those of the shorter digests are its beginning.
#[derive(Default)]
#[repr(C)]
struct Context {
    buffer: [u8; 32],
    buffered: usize,
    state: [[u32; 8]; 5],
}

macro_rules! binding {
    ($size:literal, $init:ident $update:ident $close:ident) => {
        |message, out| {
            unsafe extern "C" {
                fn $init(context: &mut Context);
                fn $update(context: &mut Context, data: *const u8, length: usize);
                fn $close(context: &mut Context, digest: &mut [u8; $size]);
            }
            let context = &mut Context::default();
            let digest = out.try_into().expect("room for one digest");
            // SAFETY: the declarations follow `sph_luffa.h` of the pinned version, the context is
            // initialized first, and the message is valid for its length.
            unsafe {
                $init(context);
                $update(context, message.as_ptr(), message.len());
                $close(context, digest);
            }
        }
    };
}

pub const LIBRARY: Library = |_, algorithm| {
    let digest: fn(&[u8], &mut [u8]) = match algorithm.name() {
        "luffa256" => binding!(32, sph_luffa256_init sph_luffa256 sph_luffa256_close),
        "luffa384" => binding!(48, sph_luffa384_init sph_luffa384 sph_luffa384_close),
        "luffa512" => binding!(64, sph_luffa512_init sph_luffa512 sph_luffa512_close),
        other => anyhow::bail!("sphlib: no binding for {other}"),
    };
    Ok(vec![Interface::one_by_one("sphlib", digest)])
};
