//! Value targets: TD(lambda) over search values.

use crate::ValueTargetConfig;
use funjin_models::Sample;
use funjin_search::Value;

/// One ply of self-play. Until [`assign`] has run, the sample's value is the search's own.
pub(crate) struct Ply {
    pub sample: Sample,
    /// Whether the search proved that value.
    pub proven: bool,
}

/// Turns consecutive plies of one game into samples. `outcome` is the game's result for the last
/// ply's mover; without one, as at a truncation or a generation's end, the last search value stands in.
pub(crate) fn assign(
    plies: &mut Vec<Ply>,
    outcome: Option<Value>,
    config: &ValueTargetConfig,
    samples: &mut Vec<Sample>,
) {
    let mut future = outcome;
    for (index, Ply { sample, proven }) in plies.iter_mut().rev().enumerate() {
        let lambda = match future {
            Some(_) if index == 0 => 1.0,
            _ if *proven => 0.0,
            _ => config.lambda as f32,
        };
        let blended = sample.value.blend(future.unwrap_or(sample.value), lambda);
        sample.value = Value::DRAW.blend(blended, config.discount as f32);
        future = Some(sample.value.flipped());
    }
    samples.extend(plies.drain(..).map(|ply| ply.sample));
}

#[cfg(test)]
mod tests {
    use super::*;
    use funjin_env::{Game, Timeline};

    fn scores(searched: &[(f32, bool)], outcome: Option<Value>, lambda: f64, discount: f64) -> Vec<f32> {
        let timeline = Timeline::new(Game::load("chu").unwrap().start());
        let ply = |&(score, proven)| Ply { sample: Sample::new(&timeline, Value { score, draw: 0.0 }, &[]), proven };
        let mut samples = Vec::new();
        assign(&mut searched.iter().map(ply).collect(), outcome, &ValueTargetConfig { lambda, discount }, &mut samples);
        samples.iter().map(|sample| sample.value.score).collect()
    }

    #[test]
    fn an_outcome_flows_back_with_alternating_signs() {
        assert_eq!(scores(&[(0.0, false); 3], Some(Value::WIN), 0.5, 1.0), [0.25, -0.5, 1.0]);
        assert_eq!(scores(&[(0.0, false); 3], Some(Value::WIN), 1.0, 0.5), [0.125, -0.25, 0.5]);
    }

    #[test]
    fn an_unfinished_game_bootstraps_and_is_no_draw() {
        assert_eq!(scores(&[(0.0, false), (0.5, false)], None, 0.5, 1.0), [-0.25, 0.5]);
    }

    #[test]
    fn a_proven_value_ignores_what_followed() {
        assert_eq!(scores(&[(1.0, true), (0.0, false)], None, 0.9, 1.0), [1.0, 0.0]);
    }
}
