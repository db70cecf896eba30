//! A player asked for its reasons as well as its move.

use crate::player::Player;
use funjin_env::Episode;
use funjin_protocols::EngineProfile;
use funjin_records::{Error, Result};
use funjin_search::{Analysis, Control, Purpose, Searcher};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::io::{self, Read, Write};

/// A built-in player or a network, asked for its reasons as well as its move.
///
/// ```
/// use funjin_arena::{Analyst, Player};
/// use funjin_env::{Episode, Game};
///
/// let game = Game::load("chu")?;
/// let episode = Episode::parse(&game, "k10p/12/12/12/12/12/12/12/12/12/12/R10K b - 1")?;
/// let player = Player::parse("material,depth=2", &game, 0)?;
/// let analysis = Analyst::new(&player, 3, 0)?.analyze(&episode).unwrap();
/// assert_eq!(analysis.lines.len(), 3);
/// assert_eq!(analysis.lines[0].plies_to_mate(), Some(1));
/// # Ok::<(), funjin_arena::Error>(())
/// ```
pub struct Analyst {
    searcher: Box<dyn Searcher>,
    profile: EngineProfile,
}

impl Analyst {
    /// An analyst that gives up to `lines` variations. An outside engine cannot be one.
    pub fn new(player: &Player, lines: usize, seed: u64) -> Result<Analyst> {
        // A seed gives the analysis that it always has, for which a network's was drawn from it.
        let seed = match player.network() {
            Some(_) => Xoshiro256PlusPlus::seed_from_u64(seed).next_u64(),
            None => seed,
        };
        let searcher = player.searcher(seed).ok_or_else(|| Error::Player {
            spec: player.name().to_owned(),
            cause: "an outside engine can only play; use `material`, a checkpoint or a run folder".into(),
        })?;
        let mut profile = EngineProfile::new(player.name(), player.game(), player.budget(player.limits.clock));
        profile.is_budget_chosen = player.are_limits_chosen;
        profile.lines = lines.max(1);
        Ok(Analyst { searcher, profile })
    }

    /// Searches within the player's own limits. `None` if the episode has ended.
    pub fn analyze(&mut self, episode: &Episode) -> Option<Analysis> {
        self.analyze_while(episode, || true)
    }

    /// As [`analyze`](Analyst::analyze), but it settles for what it has once `go_on` says no.
    pub fn analyze_while(&mut self, episode: &Episode, mut go_on: impl FnMut() -> bool) -> Option<Analysis> {
        let purpose = Purpose::Analyze {
            lines: self.profile.lines,
        };
        let listener = &mut |_: Option<&Analysis>| go_on();
        let mut control = Control::new(self.profile.budget, purpose).with_listener(listener);
        self.searcher.search(episode, &mut control)
    }
}

/// Plays as a USI engine until `quit` or the end of the input. A bad command is answered; only a
/// failure to read or write is an error, and a line of over 1 MB, whose kind is `InvalidData`.
pub fn serve_usi(mut analyst: Analyst, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
    funjin_protocols::serve_usi(&mut *analyst.searcher, analyst.profile, input, output)
}

/// As [`serve_usi`], in the XBoard protocol.
pub fn serve_xboard(mut analyst: Analyst, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
    funjin_protocols::serve_xboard(&mut *analyst.searcher, analyst.profile, input, output)
}
