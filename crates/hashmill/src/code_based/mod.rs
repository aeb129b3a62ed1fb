//! Hashes whose compression is a sum of columns of a fixed matrix: FSB, and its successor RFSB.

#[cfg(feature = "fsb")]
pub(crate) mod fsb;
mod limbs;
#[cfg(feature = "rfsb")]
pub mod rfsb;
