//! What every benchmark is told, and how it is timed.

use crate::args::{DeviceArg, GameArgs, PlyCap};
use crate::exit::BadInput;
use cpu_time::ProcessTime;
use funjin_models::Device;
use funjin_train::Overrides;
use std::time::{Duration, Instant};

/// The split by stage takes this share of `--seconds` again, after the figures proper.
pub const STAGE_SHARE: f64 = 0.2;
const MAX_SECONDS: f64 = 86_400.0;

#[derive(clap::Args)]
pub struct BenchArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// How long to measure for
    #[arg(long, value_name = "S", default_value_t = 5.0)]
    seconds: f64,
    #[command(flatten)]
    pub cap: PlyCap,
    #[command(flatten)]
    pub device: DeviceArg,
}

impl BenchArgs {
    /// What gives the preset for a device, with those of some keys that have a value.
    pub fn overrides(&self, device: &Device, sets: &[(&str, Option<u32>)]) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.device = device.clone();
        overrides.rules = self.game.rules.clone();
        let given = sets
            .iter()
            .filter_map(|&(key, value)| Some(format!("{key}={}", value?)));
        overrides.sets.extend(given);
        overrides
    }

    pub fn duration(&self) -> Result<Duration, BadInput> {
        if self.seconds > 0.0 && self.seconds <= MAX_SECONDS {
            return Ok(Duration::from_secs_f64(self.seconds));
        }
        Err(BadInput("--seconds must be over 0, and at most a day".into()))
    }
}

/// The result of some work, and how long it took.
pub struct Timed<T> {
    pub value: T,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
}

pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<Timed<T>, E> {
    let cpu_start = ProcessTime::now();
    let wall_start = Instant::now();
    let value = work()?;
    Ok(Timed {
        value,
        cpu_seconds: cpu_start.elapsed().as_secs_f64(),
        wall_seconds: wall_start.elapsed().as_secs_f64(),
    })
}

/// Repeats some work for a time, after a first round that is not timed, and counts the rounds.
pub fn timed_rounds<E>(duration: Duration, mut round: impl FnMut() -> Result<(), E>) -> Result<Timed<f64>, E> {
    round()?;
    let began = Instant::now();
    timed(|| {
        let mut rounds = 0.0;
        while rounds == 0.0 || began.elapsed() < duration {
            round()?;
            rounds += 1.0;
        }
        Ok(rounds)
    })
}
