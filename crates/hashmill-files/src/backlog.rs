//! Long files that wait for a lane, and how they are shared among threads.

use crate::reader::Reader;
use crate::summer::{Recipe, Summer};
use crate::sys::Links;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Files of this size go ahead of all others, so that they do not end up running alone.
const HUGE: u64 = 8 << 20;
/// Other files are sorted by size in groups of this many. Neighbours in the lanes then end
/// together, and reports still flow.
const GROUP: u64 = 1024;
/// Less work than this is done before a thread has started.
const BYTES_PER_THREAD: u128 = 512 << 10;
/// Roughly how much faster full lanes are than one stream, at best.
const LANE_GAIN: u128 = 8;

/// A file that takes more than one small read.
pub(crate) struct LongFile {
    pub(crate) index: u64,
    pub(crate) path: PathBuf,
    pub(crate) links: Links,
    pub(crate) size: u64,
    pub(crate) recipe: Arc<Recipe>,
    /// Set from its first round on.
    pub(crate) started: Option<Box<Started>>,
}

pub(crate) struct Started {
    pub(crate) reader: Reader,
    pub(crate) summer: Summer,
}

impl LongFile {
    /// The bytes left, going by the stated size.
    pub(crate) fn remaining(&self) -> u64 {
        let started = self.started.as_ref();
        (self.size).saturating_sub(started.map_or(0, |started| started.reader.position()))
    }
}

/// The order in which files start, least first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Huge { octave: Reverse<u32> },
    Other { group: u64, size: Reverse<u32> },
}

#[derive(Default)]
pub(crate) struct Backlog {
    waiting: BTreeMap<(Rank, u64), LongFile>,
    /// Given up by a busy thread. These may be open, so they go first, which caps open files.
    handed_over: Vec<LongFile>,
    /// Files here or with a thread.
    unfinished: usize,
    files_ever: u64,
    waiting_bytes: u128,
}

impl Backlog {
    pub(crate) fn push(&mut self, file: LongFile) {
        let rank = if file.size >= HUGE {
            let octave = Reverse(file.size.ilog2());
            Rank::Huge { octave }
        } else {
            let (group, size) = (self.files_ever / GROUP, Reverse(file.size as u32));
            Rank::Other { group, size }
        };
        self.unfinished += 1;
        self.files_ever += 1;
        self.waiting_bytes += u128::from(file.size);
        self.waiting.insert((rank, file.index), file);
    }

    pub(crate) fn count_finished(&mut self, files: usize) {
        self.unfinished -= files;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.handed_over.is_empty()
    }

    /// The threads that these files can keep busy for longer than it takes to start them.
    pub(crate) fn useful_threads(&self) -> usize {
        (self.waiting_bytes / BYTES_PER_THREAD).min(self.unfinished as u128) as usize
    }

    /// Tops up `held` to an even share among `threads`, and to no more than `most`.
    pub(crate) fn take_share(&mut self, held: &mut Vec<LongFile>, threads: usize, most: usize) {
        let share = self.unfinished.div_ceil(threads).min(most);
        while held.len() < share
            && !self.is_better_alone(held, threads)
            && let Some(file) = (self.handed_over.pop()).or_else(|| self.next_waiting())
        {
            held.push(file);
        }
    }

    fn next_waiting(&mut self) -> Option<LongFile> {
        let (_, file) = self.waiting.pop_first()?;
        self.waiting_bytes -= u128::from(file.size);
        Some(file)
    }

    /// Whether `held` is one huge file that will outlast all that waits. Lanes would only slow it,
    /// and the other threads can do the rest.
    fn is_better_alone(&self, held: &[LongFile], threads: usize) -> bool {
        let [file] = held else { return false };
        let meanwhile = u128::from(file.remaining()) * LANE_GAIN * (threads as u128 - 1);
        let next_size = self.waiting.first_key_value().map_or(0, |(_, next)| next.size);
        file.remaining() >= HUGE.max(next_size.saturating_mul(4)) && meanwhile > self.waiting_bytes
    }

    /// Takes back what `held` has beyond an even share among `threads`.
    pub(crate) fn hand_over_excess(&mut self, held: &mut Vec<LongFile>, threads: usize) {
        let share = self.unfinished.div_ceil(threads);
        if held.len() > share {
            // Keeping evenly spaced sizes shares out the bytes, too.
            held.sort_unstable_by_key(|file| Reverse(file.remaining()));
            let count = held.len();
            let mut positions = 0..;
            let gives = |_: &mut LongFile| positions.next().unwrap_or(0) * share % count >= share;
            self.handed_over.extend(held.extract_if(.., gives));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backlog_of(sizes: &[u64]) -> Backlog {
        let mut backlog = Backlog::default();
        for (index, &size) in (0..).zip(sizes) {
            backlog.push(LongFile {
                index,
                path: PathBuf::new(),
                links: Links::Follow,
                size,
                recipe: Arc::new(Recipe::new([].into())),
                started: None,
            });
        }
        backlog
    }

    fn take(backlog: &mut Backlog, threads: usize) -> Vec<LongFile> {
        let mut held = Vec::new();
        backlog.take_share(&mut held, threads, 16);
        held
    }

    fn indexes(files: &[LongFile]) -> Vec<u64> {
        files.iter().map(|file| file.index).collect()
    }

    #[test]
    fn larger_files_start_first_but_similar_huge_ones_keep_their_order() {
        let mut backlog = backlog_of(&[100_000, 200_000, HUGE, HUGE + 1, 4 * HUGE]);
        assert_eq!(indexes(&take(&mut backlog, 1)), [4, 2, 3, 1, 0]);
    }

    #[test]
    fn a_few_files_spread_over_the_threads() {
        let mut backlog = backlog_of(&[HUGE; 3]);
        for index in 0..3 {
            assert_eq!(indexes(&take(&mut backlog, 4)), [index]);
        }
    }

    #[test]
    fn a_file_that_outlasts_the_rest_gets_a_thread_to_itself() {
        let sizes = [100_000, HUGE, 100_000, 100_000];
        assert_eq!(indexes(&take(&mut backlog_of(&sizes), 2)), [1]);
        assert_eq!(indexes(&take(&mut backlog_of(&sizes), 1)), [1, 0, 2, 3]);
    }

    #[test]
    fn a_busy_thread_hands_over_every_other_file() {
        let mut backlog = backlog_of(&[600, 500, 400, 300, 200, 100]);
        let mut held = take(&mut backlog, 1);
        backlog.hand_over_excess(&mut held, 2);
        assert_eq!(indexes(&held), [0, 2, 4]);
        assert_eq!(indexes(&take(&mut backlog, 2)), [5, 3, 1]);
    }
}
