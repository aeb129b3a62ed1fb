//! Loops that are written out in full, so that table look-ups and rotations become constants.

/// Runs `$body` for each `$i` in `0..$count`, or in a list.
macro_rules! unroll {
    ($i:ident in 0..2 $body:block) => { unroll!($i in [0 1] $body) };
    ($i:ident in 0..4 $body:block) => { unroll!($i in [0 1 2 3] $body) };
    ($i:ident in 0..8 $body:block) => { unroll!($i in [0 1 2 3 4 5 6 7] $body) };
    ($i:ident in 0..16 $body:block) => {
        unroll!($i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] $body)
    };
    ($i:ident in 0..20 $body:block) => {
        unroll!($i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19] $body)
    };
    ($i:ident in [$($n:literal)*] $body:block) => {{
        #[cfg(unrolled)]
        { $({ let $i: usize = $n; $body })* }
        #[cfg(not(unrolled))]
        for $i in [$($n),*] { let $i: usize = $i; $body }
    }};
}
pub(crate) use unroll;
