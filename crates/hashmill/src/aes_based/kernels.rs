//! The kernels of each construction. A pair of costs is from a Zen 3 and an Ice Lake, and a single
//! one from an Ice Lake.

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
            $name, $token, lanes: <$block as Block>::LANES, cost: const { $cost },
            run::<$construction, Apart<$block>, _, $pieces>
        )
    };
}

/// The kernels that all constructions have, in the order of their costs, and then the construction's
/// own. `pieces` is the size of a block; `sets` is how many 256-bit registers it takes to fill an
/// Ice Lake. With twice as many registers, AVX-512 and ARM have room for one more.
macro_rules! kernels {
    (
        $table:ident: $construction:ty, $reference:ident, pieces: $pieces:literal, sets: $sets:literal,
        [$plain:literal, $portable:literal, $one:tt, $ymm:tt, $zmm:literal]
        $(, $own:tt: $own_cost:tt)*
    ) => {
        pub(super) static $table: KernelTable = KernelTable::new(&[
            KernelRow {
                constant_time: false,
                ..reference!(block: 16 * $pieces, cost: [$plain], reference::$reference)
            },
            KernelRow {
                constant_time: false,
                ..apart!("portable", Portable, Tables, $construction, $pieces, [$portable])
            },
            #[cfg(x86_simd)]
            apart!("aes-ni", AesNi, Xmm<AesNi>, $construction, $pieces, $one),
            $(#[cfg(x86_simd)] own!($own, $construction, $pieces, $own_cost),)*
            #[cfg(x86_simd)]
            apart!(const { ["vaes-x2", "vaes-x4", "vaes-x6"][$sets - 1] }, Vaes, Sets<Ymm<Vaes>, $sets>, $construction, $pieces, $ymm),
            #[cfg(x86_simd)]
            apart!(const { ["vaes512-x8", "vaes512-x12", "vaes512-x16"][$sets - 1] }, Vaes512, Sets<Zmm<Vaes512>, { $sets + 1 }>, $construction, $pieces, [$zmm]),
            #[cfg(aarch64_simd)]
            apart!("armv8", ArmAes, Quad<ArmAes>, $construction, $pieces, $one),
            // Not timed: lanes are taken to gain a little, so that they run only when all are full.
            #[cfg(aarch64_simd)]
            apart!(const { ["armv8-x2", "armv8-x3", "armv8-x4"][$sets - 1] }, ArmAes, Sets<Quad<ArmAes>, { $sets + 1 }>, $construction, $pieces, [$one[0] * ($sets + 1) - $one[0] / 4]),
        ]);
    };
}

/// Kernels that only some constructions gain from.
macro_rules! own {
    // AMD's longer latency needs more lanes. The cost is a Zen 3's, and Intel's a guess from that.
    (($lanes:literal lanes), $construction:ty, $pieces:literal, $cost:literal) => {
        apart!(concat!("vaes-x", $lanes), Vaes, Sets<Ymm<Vaes>, { $lanes / 2 }>, $construction, $pieces, [$cost, $cost * 6 / 5])
    };
    (two, $construction:ty, $pieces:literal, $cost:tt) => {
        apart!("aes-ni-x2", AesNi, Sets<Xmm<AesNi>, 2>, $construction, $pieces, $cost)
    };
    (quick, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!("aes-avx2-quick-keys", AesAvx2, lanes: 1, cost: $cost, run::<$construction, Apart<Xmm<AesAvx2>, true>, _, $pieces>)
    };
    (paired_quick, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!("vaes-quick-keys", Vaes, lanes: 1, cost: $cost, run::<$construction, Paired<Ymm<Vaes>, true>, _, $pieces>)
    };
    (paired_quick_ternary, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!("vaes512-quick-keys", Vaes512, lanes: 1, cost: $cost, run::<$construction, Paired<Ymm<Vaes512>, true>, _, $pieces>)
    };
    (paired, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!("vaes", Vaes, lanes: 1, cost: $cost, run::<$construction, Paired<Ymm<Vaes>>, _, $pieces>)
    };
    (partly, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!(
            "aes-ni-partly-pipelined", AesNi, lanes: 1, cost: $cost,
            partly_pipelined::<$construction, Xmm<AesNi>, $pieces>
        )
    };
    (fully, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!(
            "aes-ni-fully-pipelined", AesNi, lanes: 1, cost: $cost,
            fully_pipelined::<$construction, Xmm<AesNi>, Sets<Xmm<AesNi>, 3>, $pieces, 3>
        )
    };
    (wide, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!(
            "vaes-fully-pipelined", Vaes, lanes: 1, cost: $cost,
            fully_pipelined::<$construction, Xmm<Vaes>, Ymm<Vaes>, $pieces, 2>
        )
    };
    (widest, $construction:ty, $pieces:literal, $cost:tt) => {
        kernel!(
            "vaes512-fully-pipelined", Vaes512, lanes: 1, cost: $cost,
            fully_pipelined::<$construction, Xmm<Vaes512>, Zmm<Vaes512>, $pieces, 4>
        )
    };
}

kernels!(
    DM_RIJNDAEL256: DaviesMeyer, dm_rijndael256, pieces: 2, sets: 1,
    [12700, 930, [163, 189], [163, 192], 289],
    two: [222, 247], partly: [148, 164], fully: [170, 188], wide: [145, 157], widest: [146], (6 lanes): 299
);
kernels!(
    MJH: Mjh, mjh, pieces: 1, sets: 2,
    [9000, 500, [68, 73], [103, 130], 179],
    two: [113, 125], partly: [57, 65], fully: [76, 68], wide: [49, 50], widest: [47], (10 lanes): 192
);
kernels!(
    MJH_DOUBLE: Mjh, mjh_double, pieces: 2, sets: 2,
    [12000, 620, [73, 80], [110, 126], 206],
    two: [110, 124], partly: [70, 68], fully: [89, 76], wide: [74, 62], (8 lanes): 188
);

kernels!(
    ABREAST_DM: AbreastDm, abreast_dm, pieces: 1, sets: 1,
    [12000, 760, [139, 153], [98, 116], 205],
    two: [150, 164], paired_quick: [90, 95], paired_quick_ternary: [85], (4 lanes): 147
);
kernels!(
    TANDEM_DM: TandemDm, tandem_dm, pieces: 1, sets: 2,
    [12000, 760, [173, 209], [200, 232], 316],
    two: [202, 241], quick: [157, 161], (10 lanes): 347
);
kernels!(
    HIROSE: Hirose, hirose, pieces: 1, sets: 2,
    [12000, 610, [98, 115], [111, 127], 192],
    two: [112, 130], quick: [85, 85], (8 lanes): 175
);
kernels!(
    MDC2_AES: Mdc2, mdc2_aes, pieces: 1, sets: 2,
    [9000, 600, [109, 121], [128, 151], 235],
    two: [136, 151], paired_quick: [98, 107], paired_quick_ternary: [96], (8 lanes): 225
);
kernels!(
    KNUDSEN_PRENEEL: KnudsenPreneel, knudsen_preneel, pieces: 2, sets: 1,
    [24000, 1540, [155, 168], [154, 173], 407],
    paired: [112, 128]
);
kernels!(
    PEYRIN1: Peyrin1, peyrin1, pieces: 1, sets: 1,
    [23000, 1200, [130, 143], [119, 145], 266],
    paired: [101, 123], paired_quick_ternary: [106], (4 lanes): 193
);
kernels!(
    PEYRIN2: Peyrin2, peyrin2, pieces: 2, sets: 1,
    [30000, 1700, [145, 154], [141, 155], 350],
    paired: [114, 131], (4 lanes): 267
);
kernels!(
    QPB_DBL: QpbDbl, qpb_dbl, pieces: 1, sets: 2,
    [18000, 1560, [105, 116], [137, 183], 273],
    two: [140, 149], quick: [98, 96], (8 lanes): 233
);

kernels!(
    LP231: Lp231, lp231, pieces: 2, sets: 2,
    [21000, 1930, [226, 248], [305, 328], 503],
    two: [309, 309], (6 lanes): 410
);
kernels!(
    SHRIMPTON_STAM: ShrimptonStam, shrimpton_stam, pieces: 2, sets: 2,
    [21000, 1920, [211, 242], [287, 304], 458],
    two: [293, 295], (6 lanes): 363
);
kernels!(
    LP362: Lp362, lp362, pieces: 1, sets: 3,
    [29000, 1050, [134, 114], [198, 168], 307],
    two: [160, 146], (8 lanes): 250
);
kernels!(
    LANE_STAR: LaneStar, lane_star, pieces: 4, sets: 1,
    [55000, 5440, [367, 330], [363, 457], 758],
    paired: [285, 283], (4 lanes): 641
);
kernels!(
    LUFFA_STAR: LuffaStar, luffa_star, pieces: 2, sets: 1,
    [21000, 1960, [162, 155], [162, 179], 314],
    paired: [141, 144], (4 lanes): 264
);
