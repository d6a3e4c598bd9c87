//! Fuzzes `coldheap::fuzz::conditions`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| coldheap::fuzz::conditions(bytes));
