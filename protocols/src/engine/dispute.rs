//! Telling an engine's blunder from its following another school of the rules.

use super::spec::is_hachu;
use super::transcript::Transcript;
use crate::turn::Failure;
use funjin_env::inspect::InspectKind;
use funjin_env::{Action, Episode, Game, Position};
use funjin_records::Forfeit;
use toml::Table;

/// What to make of a move that our rules refuse.
pub(super) fn judge(transcript: &Transcript, own_name: &str, text: &str, error: &funjin_env::Error) -> Failure {
    let position = transcript.episode.position();
    let cause = format!("move {}, {error}", transcript.moves.len() + 1);
    if is_legal_leniently(position, text) {
        Failure::Disputed(format!("{cause}; other versions of the rules allow it"))
    } else if has_left_a_piece_dead(transcript) {
        Failure::Disputed(format!("{cause}; it may have promoted a piece that was left dead"))
    } else if is_hachu(own_name) && is_far_ahead(position) {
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

/// Whether the move is legal without the rules on which sources differ. The position is set up
/// without its history, which lifts any ban on repetition.
fn is_legal_leniently(position: &Position, text: &str) -> bool {
    let Some(game) = lenient_game(position.game()) else {
        return false;
    };
    let Ok(position) = Position::from_pieces(&game, position.pieces(), position.side_to_move()) else {
        return false;
    };
    Episode::new(position).parse_move(text).is_ok()
}

/// The game without its rules on trading lions, and without limits on promoting within the zone.
fn lenient_game(game: &Game) -> Option<Game> {
    let mut definition: Table = game.definition().parse().ok()?;
    definition.remove("lions");

    let promotion = definition.get_mut("promotion")?.as_table_mut()?;
    promotion.remove("waits");
    if let Some(when) = promotion.get_mut("when")
        && when.as_str() == Some("zone-entry")
    {
        *when = "zone".into();
    }
    Game::from_definition(&definition.to_string()).ok()
}

/// HaChu promotes a piece that could never move again even when told not to, and from then on has
/// another board than ours.
fn has_left_a_piece_dead(transcript: &Transcript) -> bool {
    let mut episode = Episode::new(transcript.start.clone());
    for &action in &transcript.moves {
        if declines_where_dead(episode.position(), action) {
            return true;
        }
        if episode.play(action).is_err() {
            break;
        }
    }
    false
}

fn declines_where_dead(position: &Position, action: Action) -> bool {
    let game = position.game();
    let Some(route) = game.route(action) else {
        return false;
    };
    let kind = &game.kinds()[position.cells()[route.from()].kind()];
    let ranks_from_far_edge = route.to() / game.files();
    !route.promotes() && kind.promotes_to().is_some() && ranks_from_far_edge < kind.dead_ranks()
}
