//! Checks each variant against the known answers, and reports through semihosting.

#![no_std]
#![no_main]

use cortex_m as _;
use cortex_m_semihosting::{debug, hprintln};
use hashmill::groestl256_low_memory::{ByteslicedFast, ByteslicedSmall, Table2k, Table8k};

const VECTORS: &str = include_str!("../../crates/hashmill/tests/vectors/classic.tsv");
const LONGEST: usize = 10_000;
const PIECE_LENGTHS: [usize; 5] = [LONGEST, 1, 7, 63, 65];

static MESSAGE: [u8; LONGEST] = {
    let mut message = [0; LONGEST];
    let mut index = 0;
    while index < LONGEST {
        message[index] = (index % 251) as u8;
        index += 1;
    }
    message
};

/// Messages and their digests.
fn known_answers() -> impl Iterator<Item = (&'static [u8], [u8; 32])> {
    VECTORS.lines().filter_map(|line| line.strip_prefix("groestl256\t")).map(|row| {
        let (length, hex) = row.split_once('\t').expect("a length and a digest");
        let byte = |index: usize| u8::from_str_radix(&hex[2 * index..][..2], 16).expect("hex");
        (&MESSAGE[..length.parse().expect("a length")], core::array::from_fn(byte))
    })
}

/// One hasher serves every message, which tests its reset too.
macro_rules! check {
    ($($hasher:ident),*) => {$(
        let (name, mut hasher, mut count) = (stringify!($hasher), $hasher::new(), 0);
        for (message, digest) in known_answers() {
            for piece_length in PIECE_LENGTHS {
                hasher.update(&[]);
                message.chunks(piece_length).for_each(|piece| hasher.update(piece));
                let (length, found) = (message.len(), hasher.finalize_reset());
                assert_eq!(found, digest, "{name}: {length} bytes in pieces of {piece_length}");
            }
            count += 1;
        }
        assert!(count > 0, "no known answers");
        hprintln!("{}: {} known answers, whole and in pieces: ok", name, count);
    )*};
}

#[cortex_m_rt::entry]
fn main() -> ! {
    check!(ByteslicedFast, ByteslicedSmall, Table2k, Table8k);
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    hprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}

fn exit(status: debug::ExitStatus) -> ! {
    debug::exit(status);
    cortex_m::asm::udf()
}
