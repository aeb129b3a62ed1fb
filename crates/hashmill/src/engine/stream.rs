//! One message: block buffering, and the steps from its last bytes to its digest.

use super::{Plan, Spec};
use crate::Digest;

/// A message in progress. `STATE` and `BLOCK` are capacities: at least the sizes in the [`Spec`]
/// that every method is given.
#[derive(Clone)]
pub(crate) struct Stream<const STATE: usize, const BLOCK: usize> {
    pub state: [u8; STATE],
    pub buffer: [u8; BLOCK],
    /// Less than a block, between calls.
    pub buffered: usize,
    pub length: u64,
}

impl<const STATE: usize, const BLOCK: usize> Stream<STATE, BLOCK> {
    #[inline(always)]
    pub(crate) const fn new(spec: &Spec) -> Self {
        let mut state = [0; STATE];
        state.split_at_mut(spec.iv.len()).0.copy_from_slice(spec.iv);
        Self { state, buffer: [0; BLOCK], buffered: 0, length: 0 }
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, spec: &Spec, plan: Plan, mut data: &[u8]) {
        if self.complete_buffer(spec, &mut data) {
            let block = &self.buffer[..spec.block_size];
            plan.compress_one::<STATE>(&mut self.state[..spec.iv.len()], block);
        }
        let blocks = self.keep_remainder(spec, data);
        if !blocks.is_empty() {
            plan.compress_one::<STATE>(&mut self.state[..spec.iv.len()], blocks);
        }
    }

    /// The first half of an update: moves the start of `data` into a buffer that has begun a
    /// block. If that fills it, returns true, and the caller must compress the buffer.
    #[inline(always)]
    pub(crate) fn complete_buffer(&mut self, spec: &Spec, data: &mut &[u8]) -> bool {
        self.length = self.length.wrapping_add(data.len() as u64);
        if self.buffered == 0 {
            return false;
        }
        let taken;
        (taken, *data) = data.split_at(data.len().min(spec.block_size - self.buffered));
        self.buffer[self.buffered..][..taken.len()].copy_from_slice(taken);
        self.buffered += taken.len();
        let full = self.buffered == spec.block_size;
        if full {
            self.buffered = 0;
        }
        full
    }

    /// The second half: buffers what is left of `data` after its whole blocks, and returns those
    /// for the caller to compress.
    #[inline(always)]
    pub(crate) fn keep_remainder<'a>(&mut self, spec: &Spec, data: &'a [u8]) -> &'a [u8] {
        let (blocks, remainder) = data.split_at(data.len() - data.len() % spec.block_size);
        if !remainder.is_empty() {
            self.buffer[..remainder.len()].copy_from_slice(remainder);
            self.buffered = remainder.len();
        }
        blocks
    }

    #[inline(always)]
    pub(crate) fn ending(&self, spec: &Spec) -> Ending<'_> {
        Ending {
            state: &self.state[..spec.iv.len()],
            tail: &self.buffer[..self.buffered],
            length: self.length,
        }
    }
}

/// A message that lacks only its padding.
#[derive(Clone, Copy)]
pub(crate) struct Ending<'a> {
    pub state: &'a [u8],
    /// The bytes that are not compressed yet. Padded, they take one block or two.
    pub tail: &'a [u8],
    /// Of the whole message.
    pub length: u64,
}

impl Ending<'_> {
    /// `STATE` and `BLOCK` are the exact sizes.
    #[inline(always)]
    pub(crate) fn digest<const STATE: usize, const BLOCK: usize>(
        self,
        spec: &Spec,
        plan: Plan,
    ) -> Digest {
        let mut state = [0; STATE];
        state.copy_from_slice(self.state);
        if self.tail.len() + spec.padding.overhead() <= BLOCK {
            let mut padded = [0; BLOCK];
            spec.padding.write(&mut padded, self.tail, self.length);
            plan.compress_one::<STATE>(&mut state, &padded);
        } else {
            let mut padded = [[0; BLOCK]; 2];
            spec.padding.write(padded.as_flattened_mut(), self.tail, self.length);
            plan.compress_one::<STATE>(&mut state, padded.as_flattened());
        }
        if let Some(finish) = spec.finish {
            finish(plan, &mut state);
        }
        Digest::start_of(&state, spec.digest_size)
    }
}

/// The digest of a whole message. `STATE` and `BLOCK` are the exact sizes.
#[inline(always)]
pub(crate) fn digest_one<const STATE: usize, const BLOCK: usize>(
    spec: &Spec,
    plan: Plan,
    message: &[u8],
) -> Digest {
    // One call of the kernel in place of two.
    if message.len() + spec.padding.overhead() <= 2 * BLOCK {
        let ending = Ending { state: spec.iv, tail: message, length: message.len() as u64 };
        return ending.digest::<STATE, BLOCK>(spec, plan);
    }
    let mut state = [0; STATE];
    state.copy_from_slice(spec.iv);
    let (blocks, tail) = message.as_chunks::<BLOCK>();
    plan.compress_one::<STATE>(&mut state, blocks.as_flattened());
    Ending { state: &state, tail, length: message.len() as u64 }.digest::<STATE, BLOCK>(spec, plan)
}
