//! Long files, a piece of each at a time.

use crate::backlog::{LongFile, Started};
use crate::limits::{GAP, PIECE};
use crate::reader::{Piece, Reader};
use crate::summer::Summer;
use crate::sys::Files;
use crate::window::Outcome;
use crate::worker::Worker;
use std::io;

impl Worker<'_, '_> {
    /// Reads one piece of each long file in hand, and hashes the pieces side by side.
    pub(crate) fn round(&mut self) {
        let held = &mut self.hand.held;
        let share = self.board.limits.buffer / held.len();
        let piece_len = PIECE.min(1 << share.ilog2());
        let stride = piece_len + GAP;
        let buffer = self.buffer.bytes();
        let read = |(file, room): (&mut LongFile, &mut [u8])| {
            // Asking for a byte too many shows the end without another round.
            let ends = file.remaining() <= piece_len as u64;
            let room = &mut room[..piece_len + usize::from(ends)];
            start(file, &self.files)?.reader.fill(room)
        };
        let pieces: Vec<_> = held.iter_mut().zip(buffer.chunks_mut(stride)).map(read).collect();

        let rooms = held.iter_mut().zip(buffer.chunks(stride));
        Summer::update_many(rooms.zip(&pieces).filter_map(|((file, room), piece)| {
            let summer = &mut file.started.as_mut()?.summer;
            Some((summer, &room[..piece.as_ref().ok()?.len]))
        }));
        self.board.count_bytes(pieces.iter().flatten().map(|piece| piece.len).sum());
        self.retire(pieces);
    }

    /// Finishes the files whose piece was their last, or failed.
    fn retire(&mut self, pieces: Vec<io::Result<Piece>>) {
        let count = self.hand.held.len();
        let held = std::mem::replace(&mut self.hand.held, Vec::with_capacity(count));
        let mut ended = Vec::new();
        for (file, piece) in held.into_iter().zip(pieces) {
            match piece {
                Ok(Piece { is_last: false, .. }) => self.hand.held.push(file),
                Ok(_) => ended.push(file),
                Err(error) => self.hand.finish(file.index, file.path, Outcome::Read(Err(error))),
            }
        }
        self.hand.finished_long += count - self.hand.held.len();
        let summers = ended.iter_mut().map(|file| match file.started.take() {
            Some(started) => started.summer,
            None => unreachable!("a file that was read has started"),
        });
        for (sums, file) in Summer::finish_many(summers.collect()).zip(ended) {
            self.hand.finish(file.index, file.path, Outcome::Read(sums));
        }
    }
}

/// Opens `file` if this is its first round.
fn start<'f>(file: &'f mut LongFile, files: &Files) -> io::Result<&'f mut Started> {
    let started = match file.started.take() {
        Some(started) => started,
        None => Box::new(Started {
            reader: Reader::new(files.open(&file.path, file.links)?, Some(file.size)),
            summer: file.recipe.start(file.size),
        }),
    };
    Ok(file.started.insert(started))
}
