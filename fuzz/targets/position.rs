//! Position text.
#![no_main]

use funjin_env::{Episode, Position};
use funjin_fuzz::{check_episode, game_and_rest};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (game, text) = game_and_rest(input);
    if let Ok(position) = Position::parse(game, &String::from_utf8_lossy(text)) {
        check_episode(&Episode::new(position));
    }
});
