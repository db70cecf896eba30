//! The entries of `evaluation.opponents`.

use crate::config::Config;
use crate::error::{Error, Result};
use funjin_arena::Player;
use funjin_env::Game;
use funjin_support::excerpt;

/// The network of the evaluation before.
pub(super) const PREVIOUS: &str = "previous";
const GAMES_KEY: &str = "games=";

pub(super) struct Opponent {
    /// `None` for [`PREVIOUS`].
    pub player: Option<Player>,
    pub most_games: u32,
}

impl Opponent {
    fn parse(entry: &str, game: &Game, config: &Config) -> std::result::Result<Opponent, String> {
        let (spelling, most_games) = split_games(entry)?;
        if spelling.eq_ignore_ascii_case(PREVIOUS) {
            return Ok(Opponent {
                player: None,
                most_games,
            });
        }
        let player = Player::parse(spelling, game, config.seed).map_err(|error| error.to_string())?;
        let player = player.with_default_effort(config.evaluation.simulations, config.search.mate_nodes);
        Ok(Opponent {
            player: Some(player),
            most_games,
        })
    }

    pub fn name(&self) -> &str {
        self.player.as_ref().map_or(PREVIOUS, Player::name)
    }
}

/// An entry's player, and the most games against it.
fn split_games(entry: &str) -> std::result::Result<(&str, u32), String> {
    let Some((spelling, last_key)) = entry.rsplit_once(',') else {
        return Ok((entry.trim(), u32::MAX));
    };
    match last_key.trim().strip_prefix(GAMES_KEY).map(str::parse) {
        None => Ok((entry.trim(), u32::MAX)),
        Some(Ok(games @ 2..)) => Ok((spelling.trim(), games)),
        Some(_) => Err(format!("`{}` must be a whole number from 2", excerpt(last_key))),
    }
}

/// They are loaded once, so that a run folder among them stands for one checkpoint while this process lasts.
pub(crate) struct Opponents(pub(super) Vec<Opponent>);

impl Opponents {
    pub fn load(game: &Game, config: &Config) -> Result<Opponents> {
        let refuse = |cause: String| Error::Config(format!("`evaluation.opponents`: {cause}"));
        let mut opponents: Vec<Opponent> = Vec::new();
        for entry in &config.evaluation.opponents {
            let opponent = Opponent::parse(entry, game, config).map_err(refuse)?;
            if opponents.iter().any(|other| other.name() == opponent.name()) {
                let name = excerpt(opponent.name());
                return Err(refuse(format!("two are called `{name}`; give one a `name=`")));
            }
            opponents.push(opponent);
        }
        Ok(Opponents(opponents))
    }

    pub fn include_previous(&self) -> bool {
        self.0.iter().any(|opponent| opponent.player.is_none())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(Opponent::name)
    }
}
