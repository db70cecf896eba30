//! What a GUI sends to our XBoard engine.
#![no_main]

use funjin_fuzz::{analyst, game_and_rest};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (game, commands) = game_and_rest(input);
    funjin_arena::serve_xboard(analyst(game), std::io::Cursor::new(commands.to_vec()), std::io::sink()).unwrap();
});
