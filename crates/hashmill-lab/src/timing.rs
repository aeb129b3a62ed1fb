//! Times kernels and probes in core cycles. Rivals take turns, and each one's best sample counts.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hashmill::Kernel;
use hashmill::probes::Probe;
use serde::Serialize;

use crate::clock::{self, Timing};
use crate::messages::Messages;
use crate::units;

/// A sample hashes at least this much, so that the cost of one call does not show.
const SAMPLE_BYTES: usize = 128 * units::KIB;
/// A kernel runs this long before the next takes its turn, which lets caches and vector units warm.
const TURN: Duration = Duration::from_millis(2);
const FEWEST_TURNS: usize = 3;

#[derive(Serialize)]
pub struct Speed {
    pub message_bytes: usize,
    pub cycles_per_byte: f64,
    pub gigahertz: f64,
}

pub fn ensure_clock() -> Result<()> {
    ensure!(clock::IS_SUPPORTED, "counting cycles needs an x86-64 or AArch64 CPU");
    Ok(())
}

/// Lets the kernels take turns on messages of one size, and keeps each one's best sample.
pub fn kernels(kernels: &[Kernel], size: usize, budget: Duration) -> Result<Vec<Speed>> {
    let algorithm = kernels[0].algorithm();
    let count_for = |kernel: &Kernel| SAMPLE_BYTES.div_ceil(size).next_multiple_of(kernel.lanes());
    let messages = Messages::new(kernels.iter().map(count_for).max().unwrap_or(0), size);
    let messages = messages.slices();
    let mut expected = Vec::new();
    for message in &messages {
        expected.extend_from_slice(algorithm.digest(message).as_ref());
    }

    let mut samples = vec![Vec::new(); kernels.len()];
    let start = Instant::now();
    let mut turns = 0;
    while turns < FEWEST_TURNS || start.elapsed() < budget {
        for (kernel, samples) in kernels.iter().zip(&mut samples) {
            let digests = take_turn(*kernel, &messages[..count_for(kernel)], samples)?;
            ensure!(
                expected.starts_with(&digests),
                "{algorithm}: kernel {} disagrees with the default on messages of {}",
                kernel.name(),
                units::size(size)
            );
        }
        turns += 1;
    }

    let speed = |(kernel, samples): (&Kernel, Vec<Timing>)| {
        // Choosing by time, not by cycles, keeps a low calibration from winning.
        let best = samples.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let best = best.expect("every turn takes a sample");
        Speed {
            message_bytes: size,
            cycles_per_byte: best.cycles() / (count_for(kernel) * size) as f64,
            gigahertz: best.hertz / 1e9,
        }
    };
    Ok(kernels.iter().zip(samples).map(speed).collect())
}

/// Adds to `samples` for the length of a turn, and returns the digests.
fn take_turn(kernel: Kernel, messages: &[&[u8]], samples: &mut Vec<Timing>) -> Result<Vec<u8>> {
    let mut digests = vec![0; messages.len() * kernel.algorithm().digest_size()];
    let start = Instant::now();
    loop {
        let mut outcome = Ok(());
        samples.push(clock::time(|| {
            outcome = kernel.digest_many(black_box(messages), black_box(&mut digests));
        }));
        outcome?;
        if start.elapsed() >= TURN {
            return Ok(digests);
        }
    }
}

/// The cycles of named operations.
pub struct Cycles(pub Vec<(String, f64)>);

impl Cycles {
    pub fn of(&self, name: &str) -> Result<f64> {
        let found = self.0.iter().find(|(own, _)| own == name);
        Ok(found.with_context(|| format!("no probe is called {name}"))?.1)
    }

    pub fn starting_with(&self, start: &str) -> impl Iterator<Item = (&str, f64)> {
        let found = self.0.iter().filter(move |(name, _)| name.starts_with(start));
        found.map(|(name, cycles)| (name.as_str(), *cycles))
    }
}

/// The cycles of one repetition of each probe.
pub fn probes(probes: &[Probe], budget: Duration) -> Cycles {
    const REPETITIONS: usize = 2400;
    let mut works: Vec<_> = probes.iter().map(|probe| || (probe.repeat)(REPETITIONS)).collect();
    let best =
        fastest(&mut works, budget).into_iter().map(|best| best.cycles() / REPETITIONS as f64);
    Cycles(probes.iter().map(|probe| probe.name.clone()).zip(best).collect())
}

/// The best sample of each piece of work.
pub fn fastest(works: &mut [impl FnMut()], budget: Duration) -> Vec<Timing> {
    let mut best = vec![Timing { seconds: f64::INFINITY, hertz: 0.0 }; works.len()];
    let (start, mut turns) = (Instant::now(), 0);
    while turns < FEWEST_TURNS || start.elapsed() < budget {
        for (work, best) in works.iter_mut().zip(&mut best) {
            let sample = clock::time(work);
            if sample.seconds < best.seconds {
                *best = sample;
            }
        }
        turns += 1;
    }
    best
}
