//! The inputs of a kernel's lanes, checked once. A check for every lane and block would take ports
//! from the vector instructions.

/// Inputs that all have at least `length` bytes.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    lanes: &'a [&'a [u8]],
    length: usize,
}

impl<'a> Inputs<'a> {
    /// The first `count` of `lanes`, cut to the length of the first.
    #[inline(always)]
    pub(crate) fn new(lanes: &'a [&'a [u8]], count: usize) -> Self {
        let (lanes, length) = (&lanes[..count], lanes[0].len());
        assert!(lanes.iter().fold(true, |all, lane| all & (lane.len() >= length)));
        Self { lanes, length }
    }

    #[inline(always)]
    pub(crate) fn blocks(self, block_size: usize) -> usize {
        self.length / block_size
    }

    #[inline(always)]
    pub(crate) fn block(self, lane: usize, index: usize, block_size: usize) -> &'a [u8] {
        assert!(index < self.blocks(block_size));
        // SAFETY: the block ends within `length`, which every lane has.
        unsafe { self.lanes[lane].get_unchecked(index * block_size..(index + 1) * block_size) }
    }
}
