//! SHA-2's compression function, as FIPS 180-4 writes it.

use super::tables::Parameters;

macro_rules! compression {
    ($name:ident, $word:ty) => {
        pub(super) fn $name(state: &mut [u8], block: &[u8]) {
            type W = $word;
            let sum = |terms: &[W]| terms.iter().fold(0, |sum: W, term| sum.wrapping_add(*term));
            let big_sigma = |x: W, [i, j, k]: [u32; 3]| {
                x.rotate_right(i) ^ x.rotate_right(j) ^ x.rotate_right(k)
            };
            let small_sigma =
                |x: W, [i, j, k]: [u32; 3]| x.rotate_right(i) ^ x.rotate_right(j) ^ (x >> k);

            let mut w = [0; W::CONSTANTS.len()];
            for t in 0..w.len() {
                w[t] = if t < 16 {
                    W::from_be_bytes(block.as_chunks().0[t])
                } else {
                    let sigma0 = small_sigma(w[t - 15], W::SMALL_SIGMA0);
                    sum(&[small_sigma(w[t - 2], W::SMALL_SIGMA1), w[t - 7], sigma0, w[t - 16]])
                };
            }

            let state = state.as_chunks_mut().0;
            let mut working: [W; 8] = core::array::from_fn(|i| W::from_be_bytes(state[i]));
            for (&k, w) in W::CONSTANTS.iter().zip(w) {
                let [a, b, c, d, e, f, g, h] = working;
                let t1 = sum(&[h, big_sigma(e, W::BIG_SIGMA1), (e & f) ^ (!e & g), k, w]);
                let t2 = sum(&[big_sigma(a, W::BIG_SIGMA0), (a & b) ^ (a & c) ^ (b & c)]);
                working = [sum(&[t1, t2]), a, b, c, sum(&[d, t1]), e, f, g];
            }
            for (word, working) in state.iter_mut().zip(working) {
                *word = sum(&[W::from_be_bytes(*word), working]).to_be_bytes();
            }
        }
    };
}

compression!(sha256, u32);
compression!(sha512, u64);
