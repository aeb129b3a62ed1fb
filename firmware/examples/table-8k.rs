#![no_std]
#![no_main]

mod probe;

probe::probe!(Table8k);
