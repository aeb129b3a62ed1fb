//! Races for algorithms that no packaged command has. OpenSSL sets the pace with another algorithm
//! on the same files, and other code confirms the digests.

use std::fs;

use anyhow::{Context, Result};
use hashmill::Algorithm;

use super::command::{self, Job, Run};
use super::data::Files;
use super::digests::Digests;
use super::in_memory::{Interface, Library};
use super::peers::tools;
use super::race::{Contestant, Field, Outcome};
use super::{Lab, stop_if_interrupted};

/// The most files that a witness hashes; it may be a hundred times slower than hashmill.
const SAMPLE: usize = 32;

/// Races hashmill's `algorithm` against OpenSSL's `yardstick`, on one CPU.
pub fn race(
    lab: &Lab,
    algorithm: Algorithm,
    files: &Files,
    yardstick: Algorithm,
    witnesses: &[Library],
) -> Result<Outcome> {
    let (ours, theirs) = ([algorithm], [yardstick]);
    let mut field = witnessed(lab, algorithm, files, witnesses)?;
    let job = Job::timed(lab, &ours, files)?;
    let openssl = tools::openssl(&theirs).with_context(|| format!("OpenSSL has no {yardstick}"))?;
    let pace = Job { algorithms: &theirs, ..job }.run(openssl);
    let pace = pace.named(&format!("openssl {yardstick} (yardstick)"));
    match pace.obstacle()? {
        Some(reason) => field.notes.push(format!("skipped {}: {reason}", pace.name())),
        None => field.peers.push(Box::new(Yardstick(pace))),
    }
    field.race(lab, job.unit, &mut job.hashmill(1)?)
}

/// A field with no peer yet, in which one of `witnesses` has hashed some of the files.
pub fn witnessed<'a>(
    lab: &Lab,
    algorithm: Algorithm,
    files: &Files,
    witnesses: &[Library],
) -> Result<Field<'a>> {
    let mut field = Field::default();
    let mut witness = first_witness(lab, algorithm, witnesses, &mut field.notes)?;
    let digests = sample(&mut witness, algorithm, files)?;
    field.notes.push(format!("{algorithm} digests are checked against {}", witness.name));
    field.witnesses.push((witness.name, digests));
    Ok(field)
}

/// The first of `libraries` that is at hand, or else the algorithm's plainest kernel that is quick
/// enough for large files.
fn first_witness(
    lab: &Lab,
    algorithm: Algorithm,
    libraries: &[Library],
    notes: &mut Vec<String>,
) -> Result<Interface> {
    for library in libraries {
        match library(lab, algorithm).map(|mut interfaces| interfaces.pop()) {
            Ok(Some(interface)) => return Ok(interface),
            Ok(None) => {}
            Err(reason) => notes.push(format!("skipped {reason:#}")),
        }
    }
    let plain =
        ["portable", "table64", "u64-basic"].iter().find_map(|name| algorithm.kernel(name).ok());
    Ok(Interface::of_kernel(plain.with_context(|| format!("nothing can confirm {algorithm}"))?))
}

fn sample(witness: &mut Interface, algorithm: Algorithm, files: &Files) -> Result<Digests> {
    let (mut digests, mut digest) = (Digests::default(), vec![0; algorithm.digest_size()]);
    for name in files.names.iter().step_by(files.names.len().div_ceil(SAMPLE)) {
        stop_if_interrupted()?;
        let path = files.folder.join(name);
        let content = fs::read(&path).with_context(|| path.display().to_string())?;
        (witness.digest_many)(&[&content], &mut digest)?;
        digests.insert(command::bytes(name), &digest);
    }
    Ok(digests)
}

/// A command that must hash every file, but whose digests say nothing about hashmill's.
struct Yardstick<'a>(Run<'a>);

impl Contestant for Yardstick<'_> {
    fn name(&self) -> String {
        self.0.name()
    }

    fn first_turn(&mut self) -> Result<(f64, Digests)> {
        Ok((self.0.first_turn()?.0, Digests::default()))
    }

    fn turn(&mut self) -> Result<f64> {
        self.0.turn()
    }
}
