//! Game files.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| funjin_fuzz::check_definition(text));
