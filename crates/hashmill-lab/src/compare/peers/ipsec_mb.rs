//! intel-ipsec-mb, through a C file that is compiled when first needed, so that the lab builds
//! and runs without the library or a C compiler.

#![allow(unsafe_code)]

use std::ffi::{c_uint, c_void};
use std::process::Command;
use std::ptr::NonNull;
use std::rc::Rc;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use hashmill::Algorithm;

use crate::compare::Lab;
use crate::compare::in_memory::{Interface, Library};

pub const LIBRARY: Library = |lab, algorithm| interfaces(lab, algorithm).context("intel-ipsec-mb");

// Both in the C file's order. The widest set is not always the fastest: narrower ones may use the
// SHA instructions.
const INSTRUCTION_SETS: [&str; 3] = ["SSE", "AVX2", "AVX-512"];
const INTERFACES: [&str; 3] = ["jobs", "bursts", "direct"];

#[repr(C)]
struct Message {
    bytes: *const u8,
    length: usize,
}

#[repr(C)]
struct Work {
    messages: *const Message,
    count: usize,
    digests: *mut u8,
    digest_size: usize,
}

/// The functions of the C file.
struct Bindings {
    open: unsafe extern "C" fn(c_uint) -> Option<NonNull<c_void>>,
    close: unsafe extern "C" fn(NonNull<c_void>),
    digest_many: unsafe extern "C" fn(NonNull<c_void>, c_uint, &Work) -> usize,
    _loaded: libloading::Library,
}

impl Bindings {
    fn load(lab: &Lab) -> Result<Self> {
        let (source, object) = (lab.data.scratch("ipsec_mb.c"), lab.data.scratch("ipsec_mb.so"));
        if !object.exists() {
            fs::write(&source, include_str!("ipsec_mb.c"))?;
            let output = Command::new(env::var_os("CC").unwrap_or("cc".into()))
                .args(["-O2", "-shared", "-fPIC", "-o"])
                .args([&object, &source])
                .arg("-lIPSec_MB")
                .output()
                .context("no C compiler")?;
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(
                output.status.success(),
                "version 1.3 or later is needed (Debian: libipsec-mb-dev); the compiler says: {}",
                errors
                    .split_once("error: ")
                    .map_or(&*errors, |(_, rest)| rest)
                    .lines()
                    .next()
                    .unwrap_or("")
            );
        }
        // SAFETY: the object was built from our C file, whose functions have these signatures.
        unsafe {
            let loaded = libloading::Library::new(&object)?;
            Ok(Self {
                open: *loaded.get(b"lab_open")?,
                close: *loaded.get(b"lab_close")?,
                digest_many: *loaded.get(b"lab_digest_many")?,
                _loaded: loaded,
            })
        }
    }
}

/// The library's state for one instruction set.
struct Manager {
    bindings: Rc<Bindings>,
    state: NonNull<c_void>,
}

impl Drop for Manager {
    fn drop(&mut self) {
        // SAFETY: `state` came from `open`, and this is its last use.
        unsafe { (self.bindings.close)(self.state) }
    }
}

fn interfaces(lab: &Lab, algorithm: Algorithm) -> Result<Vec<Interface>> {
    let known = [Algorithm::Sha1, Algorithm::Sha256, Algorithm::Sha512];
    ensure!(known.contains(&algorithm), "the lab has no binding for its {algorithm}");
    let bindings = Rc::new(Bindings::load(lab)?);
    let mut interfaces = Vec::new();
    for (set, set_name) in (0..).zip(INSTRUCTION_SETS) {
        // SAFETY: `set` is within the C file's table.
        let Some(state) = (unsafe { (bindings.open)(set) }) else {
            continue;
        };
        let manager = Rc::new(Manager { bindings: bindings.clone(), state });
        for (number, name) in (0..).zip(INTERFACES) {
            let name = format!("intel-ipsec-mb ({set_name}, {name})");
            interfaces.push(interface(name, manager.clone(), number, algorithm.digest_size()));
        }
    }
    ensure!(!interfaces.is_empty(), "it does not support this CPU");
    Ok(interfaces)
}

fn interface(name: String, manager: Rc<Manager>, number: c_uint, digest_size: usize) -> Interface {
    let mut list = Vec::new();
    let digest_many = move |messages: &[&[u8]], out: &mut [u8]| {
        let count = messages.len();
        assert_eq!(out.len(), count * digest_size);
        list.clear();
        list.extend(
            messages.iter().map(|bytes| Message { bytes: bytes.as_ptr(), length: bytes.len() }),
        );
        let work = Work { messages: list.as_ptr(), count, digests: out.as_mut_ptr(), digest_size };
        // SAFETY: `work` describes live messages and room for their digests, and the C code
        // flushes every job before it returns.
        let done = unsafe { (manager.bindings.digest_many)(manager.state, number, &work) };
        ensure!(done == count, "intel-ipsec-mb finished {done} of {count} messages");
        Ok(())
    };
    Interface { name, digest_many: Box::new(digest_many) }
}
