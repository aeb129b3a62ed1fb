//! Libraries as contestants, on many messages in memory.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hashmill::{Algorithm, Kernel};

use super::Lab;
use super::digests::Digests;
use super::race::{Contestant, Field, Outcome, Unit};
use crate::clock;

const TURN: Duration = Duration::from_millis(60);
/// How long each of a peer's interfaces gets, in each of the trials that pick its fastest.
const TRIAL: Duration = Duration::from_millis(5);
const TRIALS: usize = 3;

/// Writes the digests of the messages end to end.
pub type DigestMany = Box<dyn FnMut(&[&[u8]], &mut [u8]) -> Result<()>>;

/// One way to call a library.
pub struct Interface {
    pub name: String,
    pub digest_many: DigestMany,
}

impl Interface {
    pub fn of_kernel(kernel: Kernel) -> Self {
        let digest_many =
            move |messages: &[&[u8]], out: &mut [u8]| Ok(kernel.digest_many(messages, out)?);
        Self { name: format!("the {kernel} kernel"), digest_many: Box::new(digest_many) }
    }

    /// For a library that takes one message at a time, and writes its digest.
    pub fn one_by_one(name: &str, digest: impl Fn(&[u8], &mut [u8]) + 'static) -> Self {
        let digest_many = move |messages: &[&[u8]], out: &mut [u8]| {
            let digests = out.chunks_mut(out.len() / messages.len());
            messages.iter().zip(digests).for_each(|(message, out)| digest(message, out));
            Ok(())
        };
        Self { name: name.into(), digest_many: Box::new(digest_many) }
    }
}

/// A peer's ways to compute an algorithm, or why it has none here.
pub type Library = fn(&Lab, Algorithm) -> Result<Vec<Interface>>;

/// Races hashmill against the fastest interface of each of `peers`.
pub fn race(
    lab: &Lab,
    algorithm: Algorithm,
    messages: &[&[u8]],
    peers: &[Library],
) -> Result<Outcome> {
    let hashmill = Interface {
        name: "hashmill".into(),
        digest_many: Box::new(move |messages, out| Ok(algorithm.digest_many(messages, out)?)),
    };
    race_fastest(lab, algorithm, messages, vec![hashmill], peers)
}

/// The same, with the fastest of `ours` for hashmill.
pub fn race_fastest(
    lab: &Lab,
    algorithm: Algorithm,
    messages: &[&[u8]],
    ours: Vec<Interface>,
    peers: &[Library],
) -> Result<Outcome> {
    let enter = |interface| Caller {
        interface,
        messages,
        digests: vec![0; messages.len() * algorithm.digest_size()],
    };
    let mut field = Field::default();
    for library in peers {
        match library(lab, algorithm) {
            Ok(interfaces) => {
                let fastest = fastest(interfaces.into_iter().map(enter).collect())?;
                field.peers.extend(fastest.map(|caller| Box::new(caller) as Box<dyn Contestant>));
            }
            Err(reason) => field.notes.push(format!("skipped {reason:#}")),
        }
    }
    let mut hashmill =
        fastest(ours.into_iter().map(enter).collect())?.context("no kernel takes part")?;
    field.race(lab, Unit::SecondsPerMessage, &mut hashmill)
}

fn fastest(callers: Vec<Caller>) -> Result<Option<Caller>> {
    let mut entries: Vec<_> = callers.into_iter().map(|caller| (f64::INFINITY, caller)).collect();
    for _ in 0..TRIALS {
        for (best, caller) in &mut entries {
            *best = best.min(caller.best_within(TRIAL)?);
        }
    }
    // A faulty binding must show even when it loses.
    for pair in entries.windows(2) {
        let (first, second) = (&pair[0].1, &pair[1].1);
        ensure!(first.digests == second.digests, "{} and {} disagree", first.name(), second.name());
    }
    Ok(entries.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, caller)| caller))
}

struct Caller<'a> {
    interface: Interface,
    messages: &'a [&'a [u8]],
    digests: Vec<u8>,
}

impl Caller<'_> {
    /// Seconds per message in the fastest call.
    fn best_within(&mut self, duration: Duration) -> Result<f64> {
        let start = Instant::now();
        let mut best = f64::INFINITY;
        while best.is_infinite() || start.elapsed() < duration {
            let mut outcome = Ok(());
            best = best.min(clock::seconds(|| {
                let digests = black_box(&mut self.digests);
                outcome = (self.interface.digest_many)(black_box(self.messages), digests);
            }));
            outcome?;
        }
        Ok(best / self.messages.len() as f64)
    }
}

impl Contestant for Caller<'_> {
    fn name(&self) -> String {
        self.interface.name.clone()
    }

    fn first_turn(&mut self) -> Result<(f64, Digests)> {
        let cost = self.turn()?;
        Ok((cost, Digests::from_bytes(&self.digests, self.digests.len() / self.messages.len())))
    }

    fn turn(&mut self) -> Result<f64> {
        self.best_within(TURN)
    }
}
