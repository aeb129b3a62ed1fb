//! SHA-1.

#[cfg(aarch64_simd)]
use super::sha1_arm::Sha1Arm;
#[cfg(x86_simd)]
use super::sha1_ni::Sha1Ni;
use super::tables::{IV5, SHA1_CONSTANTS};
use crate::cpu::*;
use crate::engine::{KernelTable, Padding, Spec, kernel, reference};
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::unroll::unroll;
use crate::words::boolean::*;
use crate::words::expansion::{Expanding, Step, compress_by_expanding, vector_schedule};
use crate::words::overlap::overlapped;
#[cfg(x86_simd)]
use crate::words::ticks::Twice;
use crate::words::{add_words, lanes, state_bytes, ticks};

pub(crate) const SPEC: Spec = Spec {
    padding: Padding::BitsBe64,
    ..super::little_endian(state_bytes!(u32, to_be_bytes, IV5), 20, &KERNELS)
};

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 64, cost: [865, 865], super::reference::sha1),
    lanes!("portable", Portable, Sha1, u32, cost: [285, 380]),
    #[cfg(x86_simd)]
    vector_schedule!("sse2", Sse2, Sha1, U32x4, cost: [235, 280]),
    #[cfg(x86_simd)]
    kernel!("sha-ni", ShaNi, lanes: 1, cost: [125, 135], ticks::run::<ShaNi, Sha1Ni<ShaNi>>),
    #[cfg(x86_simd)]
    kernel!("sha-ni-avx512", ShaAvx512, lanes: 1, cost: [130, 125], ticks::run::<ShaAvx512, Sha1Ni<ShaAvx512>>),
    #[cfg(x86_simd)]
    kernel!("sha-ni-x2", ShaNi, lanes: 2, cost: [140, 215], ticks::run::<ShaNi, Twice<Sha1Ni<ShaNi>>>),
    // Ties with `avx2-x8` on a Zen 3, and wins on short messages. Intel's cost is twice the row above.
    #[cfg(x86_simd)]
    kernel!("sha-ni-x4", ShaNi, lanes: 4, cost: [220, 430], ticks::run::<ShaNi, Twice<Twice<Sha1Ni<ShaNi>>>>),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Sha1, U32x4, cost: [455, 650]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Sha1, U32x8, cost: [445, 535]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x16", Avx512, Sha1, U32x16, cost: [380, 445]),
    #[cfg(x86_simd)]
    lanes!("avx512-x32", Avx512, Sha1, X2<U32x16>, cost: [635, 1030]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Sha1, U32x4, cost: [540]),
    #[cfg(aarch64_simd)]
    kernel!("armv8", ArmSha2, lanes: 1, cost: [104], ticks::run::<ArmSha2, Sha1Arm>),
    #[cfg(aarch64_simd)]
    kernel!("armv8-x2", ArmSha2, lanes: 2, cost: [122], ticks::run::<ArmSha2, (Sha1Arm, Sha1Arm)>),
]);

struct Sha1;

compress_by_expanding!(Sha1, u32, 5);

impl Expanding<5> for Sha1 {
    type Word = u32;
    const STEPS: usize = 80;

    #[inline(always)]
    fn constant(step: usize) -> u32 {
        const CONSTANTS: [u32; 80] = super::tables::table!(|step| SHA1_CONSTANTS[step / 20]);
        CONSTANTS[step]
    }

    #[inline(always)]
    fn expand<V: Lanes<Word = u32>>(back: impl Fn(usize) -> V) -> V {
        back(3).xor(back(16).xor3(back(14), back(8))).rotl(1)
    }

    #[inline(always)]
    fn steps<V: Lanes<Word = u32>>(state: [V; 5], mut input: impl FnMut(Step) -> V) -> [V; 5] {
        let mut line = state;
        line = round::<XSelects, V>(line, &mut input, 0);
        line = round::<Parity, V>(line, &mut input, 1);
        line = round::<Majority, V>(line, &mut input, 2);
        line = round::<Parity, V>(line, &mut input, 3);
        add_words(state, line)
    }
}

#[inline(always)]
fn round<F: Boolean, V: Lanes<Word = u32>>(
    line: [V; 5],
    input: &mut impl FnMut(Step) -> V,
    round: usize,
) -> [V; 5] {
    let [mut a, mut b, mut c, mut d, mut e] = line;
    unroll!(i in 0..20 {
        let index = 20 * round + i;
        let input = input(Step { index, slot: index % 16, expands: index < 64 });
        let early = F::sum(e.add(input), 0, b, c, d).pin();
        (a, b, c, d, e) = (early.add(a.rotl(5)), a, b.rotl(30), c, d);
    });
    [a, b, c, d, e]
}
