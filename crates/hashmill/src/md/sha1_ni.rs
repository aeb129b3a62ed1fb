//! SHA-1 on x86's SHA instructions, which keep the first word in a register's last place.

use crate::cpu::ShaNi;
use crate::simd::Register;
use crate::simd::x86::Xmm;
use crate::unroll::unroll;
use crate::words::ticks::Ticks;

pub(crate) struct Sha1Ni {
    /// A to D, and E beside three zeros, as they were before the block.
    state: [Xmm<ShaNi>; 2],
    abcd: Xmm<ShaNi>,
    /// `abcd` four steps ago, from which E follows.
    earlier: Xmm<ShaNi>,
    words: [Xmm<ShaNi>; 4],
}

impl Sha1Ni {
    #[inline(always)]
    fn four_steps(&mut self, quad: usize) {
        let w = &mut self.words;
        let input = if quad == 0 {
            w[0].add32(self.state[1])
        } else {
            self.earlier.sha1_add_e(w[quad % 4])
        };
        self.earlier = self.abcd;
        self.abcd = self.abcd.sha1_steps(input, quad / 5).pin();
        if quad < 16 {
            w[quad % 4] = w[quad % 4]
                .sha1_expand(w[(quad + 1) % 4], w[(quad + 2) % 4], w[(quad + 3) % 4])
                .pin();
        }
    }
}

impl Ticks<ShaNi> for Sha1Ni {
    const STREAMS: usize = 1;
    const STATE_BYTES: usize = 32;

    #[inline(always)]
    fn load(token: ShaNi, states: &[u8]) -> Self {
        let abcd = Xmm::load(token, states).reverse_bytes();
        let e = Xmm::load(token, &states[16..]).reverse_bytes();
        Self { state: [abcd, e], abcd, earlier: abcd, words: [abcd; 4] }
    }

    #[inline(always)]
    fn store(self, states: &mut [u8]) {
        unroll!(i in 0..2 { self.state[i].reverse_bytes().store(&mut states[16 * i..]) });
    }

    #[inline(always)]
    fn start(&mut self, inputs: &[&[u8]], offset: usize) {
        let block = &inputs[0][offset..offset + 64];
        self.abcd = self.state[0];
        unroll!(i in 0..4 { self.words[i] = Xmm::load(self.abcd.token(), &block[16 * i..]).reverse_bytes() });
    }

    /// Twenty quads fit sixteen ticks with an extra one in every fourth.
    #[inline(always)]
    fn tick(&mut self, tick: usize) {
        self.four_steps(tick + tick / 4);
        if tick % 4 == 3 {
            self.four_steps(tick + tick / 4 + 1);
        }
    }

    #[inline(always)]
    fn end(&mut self) {
        self.state = [self.abcd.add32(self.state[0]), self.earlier.sha1_add_e(self.state[1])];
    }
}
