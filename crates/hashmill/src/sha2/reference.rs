//! SHA-2's compression function, as FIPS 180-4 writes it. It also runs at compile time.

use super::tables::{IV_256, Parameters};
use crate::unroll::const_for;

macro_rules! sum {
    ($first:expr $(, $term:expr)+) => { $first$(.wrapping_add($term))+ };
}

macro_rules! compression {
    ($name:ident, $word:ty) => {
        pub(super) const fn $name(state: &mut [u8], block: &[u8]) {
            type W = $word;
            const fn big_sigma(x: W, [i, j, k]: [u32; 3]) -> W {
                x.rotate_right(i) ^ x.rotate_right(j) ^ x.rotate_right(k)
            }
            const fn small_sigma(x: W, [i, j, k]: [u32; 3]) -> W {
                x.rotate_right(i) ^ x.rotate_right(j) ^ (x >> k)
            }

            let mut w = [0; W::CONSTANTS.len()];
            const_for!(t in 0..16 => { w[t] = W::from_be_bytes(block.as_chunks().0[t]) });
            const_for!(t in 16..w.len() => {
                let sigma0 = small_sigma(w[t - 15], W::SMALL_SIGMA0);
                w[t] = sum!(small_sigma(w[t - 2], W::SMALL_SIGMA1), w[t - 7], sigma0, w[t - 16]);
            });

            let (state, mut working) = (state.as_chunks_mut().0, [0; 8]);
            const_for!(i in 0..8 => { working[i] = W::from_be_bytes(state[i]) });
            const_for!(t in 0..w.len() => {
                let [a, b, c, d, e, f, g, h] = working;
                let t1 = sum!(h, big_sigma(e, W::BIG_SIGMA1), (e & f) ^ (!e & g), W::CONSTANTS[t], w[t]);
                let t2 = sum!(big_sigma(a, W::BIG_SIGMA0), (a & b) ^ (a & c) ^ (b & c));
                working = [sum!(t1, t2), a, b, c, sum!(d, t1), e, f, g];
            });
            const_for!(i in 0..8 => { state[i] = sum!(W::from_be_bytes(state[i]), working[i]).to_be_bytes() });
        }
    };
}

compression!(sha256, u32);
compression!(sha512, u64);

/// The SHA-256 digest of `parts`, which have at most 55 bytes together.
pub(crate) const fn digest_of_text(parts: &[&[u8]]) -> [u8; 32] {
    let (mut block, mut length) = ([0; 64], 0);
    const_for!(part in 0..parts.len() => {
        const_for!(i in 0..parts[part].len() => { block[length + i] = parts[part][i] });
        length += parts[part].len();
    });
    assert!(length <= 55);
    block[length] = 0x80;
    [block[62], block[63]] = (8 * length as u16).to_be_bytes();

    let mut state = [0; 32];
    const_for!(i in 0..8 => { state.as_chunks_mut().0[i] = IV_256[i].to_be_bytes() });
    sha256(&mut state, &block);
    state
}
