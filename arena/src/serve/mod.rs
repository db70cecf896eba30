//! Our players as engines, for GUIs and other referees.
//!
//! Commands are handled in order on one thread. While it searches, it looks at those that arrive,
//! acts on the urgent ones, and leaves the rest for afterwards.

mod console;
mod usi;
mod xboard;

pub use usi::serve_usi;
pub use xboard::serve_xboard;

use crate::analysis::{Analysis, Analyst};
use console::Console;
use funjin_env::excerpt;
use std::time::Duration;

/// A search goes on this long after `quit`, so that a script piped in gets a considered answer.
const TIME_TO_FINISH: Duration = Duration::from_millis(500);
/// Kept back from a fixed time for a move, for the answer to travel.
const OVERHEAD: Duration = Duration::from_millis(30);
const MOST_THREADS: u32 = 256;
const MOST_MEGABYTES: u32 = 32768;
const MOST_LINES: u32 = 500;

/// The analyst, with the options that both protocols offer.
struct Thinker {
    analyst: Analyst,
    /// It resigns when its expected score is below this percentage.
    resign_below: u32,
}

impl Thinker {
    fn name(&self) -> String {
        let player = self
            .analyst
            .player
            .name()
            .replace(|c: char| c == '"' || c.is_control(), " ");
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
            "threads" => self.analyst.threads = number(1, MOST_THREADS)? as usize,
            "hash" => self.analyst.tree_mb = number(1, MOST_MEGABYTES)?,
            "multipv" => self.analyst.lines = number(1, MOST_LINES)? as usize,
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
