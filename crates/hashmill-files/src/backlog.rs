//! Long files that wait for a lane, and how they are shared among threads.

use crate::long_file::{Extent, LongFile};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Files of this size go ahead of all others, so that they do not end up running alone.
const HUGE: u64 = 8 << 20;
/// Other files are sorted by size in groups of this many. Neighbours in the lanes then end
/// together, and reports still flow.
const GROUP: u64 = 1024;
/// Less work than this is done before a thread has started.
const BYTES_PER_THREAD: u128 = 512 << 10;
/// Roughly how much faster full lanes are than one stream, at best.
const LANE_GAIN: u128 = 8;

/// The order in which files start, least first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// All files, where they must keep their order.
    InTurn,
    Huge {
        octave: Reverse<u32>,
    },
    Other {
        group: u64,
        size: Reverse<u32>,
    },
}

#[derive(Default)]
pub(crate) struct Backlog {
    waiting: BTreeMap<(Rank, u64), LongFile>,
    /// Given up by a busy thread. These may be open, so they go first, which caps open files.
    handed_over: Vec<LongFile>,
    /// The later parts of a file that is open. They go next, for the same reason.
    begun: Option<LongFile>,
    keeps_order: bool,
    /// Files and parts, here or with a thread.
    unfinished: u64,
    files_ever: u64,
    waiting_bytes: u128,
}

impl Backlog {
    pub(crate) fn new(keeps_order: bool) -> Self {
        Self { keeps_order, ..Self::default() }
    }

    pub(crate) fn push(&mut self, file: LongFile) {
        let rank = if self.keeps_order {
            Rank::InTurn
        } else if file.size >= HUGE {
            let octave = Reverse(file.size.ilog2());
            Rank::Huge { octave }
        } else {
            let (group, size) = (self.files_ever / GROUP, Reverse(file.size as u32));
            Rank::Other { group, size }
        };
        self.unfinished += file.turns();
        self.files_ever += 1;
        self.waiting_bytes += u128::from(file.size);
        self.waiting.insert((rank, file.index), file);
    }

    pub(crate) fn count_finished(&mut self, files: usize) {
        self.unfinished -= files as u64;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.begun.is_none() && self.handed_over.is_empty()
    }

    /// The threads that these files can keep busy for longer than it takes to start them.
    pub(crate) fn useful_threads(&self) -> usize {
        (self.waiting_bytes / BYTES_PER_THREAD).min(self.unfinished.into()) as usize
    }

    /// Tops up `held` to an even share among `threads`, and to no more than `most`.
    pub(crate) fn take_share(&mut self, held: &mut Vec<LongFile>, threads: usize, most: usize) {
        let share = self.share(threads).min(most);
        while held.len() < share
            && !held.last().is_some_and(LongFile::is_subtree)
            && !self.is_better_alone(held, threads)
            && let Some(file) = (self.handed_over.pop()).or_else(|| self.next_waiting())
        {
            held.push(file);
        }
    }

    fn share(&self, threads: usize) -> usize {
        self.unfinished.div_ceil(threads as u64).try_into().unwrap_or(usize::MAX)
    }

    fn next_waiting(&mut self) -> Option<LongFile> {
        let mut file = self.begun.take().or_else(|| Some(self.waiting.pop_first()?.1))?;
        self.begun = file.split_off_rest();
        self.waiting_bytes -= u128::from(file.size);
        Some(file)
    }

    /// Whether `held` is one huge file that will outlast all that waits. Lanes would only slow it,
    /// and the other threads can do the rest.
    fn is_better_alone(&self, held: &[LongFile], threads: usize) -> bool {
        let [file @ LongFile { extent: Extent::Whole { .. }, .. }] = held else { return false };
        let meanwhile = u128::from(file.remaining()) * LANE_GAIN * (threads as u128 - 1);
        let next_size = self.waiting.first_key_value().map_or(0, |(_, next)| next.size);
        file.remaining() >= HUGE.max(next_size.saturating_mul(4)) && meanwhile > self.waiting_bytes
    }

    /// Takes back what `held` has beyond an even share among `threads`.
    pub(crate) fn hand_over_excess(&mut self, held: &mut Vec<LongFile>, threads: usize) {
        let share = self.share(threads);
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
    use crate::summer::Recipe;
    use crate::sys::Links;
    use std::sync::Arc;

    fn backlog_of(sizes: &[u64]) -> Backlog {
        let mut backlog = Backlog::default();
        for (index, &size) in (0..).zip(sizes) {
            backlog.push(LongFile {
                index,
                extent: Extent::Whole { path: "".into(), links: Links::Follow },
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
