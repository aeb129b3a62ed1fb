//! Contestants take turns at the same work, and their digests are compared.

use anyhow::{Context, Result};
use serde::Serialize;

use super::digests::Digests;
use super::{Lab, stop_if_interrupted};

/// After two rounds, a peer that takes this many times the fastest peer's time sits out the rest.
const HOPELESS: f64 = 1.5;

/// hashmill or a peer, set up for one piece of work.
pub trait Contestant {
    fn name(&self) -> String;
    /// Does the work, and returns its cost and its digests.
    fn first_turn(&mut self) -> Result<(f64, Digests)>;
    /// Does the work again, and returns its cost.
    fn turn(&mut self) -> Result<f64>;
}

/// What a cost counts.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[default]
    Seconds,
    SecondsPerMessage,
    PeakBytes,
    CyclesPerByte,
}

/// A contestant's lowest cost.
#[derive(Serialize)]
pub struct Best {
    pub name: String,
    pub cost: f64,
}

/// What came of a case. A skipped case has notes alone.
#[derive(Default, Serialize)]
pub struct Outcome {
    pub unit: Unit,
    pub hashmill: Option<f64>,
    /// Cheapest first.
    pub peers: Vec<Best>,
    /// The most digests that one peer or witness confirmed.
    pub digests_confirmed: usize,
    pub notes: Vec<String>,
}

impl Outcome {
    pub fn skipped(reason: &str) -> Self {
        Self { notes: vec![format!("skipped: {reason}")], ..Self::default() }
    }
}

/// The peers of a race, and what the reader should know about them.
#[derive(Default)]
pub struct Field<'a> {
    pub peers: Vec<Box<dyn Contestant + 'a>>,
    /// Digests that were computed ahead of the race, untimed, each set with the name of its source.
    pub witnesses: Vec<(String, Digests)>,
    pub notes: Vec<String>,
}

impl Field<'_> {
    pub fn race(self, lab: &Lab, unit: Unit, hashmill: &mut dyn Contestant) -> Result<Outcome> {
        // The bar is redrawn between turns only, so that it takes no time from a contestant.
        let between_turns = || {
            lab.progress.tick();
            stop_if_interrupted()
        };
        self.take_turns(lab.options.rounds.get(), unit, hashmill, between_turns)
    }

    fn take_turns(
        mut self,
        rounds: usize,
        unit: Unit,
        hashmill: &mut dyn Contestant,
        between_turns: impl Fn() -> Result<()>,
    ) -> Result<Outcome> {
        let (mut ours, our_digests) = hashmill.first_turn().with_context(|| hashmill.name())?;
        let mut bests = Vec::new();
        let mut digests_confirmed = 0;
        let mut confirm = |name: &str, digests: &Digests| {
            digests_confirmed = digests.count().max(digests_confirmed);
            let agreement = our_digests.check_agrees_with(digests);
            agreement.with_context(|| format!("hashmill and {name} disagree"))
        };
        for (name, digests) in &self.witnesses {
            confirm(name, digests)?;
        }
        for peer in &mut self.peers {
            between_turns()?;
            let name = peer.name();
            let (cost, digests) = peer.first_turn().with_context(|| name.clone())?;
            confirm(&name, &digests)?;
            bests.push(Best { name, cost });
        }
        for round in 1..rounds {
            ours = ours.min(hashmill.turn().with_context(|| hashmill.name())?);
            let fastest = bests.iter().map(|best| best.cost).fold(f64::INFINITY, f64::min);
            for (peer, best) in self.peers.iter_mut().zip(&mut bests) {
                between_turns()?;
                if round < 2 || best.cost < HOPELESS * fastest {
                    best.cost = best.cost.min(peer.turn().with_context(|| best.name.clone())?);
                }
            }
        }
        bests.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(Outcome {
            unit,
            hashmill: Some(ours),
            peers: bests,
            digests_confirmed,
            notes: self.notes,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A name, a one-byte digest, and the cost of each turn that it may be given.
    struct Scripted(&'static str, u8, &'static [f64]);

    impl Contestant for Scripted {
        fn name(&self) -> String {
            self.0.into()
        }

        fn first_turn(&mut self) -> Result<(f64, Digests)> {
            Ok((self.turn()?, Digests::from_bytes(&[self.1], 1)))
        }

        fn turn(&mut self) -> Result<f64> {
            self.2.split_off_first().copied().context("one turn too many")
        }
    }

    fn race(peers: [Scripted; 2]) -> Result<Outcome> {
        let peers = peers.map(|peer| Box::new(peer) as Box<dyn Contestant>).into();
        let mut hashmill = Scripted("hashmill", 7, &[3.0, 1.0, 2.0]);
        Field { peers, ..Field::default() }.take_turns(3, Unit::Seconds, &mut hashmill, || Ok(()))
    }

    #[test]
    fn best_turns_count_and_a_hopeless_peer_sits_out() {
        let peers = [Scripted("slow", 7, &[9.0, 8.0]), Scripted("fast", 7, &[20.0, 5.0, 4.0])];
        let outcome = race(peers).unwrap();
        let peers: Vec<_> = outcome.peers.iter().map(|best| (&*best.name, best.cost)).collect();
        assert_eq!(outcome.hashmill, Some(1.0));
        assert_eq!(peers, [("fast", 4.0), ("slow", 8.0)]);
    }

    #[test]
    fn a_witness_confirms_or_refutes_without_racing() {
        let race = |digest| {
            let witnesses = vec![("witness".into(), Digests::from_bytes(&[digest], 1))];
            let mut hashmill = Scripted("hashmill", 7, &[1.0]);
            let field = Field { witnesses, ..Field::default() };
            field.take_turns(1, Unit::Seconds, &mut hashmill, || Ok(()))
        };
        let outcome = race(7).unwrap();
        assert_eq!((outcome.digests_confirmed, outcome.peers.len()), (1, 0));
        assert_eq!(race(8).err().unwrap().to_string(), "hashmill and witness disagree");
    }

    #[test]
    fn a_disagreement_with_any_peer_fails() {
        let peers = [Scripted("right", 7, &[1.0; 3]), Scripted("wrong", 8, &[1.0; 3])];
        assert_eq!(race(peers).err().unwrap().to_string(), "hashmill and wrong disagree");
    }
}
