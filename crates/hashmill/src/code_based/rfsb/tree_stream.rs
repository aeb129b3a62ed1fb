//! `rfsb509-tree` as a stream. `docs/rfsb.md` defines the tree.

use super::absorber::{Absorber, Absorbing, starting_from};
use super::{Error, STATE, State};
use crate::engine::batch::Supply;
use crate::engine::{Plan, Spec};
use crate::{Digest, Sha256};

/// The message bytes in a full leaf.
pub(super) const LEAF: usize = 4096;

// No compression gives these bits, so leaves, parents and chains cannot be confused.
const LEAF_IV: State = marked(0x20);
const PARENT_IV: State = marked(0x40);

const fn marked(last: u8) -> State {
    let mut state = [0; STATE];
    state[STATE - 1] = last;
    state
}

impl Absorber<'_> {
    pub(super) fn leaf(self, data: &[u8]) -> State {
        self.absorb(LEAF_IV, data)
    }

    pub(super) fn parent(self, left: &State, right: &State) -> State {
        self.absorb(PARENT_IV, [*left, *right].as_flattened())
    }
}

/// The digest of a message of `length` bytes whose top node is `top`.
pub(super) fn digest_of_top(top: &State, length: u64) -> Digest {
    let mut filter = Sha256::new();
    [&top[..], &length.to_le_bytes(), b"rfsb509-tree"].iter().for_each(|part| filter.update(part));
    filter.finalize()
}

#[derive(Clone)]
pub(crate) struct TreeStream {
    /// Entry `h` is a full subtree of 2^h leaves, if that bit of `leaves` is set.
    subtrees: [State; (u64::BITS - LEAF.ilog2()) as usize],
    /// Full ones.
    leaves: u64,
    /// Less than a leaf.
    rest: Absorbing,
}

impl TreeStream {
    pub(crate) const fn new() -> Self {
        Self { subtrees: [[0; STATE]; _], leaves: 0, rest: starting_from(LEAF_IV) }
    }

    pub(crate) fn update(&mut self, plan: Plan, data: &[u8]) {
        self.update_by(Absorber::standard(plan), data);
    }

    pub(crate) fn finalize(&self, plan: Plan) -> Digest {
        self.finalize_by(Absorber::standard(plan))
    }

    fn length(&self) -> u64 {
        self.leaves * LEAF as u64 + self.rest.length
    }

    pub(super) fn update_by(&mut self, absorber: Absorber<'_>, mut data: &[u8]) {
        while !data.is_empty() {
            let taken;
            (taken, data) = data.split_at(data.len().min(LEAF - self.rest.length as usize));
            absorber.update(&mut self.rest, taken);
            if self.rest.length == LEAF as u64 {
                self.push(absorber, absorber.finish(&self.rest), 0);
                self.rest = starting_from(LEAF_IV);
            }
        }
    }

    /// Adds a full subtree, as a binary counter adds a power of two.
    fn push(&mut self, absorber: Absorber<'_>, mut node: State, mut height: usize) {
        self.leaves += 1 << height;
        while self.leaves >> height & 1 == 0 {
            node = absorber.parent(&self.subtrees[height], &node);
            height += 1;
        }
        self.subtrees[height] = node;
    }

    pub(super) fn join(&mut self, plan: Plan, next: &Self) -> Result<(), Error> {
        let (length, added) = (self.length(), next.length());
        let largest = (LEAF as u64) << next.heights().next_back().unwrap_or(0);
        if added == 0 {
            return Ok(());
        } else if !length.is_multiple_of(largest) || length.checked_add(added).is_none() {
            return Err(Error::Misaligned { length, multiple: largest });
        }
        for height in next.heights().rev() {
            self.push(Absorber::standard(plan), next.subtrees[height], height);
        }
        self.rest = next.rest.clone();
        Ok(())
    }

    /// Lowest first.
    fn heights(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.subtrees.len()).filter(|height| self.leaves >> height & 1 == 1)
    }

    pub(super) fn finalize_by(&self, absorber: Absorber<'_>) -> Digest {
        let last = (self.rest.length > 0 || self.leaves == 0).then(|| absorber.finish(&self.rest));
        let from_the_right =
            last.into_iter().chain(self.heights().map(|height| self.subtrees[height]));
        let top = from_the_right.reduce(|right, left| absorber.parent(&left, &right));
        digest_of_top(&top.expect("even the empty message has a leaf"), self.length())
    }
}

pub(crate) fn digest(plan: Plan, message: &[u8]) -> Digest {
    let mut stream = TreeStream::new();
    stream.update(plan, message);
    stream.finalize(plan)
}

pub(crate) fn digest_many(spec: &Spec, plan: Plan, supply: Supply<'_, '_>, out: &mut [u8]) {
    for out in out.chunks_exact_mut(spec.digest_size) {
        let mut message = [&[][..]];
        if supply(&mut message) == 0 {
            break;
        }
        out.copy_from_slice(&digest(plan, message[0]));
    }
}
