//! RFSB's attack costs, and its batches.

pub mod batch;
pub mod security;
