//! Luffa's round function, as the specification states it.

use core::array::from_fn;

use super::tables::{CONSTANTS, SBOX};

type Chain = [u32; 8];

pub(super) fn round<const W: usize>(state: &mut [u8], block: &[u8]) {
    // The injection's matrix is circulant, and this is its first row.
    let row: &[u8] = match W {
        3 => &[0x03, 0x02, 0x02],
        4 => &[0x04, 0x06, 0x06, 0x07],
        _ => &[0x0f, 0x08, 0x0a, 0x0a, 0x08],
    };
    let old: [Chain; W] = from_fn(|j| read(&state[32 * j..]));
    for (j, out) in state.chunks_exact_mut(32).enumerate() {
        let mut chain = multiply(read(block), 1 << j);
        for (offset, &factor) in row.iter().enumerate() {
            chain = add(chain, multiply(old[(j + offset) % W], factor));
        }
        out.copy_from_slice(permute(chain, j).map(u32::to_be_bytes).as_flattened());
    }
}

fn read(bytes: &[u8]) -> Chain {
    from_fn(|k| u32::from_be_bytes(bytes.as_chunks().0[k]))
}

fn add(a: Chain, b: Chain) -> Chain {
    from_fn(|k| a[k] ^ b[k])
}

/// The product of polynomials modulo x^8 + x^4 + x^3 + x + 1.
fn multiply(mut a: Chain, factor: u8) -> Chain {
    let mut product = [0; 8];
    for bit in 0..=factor.ilog2() {
        if factor >> bit & 1 == 1 {
            product = add(product, a);
        }
        a.rotate_right(1);
        for k in [1, 3, 4] {
            a[k] ^= a[0];
        }
    }
    product
}

fn permute(mut a: Chain, j: usize) -> Chain {
    for word in &mut a[4..] {
        *word = word.rotate_left(j as u32);
    }
    for [first, second] in CONSTANTS[j] {
        [a[0], a[1], a[2], a[3]] = sub_crumb([a[0], a[1], a[2], a[3]]);
        [a[5], a[6], a[7], a[4]] = sub_crumb([a[5], a[6], a[7], a[4]]);
        for k in 0..4 {
            (a[k], a[k + 4]) = mix_word(a[k], a[k + 4]);
        }
        a[0] ^= first;
        a[4] ^= second;
    }
    a
}

/// For each entry of the S-box, finds the bit positions that hold it and writes its image there.
fn sub_crumb(words: [u32; 4]) -> [u32; 4] {
    let mut result = [0; 4];
    for (crumb, image) in SBOX.into_iter().enumerate() {
        let agrees = |k: usize| if crumb >> k & 1 == 1 { words[k] } else { !words[k] };
        let positions = agrees(0) & agrees(1) & agrees(2) & agrees(3);
        for (k, word) in result.iter_mut().enumerate() {
            if image >> k & 1 == 1 {
                *word |= positions;
            }
        }
    }
    result
}

fn mix_word(mut u: u32, mut v: u32) -> (u32, u32) {
    v ^= u;
    u = u.rotate_left(2) ^ v;
    v = v.rotate_left(14) ^ u;
    u = u.rotate_left(10) ^ v;
    (u, v.rotate_left(1))
}
