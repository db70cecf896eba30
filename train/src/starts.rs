//! Where self-play games begin.
//!
//! A whole game of the big variants ends once in thousands of plies, and bootstrapping only spreads
//! what endings teach. Sparse random positions end sooner, and their uneven armies show what each
//! piece is worth.

use crate::SelfPlayConfig;
use funjin_env::inspect::{InspectKind, InspectPosition};
use funjin_env::{Episode, Game, Piece, Position, Side, Square};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

const ATTEMPTS: usize = 100;
const PROMOTED_SHARE: f64 = 0.15;
/// The least chance that each royal but the first is there too; in a large army it is likelier.
const SPARE_ROYAL_SHARE: f64 = 0.25;
/// How far one side's number of pieces may be from the size drawn for both.
const UNEVENNESS: f64 = 0.3;

pub(crate) fn choose(game: &Game, config: &SelfPlayConfig, rng: &mut impl Rng) -> Position {
    let start = game.start();
    if !rng.random_bool(config.endgame_share) {
        return start;
    }
    let is_fair = |position: &Position| {
        !Side::BOTH.iter().any(|&side| position.royals_in_danger(side))
            && Episode::new(position.clone()).ending().is_none()
    };
    let found = (0..ATTEMPTS).find_map(|_| random_endgame(&start, config.endgame_pieces, rng).filter(is_fair));
    found.unwrap_or(start)
}

/// Part of each army, some pieces at home and the others anywhere. `None` if it cannot arise.
fn random_endgame(start: &Position, most_pieces: u32, rng: &mut impl Rng) -> Option<Position> {
    let game = start.game();
    // Even in the logarithm: tiny endings teach how to win, and larger ones what leads there.
    let size = 2.0 * (f64::from(most_pieces) / 2.0).powf(rng.random());
    let home_share = rng.random::<f64>();
    let mut board: Vec<Option<Piece>> = vec![None; game.squares()];
    for side in Side::BOTH {
        let mut army: Vec<(Square, Piece)> = start.pieces().filter(|(_, piece)| piece.side == side).collect();
        army.shuffle(rng);
        let (mut royals, others): (Vec<_>, Vec<_>) = army
            .into_iter()
            .partition(|(_, piece)| game.kinds()[piece.kind].is_royal());
        // An Emperor can nearly always flee, so it is the last choice for the one sure royal.
        royals.sort_by_key(|(_, piece)| game.kinds()[piece.kind].is_emperor());
        let spares = royals.split_off(1);
        let spare_share = (size / (others.len() + 1) as f64).sqrt().clamp(SPARE_ROYAL_SHARE, 1.0);
        royals.extend(spares.into_iter().filter(|_| rng.random_bool(spare_share)));
        let count = (size * (1.0 + rng.random_range(-UNEVENNESS..UNEVENNESS)))
            .round()
            .clamp(2.0, most_pieces.into());
        for (home, mut piece) in royals.into_iter().chain(others).take(count as usize) {
            let kind = &game.kinds()[piece.kind];
            if let Some(promoted) = kind
                .promotes_to()
                .filter(|_| !kind.is_royal() && rng.random_bool(PROMOTED_SHARE))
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
    let pieces = (0..)
        .zip(board)
        .filter_map(|(square, piece)| Some((Square(square), piece?)));
    Position::from_pieces(game, pieces, Side::BOTH[rng.random_range(0..2usize)]).ok()
}
