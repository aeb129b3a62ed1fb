//! The family's compression functions, as their specifications write them.

use core::array::from_fn;
use core::mem::swap;
use core::num::Wrapping;

use super::tables::*;

type Word = Wrapping<u32>;
type Function = fn(Word, Word, Word) -> Word;

const PARITY: Function = |x, y, z| x ^ y ^ z;
const X_SELECTS: Function = |x, y, z| (x & y) | (!x & z);
const Z_SELECTS: Function = |x, y, z| (x & z) | (y & !z);
const MAJORITY: Function = |x, y, z| (x & y) | (x & z) | (y & z);

fn rotl(word: Word, bits: u32) -> Word {
    Wrapping(word.0.rotate_left(bits))
}

fn read<const N: usize>(bytes: &[u8], order: fn([u8; 4]) -> u32) -> [Word; N] {
    from_fn(|i| Wrapping(order(bytes.as_chunks().0[i])))
}

fn write<const N: usize>(bytes: &mut [u8], words: [Word; N], order: fn(u32) -> [u8; 4]) {
    bytes[..4 * N].copy_from_slice(words.map(|word| order(word.0)).as_flattened());
}

fn add<const N: usize>(one: [Word; N], other: [Word; N]) -> [Word; N] {
    from_fn(|i| one[i] + other[i])
}

/// Sixteen steps of MD4, or of a RIPEMD line of four or five words.
fn run_round(line: &mut [Word], x: &[Word; 16], f: Function, k: u32, round: &Round) {
    for (&i, &s) in round.words.iter().zip(&round.rotations) {
        let t = rotl(line[0] + f(line[1], line[2], line[3]) + x[i] + Wrapping(k), s);
        match *line {
            [_, b, c, d] => line.copy_from_slice(&[d, t, b, c]),
            [_, b, c, d, e] => line.copy_from_slice(&[e, t + e, b, rotl(c, 10), d]),
            _ => unreachable!("a line has four words or five"),
        }
    }
}

pub(super) fn md4(state: &mut [u8], block: &[u8]) {
    let (h, x) = (read::<4>(state, u32::from_le_bytes), read(block, u32::from_le_bytes));
    let mut line = h;
    for (round, f) in [X_SELECTS, MAJORITY, PARITY].into_iter().enumerate() {
        run_round(&mut line, &x, f, MD4_CONSTANTS[round], &MD4_ROUNDS[round]);
    }
    write(state, add(h, line), u32::to_le_bytes);
}

pub(super) fn md5(state: &mut [u8], block: &[u8]) {
    const FUNCTIONS: [Function; 4] = [X_SELECTS, Z_SELECTS, PARITY, |x, y, z| y ^ (x | !z)];
    let (h, x) = (read::<4>(state, u32::from_le_bytes), read::<16>(block, u32::from_le_bytes));
    let [mut a, mut b, mut c, mut d] = h;
    for (step, k) in MD5_CONSTANTS.into_iter().enumerate() {
        let (f, round) = (FUNCTIONS[step / 16], &MD5_ROUNDS[step / 16]);
        let sum = a + f(b, c, d) + x[round.words[step % 16]] + Wrapping(k);
        (a, b, c, d) = (d, b + rotl(sum, round.rotations[step % 16]), b, c);
    }
    write(state, add(h, [a, b, c, d]), u32::to_le_bytes);
}

pub(super) fn sha1(state: &mut [u8], block: &[u8]) {
    const FUNCTIONS: [Function; 4] = [X_SELECTS, PARITY, MAJORITY, PARITY];
    let mut w = [Wrapping(0); 80];
    w[..16].copy_from_slice(&read::<16>(block, u32::from_be_bytes));
    for t in 16..80 {
        w[t] = rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
    }
    let h = read(state, u32::from_be_bytes);
    let [mut a, mut b, mut c, mut d, mut e] = h;
    for t in 0..80 {
        let sum =
            rotl(a, 5) + FUNCTIONS[t / 20](b, c, d) + e + Wrapping(SHA1_CONSTANTS[t / 20]) + w[t];
        (a, b, c, d, e) = (sum, a, rotl(b, 30), c, d);
    }
    write(state, add(h, [a, b, c, d, e]), u32::to_be_bytes);
}

/// The new state of the RIPEMDs whose lines start equal.
fn merge<const N: usize>(h: [Word; N], left: [Word; N], right: [Word; N]) -> [Word; N] {
    from_fn(|i| h[(i + 1) % N] + left[(i + 2) % N] + right[(i + 3) % N])
}

pub(super) fn ripemd0(state: &mut [u8], block: &[u8]) {
    let (h, x) = (read::<4>(state, u32::from_le_bytes), read(block, u32::from_le_bytes));
    let (mut left, mut right) = (h, h);
    for (round, f) in [X_SELECTS, MAJORITY, PARITY].into_iter().enumerate() {
        run_round(&mut left, &x, f, MD4_CONSTANTS[round], &RIPEMD0_ROUNDS[round]);
        run_round(&mut right, &x, f, RIPEMD0_RIGHT_CONSTANTS[round], &RIPEMD0_ROUNDS[round]);
    }
    write(state, merge(h, left, right), u32::to_le_bytes);
}

/// One round of both lines of the later RIPEMDs, which have as many rounds as words in a line.
fn ripemd_round<const N: usize>(
    left: &mut [Word; N],
    right: &mut [Word; N],
    x: &[Word; 16],
    round: usize,
) {
    const FUNCTIONS: [Function; 5] =
        [PARITY, X_SELECTS, |x, y, z| (x | !y) ^ z, Z_SELECTS, |x, y, z| x ^ (y | !z)];
    let right_constants: &[u32] =
        if N == 4 { &RIPEMD128_RIGHT_CONSTANTS } else { &RIPEMD160_RIGHT_CONSTANTS };
    run_round(left, x, FUNCTIONS[round], RIPEMD_LEFT_CONSTANTS[round], &RIPEMD_LEFT[round]);
    run_round(right, x, FUNCTIONS[N - 1 - round], right_constants[round], &RIPEMD_RIGHT[round]);
}

/// RIPEMD-128 for `N` = 4, and RIPEMD-160 for 5.
pub(super) fn ripemd_merged<const N: usize>(state: &mut [u8], block: &[u8]) {
    let (h, x) = (read::<N>(state, u32::from_le_bytes), read(block, u32::from_le_bytes));
    let (mut left, mut right) = (h, h);
    for round in 0..N {
        ripemd_round(&mut left, &mut right, &x, round);
    }
    write(state, merge(h, left, right), u32::to_le_bytes);
}

/// RIPEMD-256 for `N` = 4, and RIPEMD-320 for 5.
pub(super) fn ripemd_doubled<const N: usize>(state: &mut [u8], block: &[u8]) {
    let x = read(block, u32::from_le_bytes);
    let (h_left, h_right) =
        (read::<N>(state, u32::from_le_bytes), read(&state[4 * N..], u32::from_le_bytes));
    let (mut left, mut right) = (h_left, h_right);
    let exchanges: &[usize] = if N == 4 { &[0, 1, 2, 3] } else { &RIPEMD320_EXCHANGES };
    for (round, &word) in exchanges.iter().enumerate() {
        ripemd_round(&mut left, &mut right, &x, round);
        swap(&mut left[word], &mut right[word]);
    }
    write(state, add(h_left, left), u32::to_le_bytes);
    write(&mut state[4 * N..], add(h_right, right), u32::to_le_bytes);
}
