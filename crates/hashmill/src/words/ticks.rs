//! Compressions of 64-byte blocks that can be cut into slices and shuffled into one another: two
//! streams on the SHA instructions, or different algorithms.

use crate::unroll::unroll;

/// One or more streams. A block takes a `start`, then ticks 0 to 15, then an `end`.
pub(crate) trait Ticks<Token>: Sized {
    const STREAMS: usize;
    const STATE_BYTES: usize;

    fn load(token: Token, states: &[u8]) -> Self;
    fn store(self, states: &mut [u8]);
    fn start(&mut self, inputs: &[&[u8]], offset: usize);
    fn tick(&mut self, tick: usize);
    fn end(&mut self);
}

#[cfg(x86_simd)]
pub(crate) type Twice<T> = (T, T);

impl<Token: Copy, A: Ticks<Token>, B: Ticks<Token>> Ticks<Token> for (A, B) {
    const STREAMS: usize = A::STREAMS + B::STREAMS;
    const STATE_BYTES: usize = A::STATE_BYTES + B::STATE_BYTES;

    #[inline(always)]
    fn load(token: Token, states: &[u8]) -> Self {
        (A::load(token, states), B::load(token, &states[A::STATE_BYTES..]))
    }

    #[inline(always)]
    fn store(self, states: &mut [u8]) {
        self.0.store(states);
        self.1.store(&mut states[A::STATE_BYTES..]);
    }

    #[inline(always)]
    fn start(&mut self, inputs: &[&[u8]], offset: usize) {
        self.0.start(inputs, offset);
        self.1.start(&inputs[A::STREAMS..], offset);
    }

    #[inline(always)]
    fn tick(&mut self, tick: usize) {
        self.0.tick(tick);
        self.1.tick(tick);
    }

    #[inline(always)]
    fn end(&mut self) {
        self.0.end();
        self.1.end();
    }
}

#[inline(always)]
pub(crate) fn run<Token, T: Ticks<Token>>(token: Token, states: &mut [u8], inputs: &[&[u8]]) {
    let (states, inputs) = (&mut states[..T::STATE_BYTES], &inputs[..T::STREAMS]);
    let mut streams = T::load(token, states);
    for block in 0..inputs[0].len() / 64 {
        streams.start(inputs, 64 * block);
        unroll!(tick in 0..16 { streams.tick(tick) });
        streams.end();
    }
    streams.store(states);
}
