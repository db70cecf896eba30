//! What the fuzz targets share: the games, and the checks on whatever a parser accepts.

use funjin_arena::{Analyst, Player};
use funjin_env::{Episode, Game, MoveList, Position};
use funjin_records::{Record, read_records_from};
use std::io::Cursor;
use std::path::Path;
use std::sync::LazyLock;

/// Play may go on beyond the greatest ply that position text takes.
const MAX_PLY: u32 = 1_000_000_000;

/// Between them they have both notations, the lion mark, armed pieces and every power.
pub static GAMES: LazyLock<[Game; 4]> = LazyLock::new(|| {
    [
        Game::load("chu"),
        Game::load_with_rules("chu", &["promotion=armed", "counter-strike=any"]),
        Game::load("dai"),
        Game::from_definition(include_str!("../../env/tests/rules/games/mixed.toml")),
    ]
    .map(Result::unwrap)
});

/// The game that an input's first byte chooses, and the rest of it.
pub fn game_and_rest(input: &[u8]) -> (&'static Game, &[u8]) {
    let (first, rest) = input.split_first().unwrap_or((&0, &[]));
    (&GAMES[usize::from(*first) % GAMES.len()], rest)
}

/// The position reads back from its text, and some of its moves can be spelled, played and taken back.
pub fn check_episode(episode: &Episode) {
    let position = episode.position();
    if position.ply() <= MAX_PLY {
        assert_eq!(
            Position::parse(episode.game(), &position.to_string()).as_ref(),
            Ok(position)
        );
    }

    let mut timeline = episode.timeline().clone();
    let actions = episode.legal_actions();
    for &action in actions.iter().step_by(1 + actions.len() / 8) {
        assert_eq!(episode.parse_move(&position.move_text(action)), Ok(action));
        timeline.push(action);
        timeline.ending(&mut MoveList::new());
        timeline.pop();
    }
    assert_eq!(timeline.position(), position);
}

/// A game that loads reads back from its definition, and can be drawn and played.
pub fn check_definition(text: &str) {
    let Ok(game) = Game::from_definition(text) else { return };
    assert_eq!(Game::from_definition(&game.definition()).as_ref(), Ok(&game));
    for kind in game.kinds() {
        assert!(game.move_diagram(kind).contains('@'));
    }
    if let Some((option, _)) = game.options().next() {
        drop(game.with_rules(&[option.replace("=N", "=3")]));
    }

    let mut episode = Episode::new(game.start());
    for ply in 0..12 {
        let actions = episode.legal_actions();
        let Some(index) = (7 * ply + text.len()).checked_rem(actions.len()) else {
            break;
        };
        episode.play(actions[index]).unwrap();
    }
    assert_eq!(episode.planes().shape(), game.plane_shape());
    check_episode(&episode);
}

fn read(bytes: &[u8], game: &Game) -> Vec<funjin_records::Result<Record>> {
    match read_records_from(Path::new("input"), Cursor::new(bytes.to_vec()), game) {
        Ok(records) => records.collect(),
        Err(error) => vec![Err(error)],
    }
}

/// Each game that a file holds reads back from every format in which it can be written.
pub fn check_records(bytes: &[u8], game: &Game) {
    for record in read(bytes, game).into_iter().flatten() {
        let mut texts = vec![record.to_json().unwrap(), record.to_move_list().unwrap()];
        texts.extend(record.to_kif());
        for text in texts {
            let again = read(text.as_bytes(), record.game()).remove(0);
            let again = again.unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(again.start.to_string(), record.start.to_string(), "{text}");
            assert_eq!(again.moves, record.moves, "{text}");
        }
    }
}

/// One that answers at once, whatever limit it is given.
pub fn analyst(game: &Game) -> Analyst {
    Analyst::new(&Player::parse("random", game, 0).unwrap(), 1, 0).unwrap()
}
