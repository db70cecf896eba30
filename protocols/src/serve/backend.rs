//! The searcher behind either protocol, with the options that both offer.

use super::profile::EngineProfile;
use funjin_env::Episode;
use funjin_search::{Analysis, Budget, Control, Listener, Purpose, Resources, Searcher};
use funjin_support::excerpt;
use std::ops::RangeInclusive;

pub(super) const MAX_THREADS: u32 = 256;
pub(super) const MAX_MEGABYTES: u32 = 32768;
pub(super) const MAX_LINES: u32 = 500;
pub(super) const MAX_RESIGN_PERCENT: u32 = 50;

pub(super) struct Backend<'a> {
    pub searcher: &'a mut dyn Searcher,
    pub profile: EngineProfile,
    pub resources: Resources,
    /// It resigns when its expected score is below this percentage.
    resign_below: u32,
}

impl<'a> Backend<'a> {
    pub fn new(searcher: &'a mut dyn Searcher, profile: EngineProfile) -> Backend<'a> {
        Backend {
            resources: searcher.resources(),
            searcher,
            profile,
            resign_below: 0,
        }
    }

    /// `None` if the episode has ended.
    pub fn search<'b>(
        &mut self,
        episode: &Episode,
        budget: Budget,
        listener: &'b mut Listener<'b>,
    ) -> Option<Analysis> {
        let purpose = Purpose::Analyze {
            lines: self.profile.lines,
        };
        let mut control = Control::new(budget, purpose).with_listener(listener);
        self.searcher.set_resources(self.resources);
        self.searcher.search(episode, &mut control)
    }

    /// What it calls itself. XBoard puts this in quotes.
    pub fn name(&self) -> String {
        let player = self.profile.name.replace(|c: char| c == '"' || c.is_control(), " ");
        format!("funjin {} ({player})", env!("CARGO_PKG_VERSION"))
    }

    /// Sets an option by its USI name, in any case. An error is the complaint for the GUI.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let number = |range: RangeInclusive<u32>| match value.trim().parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(format!(
                "{name} must be {} to {}, not `{}`",
                range.start(),
                range.end(),
                excerpt(value)
            )),
        };
        match name.to_ascii_lowercase().trim_start_matches("usi_") {
            "threads" => self.resources.threads = number(1..=MAX_THREADS)? as usize,
            "hash" => self.resources.megabytes = number(1..=MAX_MEGABYTES)?,
            "multipv" => self.profile.lines = number(1..=MAX_LINES)? as usize,
            "resignbelow" => self.resign_below = number(0..=MAX_RESIGN_PERCENT)?,
            // GUIs set these unasked.
            "ponder" | "analysemode" | "ownbook" => {}
            _ => return Err(format!("no option `{}`", excerpt(name))),
        }
        Ok(())
    }

    /// The complaint about a variant that is not its own, if this is one.
    pub fn check_variant(&self, variant: &str) -> Result<(), String> {
        if self.profile.plays(variant) {
            return Ok(());
        }
        Err(format!(
            "this engine was started to play {}, not `{}`",
            self.profile.game.name(),
            excerpt(variant)
        ))
    }

    pub fn resigns(&self, analysis: &Analysis) -> bool {
        let elo_lead = f64::from(analysis.lines[0].lead);
        let expected_percent = 100.0 / (1.0 + 10f64.powf(-elo_lead / 400.0));
        expected_percent < self.resign_below.into()
    }
}
