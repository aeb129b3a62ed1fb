//! Hashes a short and a long input with each kernel, between marks that show in QEMU's trace.
//!
//! An argument is an algorithm, for all its kernels, or `ALGORITHM:KERNEL,KERNEL`. The kernel
//! `crate` is RustCrypto's. For each it prints the algorithm, the kernel, its lanes, and the blocks
//! and bytes that the long message has more than the short one.

use std::error::Error;
use std::hint::black_box;

use hashmill::Algorithm;

const SHORT_BLOCKS: usize = 4;
const LONG_BLOCKS: usize = 8;

#[inline(never)]
fn trace_mark() {
    black_box("mark");
}

/// One copy of this serves both lengths, so that its own instructions cancel.
#[inline(never)]
fn between_marks(hash: &dyn Fn(&[u8], &mut [u8]), message: &[u8], out: &mut [u8]) {
    trace_mark();
    black_box(hash)(message, out);
    trace_mark();
}

/// `hash` puts the digest of its message into each lane of its output.
fn measure(algorithm: Algorithm, kernel: &str, lanes: usize, hash: impl Fn(&[u8], &mut [u8])) {
    let block = algorithm.block_size();
    let long: Vec<u8> = (0..LONG_BLOCKS * block).map(|i| (i % 251) as u8).collect();
    let short = &long[..SHORT_BLOCKS * block];
    let mut out = vec![0; lanes * algorithm.digest_size()];

    // Detects features and makes tables, which must not count.
    hash(&[], &mut out);
    between_marks(&hash, short, &mut out);
    between_marks(&hash, &long, &mut out);

    let expected = algorithm.digest(&long);
    assert!(out.chunks(expected.len()).all(|lane| *lane == *expected), "{algorithm} {kernel}");
    let blocks = LONG_BLOCKS - SHORT_BLOCKS;
    println!("{}\t{kernel}\t{lanes}\t{blocks}\t{}", algorithm.name(), blocks * block);
}

fn measure_crate<D: sha2::Digest>(algorithm: Algorithm) {
    measure(algorithm, "crate", 1, |message, out| out.copy_from_slice(&D::digest(message)));
}

fn measure_named(algorithm: Algorithm, name: &str) -> Result<(), Box<dyn Error>> {
    match (algorithm, name) {
        (Algorithm::Groestl256, "crate") => measure_crate::<groestl::Groestl256>(algorithm),
        (Algorithm::Sha256, "crate") => measure_crate::<sha2::Sha256>(algorithm),
        _ => {
            let kernel = algorithm.kernel(name)?;
            hashmill::Hasher::with_kernel(kernel)?;
            measure(algorithm, name, kernel.lanes(), |message, out| {
                let messages = std::iter::repeat_n(message, kernel.lanes());
                kernel.digest_many(messages, out).expect("the kernel is available");
            });
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    for argument in std::env::args().skip(1) {
        let (algorithm, names) = argument.split_once(':').unwrap_or((&argument, ""));
        let algorithm: Algorithm = algorithm.parse()?;
        let names: Vec<_> = if names.is_empty() {
            let kernels = algorithm.kernels().filter(|kernel| kernel.is_available());
            kernels.map(|kernel| kernel.name()).filter(|&name| name != "reference").collect()
        } else {
            names.split(',').collect()
        };
        for name in names {
            measure_named(algorithm, name)?;
        }
    }
    Ok(())
}
