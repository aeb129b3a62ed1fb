//! Long files, a piece of each at a time.

use crate::limits::{GAP, LANE_PIECE, PIECE};
use crate::long_file::{Extent, LongFile, State};
use crate::reader::Piece;
use crate::split::{PartSum, Split};
use crate::summer::{Summer, Sums};
use crate::window::Outcome;
use crate::worker::Worker;
use std::io;

impl Worker<'_, '_> {
    /// Reads one piece of each long file in hand, and hashes the pieces side by side.
    pub(crate) fn round(&mut self) {
        let share = self.board.limits.buffer / self.hand.held.len();
        let most = if self.hand.held.len() == 1 { PIECE } else { LANE_PIECE };
        let piece_len = most.min(1 << share.ilog2());
        let pieces = self.read_pieces(piece_len);

        let rooms = self.hand.held.iter_mut().zip(self.buffer.bytes().chunks(piece_len + GAP));
        Summer::update_many(rooms.zip(&pieces).filter_map(|((file, room), piece)| {
            let data = &room[..piece.as_ref().ok()?.len];
            match &mut file.started.as_mut()?.state {
                State::Sums(summer) => return Some((summer, data)),
                State::Subtree(subtree) => subtree.update(data),
            }
            None
        }));
        self.board.count_bytes(pieces.iter().flatten().map(|piece| piece.len).sum());
        self.retire(pieces);
    }

    /// Takes what is cached first and asks for the rest, so that the disk has all requests in
    /// hand before any is waited for.
    fn read_pieces(&mut self, piece_len: usize) -> Vec<io::Result<Piece>> {
        let has_company = self.hand.held.len() > 1;
        let rooms = self.buffer.bytes().chunks_mut(piece_len + GAP);
        let begun = self.hand.held.iter_mut().zip(rooms).map(|(file, room)| {
            // Asking for a byte too many shows the end without another round.
            let ends = file.remaining() <= piece_len as u64;
            let room = &mut room[..piece_len + usize::from(ends)];
            let reader = &mut file.start(&self.files)?.reader;
            let cached = if has_company { reader.read_cached(room)? } else { Piece::NOTHING };
            Ok((reader, room, cached))
        });
        let begun: Vec<io::Result<_>> = begun.collect();
        let complete = begun.into_iter().map(|begun| {
            let (reader, room, cached) = begun?;
            reader.fill_after(cached, room)
        });
        complete.collect()
    }

    /// Finishes the files whose piece was their last, or failed.
    fn retire(&mut self, pieces: Vec<io::Result<Piece>>) {
        let count = self.hand.held.len();
        let held = std::mem::replace(&mut self.hand.held, Vec::with_capacity(count));
        let (mut ended, mut summers) = (Vec::new(), Vec::new());
        for (mut file, piece) in held.into_iter().zip(pieces) {
            if let Ok(Piece { is_last: false, .. }) = piece {
                self.hand.held.push(file);
                continue;
            }
            match (piece, file.started.take().map(|started| started.state), &file.extent) {
                (Err(error), ..) => self.settle(file, Err(error)),
                (_, Some(State::Sums(summer)), _) => {
                    ended.push(file);
                    summers.push(summer);
                }
                (_, Some(State::Subtree(subtree)), Extent::Part { split, number }) => {
                    self.settle_part(file.index, split, *number, Ok(PartSum::Subtree(subtree)));
                }
                _ => unreachable!("a file that was read has started, and only parts are subtrees"),
            }
        }
        self.hand.finished_long += count - self.hand.held.len();
        for (file, sums) in ended.into_iter().zip(Summer::finish_many(summers)) {
            self.settle(file, sums);
        }
    }

    fn settle(&mut self, file: LongFile, sums: io::Result<Sums>) {
        match file.extent {
            Extent::Whole { path, .. } => self.hand.finish(file.index, path, Outcome::Read(sums)),
            Extent::Part { split, number } => {
                let sum = sums.map(|sums| PartSum::Digest(sums.checksums[0]));
                self.settle_part(file.index, &split, number, sum);
            }
        }
    }

    fn settle_part(&mut self, index: u64, split: &Split, number: u64, sum: io::Result<PartSum>) {
        if let Some(sums) = split.settle(number, sum) {
            self.hand.finish(index, split.path.clone(), Outcome::Read(sums));
        }
    }
}
