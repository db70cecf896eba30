//! One game between two players, under our rules.

use crate::player::Kind;
use crate::{Forfeit, Opening, Outcome, Participant, Player, Record};
use funjin_env::{Ending, Episode, Position, Side};
use funjin_protocols::{Failure, TIME_MARGIN, Turn};
use funjin_records::{Error, Result};
use std::sync::atomic::AtomicBool;

/// The conditions of a game.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Referee {
    /// The ply cap, counting the opening's moves; `None` for the game's own.
    pub max_plies: Option<u32>,
    /// Whether a game at the cap goes to a side with 1.25 times the other's material.
    pub adjudicate: bool,
    /// Whether the record keeps the networks' search targets.
    pub keep_targets: bool,
}

impl Referee {
    /// Plays one game between Black and White. `None` if `stop` was set before it ended.
    pub fn play(
        &self,
        players: [&Player; 2],
        opening: &Opening,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Option<Record>> {
        let game = opening.start.game();
        if let Some(other) = players.iter().find(|player| player.game() != game) {
            return Err(Error::Request(format!(
                "{} plays {}, not {game}",
                other.name(),
                other.game()
            )));
        }
        let mut record = Record::new(opening.start.clone());
        record.max_plies = Some(self.max_plies.unwrap_or(game.max_plies()));
        record.players = players.map(|player| {
            let mut participant = Participant::named(player.name());
            participant.id = player.id();
            participant
        });
        record.moves.clone_from(&opening.moves);
        record.opening_plies = opening.moves.len() as u32;
        let mut episode = record.replay()?;
        let mut movers = [players[0].mover(seed), players[1].mover(!seed)];
        let mut clocks = players.map(|player| player.limits.clock);
        let outcome = loop {
            if let Some(Ending::Won { winner, by }) = episode.ending()
                && let loser = players[winner.opponent().index()]
                && matches!(&loser.kind, Kind::Engine(engine) if engine.disputes(by))
            {
                record.note = Some(format!(
                    "{}: it lost by a rule on repetition that it does not know",
                    loser.name()
                ));
                break Outcome::Disputed;
            }
            if let Some(ending) = episode.ending() {
                break self.judge(ending, &episode);
            }
            let (side, winner) = (episode.side_to_move(), episode.side_to_move().opponent());
            let choice = movers[side.index()].take_turn(&Turn {
                episode: &episode,
                history: Some((&record.start, &record.moves)),
                clocks: [clocks[side.index()], clocks[winner.index()]],
                stop,
            });
            let thought = movers[side.index()].thinking_time();
            record.players[side.index()].seconds += thought.as_secs_f64();
            let choice = choice.and_then(|choice| match &mut clocks[side.index()] {
                Some(clock) if thought > clock.left + TIME_MARGIN => Err(Failure::Forfeit(
                    Forfeit::Time,
                    format!("it took {thought:.2?} with {:.2?} left", clock.left),
                )),
                Some(clock) => {
                    clock.left = clock.left.saturating_sub(thought) + clock.increment;
                    Ok(choice)
                }
                None => Ok(choice),
            });
            let (outcome, cause) = match choice {
                Ok(choice) => {
                    episode.play(choice.action)?;
                    record.push(choice.action, choice.target.filter(|_| self.keep_targets));
                    continue;
                }
                Err(Failure::Resigned) => break Outcome::Resigned { winner },
                Err(Failure::Forfeit(by, cause)) => (Outcome::Forfeited { winner, by }, cause),
                Err(Failure::Disputed(cause)) => (Outcome::Disputed, cause),
                Err(Failure::Stopped) => return Ok(None),
                Err(Failure::Error(error)) => return Err(error),
            };
            record.note = Some(format!("{}: {cause}", players[side.index()].name()));
            break outcome;
        };
        record.outcome = Some(outcome);
        Ok(Some(record))
    }

    fn judge(&self, ending: Ending, episode: &Episode) -> Outcome {
        let ahead = clearly_ahead(episode.position()).filter(|_| self.adjudicate && ending == Ending::Truncated);
        ahead.map_or(Outcome::Rules(ending), Outcome::Adjudicated)
    }
}

fn clearly_ahead(position: &Position) -> Option<Side> {
    let material = |side| u64::from(position.material(side));
    Side::BOTH
        .into_iter()
        .find(|&side| material(side) > 0 && 4 * material(side) >= 5 * material(side.opponent()))
}
