//! The library's tests. They loop over the catalog, so they find new algorithms and kernels.

mod interface;
mod kernels;
mod known_answers;
mod many;
mod support;
