//! Our players as engines, for GUIs and other referees.
//!
//! Commands are handled in order on one thread. While it searches, it looks at those that arrive,
//! acts on the urgent ones, and leaves the rest for afterwards.

mod console;
mod usi;
mod xboard;

pub use usi::serve_usi;
pub use xboard::serve_xboard;

use console::Console;
use funjin_env::{Episode, Game};
use funjin_search::{Analysis, Budget, Control, Listener, Purpose, Resources, Searcher};
use funjin_support::excerpt;
use std::time::Duration;

/// A search goes on this long after `quit`, so that a script piped in gets a considered answer.
const TIME_TO_FINISH: Duration = Duration::from_millis(500);
/// Kept back from a fixed time for a move, for the answer to travel.
const OVERHEAD: Duration = Duration::from_millis(30);
const MOST_THREADS: u32 = 256;
const MOST_MEGABYTES: u32 = 32768;
const MOST_LINES: u32 = 500;

/// What an engine is, besides its search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EngineProfile {
    /// The player's label.
    pub name: String,
    /// The game that it plays.
    pub game: Game,
    /// Its own limits for a move.
    pub budget: Budget,
    /// Whether a user chose those limits, so that they hold within a GUI's clock too.
    pub is_budget_chosen: bool,
    /// The variations that it reports, until the GUI asks for another number.
    pub lines: usize,
}

impl EngineProfile {
    /// An engine that reports one line, and keeps to `budget` when it is given no limit.
    pub fn new(name: &str, game: &Game, budget: Budget) -> EngineProfile {
        EngineProfile {
            name: name.to_owned(),
            game: game.clone(),
            budget,
            is_budget_chosen: false,
            lines: 1,
        }
    }
}

/// The searcher, with the options that both protocols offer.
struct Thinker<'a> {
    searcher: &'a mut dyn Searcher,
    profile: EngineProfile,
    resources: Resources,
    /// It resigns when its expected score is below this percentage.
    resign_below: u32,
}

impl<'a> Thinker<'a> {
    fn new(searcher: &'a mut dyn Searcher, profile: EngineProfile) -> Thinker<'a> {
        Thinker {
            resources: searcher.resources(),
            searcher,
            profile,
            resign_below: 0,
        }
    }

    fn think<'b>(&mut self, episode: &Episode, budget: Budget, listener: &'b mut Listener<'b>) -> Option<Analysis> {
        let purpose = Purpose::Analyze {
            lines: self.profile.lines,
        };
        self.searcher.set_resources(self.resources);
        self.searcher
            .search(episode, &mut Control::new(budget, purpose).with_listener(listener))
    }

    fn name(&self) -> String {
        let player = self.profile.name.replace(|c: char| c == '"' || c.is_control(), " ");
        format!("funjin {} ({player})", env!("CARGO_PKG_VERSION"))
    }

    /// Sets an option by its USI name, in any case.
    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let number = |least: u32, most: u32| {
            let number = value
                .trim()
                .parse()
                .ok()
                .filter(|number| (least..=most).contains(number));
            number.ok_or_else(|| format!("{name} must be {least} to {most}, not `{}`", excerpt(value)))
        };
        match name.to_ascii_lowercase().trim_start_matches("usi_") {
            "threads" => self.resources.threads = number(1, MOST_THREADS)? as usize,
            "hash" => self.resources.megabytes = number(1, MOST_MEGABYTES)?,
            "multipv" => self.profile.lines = number(1, MOST_LINES)? as usize,
            "resignbelow" => self.resign_below = number(0, 50)?,
            // GUIs set these unasked.
            "ponder" | "variant" | "analysemode" | "ownbook" => {}
            _ => return Err(format!("no option `{}`", excerpt(name))),
        }
        Ok(())
    }

    fn resigns(&self, analysis: &Analysis) -> bool {
        let expected_percent = 100.0 / (1.0 + 10f64.powf(-f64::from(analysis.lines[0].lead) / 400.0));
        expected_percent < self.resign_below.into()
    }
}

/// The part of a fixed time for a move that can be spent on it.
fn less_overhead(time: Duration) -> Duration {
    time.saturating_sub(OVERHEAD).max(time / 2)
}

/// A time in units of `unit` seconds. GUIs send negative ones once a flag has fallen.
fn read_time(text: &str, unit: f64) -> Option<Duration> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(Duration::from_secs_f64((number * unit).clamp(0.0, 1e8)))
}
