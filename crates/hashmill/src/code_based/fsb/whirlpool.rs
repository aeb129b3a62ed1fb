//! Whirlpool, in its final version of 2003, as FSB's output filter. A state is eight rows, each a
//! big-endian word.

use core::array::from_fn;

use crate::unroll::const_for;

const SBOX: [u8; 256] = {
    const E: [u8; 16] = [1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0];
    const R: [u8; 16] = [7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0];
    let (mut inverse, mut sbox) = ([0; 16], [0; 256]);
    const_for!(x in 0..16 => { inverse[E[x] as usize] = x as u8 });
    const_for!(x in 0..256 => {
        let (high, low) = (E[x >> 4], inverse[x & 15]);
        let mixed = R[(high ^ low) as usize];
        sbox[x] = E[(high ^ mixed) as usize] << 4 | inverse[(low ^ mixed) as usize];
    });
    sbox
};

/// What a byte in the first column adds to its row: its S-box times (1, 1, 4, 1, 8, 5, 2, 9).
static ROWS: [u64; 256] = {
    const fn double(byte: u8) -> u8 {
        (byte << 1) ^ ((byte >> 7) * 0x1d)
    }
    let mut rows = [0; 256];
    const_for!(x in 0..256 => {
        let (one, two) = (SBOX[x], double(SBOX[x]));
        let (four, eight) = (double(two), double(double(two)));
        rows[x] = u64::from_be_bytes([one, one, four, one, eight, four ^ one, two, eight ^ one]);
    });
    rows
};

fn round(rows: [u64; 8], key: [u64; 8]) -> [u64; 8] {
    from_fn(|i| {
        (0..8).fold(key[i], |sum, column| {
            let byte = rows[(8 + i - column) % 8].to_be_bytes()[column];
            sum ^ ROWS[usize::from(byte)].rotate_right(8 * column as u32)
        })
    })
}

/// For a message of at most 287 bytes.
pub(super) fn digest(message: &[u8]) -> [u8; 64] {
    let padded = &mut [0; 320][..(message.len() + 33).next_multiple_of(64)];
    crate::engine::Padding::BitsBe64.write(padded, message, message.len() as u64);
    let mut hash = [0; 8];
    for block in padded.as_chunks::<64>().0 {
        let start: [u64; 8] = from_fn(|i| hash[i] ^ u64::from_be_bytes(block.as_chunks().0[i]));
        let (mut key, mut rows) = (hash, start);
        for constant in &SBOX.as_chunks().0[..10] {
            key = round(key, [u64::from_be_bytes(*constant), 0, 0, 0, 0, 0, 0, 0]);
            rows = round(rows, key);
        }
        hash = from_fn(|i| start[i] ^ rows[i]);
    }
    from_fn(|i| hash[i / 8].to_be_bytes()[i % 8])
}
