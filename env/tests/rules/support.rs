//! Ways to set a test up that read like a diagram.

use funjin_env::{Episode, Game, Piece, Position, Side};

/// A rule set's name or a path from this folder, then any named options: `chu pawn-waits`.
pub fn game(words: &str) -> Game {
    let words: Vec<&str> = words.split(' ').collect();
    let path = format!("{}/tests/rules/{}", env!("CARGO_MANIFEST_DIR"), words[0]);
    Game::load_with_rules(if words[0].ends_with(".toml") { &path } else { words[0] }, &words[1..]).unwrap()
}

pub const SHO: &str = "../../../examples/sho.toml";

/// Black to move, with pieces such as `K 7l, k 6a`.
pub fn position(game: &Game, pieces: &str) -> Position {
    let place = |words: &str| {
        let (id, square) = words.split_once(' ').unwrap();
        let side = if id.contains(char::is_uppercase) {
            Side::Black
        } else {
            Side::White
        };
        let kind = game.kind_index(id).unwrap();
        (game.parse_square(square).unwrap(), Piece { side, kind })
    };
    Position::from_pieces(game, pieces.split(", ").map(place), Side::Black).unwrap()
}

pub fn with(rules: &str, pieces: &str) -> Episode {
    Episode::new(position(&game(rules), pieces))
}

pub trait Play: Sized {
    /// Plays moves, each of which must be legal.
    fn after(self, moves: &str) -> Self;
    fn allows(&self, text: &str) -> bool;
    fn refusal(&self, text: &str) -> String;
    /// Such as `b royals-lost`, or `on`.
    fn outcome(&self) -> String;
    /// The piece on a square as position text has it, or `.`.
    fn piece(&self, square: &str) -> String;
}

impl Play for Episode {
    fn after(mut self, moves: &str) -> Episode {
        for text in moves.split_whitespace() {
            self.play_text(text)
                .unwrap_or_else(|error| panic!("{error}, in {self:?}"));
        }
        self
    }

    fn allows(&self, text: &str) -> bool {
        self.parse_move(text).is_ok()
    }

    fn refusal(&self, text: &str) -> String {
        self.parse_move(text).expect_err(text).to_string()
    }

    fn outcome(&self) -> String {
        self.ending()
            .map_or("on".into(), |ending| format!("{} {}", ending.result(), ending.reason()))
    }

    fn piece(&self, square: &str) -> String {
        let piece = self.position().piece_at(self.game().parse_square(square).unwrap());
        piece.map_or(".".into(), |piece| self.game().piece_text(piece))
    }
}

#[track_caller]
pub fn assert_mentions(message: &str, words: &str) {
    assert!(message.contains(words), "`{words}` is not in: {message}");
}
