//! Short files, read whole and hashed side by side.

use crate::checksum::Checksum;
use crate::summer::{Recipe, Summer, Sums};
use crate::window::Outcome;
use crate::worker::Worker;
use hashmill::Algorithm;
use std::cmp::Reverse;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) struct ShortFile {
    pub(crate) index: u64,
    pub(crate) path: PathBuf,
    /// Where it lies in the buffer.
    pub(crate) bytes: Range<usize>,
    pub(crate) recipe: Arc<Recipe>,
}

impl Worker<'_, '_> {
    pub(crate) fn hash_batch(&mut self, batch: &mut Vec<ShortFile>) {
        // Longest first, so that the lanes end together.
        batch.sort_unstable_by_key(|file| Reverse(file.bytes.len()));
        let sums = match common_algorithm(batch) {
            Some(algorithm) => digest_all(algorithm, batch, self.buffer.bytes()),
            None => sum_all(batch, self.buffer.bytes()),
        };
        self.board.count_bytes(batch.iter().map(|file| file.bytes.len()).sum());
        for (file, sums) in batch.drain(..).zip(sums) {
            self.hand.finish(file.index, file.path, Outcome::Read(sums));
        }
    }
}

fn common_algorithm(batch: &[ShortFile]) -> Option<Algorithm> {
    let first = &batch.first()?.recipe;
    first.sole_algorithm().filter(|_| batch.iter().all(|file| Arc::ptr_eq(&file.recipe, first)))
}

/// The same as [`sum_all`], without the cost of a hasher for each file.
fn digest_all(algorithm: Algorithm, batch: &[ShortFile], buffer: &[u8]) -> Vec<io::Result<Sums>> {
    let mut digests = vec![0; batch.len() * algorithm.digest_size()];
    let contents = batch.iter().map(|file| &buffer[file.bytes.clone()]);
    algorithm.digest_many(contents, &mut digests).expect("there is room for each digest");
    let sums = |(file, digest): (&ShortFile, _)| {
        Ok(Sums { size: file.bytes.len() as u64, checksums: vec![Checksum::of_digest(digest)] })
    };
    batch.iter().zip(digests.chunks(algorithm.digest_size())).map(sums).collect()
}

fn sum_all(batch: &[ShortFile], buffer: &[u8]) -> Vec<io::Result<Sums>> {
    let start = |file: &ShortFile| file.recipe.start(file.bytes.len() as u64);
    let mut summers: Vec<_> = batch.iter().map(start).collect();
    let contents = batch.iter().map(|file| &buffer[file.bytes.clone()]);
    Summer::update_many(summers.iter_mut().zip(contents));
    Summer::finish_many(summers).collect()
}
