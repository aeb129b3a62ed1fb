//! One stream on GFNI and AVX-512, with the state left in columns.
//!
//! A bytesliced round is a chain of eight-register steps, and one stream waits on it. Here a state
//! is one register or two: ShiftBytes is one byte permutation, one instruction gives the S-box
//! times any constant, and MixBytes rotates those products within each column.

use super::{LONG, MIX_ROW, MIX_ROW_SUM, SHORT, Technique};
use crate::aes::{SBOX_CONSTANT, linear_part, multiply};
use crate::cpu::Vaes512;
use crate::simd::Register;
use crate::simd::x86::Zmm;
use crate::unroll::unroll;

type Columns = Zmm<Vaes512>;

/// A state of `N` registers.
pub(super) struct InColumns<const N: usize>;

struct Permutation {
    shift_bytes: [u8; 128],
    /// What is added before each round, and after the last. All but the first also hold the
    /// S-box's constant, as MixBytes would have left it.
    constants: [[u8; 128]; LONG.rounds + 1],
}

impl Permutation {
    const fn new(columns: usize, is_q: bool) -> Self {
        let size = if columns == SHORT.columns { SHORT } else { LONG };
        let mut permutation = Self { shift_bytes: [0; _], constants: [[0; _]; _] };
        let mut byte = 0;
        while byte < 8 * columns {
            let (column, row) = (byte / 8, byte % 8);
            let source = (column + size.shifts[is_q as usize][row]) % columns;
            permutation.shift_bytes[byte] = (8 * source + row) as u8;
            let mut round = 0;
            while round < size.rounds {
                let counted = if row == 7 * is_q as usize { (column << 4) ^ round } else { 0 };
                permutation.constants[round][byte] ^= counted as u8 ^ (0xff * is_q as u8);
                permutation.constants[round + 1][byte] = multiply(SBOX_CONSTANT, MIX_ROW_SUM);
                round += 1;
            }
            byte += 1;
        }
        permutation
    }
}

/// For each entry of the matrix's row, the S-box's linear part times it, as GFNI takes a matrix.
const MATRICES: [u64; 8] = {
    let mut matrices = [0; 8];
    let mut index = 0;
    while index < 8 * 64 {
        let (entry, output, input) = (index / 64, index / 8 % 8, index % 8);
        let image = multiply(linear_part(1 << input), MIX_ROW[entry]);
        matrices[entry] |= ((image >> output & 1) as u64) << (8 * (7 - output) + input);
        index += 1;
    }
    matrices
};

impl<const N: usize> InColumns<N> {
    const ROUNDS: usize = if N == 1 { SHORT.rounds } else { LONG.rounds };
    const P: &Permutation = &Permutation::new(8 * N, false);
    const Q: &Permutation = &Permutation::new(8 * N, true);

    /// The state whose register `i` is `register(i)`.
    #[inline(always)]
    fn build(register: impl Fn(usize) -> Columns) -> [Columns; N] {
        let mut state = [register(0); N];
        if let Some(second) = state.get_mut(1) {
            *second = register(1);
        }
        state
    }

    #[inline(always)]
    fn load(token: Vaes512, bytes: &[u8]) -> [Columns; N] {
        Self::build(
            #[inline(always)]
            |i| Columns::load(token, &bytes[64 * i..]),
        )
    }

    #[inline(always)]
    fn store(state: [Columns; N], bytes: &mut [u8]) {
        for (register, out) in state.iter().zip(bytes.chunks_mut(64)) {
            register.store(out);
        }
    }

    #[inline(always)]
    fn xor(one: [Columns; N], other: [Columns; N]) -> [Columns; N] {
        Self::build(
            #[inline(always)]
            |i| one[i].xor(other[i]),
        )
    }

    /// A round without its own constant, and with the next one's.
    #[inline(always)]
    fn round(state: [Columns; N], permutation: &Permutation, index: usize) -> [Columns; N] {
        let token = state[0].token();
        let (order, constant) = (
            Self::load(token, &permutation.shift_bytes),
            Self::load(token, &permutation.constants[index + 1]),
        );
        Self::build(
            #[inline(always)]
            |i| {
                let shifted = if N == 1 {
                    state[0].permute_bytes(order[i])
                } else {
                    state[0].permute_bytes_with(state[N - 1], order[i])
                };
                let mut terms = [shifted; 8];
                unroll!(k in 0..8 { terms[k] = shifted.invert_and_transform(MATRICES[k]).rotl64((64 - 8 * k as u32) % 64) });
                let [a, b, c, d, e, f, g, h] = terms;
                constant[i].xor3(a, b).xor3(c.xor3(d, f), e.xor3(g, h))
            },
        )
    }
}

impl<const N: usize> Technique for InColumns<N> {
    type Token = Vaes512;
    const CONSTANT_TIME: bool = true;

    #[inline(always)]
    fn compress(token: Vaes512, state: &mut [u8], inputs: &[&[u8]]) {
        let mut h = Self::load(token, state);
        for block in inputs[0].chunks_exact(64 * N) {
            let m = Self::load(token, block);
            let mut p = Self::xor(h, Self::xor(m, Self::load(token, &Self::P.constants[0])));
            let mut q = Self::xor(m, Self::load(token, &Self::Q.constants[0]));
            for index in 0..Self::ROUNDS {
                (p, q) = (Self::round(p, Self::P, index), Self::round(q, Self::Q, index));
            }
            h = Self::xor(Self::xor(h, q), p);
        }
        Self::store(h, state);
    }

    #[inline(always)]
    fn output(token: Vaes512, state: &mut [u8]) {
        let h = Self::load(token, state);
        let mut p = Self::xor(h, Self::load(token, &Self::P.constants[0]));
        for index in 0..Self::ROUNDS {
            p = Self::round(p, Self::P, index);
        }
        Self::store(Self::xor(h, p), state);
    }
}
