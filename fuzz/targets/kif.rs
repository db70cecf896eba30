//! Chu KIF, in any encoding.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| funjin_fuzz::check_records(input, &funjin_fuzz::GAMES[0]));
