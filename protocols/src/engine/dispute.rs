//! Telling an engine's blunder from its following another school of the rules.

use super::{Transcript, is_hachu};
use crate::Failure;
use funjin_env::inspect::InspectKind;
use funjin_env::{Episode, Game, Position};
use funjin_records::Forfeit;
use toml::{Table, Value};

/// What to make of a move that our rules refuse.
pub(super) fn judge(known: &Transcript, own_name: &str, text: &str, error: &funjin_env::Error) -> Failure {
    let cause = format!("move {}, {error}", known.moves.len() + 1);
    if is_legal_leniently(known.episode.position(), text) {
        Failure::Disputed(format!("{cause}; other versions of the rules allow it"))
    } else if has_declined_at_the_edge(known) {
        Failure::Disputed(format!("{cause}; it may have promoted a piece that was left dead"))
    } else if is_hachu(own_name) && is_far_ahead(known.episode.position()) {
        Failure::Disputed(format!("{cause}; HaChu takes a lead this large for a finished game"))
    } else {
        Failure::Forfeit(Forfeit::IllegalMove, cause)
    }
}

/// In Dai a large lead passes HaChu's score for a win. It then claims the game, or plays a move
/// left over from an earlier search.
fn is_far_ahead(position: &Position) -> bool {
    let side = position.side_to_move();
    2 * position.material(side) > 3 * position.material(side.opponent())
}

/// Whether the move is legal without the rules on which sources differ: lion trading, forbidden
/// repetition, and the limits on promoting within the zone.
fn is_legal_leniently(position: &Position, text: &str) -> bool {
    let lenient_episode = || {
        let mut definition: Table = position.game().definition().parse().ok()?;
        definition.remove("lions");
        let promotion = definition.get_mut("promotion").and_then(Value::as_table_mut)?;
        promotion.remove("waits");
        if let Some(when) = promotion
            .get_mut("when")
            .filter(|when| when.as_str() == Some("zone-entry"))
        {
            *when = "zone".into();
        }
        let game = Game::from_definition(&definition.to_string()).ok()?;
        Some(Episode::new(
            Position::from_pieces(&game, position.pieces(), position.side_to_move()).ok()?,
        ))
    };
    lenient_episode().is_some_and(|episode| episode.parse_move(text).is_ok())
}

/// Whether a piece declined promotion where it can never move again. HaChu promotes such a piece
/// even when told not to, and from then on has another board than ours.
fn has_declined_at_the_edge(known: &Transcript) -> bool {
    let mut episode = Episode::new(known.start.clone());
    known.moves.iter().any(|&action| {
        let (position, game) = (episode.position(), episode.game());
        let declined = game.route(action).is_some_and(|route| {
            let kind = &game.kinds()[position.cells()[route.from()].kind()];
            !route.promotes() && kind.promotes_to().is_some() && route.to() / game.files() < kind.dead_ranks()
        });
        episode.play(action).is_ok() && declined
    })
}
