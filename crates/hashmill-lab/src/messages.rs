//! Random messages in memory.

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;

/// Distinct messages of one size, in one buffer that starts on a cache line.
pub struct Messages {
    buffer: Vec<u8>,
    size: usize,
    stride: usize,
    count: usize,
}

impl Messages {
    /// `size` must not be zero.
    pub fn new(count: usize, size: usize) -> Self {
        // Messages a whole number of pages apart would all compete for the same cache sets.
        let gap = if size.is_multiple_of(PAGE) { CACHE_LINE } else { 0 };
        let stride = size + gap;
        let mut buffer = vec![0; count * stride + CACHE_LINE];
        fastrand::Rng::with_seed(size as u64).fill(&mut buffer);
        Self { buffer, size, stride, count }
    }

    pub fn slices(&self) -> Vec<&[u8]> {
        let start = self.buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        self.buffer[start..]
            .chunks(self.stride)
            .take(self.count)
            .map(|chunk| &chunk[..self.size])
            .collect()
    }
}
