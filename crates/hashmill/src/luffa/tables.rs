//! The constants of Luffa.

pub(super) const MAX_CHAINS: usize = 5;
pub(super) const STEPS: usize = 8;

#[rustfmt::skip]
pub(super) const IV: [u32; 8 * MAX_CHAINS] = [
    0x6d251e69, 0x44b051e0, 0x4eaa6fb4, 0xdbf78465, 0x6e292011, 0x90152df4, 0xee058139, 0xdef610bb,
    0xc3b44b95, 0xd9d2f256, 0x70eee9a0, 0xde099fa3, 0x5d9b0557, 0x8fc944b3, 0xcf1ccf0e, 0x746cd581,
    0xf7efc89d, 0x5dba5781, 0x04016ce5, 0xad659c05, 0x0306194f, 0x666d1836, 0x24aa230a, 0x8b264ae7,
    0x858075d5, 0x36d79cce, 0xe571f7d7, 0x204b1f67, 0x35870c6a, 0x57e9e923, 0x14bcb808, 0x7cde72ce,
    0x6c68e9be, 0x5ec41e22, 0xc825b7c7, 0xaffb4363, 0xf5df3999, 0x0fc688f1, 0xb07224cc, 0x03e86cea,
];

pub(super) const SBOX: [u8; 16] = [13, 14, 0, 1, 5, 10, 7, 6, 11, 3, 9, 12, 15, 8, 2, 4];

/// SubCrumb takes words 4 to 7 in the order 5, 6, 7, 4. This table takes them in plain order.
pub(super) const UPPER_SBOX: [u8; 16] = {
    let mut table = [0; 16];
    let mut crumb = 0;
    while crumb < 16 {
        let image = SBOX[(crumb >> 1 | crumb << 3) & 15];
        table[crumb] = (image << 1 | image >> 3) & 15;
        crumb += 1;
    }
    table
};

/// For each chain and step, what is added to words 0 and 4.
pub(super) const CONSTANTS: [[[u32; 2]; STEPS]; MAX_CHAINS] = {
    const SEEDS: [u64; MAX_CHAINS] = [
        0x181cca53_380cde06,
        0x5b6f0876_f16f8594,
        0x7e106ce9_38979cb0,
        0xbb62f364_92e93c29,
        0x9a025047_cff2a940,
    ];
    const FEEDBACK: u64 = 0xc4d6496c_55c61c8d;

    let mut constants = [[[0; 2]; STEPS]; MAX_CHAINS];
    let mut chain = 0;
    while chain < MAX_CHAINS {
        let (mut generator, mut draw) = (SEEDS[chain], 0);
        while draw < 2 * STEPS {
            generator = ((generator << 1) ^ ((generator >> 63) * FEEDBACK)).rotate_left(32);
            constants[chain][draw / 2][draw % 2] = generator as u32;
            draw += 1;
        }
        chain += 1;
    }
    constants
};

/// [`CONSTANTS`] for each group of chains that share a register, as little-endian bytes.
#[repr(align(16))]
pub(super) struct Packed(pub [[[[u8; 16]; 2]; STEPS]; MAX_CHAINS]);

impl Packed {
    /// Bit `i` of a group's chain `j` goes to bit `i * bit_stride + j * chain_stride`.
    pub(super) const fn new(group_size: usize, bit_stride: usize, chain_stride: usize) -> Self {
        let mut packed = [[[[0; 16]; 2]; STEPS]; MAX_CHAINS];
        let mut index = 0;
        while index < MAX_CHAINS * STEPS * 64 {
            let (chain, step) = (index / 64 / STEPS, index / 64 % STEPS);
            let (word, bit) = (index / 32 % 2, index % 32);
            let place = bit * bit_stride + chain % group_size * chain_stride;
            let value = (CONSTANTS[chain][step][word] >> bit & 1) as u8;
            packed[chain / group_size][step][word][place / 8] |= value << (place % 8);
            index += 1;
        }
        Self(packed)
    }
}
