//! Packed positions, in memory and as stored.

use crate::support::{Play, assert_mentions, game, position, with};
use funjin_env::{Game, PackedPosition, Timeline};

fn stored(packed: &PackedPosition) -> PackedPosition {
    serde_json::from_value(serde_json::to_value(packed).unwrap()).unwrap()
}

#[track_caller]
fn assert_refused(game: &Game, packed: &PackedPosition) {
    let mut timeline = Timeline::new(game.start());
    assert_mentions(&timeline.unpack(packed).unwrap_err().to_string(), "another game");
    assert_eq!(*timeline.position(), game.start());
}

#[test]
fn a_position_comes_back_in_its_own_game() {
    let marked = with("chu", "K 12l, k 1a, R 6h, n 6f, p 11b").after("6h6f");
    let packed = marked.position().pack();
    assert_eq!(stored(&packed), packed);
    for copy in [stored(&packed), packed] {
        let mut timeline = Timeline::new(game("chu").start());
        timeline.unpack(&copy).unwrap();
        assert_eq!(timeline.position(), marked.position());
    }
}

#[test]
fn the_stored_form_is_the_board_the_side_and_the_mark() {
    let tiny = Game::from_definition("files = 2\nranks = 3\nsetup = ['K .']\npieces.K.royal = true").unwrap();
    let json = serde_json::to_string(&tiny.start().pack()).unwrap();
    assert_eq!(json, r#"{"words":[18,1,0],"side":"b","mark":null}"#);
}

#[test]
fn a_position_of_any_other_game_is_refused() {
    let games: Vec<Game> = Game::names().map(game).collect();
    for own in &games {
        let packed = position(own, "B 9h, p 9c").pack();
        for other in games.iter().filter(|&other| other != own) {
            assert_refused(other, &packed);
            if other.squares() != own.squares() {
                assert_refused(other, &stored(&packed));
            }
        }
    }
}

#[test]
fn a_stored_position_with_a_mark_or_a_piece_that_the_game_lacks_is_refused() {
    let by_lion = with("chu counter-strike=any", "K 12l, k 1a, N 7g, n 7f, p 11b").after("7g7f");
    let armed = with("chu promotion=armed", "K 12l, k 1a, R* 7c");
    for episode in [by_lion, armed] {
        assert_refused(&game("chu"), &stored(&episode.position().pack()));
    }
}
