//! Finding the move that is meant when a notation names the piece, and not its square.

use super::path::path_text;
use funjin_env::{Action, Episode, Error, Position, Square};

/// A move whose origin may be one of several squares.
pub(super) struct PartialPath {
    pub origins: Vec<Square>,
    /// The squares after the origin.
    pub legs: Vec<Square>,
    /// Whether the piece then goes back to its origin.
    pub is_igui: bool,
    pub promotes: bool,
}

impl PartialPath {
    /// The one legal move that fits. `piece` is the piece as it was written, for messages.
    pub fn resolve(&self, episode: &Episode, piece: &str) -> Result<Action, String> {
        if let Some(ending) = episode.ending() {
            return Err(format!("the game is over: {ending}"));
        }
        match self.origins[..] {
            [] => return Err(format!("{} has no such `{piece}`", episode.side_to_move())),
            [origin] => return self.played_from(episode, origin),
            _ => {}
        }

        let mut movers = self.origins.clone();
        movers.retain(|&origin| self.played_from(episode, origin).is_ok());
        // Where it matters, a promoted piece is written with `+`, and not by the name of what it moves as.
        let is_unpromoted = |&origin: &Square| !is_promoted(episode.position(), origin);
        if movers.iter().any(is_unpromoted) {
            movers.retain(is_unpromoted);
        }

        match movers[..] {
            [] => Err(format!(
                "no `{piece}` of {}'s can make this move",
                episode.side_to_move()
            )),
            [origin] => self.played_from(episode, origin),
            _ => {
                let squares: Vec<String> = movers
                    .iter()
                    .map(|&origin| episode.game().square_name(origin))
                    .collect();
                Err(format!(
                    "it is ambiguous: the pieces on {} can make it",
                    squares.join(" and ")
                ))
            }
        }
    }

    fn played_from(&self, episode: &Episode, origin: Square) -> Result<Action, String> {
        let mut squares = vec![origin];
        squares.extend(&self.legs);
        if self.is_igui {
            squares.push(origin);
        }

        let text = path_text(episode.game(), &squares, self.promotes);
        episode.parse_move(&text).map_err(|error| match error {
            Error::Move { reason, .. } => reason,
            other => other.to_string(),
        })
    }
}

/// The squares of the mover's pieces of these kinds.
pub(super) fn squares_of(position: &Position, kinds: &[usize]) -> Vec<Square> {
    let mover = position.side_to_move();
    let pieces = position
        .pieces()
        .filter(|(_, piece)| piece.side == mover && kinds.contains(&piece.kind));
    pieces.map(|(square, _)| square).collect()
}

fn is_promoted(position: &Position, square: Square) -> bool {
    let kinds = position.game().kinds();
    position
        .piece_at(square)
        .is_some_and(|piece| kinds[piece.kind].id().starts_with('+'))
}
