//! The `hashmill` command, run as a user runs it.

#![cfg(unix)]

mod coreutils;
mod drop_in;
mod failures;
mod options;
mod pipes;
mod sandbox;
mod trees;
mod writing;
