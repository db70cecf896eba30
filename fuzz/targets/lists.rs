//! Lists of moves and positions in any notation, and PGN.
#![no_main]

use funjin_fuzz::{check_records, game_and_rest};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (game, bytes) = game_and_rest(input);
    check_records(bytes, game);
});
