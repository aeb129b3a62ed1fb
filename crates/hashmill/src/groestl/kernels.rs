//! The kernels for each size of state.

use super::Technique;
use super::reference::Reference;
use crate::cpu::*;
use crate::engine::{KernelRow, KernelTable, kernel};

macro_rules! row {
    ($name:literal, $token:ty, $technique:ty, cost: $cost:expr) => {
        KernelRow {
            constant_time: <$technique>::CONSTANT_TIME,
            output: Some(|states| {
                let token = <$token>::require();
                token.run(#[inline(always)] move || <$technique>::output(token.into(), states))
            }),
            ..kernel!($name, $token, lanes: <$technique>::LANES, cost: $cost, <$technique>::compress)
        }
    };
}

pub(super) static FOR_SHORT: KernelTable =
    KernelTable::new(&[row!("reference", Portable, Reference<8>, cost: 9000)]);

pub(super) static FOR_LONG: KernelTable =
    KernelTable::new(&[row!("reference", Portable, Reference<16>, cost: 25000)]);
