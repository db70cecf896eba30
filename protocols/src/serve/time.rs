//! Times as GUIs give them.

use std::time::Duration;

/// A search goes on this long after `quit`, so that a script piped in gets a considered answer.
pub(super) const TIME_TO_FINISH: Duration = Duration::from_millis(500);
/// Kept back from a fixed time for a move, for the answer to travel.
const OVERHEAD: Duration = Duration::from_millis(30);
const MAX_SECONDS: f64 = 1e8;

pub(super) const MILLISECOND: f64 = 0.001;
pub(super) const CENTISECOND: f64 = 0.01;
pub(super) const SECOND: f64 = 1.0;
pub(super) const MINUTE: f64 = 60.0;

/// The part of a fixed time for a move that can be spent on it.
pub(super) fn less_overhead(time: Duration) -> Duration {
    time.saturating_sub(OVERHEAD).max(time / 2)
}

/// A time in one of the units above. GUIs send negative ones once a flag has fallen.
pub(super) fn parse_time(text: &str, unit: f64) -> Option<Duration> {
    let number: f64 = text.parse().ok()?;
    if !number.is_finite() {
        return None;
    }
    Some(Duration::from_secs_f64((number * unit).clamp(0.0, MAX_SECONDS)))
}

/// The shorter of two limits, either of which may be absent.
pub(super) fn shorter(a: Option<Duration>, b: Option<Duration>) -> Option<Duration> {
    a.into_iter().chain(b).min()
}
