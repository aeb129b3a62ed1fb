//! The kernels of each construction. All costs are from an Intel Ice Lake.

use super::fixed_key::*;
use super::message_keyed::*;
use super::state_keyed::*;
use super::unit::{Apart, Paired};
use super::{reference, run};
use crate::aes::block::{Block, Sets};
use crate::aes::portable::Tables;
use crate::cpu::*;
use crate::engine::{KernelRow, KernelTable, kernel, reference};
#[cfg(aarch64_simd)]
use crate::simd::Quad;
#[cfg(x86_simd)]
use crate::simd::x86::{Xmm, Ymm, Zmm};

/// The kernel that gives each cipher call a `$block` of its own.
macro_rules! apart {
    ($name:expr, $token:ty, $block:ty, $construction:ty, $pieces:literal, $cost:expr) => {
        kernel!(
            $name, $token, lanes: <$block as Block>::LANES, cost: const { [$cost] },
            run::<$construction, Apart<$block>, _, $pieces>
        )
    };
}

/// The kernels that all constructions have, in the order of their costs, and then the construction's
/// own. `pieces` is the size of a block; `sets` is how many 256-bit registers it takes to fill the
/// core. With twice as many registers, AVX-512 and ARM have room for one more.
macro_rules! kernels {
    (
        $table:ident: $construction:ty, $reference:ident, pieces: $pieces:literal, sets: $sets:literal,
        [$plain:literal, $portable:literal, $one:literal, $ymm:literal, $zmm:literal]
        $(, $own:ident: $own_cost:literal)*
    ) => {
        pub(super) static $table: KernelTable = KernelTable::new(&[
            KernelRow {
                constant_time: false,
                ..reference!(block: 16 * $pieces, cost: [$plain], reference::$reference)
            },
            KernelRow {
                constant_time: false,
                ..apart!("portable", Portable, Tables, $construction, $pieces, $portable)
            },
            #[cfg(x86_simd)]
            apart!("aes-ni", AesNi, Xmm<AesNi>, $construction, $pieces, $one),
            $(#[cfg(x86_simd)] own!($own, $construction, $pieces, $own_cost),)*
            #[cfg(x86_simd)]
            apart!(const { ["vaes-x2", "vaes-x4", "vaes-x6"][$sets - 1] }, Vaes, Sets<Ymm<Vaes>, $sets>, $construction, $pieces, $ymm),
            #[cfg(x86_simd)]
            apart!(const { ["vaes512-x8", "vaes512-x12", "vaes512-x16"][$sets - 1] }, Vaes512, Sets<Zmm<Vaes512>, { $sets + 1 }>, $construction, $pieces, $zmm),
            #[cfg(aarch64_simd)]
            apart!("armv8", ArmAes, Quad<ArmAes>, $construction, $pieces, $one),
            // Not timed: lanes are taken to gain a little, so that they run only when all are full.
            #[cfg(aarch64_simd)]
            apart!(const { ["armv8-x2", "armv8-x3", "armv8-x4"][$sets - 1] }, ArmAes, Sets<Quad<ArmAes>, { $sets + 1 }>, $construction, $pieces, $one * ($sets + 1) - $one / 4),
        ]);
    };
}

/// Kernels that only some constructions gain from.
macro_rules! own {
    (two, $construction:ty, $pieces:literal, $cost:literal) => {
        apart!("aes-ni-x2", AesNi, Sets<Xmm<AesNi>, 2>, $construction, $pieces, $cost)
    };
    (quick, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!("aes-avx2-quick-keys", AesAvx2, lanes: 1, cost: [$cost], run::<$construction, Apart<Xmm<AesAvx2>, true>, _, $pieces>)
    };
    (paired_quick, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!("vaes-quick-keys", Vaes, lanes: 1, cost: [$cost], run::<$construction, Paired<Ymm<Vaes>, true>, _, $pieces>)
    };
    (paired_quick_ternary, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!("vaes512-quick-keys", Vaes512, lanes: 1, cost: [$cost], run::<$construction, Paired<Ymm<Vaes512>, true>, _, $pieces>)
    };
    (paired, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!("vaes", Vaes, lanes: 1, cost: [$cost], run::<$construction, Paired<Ymm<Vaes>>, _, $pieces>)
    };
    (partly, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!(
            "aes-ni-partly-pipelined", AesNi, lanes: 1, cost: [$cost],
            partly_pipelined::<$construction, Xmm<AesNi>, $pieces>
        )
    };
    (fully, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!(
            "aes-ni-fully-pipelined", AesNi, lanes: 1, cost: [$cost],
            fully_pipelined::<$construction, Xmm<AesNi>, Sets<Xmm<AesNi>, 3>, $pieces, 3>
        )
    };
    (wide, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!(
            "vaes-fully-pipelined", Vaes, lanes: 1, cost: [$cost],
            fully_pipelined::<$construction, Xmm<Vaes>, Ymm<Vaes>, $pieces, 2>
        )
    };
    (widest, $construction:ty, $pieces:literal, $cost:literal) => {
        kernel!(
            "vaes512-fully-pipelined", Vaes512, lanes: 1, cost: [$cost],
            fully_pipelined::<$construction, Xmm<Vaes512>, Zmm<Vaes512>, $pieces, 4>
        )
    };
}

kernels!(DM_RIJNDAEL256: DaviesMeyer, dm_rijndael256, pieces: 2, sets: 1, [12700, 930, 189, 192, 289], two: 247, partly: 164, fully: 188, wide: 157, widest: 146);
kernels!(MJH: Mjh, mjh, pieces: 1, sets: 2, [9000, 500, 73, 130, 179], two: 125, partly: 65, fully: 68, wide: 50, widest: 47);
kernels!(MJH_DOUBLE: Mjh, mjh_double, pieces: 2, sets: 2, [12000, 620, 80, 126, 206], two: 124, partly: 68, fully: 76, wide: 62);

kernels!(ABREAST_DM: AbreastDm, abreast_dm, pieces: 1, sets: 1, [12000, 760, 153, 116, 205], two: 164, paired_quick: 95, paired_quick_ternary: 85);
kernels!(TANDEM_DM: TandemDm, tandem_dm, pieces: 1, sets: 2, [12000, 760, 209, 232, 316], two: 241, quick: 161);
kernels!(HIROSE: Hirose, hirose, pieces: 1, sets: 2, [12000, 610, 115, 127, 192], two: 130, quick: 85);
kernels!(MDC2_AES: Mdc2, mdc2_aes, pieces: 1, sets: 2, [9000, 600, 121, 151, 235], two: 151, paired_quick: 107, paired_quick_ternary: 96);
kernels!(KNUDSEN_PRENEEL: KnudsenPreneel, knudsen_preneel, pieces: 2, sets: 1, [24000, 1540, 168, 173, 407], paired: 128);
kernels!(PEYRIN1: Peyrin1, peyrin1, pieces: 1, sets: 1, [23000, 1200, 143, 145, 266], paired: 123, paired_quick_ternary: 106);
kernels!(PEYRIN2: Peyrin2, peyrin2, pieces: 2, sets: 1, [30000, 1700, 154, 155, 350], paired: 131);
kernels!(QPB_DBL: QpbDbl, qpb_dbl, pieces: 1, sets: 2, [18000, 1560, 116, 183, 273], two: 149, quick: 96);

kernels!(LP231: Lp231, lp231, pieces: 2, sets: 2, [21000, 1930, 248, 328, 503], two: 309);
kernels!(SHRIMPTON_STAM: ShrimptonStam, shrimpton_stam, pieces: 2, sets: 2, [21000, 1920, 242, 304, 458], two: 295);
kernels!(LP362: Lp362, lp362, pieces: 1, sets: 3, [29000, 1050, 114, 168, 307], two: 146);
kernels!(LANE_STAR: LaneStar, lane_star, pieces: 4, sets: 1, [55000, 5440, 330, 457, 758], paired: 283);
kernels!(LUFFA_STAR: LuffaStar, luffa_star, pieces: 2, sets: 1, [21000, 1960, 155, 179, 314], paired: 144);
