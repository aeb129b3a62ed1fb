//! SHA-1 on ARMv8's SHA instructions.

use super::tables::SHA1_CONSTANTS;
use crate::cpu::ArmSha2;
use crate::simd::{Quad, Register};
use crate::unroll::{array, unroll};
use crate::words::ticks::Ticks;

pub(crate) struct Sha1Arm {
    /// A to D, and E beside three zeros, as they were before the block.
    state: [Quad<ArmSha2>; 2],
    line: [Quad<ArmSha2>; 2],
    words: [Quad<ArmSha2>; 4],
}

impl Sha1Arm {
    #[inline(always)]
    fn four_steps(&mut self, quad: usize) {
        let (w, [abcd, e]) = (&mut self.words, self.line);
        let input = w[quad % 4].add32(Quad::splat32(e.token(), SHA1_CONSTANTS[quad / 5]));
        self.line = [abcd.sha1_steps(e, input, quad / 5).pin(), abcd.sha1_next_e()];
        if quad < 16 {
            w[quad % 4] =
                w[quad % 4].sha1_expand(w[(quad + 1) % 4], w[(quad + 2) % 4], w[(quad + 3) % 4]);
        }
    }
}

impl Ticks<ArmSha2> for Sha1Arm {
    const STREAMS: usize = 1;
    const STATE_BYTES: usize = 32;

    inline! {
        fn load(token: ArmSha2, states: &[u8]) -> Self {
            let state = array!(|i| Quad::load(token, &states[16 * i..]).swap_bytes32());
            Self { state, line: state, words: [state[0]; 4] }
        }

        fn store(self, states: &mut [u8]) {
            unroll!(i in 0..2 { self.state[i].swap_bytes32().store(&mut states[16 * i..]) });
        }

        fn start(&mut self, inputs: &[&[u8]], offset: usize) {
            let (token, block) = (self.state[0].token(), &inputs[0][offset..offset + 64]);
            (self.line, self.words) = (self.state, array!(|i| Quad::load(token, &block[16 * i..]).swap_bytes32()));
        }

        /// Twenty quads fit sixteen ticks with an extra one in every fourth.
        fn tick(&mut self, tick: usize) {
            self.four_steps(tick + tick / 4);
            if tick % 4 == 3 {
                self.four_steps(tick + tick / 4 + 1);
            }
        }

        fn end(&mut self) {
            self.state = array!(|i| self.state[i].add32(self.line[i]));
        }
    }
}
