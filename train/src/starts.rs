//! Where self-play games begin.
//!
//! A whole game of the big variants ends once in thousands of plies, and bootstrapping only spreads
//! what endings teach. Sparse random positions end sooner, and their uneven armies show what each
//! piece is worth.

use crate::config::SelfPlayConfig;
use crate::error::Result;
use funjin_arena::read_openings;
use funjin_env::inspect::{InspectKind, InspectPosition};
use funjin_env::{Episode, Game, Piece, Position, Side, Square};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use std::path::Path;

const ATTEMPTS: usize = 100;
const PROMOTED_SHARE: f64 = 0.15;
/// The least chance that each royal but the first is there too; in a large army it is likelier.
const SPARE_ROYAL_SHARE: f64 = 0.25;
/// How far one side's number of pieces may be from the size drawn for both.
const UNEVENNESS: f64 = 0.3;

/// The positions that replace the usual start, as text.
pub(crate) fn read(game: &Game, config: &SelfPlayConfig) -> Result<Vec<String>> {
    if config.starts.is_empty() {
        return Ok(Vec::new());
    }
    let mut positions = Vec::new();
    for opening in read_openings(Path::new(&config.starts), game)? {
        let mut episode = Episode::new(opening.start);
        for action in opening.moves {
            episode.play(action)?;
        }
        positions.push(episode.position().to_string());
    }
    Ok(positions)
}

/// One of the `given` starts, or the usual one, or now and then a sparse position.
pub(crate) fn choose(game: &Game, given: &[String], config: &SelfPlayConfig, rng: &mut impl Rng) -> Result<Position> {
    if rng.random_bool(config.endgame_share) {
        return Ok(sparse_position(game, config, rng));
    }
    match given.choose(rng) {
        Some(text) => Ok(Position::parse(game, text)?),
        None => Ok(game.start()),
    }
}

fn sparse_position(game: &Game, config: &SelfPlayConfig, rng: &mut impl Rng) -> Position {
    let start = game.start();
    for _ in 0..ATTEMPTS {
        if let Some(position) = random_endgame(&start, config.endgame_pieces, rng)
            && is_fair(&position)
        {
            return position;
        }
    }
    start
}

fn is_fair(position: &Position) -> bool {
    let is_safe = |side| !position.royals_in_danger(side);
    Side::BOTH.into_iter().all(is_safe) && Episode::new(position.clone()).ending().is_none()
}

/// Part of each army, some pieces at home and the others anywhere. `None` if it cannot arise.
fn random_endgame(start: &Position, max_pieces: u32, rng: &mut impl Rng) -> Option<Position> {
    let game = start.game();
    // Even in the logarithm: tiny endings teach how to win, and larger ones what leads there.
    let size = 2.0 * (f64::from(max_pieces) / 2.0).powf(rng.random());
    let home_share = rng.random::<f64>();

    let mut board: Vec<Option<Piece>> = vec![None; game.squares()];
    for side in Side::BOTH {
        for (home, mut piece) in part_of_army(start, side, size, max_pieces, rng) {
            let kind = &game.kinds()[piece.kind];
            if let Some(promoted) = kind.promotes_to()
                && !kind.is_royal()
                && rng.random_bool(PROMOTED_SHARE)
            {
                piece.kind = promoted;
            }
            let mut square = if rng.random_bool(home_share) {
                home.index()
            } else {
                rng.random_range(0..board.len())
            };
            while board[square].is_some() {
                square = rng.random_range(0..board.len());
            }
            board[square] = Some(piece);
        }
    }

    let squares = (0..).map(Square).zip(board);
    let pieces = squares.filter_map(|(square, piece)| Some((square, piece?)));
    let mover = Side::BOTH[rng.random_range(0..2usize)];
    Position::from_pieces(game, pieces, mover).ok()
}

/// About `size` of a side's pieces, a royal among them, each with its home square.
fn part_of_army(start: &Position, side: Side, size: f64, max_pieces: u32, rng: &mut impl Rng) -> Vec<(Square, Piece)> {
    let kinds = start.game().kinds();
    let mut army: Vec<(Square, Piece)> = start.pieces().filter(|(_, piece)| piece.side == side).collect();
    army.shuffle(rng);
    let (mut royals, others): (Vec<_>, Vec<_>) = army.into_iter().partition(|(_, piece)| kinds[piece.kind].is_royal());

    // An Emperor can nearly always flee, so it is the last choice for the one sure royal.
    royals.sort_by_key(|(_, piece)| kinds[piece.kind].is_emperor());
    let spares = royals.split_off(1);
    let spare_share = (size / (others.len() + 1) as f64).sqrt().clamp(SPARE_ROYAL_SHARE, 1.0);
    royals.extend(spares.into_iter().filter(|_| rng.random_bool(spare_share)));

    let uneven_size = size * (1.0 + rng.random_range(-UNEVENNESS..UNEVENNESS));
    let count = uneven_size.round().clamp(2.0, max_pieces.into());
    royals.into_iter().chain(others).take(count as usize).collect()
}
