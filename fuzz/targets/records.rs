//! JSON Lines.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (game, bytes) = funjin_fuzz::game_and_rest(input);
    funjin_fuzz::check_records(bytes, game);
});
