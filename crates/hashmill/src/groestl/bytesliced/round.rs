//! The round, on rows in registers.

use super::arithmetic::Arithmetic;
use super::layout::{Contents, Layout};
use crate::simd::{Bytes, Halves, Register};
use crate::unroll::unroll;

/// The eight rows of a state.
pub(super) trait Rows<R>: Copy {
    const REGISTERS: usize;

    /// The register that starts with row `index`, modulo 8.
    fn row(&self, index: usize) -> R;
    fn registers(&mut self) -> &mut [R];

    /// The rows whose register `i` is `register(i)`.
    #[inline(always)]
    fn rebuilt(mut self, register: impl Fn(usize) -> R) -> Self {
        unroll!(i in 0..8 {
            if i < Self::REGISTERS {
                self.registers()[i] = register(i);
            }
        });
        self
    }

    #[inline(always)]
    fn pin(self) -> Self
    where
        R: Register,
    {
        self.rebuilt(
            #[inline(always)]
            |i| self.row(i).pin(),
        )
    }
}

impl<R: Register> Rows<R> for [R; 8] {
    const REGISTERS: usize = 8;

    #[inline(always)]
    fn row(&self, index: usize) -> R {
        self[index % 8]
    }

    #[inline(always)]
    fn registers(&mut self) -> &mut [R] {
        self
    }
}

/// Rows `i` and `i + 4` share a register.
impl<R: Halves> Rows<R> for [R; 4] {
    const REGISTERS: usize = 4;

    #[inline(always)]
    fn row(&self, index: usize) -> R {
        if index % 8 < 4 { self[index % 4] } else { self[index % 4].swap_halves() }
    }

    #[inline(always)]
    fn registers(&mut self) -> &mut [R] {
        self
    }
}

#[inline(always)]
pub(super) fn xor<R: Register, S: Rows<R>>(one: S, other: S) -> S {
    one.rebuilt(
        #[inline(always)]
        |i| one.row(i).xor(other.row(i)),
    )
}

/// Complements the bytes of Q, which `round` takes and leaves that way.
#[inline(always)]
pub(super) fn complement<R: Register>(rows: [R; 8], layout: &Layout) -> [R; 8] {
    xor(rows, [R::load(rows[0].token(), &layout.complement); 8])
}

#[inline(always)]
pub(super) fn permute<R: Bytes, A: Arithmetic<R>>(rows: [R; 8], layout: &Layout) -> [R; 8] {
    let mut rows = complement(rows, layout);
    for index in 0..layout.rounds {
        rows = round::<R, A, _>(rows, layout, index);
    }
    complement(rows, layout)
}

#[inline(always)]
pub(super) fn round<R: Bytes, A: Arithmetic<R>, S: Rows<R>>(
    rows: S,
    layout: &Layout,
    index: usize,
) -> S {
    let sums = Sums::of(substitute::<R, A, S>(rows, layout, index));
    rows.rebuilt(
        #[inline(always)]
        |i| sums.mixed_row::<R, A>(i),
    )
}

/// All of a round but MixBytes.
#[inline(always)]
pub(super) fn substitute<R: Bytes, A: Arithmetic<R>, S: Rows<R>>(
    mut rows: S,
    layout: &Layout,
    index: usize,
) -> S {
    let token = rows.row(0).token();
    let [for_p, for_q] = &layout.constants[index];
    if !matches!(layout.contents, Contents::Q) {
        rows.registers()[0] = rows.row(0).xor(R::load(token, for_p));
    }
    if matches!(layout.contents, Contents::Q | Contents::PThenQ) {
        rows.registers()[7] = rows.row(7).xor(R::load(token, for_q));
    }
    let key = R::load(token, &layout.key);
    rows.rebuilt(
        #[inline(always)]
        |i| A::substitute(rows.row(i).shuffle(R::load(token, &layout.shuffles[i])), key),
    )
}

/// The sums of rows that let MixBytes do with 48 XORs and 16 doublings.
#[derive(Clone, Copy)]
pub(super) struct Sums<S> {
    t: S,
    y: S,
}

impl<S> Sums<S> {
    #[inline(always)]
    pub(super) fn of<R: Bytes>(a: S) -> Self
    where
        S: Rows<R>,
    {
        let t = a.rebuilt(
            #[inline(always)]
            |i| a.row(i).xor(a.row(i + 1)),
        );
        let y = a.rebuilt(
            #[inline(always)]
            |i| t.row(i).xor3(t.row(i + 2), a.row(i + 6)),
        );
        Self { t, y }
    }

    #[inline(always)]
    pub(super) fn pin<R: Bytes>(self) -> Self
    where
        S: Rows<R>,
    {
        Self { t: self.t.pin(), y: self.y.pin() }
    }

    #[inline(always)]
    pub(super) fn mixed_row<R: Bytes, A: Arithmetic<R>>(&self, i: usize) -> R
    where
        S: Rows<R>,
    {
        let Self { t, y } = self;
        A::combine(t.row(i + 3).xor(t.row(i + 6)), y.row(i + 7), y.row(i + 4))
    }
}
