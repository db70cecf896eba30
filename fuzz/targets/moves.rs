//! Move text, after a position on the first line. A refused move is passed over, so that play goes on.
#![no_main]

use funjin_env::{Episode, Position};
use funjin_fuzz::{check_episode, game_and_rest};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (game, text) = game_and_rest(input);
    let text = String::from_utf8_lossy(text);
    let (start, moves) = text.split_once('\n').unwrap_or(("", &text));
    let mut episode = Episode::new(Position::parse(game, start).unwrap_or_else(|_| game.start()));
    for word in moves.split(' ') {
        let before = episode.position().key();
        if episode.play_text(word).is_err() {
            assert_eq!(episode.position().key(), before);
        }
    }
    check_episode(&episode);
});
