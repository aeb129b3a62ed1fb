//! Byteslicing in 32-bit words: a word is half a row. Every step works in place.

use core::arch::naked_asm;

use super::stream::{Matrix, Permutations};
use crate::aes;
use crate::groestl::SHORT;
use crate::groestl::tables::{P, Q, table};

static SBOX: [u8; 256] = aes::SBOX;

/// All that tells P from Q, in the order in which the assembly reads it.
#[repr(C)]
struct Schedule {
    /// Where the row with the round constant starts.
    constant_row: u32,
    /// What AddRoundConstant adds to every word.
    complement: u32,
    /// For each row, ShiftBytes as a rotation of each half in bits, and a mask of the bytes that
    /// then belong in the other half.
    shifts: [[u32; 2]; 8],
}

const fn shifts(permutation: usize) -> [[u32; 2]; 8] {
    table!([[0; 2]; 8], |row| {
        let bits = 8 * SHORT.shifts[permutation][row] as u32;
        let unwrapped = u32::MAX >> (bits % 32);
        [bits, if bits < 32 { !unwrapped } else { unwrapped }]
    })
}

static SCHEDULES: [Schedule; 2] = [
    Schedule { constant_row: 0, complement: 0, shifts: shifts(P) },
    Schedule { constant_row: 56, complement: !0, shifts: shifts(Q) },
];

#[derive(Clone)]
pub(super) struct Bytesliced<const UNROLLED: bool>;

impl<const UNROLLED: bool> Permutations for Bytesliced<UNROLLED> {
    const BY_ROWS: bool = true;

    #[inline(always)]
    fn permute<const PERMUTATION: usize>(state: &mut Matrix) {
        rounds::<UNROLLED>(state, &SCHEDULES[PERMUTATION]);
    }
}

/// All rounds of a permutation.
///
/// For MixBytes, let `s` be the sum of a column `a`, `t[i] = a[i] ^ a[i + 1]`,
/// `y[i] = s ^ t[i] ^ a[i + 3]` and `v[i] = 2 * (2 * (t[i] ^ t[i + 3]) ^ y[i])`. Row `i` becomes
/// `v[i + 3] ^ y[i]`. This is the paper's formula in another order: going back three rows at a
/// time, only `t` and `v` carry over, so it fits the M0's eight registers.
// SAFETY: it keeps the C convention, and writes only to `state` and its own frame. It indexes
// `SBOX` by single bytes, and `state` by constants, `SCHEDULES` and row numbers modulo 8.
#[unsafe(naked)]
extern "C" fn rounds<const UNROLLED: bool>(state: &mut Matrix, schedule: &Schedule) {
    naked_asm!(
        r"
        .macro substitute word, offset
            uxtb r4, \word
            ldrb r4, [r6, r4]
            strb r4, [r0, #\offset]
            .irp byte, 1, 2, 3
                lsrs r4, \word, #8 * \byte
                .if \byte < 3
                    uxtb r4, r4
                .endif
                ldrb r4, [r6, r4]
                strb r4, [r0, #\offset + \byte]
            .endr
        .endm

        // Doubles the four bytes of r1. A multiplication would take some M0s 32 cycles.
        .macro double
            movs r3, r1
            ands r3, r6
            eors r1, r3
            lsls r1, r1, #1
            lsrs r5, r3, #7
            subs r3, r3, r5
            ands r3, r7
            eors r1, r3
        .endm

        // Loads a[i + ahead]. In the loop, i is lr.
        .macro load to, i, ahead
            .if {unrolled}
                ldr \to, [sp, #(\i + \ahead) % 8 * 4]
            .else
                mov \to, lr
                adds \to, #\ahead
                lsls \to, \to, #29
                lsrs \to, \to, #27
                add \to, sp
                ldr \to, [\to]
            .endif
        .endm

        // Takes v[i + 3] in r1 and t[i + 3] in r2, writes row i, and leaves v[i] and t[i].
        // i runs 27, 24 ... 0. The first two steps only prime r1 and r2: what the loop writes in
        // them, it later overwrites.
        .macro mix_row i
            load r3, \i, 0
            load r4, \i, 1
            eors r3, r4
            .if \i == 27
                movs r2, r3
                .exitm
            .endif
            load r4, \i, 3
            mov r5, r12
            eors r4, r5
            eors r4, r3
            .if {unrolled} == 0
                eors r1, r4
                mov r5, lr
                lsls r5, r5, #29
                lsrs r5, r5, #26
                str r1, [r0, r5]
            .elseif \i < 24
                eors r1, r4
                str r1, [r0, #\i % 8 * 8]
            .endif
            .if \i > 0
                movs r1, r2
                eors r1, r3
                movs r2, r3
                double
                eors r1, r4
                double
            .endif
        .endm

        // The frame: a copy of four columns, the schedule, and the round's number in each byte.
        movs r2, #0
        push {{r1, r2, r4-r7, lr}}
        sub sp, #32

    2:  // AddRoundConstant, but for the complement.
        ldr r1, [sp, #32]
        ldm r1!, {{r3, r7}}
        adds r3, r3, r0
        .irp columns, 0x30201000, 0x70605040
            ldr r4, [r3]
            ldr r5, =\columns
            eors r4, r5
            eors r4, r2
            stm r3!, {{r4}}
        .endr

        ldr r6, ={sbox}
        movs r2, #64
        adds r2, r2, r0
        mov r12, r2
    3:  // The complement, ShiftBytes and SubBytes, for the row at r0.
        ldr r2, [r0]
        ldr r3, [r0, #4]
        eors r2, r7
        eors r3, r7
        ldm r1!, {{r4, r5}}
        rors r2, r4
        rors r3, r4
        movs r4, r2
        eors r4, r3
        ands r4, r5
        eors r2, r4
        eors r3, r4
        substitute r2, 0
        substitute r3, 4
        adds r0, #8
        cmp r0, r12
        bne 3b
        subs r0, #64

        ldr r6, =0x80808080
        ldr r7, =0x1b1b1b1b
    4:  // MixBytes, for the four columns at r0. First copy them, and sum them in r12.
        .if {unrolled}
            add sp, #32
            movs r5, #0
            .irp first, 32, 0
                .irp n, 1, 2, 3, 4
                    ldr r\n, [r0, #\first + 8 * (\n - 1)]
                    eors r5, r\n
                .endr
                push {{r1-r4}}
            .endr
            mov r12, r5
            .irp i, 27, 24, 21, 18, 15, 12, 9, 6, 3, 0
                mix_row \i
            .endr
        .else
            add sp, #32
            movs r5, #0
            movs r2, #56
        5:  ldr r1, [r0, r2]
            eors r5, r1
            push {{r1}}
            subs r2, #8
            bpl 5b
            mov r12, r5
            movs r5, #27
        6:  mov lr, r5
            mix_row 1
            mov r5, lr
            subs r5, #3
            bpl 6b
        .endif
        // A matrix is aligned to 8, so bit 2 of r0 tells its halves apart.
        adds r0, #4
        lsls r1, r0, #29
        bpl 7f
        b 4b
    7:  subs r0, #8

        ldr r2, [sp, #36]
        lsrs r6, r6, #7
        adds r2, r2, r6
        str r2, [sp, #36]
        uxtb r1, r2
        cmp r1, #{rounds}
        beq 8f
        b 2b
    8:  add sp, #40
        pop {{r4-r7, pc}}
        .ltorg

        .purgem substitute
        .purgem double
        .purgem load
        .purgem mix_row
        ",
        unrolled = const UNROLLED as u8,
        rounds = const SHORT.rounds,
        sbox = sym SBOX,
    )
}
