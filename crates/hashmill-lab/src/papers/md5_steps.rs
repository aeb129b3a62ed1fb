//! Table 3 of the Pentium paper: one step of MD5's first round, scheduled in several ways.

use std::arch::asm;
use std::hint::black_box;
use std::time::Duration;

use crate::sheet::Sheet;
use crate::timing;

const CONSTANT: u32 = 0x576a_a478;
const REPEATS: usize = 2000;

type Steps = fn([u32; 4], &u32, usize) -> [u32; 4];

/// Runs four steps, so many times. `edi` enters a step as `$prepare` leaves it.
macro_rules! schedule {
    (prepare: $prepare:literal, $($instruction:literal)+) => {
        |[mut a, mut b, mut c, mut d], word, repeats| {
            // SAFETY: the code reads `word`, and writes only the named registers and the flags.
            #[allow(unsafe_code)]
            unsafe {
                asm!(
                    r".macro step a, b, c, d", $($instruction,)+ ".endm",
                    $prepare,
                    "2:",
                    "step eax, r8d, ecx, edx",
                    "step edx, eax, r8d, ecx",
                    "step ecx, edx, eax, r8d",
                    "step r8d, ecx, edx, eax",
                    "dec {repeats}",
                    "jnz 2b",
                    ".purgem step",
                    k = const CONSTANT,
                    repeats = inout(reg) repeats => _,
                    inout("eax") a, inout("r8d") b, inout("ecx") c, inout("edx") d,
                    out("edi") _, in("rsi") word,
                    options(nostack, readonly),
                );
            }
            [a, b, c, d]
        }
    };
}

/// A name, the Pentium's cycles, and the code.
const SCHEDULES: [(&str, Option<usize>, Steps); 4] = [
    (
        "straightforward",
        Some(9),
        schedule!(prepare: "mov edi, ecx",
        r"xor edi, \d" r"and edi, \b" r"xor edi, \d" r"add \a, edi" r"add \a, [rsi]" r"add \a, {k}"
        r"rol \a, 7" r"add \a, \b" r"mov edi, \b"),
    ),
    (
        "paired",
        Some(6),
        schedule!(prepare: "mov edi, ecx; xor edi, edx",
        r"add \a, [rsi]" r"and edi, \b" r"add \a, {k}" r"xor edi, \d" r"add \a, edi" r"mov edi, \b"
        r"rol \a, 7" r"add \a, \b" r"xor edi, \c"),
    ),
    (
        "with lea",
        Some(7),
        schedule!(prepare: "mov edi, ecx; xor edi, edx",
        r"add \a, [rsi]" r"and edi, \b" r"xor edi, \d" r"lea \a, [\a + edi + {k}]" r"mov edi, \b"
        r"rol \a, 7" r"add \a, \b" r"xor edi, \c"),
    ),
    (
        "hashmill's: the early terms first",
        None,
        schedule!(prepare: "",
        r"add \a, [rsi]" r"add \a, {k}" r"mov edi, \c" r"xor edi, \d" r"and edi, \b" r"xor edi, \d"
        r"add \a, edi" r"rol \a, 7" r"add \a, \b"),
    ),
];

pub fn sheet(budget: Duration) -> Sheet {
    let mut sheet = Sheet::new(
        "Table 3: cycles for a step of MD5's first round",
        &["schedule", "here", "Pentium"],
    );
    let mut works =
        SCHEDULES.map(|(_, _, steps)| move || _ = black_box(steps([1, 2, 3, 4], &5, REPEATS)));
    for ((name, theirs, _), best) in SCHEDULES.into_iter().zip(timing::fastest(&mut works, budget))
    {
        sheet.push([name.into(), (best.cycles() / (4 * REPEATS) as f64).into(), theirs.into()]);
    }
    sheet
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_schedule_computes_the_step() {
        let (start, word) = ([0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476], 0x8000_0061);
        let expected = (0..12).fold(start, |[a, b, c, d]: [u32; 4], _| {
            let sum = a.wrapping_add(b & c | !b & d).wrapping_add(word).wrapping_add(CONSTANT);
            [d, b.wrapping_add(sum.rotate_left(7)), b, c]
        });
        for (name, _, steps) in SCHEDULES {
            assert_eq!(steps(start, &word, 3), expected, "{name}");
        }
    }
}
