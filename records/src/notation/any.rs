//! Reading a move or a position in whichever notation it has. Their shapes tell them apart.

use super::path::at_ply;
use super::san::SanMove;
use super::western::WesternMove;
use super::xboard::read_xboard_position;
use funjin_env::{Action, Episode, Error, Game, Position, Result, Side};
use funjin_support::excerpt;

const PASSES: [&str; 3] = ["pass", "--", "@@@@"];

/// The family of notations that a move is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// With squares such as `7i`: canonical text, USI and Western notation.
    Shogi,
    /// With squares such as `f4`, as XBoard has them.
    Algebraic,
}

impl Spelling {
    /// `None` if the word is not shaped like a move.
    pub fn of(word: &str) -> Option<Spelling> {
        let word = without_annotation(word);
        if is_pass(word) || WesternMove::parse(word).is_some() {
            Some(Spelling::Shogi)
        } else if SanMove::parse(word).is_some() {
            Some(Spelling::Algebraic)
        } else {
            None
        }
    }
}

/// The legal action that a word stands for.
pub(crate) fn read_move(episode: &Episode, word: &str) -> Result<Action> {
    let bare = without_annotation(word);
    let canonical_error = match episode.parse_move(if is_pass(bare) { "pass" } else { bare }) {
        Ok(action) => return Ok(action),
        Err(error) => error,
    };

    let resolved = if let Some(western) = WesternMove::parse(bare) {
        western.resolve(episode)
    } else if let Some(san) = SanMove::parse(bare) {
        san.resolve(episode)
    } else if is_pass(bare) || bare.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(canonical_error);
    } else {
        Err("this is no move: expected one such as `7i7h`, `P-7h` or XBoard's `f5`".into())
    };
    resolved.map_err(|reason| Error::Move {
        text: excerpt(word),
        reason,
    })
}

fn without_annotation(word: &str) -> &str {
    word.trim_end_matches(['!', '?', '.'])
}

fn is_pass(word: &str) -> bool {
    PASSES.iter().any(|pass| word.eq_ignore_ascii_case(pass))
}

/// Reads our position text, or XBoard's FEN, which ends in two counters and calls the first player `w`.
pub(crate) fn read_position(game: &Game, text: &str) -> Result<Position> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    let [board, side @ ("w" | "b"), .., quiet_plies, move_number] = fields[..] else {
        return Position::parse(game, text);
    };
    let [Ok(_), Ok(move_number)] = [quiet_plies, move_number].map(str::parse::<u32>) else {
        return Position::parse(game, text);
    };

    let position = read_xboard_position(game, &format!("{board} {side}"))?;
    let plies_before = 2 * u64::from(move_number.saturating_sub(1));
    let is_reply = position.side_to_move() == Side::White;
    at_ply(&position, plies_before + 1 + u64::from(is_reply))
}
