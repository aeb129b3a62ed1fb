//! T-tables in 32-bit words. Each row's table is the one above, rotated by a byte, so the tables of
//! rows 4 to 7 are those of rows 0 to 3 with their halves exchanged.

use core::arch::naked_asm;

use super::stream::{Matrix, Permutations};
use crate::groestl::SHORT;
use crate::groestl::tables::{Q, TABLES};

type Table = [u64; 256];

static ONE_TABLE: Table = TABLES[0];
static FOUR_TABLES: [Table; 4] = [TABLES[0], TABLES[1], TABLES[2], TABLES[3]];

/// Keeps the tables of four rows, or else of one.
#[derive(Clone)]
pub(super) struct Tables<const FOUR: bool>;

impl<const FOUR: bool> Permutations for Tables<FOUR> {
    const BY_ROWS: bool = false;

    #[inline(always)]
    fn permute<const PERMUTATION: usize>(state: &mut Matrix) {
        let tables = if FOUR { FOUR_TABLES.as_ptr() } else { &ONE_TABLE };
        // SAFETY: these are as many tables as `FOUR` says.
        unsafe { rounds::<FOUR, PERMUTATION>(state, tables) }
    }
}

/// Each row's ShiftBytes as a hexadecimal digit, since the assembler takes only numbers.
const fn shift_digits(permutation: usize) -> usize {
    let (mut digits, mut row) = (0, 0);
    while row < 8 {
        digits |= SHORT.shifts[permutation][row] << (4 * row);
        row += 1;
    }
    digits
}

/// All rounds of a permutation, to and fro between `state` and the stack. Their number is even, so
/// the last one writes to `state`.
///
/// # Safety
/// `tables` must point to four tables if `FOUR`, and otherwise to one.
// SAFETY: it keeps the C convention, and writes only to `state` and its own frame. It indexes a
// table by single bytes, and a state by constants.
#[unsafe(naked)]
unsafe extern "C" fn rounds<const FOUR: bool, const PERMUTATION: usize>(
    state: &mut Matrix,
    tables: *const Table,
) {
    naked_asm!(
        r"
        // Adds the entry of the byte in this row and column, from the table at r7, to r2 and r3.
        .macro add_entry row, column
            .if \column < 4
                ldrb r4, [r0, #8 * \column + \row]
            .else
                ldrb r4, [r6, #8 * \column + \row - 32]
            .endif
            .if \row == 7 * {is_q}
                ldr r5, [sp]
                adds r5, #16 * \column
                eors r4, r5
            .endif
            lsls r4, r4, #3
            // Q complements every byte, which is to index from the last entry backwards.
            .if {is_q}
                subs r4, r7, r4
            .else
                adds r4, r7, r4
            .endif
            .if \row == 3
                ldm r4!, {{r2, r3}}
            .elseif \row < 4
                ldm r4, {{r4, r5}}
                eors r2, r4
                eors r3, r5
            .else
                ldm r4, {{r4, r5}}
                eors r2, r5
                eors r3, r4
            .endif
        .endm

        .macro add_shifted row, column
            add_entry \row, ((\column+({shifts}>>(4*\row)))&7)
        .endm

        // Goes on to the row above. With one table, Horner's rule rotates the sum instead.
        .macro next_table
            .if {four}
                add r7, r12
            .else
                lsrs r4, r2, #24
                lsrs r5, r3, #24
                lsls r2, r2, #8
                lsls r3, r3, #8
                orrs r2, r5
                orrs r3, r4
            .endif
        .endm

        // The frame: the round's number, and a second state.
        push {{r4-r7, lr}}
        sub sp, #68
        ldr r7, ={four} * 3 * 2048 + {is_q} * 255 * 8
        adds r7, r7, r1
        mov lr, r7
        ldr r2, =-2048
        mov r12, r2
        add r1, sp, #4
        movs r2, #0
        b 2f
        .ltorg

    2:  // A round, from r0 to r1. A byte load reaches 32 bytes, so r6 is the second half of r0.
        str r2, [sp]
        movs r6, #32
        adds r6, r6, r0
        .irp column, 0, 1, 2, 3, 4, 5, 6, 7
            .irp row, 3, 2, 1, 0
                add_shifted \row, \column
                add_shifted (\row+4), \column
                .if \row > 0
                    next_table
                .endif
            .endr
            stm r1!, {{r2, r3}}
            .if {four}
                mov r7, lr
            .endif
        .endr
        movs r2, r0
        movs r0, r1
        subs r0, #64
        movs r1, r2
        ldr r2, [sp]
        adds r2, #1
        cmp r2, #{rounds}
        beq 3f
        b 2b
    3:  add sp, #68
        pop {{r4-r7, pc}}

        .purgem add_entry
        .purgem add_shifted
        .purgem next_table
        ",
        four = const FOUR as u8,
        is_q = const (PERMUTATION == Q) as u8,
        shifts = const shift_digits(PERMUTATION),
        rounds = const SHORT.rounds,
    )
}
