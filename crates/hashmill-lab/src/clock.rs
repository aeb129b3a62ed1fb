//! Counts core cycles without hardware counters.
//!
//! The time-stamp counter does not tick at the core's rate, and virtual machines hide the cycle
//! counters. A chain of dependent additions runs at one a cycle, so timing it gives the rate.

use std::time::Instant;

/// Whether this architecture has a chain of additions to calibrate with.
pub const IS_SUPPORTED: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

const ADDITIONS_PER_PASS: u32 = 128;
/// About ten microseconds: long beside a reading of the clock, short beside a time slice.
const PASSES: u32 = 320;

/// How long a piece of work took, and how fast the core ran meanwhile.
#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    pub hertz: f64,
}

impl Timing {
    pub fn cycles(self) -> f64 {
        self.seconds * self.hertz
    }
}

/// Times `work`, calibrating on both sides of it because the core's rate moves.
pub fn time(work: impl FnOnce()) -> Timing {
    let before = hertz();
    let seconds = seconds(work);
    // A disturbed calibration reads low, which would flatter the work.
    let hertz = before.max(hertz());
    Timing { seconds, hertz }
}

/// The wall-clock time of `work`.
pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The core's present rate.
pub fn hertz() -> f64 {
    let chain = || {
        (0..PASSES).fold(0, |sum, _| add_repeatedly(sum, 0x9e37_79b9_7f4a_7c15));
    };
    let fastest = (0..3).map(|_| seconds(chain)).fold(f64::INFINITY, f64::min);
    f64::from(ADDITIONS_PER_PASS * PASSES) / fastest
}

/// The step is a register with a wide value, since some cores fold additions of small constants
/// while renaming and so run several in a cycle.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[allow(unsafe_code)]
#[inline(always)]
fn add_repeatedly(mut sum: u64, step: u64) -> u64 {
    // SAFETY: the instructions touch only the two named registers and the flags.
    unsafe {
        std::arch::asm!(
            ".rept {count}",
            #[cfg(target_arch = "x86_64")]
            "add {sum}, {step}",
            #[cfg(target_arch = "aarch64")]
            "add {sum}, {sum}, {step}",
            ".endr",
            count = const ADDITIONS_PER_PASS,
            sum = inout(reg) sum,
            step = in(reg) step,
            options(nomem, nostack),
        );
    }
    sum
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn add_repeatedly(_sum: u64, _step: u64) -> u64 {
    unreachable!("callers check IS_SUPPORTED")
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::*;

    #[test]
    fn a_pass_makes_as_many_additions_as_the_rate_assumes() {
        assert_eq!(add_repeatedly(5, 3), 5 + 3 * u64::from(ADDITIONS_PER_PASS));
    }
}
