//! Turns compression functions into hashes: padding, streams, lanes and the choice of kernel.
//!
//! Nothing here knows an algorithm. A state is plain bytes, laid out alike by all kernels of an
//! algorithm, so a message can move from one kernel to another between any two blocks.

pub(crate) mod batch;
mod padding;
mod plan;
mod scheduler;
mod stream;

pub(crate) use padding::Padding;
pub(crate) use plan::{KernelTable, Plan};
pub(crate) use scheduler::Scheduler;
pub(crate) use stream::{Ending, Stream, digest_one};

use crate::cpu::{self, Features};

/// No kernel has more lanes.
pub(crate) const MAX_LANES: usize = if cfg!(x86_simd) {
    64
} else if cfg!(arm_simd) {
    16
} else {
    4
};

/// An iterated hash function.
pub(crate) struct Spec {
    /// The state before the first block. Its length is the size of every state.
    pub iv: &'static [u8],
    pub block_size: usize,
    pub digest_size: usize,
    pub padding: Padding,
    /// Turns each of the final states, in place, into one that starts with the digest.
    pub finish: Option<fn(Plan, &mut [u8])>,
    pub kernels: &'static KernelTable,
}

/// Takes one state for each lane, back to back, and one input for each lane. The inputs are whole
/// blocks, and of equal length.
pub(crate) type Compress = fn(states: &mut [u8], inputs: &[&[u8]]);

/// One implementation of a compression function.
pub(crate) struct KernelRow {
    pub name: &'static str,
    pub needs: Features,
    pub lanes: usize,
    /// Core cycles for one block in every lane: on AMD's cores, then on Intel's. The first figure
    /// serves wherever there is no other.
    pub costs: &'static [u32],
    /// Whether branches and addresses are independent of the message's bytes.
    pub constant_time: bool,
    pub compress: Compress,
    /// For a [`Spec::finish`] that needs more than compressions: a step on one state for each lane.
    pub output: Option<fn(states: &mut [u8])>,
}

impl KernelRow {
    /// The figure for this CPU, which the plan compares with those of other kernels.
    pub(crate) fn cost(&self) -> u32 {
        match *self.costs {
            [_, intel] if cpu::is_intel() => intel,
            _ => self.costs[0],
        }
    }
}

/// Makes a constant-time [`KernelRow`] of `$body`, an `#[inline(always)]` function of a token,
/// states and inputs, compiled with the features of `$token`.
macro_rules! kernel {
    ($name:expr, $token:ty, lanes: $lanes:expr, cost: $cost:expr, $body:expr) => {
        $crate::engine::KernelRow {
            name: $name,
            needs: <$token as $crate::cpu::Token>::NEEDS,
            lanes: $lanes,
            costs: &$cost,
            constant_time: true,
            output: None,
            compress: |states, inputs| {
                let token = <$token as $crate::cpu::Token>::require();
                $crate::cpu::Token::run(
                    token,
                    #[inline(always)]
                    move || $body(token.into(), states, inputs),
                )
            },
        }
    };
}
pub(crate) use kernel;

/// Makes the [`KernelRow`] of a reference, a function of one state and one block.
macro_rules! reference {
    (block: $block:expr, cost: $cost:expr, $compress:expr) => {
        $crate::engine::KernelRow {
            name: "reference",
            needs: <$crate::cpu::Portable as $crate::cpu::Token>::NEEDS,
            lanes: 1,
            costs: &$cost,
            constant_time: true,
            output: None,
            compress: |state, inputs| {
                for block in inputs[0].chunks_exact($block) {
                    $compress(state, block);
                }
            },
        }
    };
}
pub(crate) use reference;
