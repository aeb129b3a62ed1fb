//! The family's constants, shared by the references and the kernels.

use core::f64::consts::TAU;

/// Counting nibbles, as little-endian words.
pub(super) const IV4: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
pub(super) const IV5: [u32; 5] = [IV4[0], IV4[1], IV4[2], IV4[3], 0xc3d2_e1f0];
/// The right line's start in RIPEMD-256 and -320.
pub(super) const IV4_RIGHT: [u32; 4] = [0x7654_3210, 0xfedc_ba98, 0x89ab_cdef, 0x0123_4567];
pub(super) const IV5_RIGHT: [u32; 5] =
    [IV4_RIGHT[0], IV4_RIGHT[1], IV4_RIGHT[2], IV4_RIGHT[3], 0x3c2d_1e0f];

/// 2^30 times the square root of `number`.
pub(super) const fn square_root(number: u64) -> u32 {
    (number << 60).isqrt() as u32
}

/// 2^30 times the cube root of `number`.
pub(super) const fn cube_root(number: u128) -> u32 {
    let (mut root, mut bit) = (0u128, 1 << 31);
    while bit > 0 {
        if (root + bit).pow(3) <= number << 90 {
            root += bit;
        }
        bit >>= 1;
    }
    root as u32
}

/// Makes the table whose entry `$i` is `$entry`.
macro_rules! table {
    (|$i:ident| $entry:expr) => {{
        let mut table = [0; _];
        let mut $i = 0;
        while $i < table.len() {
            table[$i] = $entry;
            $i += 1;
        }
        table
    }};
}

pub(super) use table;

/// One round of sixteen steps: for each step, its message word and its rotation.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub words: [usize; 16],
    pub rotations: [u32; 16],
}

/// A round of MD4 or MD5, whose rotations repeat after four steps.
const fn cyclic(words: [usize; 16], rotations: [u32; 4]) -> Round {
    Round { words, rotations: table!(|step| rotations[step % 4]) }
}

const fn progression(first: usize, stride: usize) -> [usize; 16] {
    table!(|step| (first + stride * step) % 16)
}

pub(super) const MD4_CONSTANTS: [u32; 3] = [0, square_root(2), square_root(3)];
pub(super) const MD4_ROUNDS: [Round; 3] = [
    cyclic(progression(0, 1), [3, 7, 11, 19]),
    cyclic(table!(|step| step % 4 * 4 + step / 4), [3, 5, 9, 13]),
    cyclic(table!(|step| (step as u8).reverse_bits() as usize >> 4), [3, 9, 11, 15]),
];

/// 2^32 times the absolute sine of 1, 2, 3 and so on.
pub(super) const MD5_CONSTANTS: [u32; 64] =
    table!(|step| (sine(step + 1).abs() * 4_294_967_296.0) as u32);
pub(super) const MD5_ROUNDS: [Round; 4] = [
    cyclic(progression(0, 1), [7, 12, 17, 22]),
    cyclic(progression(1, 5), [5, 9, 14, 20]),
    cyclic(progression(5, 3), [4, 11, 16, 23]),
    cyclic(progression(0, 7), [6, 10, 15, 21]),
];

/// By Taylor's series, to some 45 bits.
const fn sine(radians: usize) -> f64 {
    let x = radians as f64 % TAU;
    let (mut sum, mut term, mut power) = (0.0, x, 1.0);
    while power < 50.0 {
        sum += term;
        term *= -x * x / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum
}

pub(super) const SHA1_CONSTANTS: [u32; 4] =
    [square_root(2), square_root(3), square_root(5), square_root(10)];

/// Both lines of the original RIPEMD.
pub(super) const RIPEMD0_ROUNDS: [Round; 3] = [
    RIPEMD_LEFT[0],
    Round {
        words: [7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 14, 2, 11, 8],
        rotations: [7, 6, 8, 13, 11, 9, 7, 15, 7, 12, 15, 9, 7, 11, 13, 12],
    },
    Round {
        words: [3, 10, 2, 4, 9, 15, 8, 1, 14, 7, 0, 6, 11, 13, 5, 12],
        rotations: [11, 13, 14, 7, 14, 9, 13, 15, 6, 8, 13, 6, 12, 5, 7, 5],
    },
];
pub(super) const RIPEMD0_RIGHT_CONSTANTS: [u32; 3] = [cube_root(2), 0, cube_root(3)];

pub(super) const RIPEMD_LEFT: [Round; 5] = ripemd_line(progression(0, 1));
pub(super) const RIPEMD_RIGHT: [Round; 5] = ripemd_line(progression(5, 9));
pub(super) const RIPEMD_LEFT_CONSTANTS: [u32; 5] =
    [0, square_root(2), square_root(3), square_root(5), square_root(7)];
pub(super) const RIPEMD128_RIGHT_CONSTANTS: [u32; 4] =
    [cube_root(2), cube_root(3), cube_root(5), 0];
pub(super) const RIPEMD160_RIGHT_CONSTANTS: [u32; 5] =
    [cube_root(2), cube_root(3), cube_root(5), cube_root(7), 0];

/// Each round permutes the words of the one before, and a rotation goes with its word.
const fn ripemd_line(mut words: [usize; 16]) -> [Round; 5] {
    const PERMUTATION: [usize; 16] = [7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8];
    const ROTATION_OF_WORD: [[u32; 16]; 5] = [
        [11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8],
        [12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7],
        [13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9],
        [14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6],
        [15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5],
    ];
    let mut line = [Round { words, rotations: [0; 16] }; 5];
    let mut round = 0;
    while round < 5 {
        line[round] =
            Round { words, rotations: table!(|step| ROTATION_OF_WORD[round][words[step]]) };
        words = table!(|step| PERMUTATION[words[step]]);
        round += 1;
    }
    line
}

/// Which of A to E the lines exchange after each round of RIPEMD-320.
pub(super) const RIPEMD320_EXCHANGES: [usize; 5] = [1, 3, 0, 2, 4];
