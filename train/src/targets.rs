//! Value targets: TD(lambda) over search values.

use crate::ValueTargetConfig;
use funjin_env::Position;
use funjin_models::Sample;
use funjin_search::Value;

/// A lead of this many times the square root of all material on the board is worth a value of a half.
/// The root makes a piece count for more as the board empties.
const CLEAR_LEAD: f32 = 15.0;

/// One ply of self-play. Until [`Targets::assign`] has run, the sample's value is the search's own.
pub(crate) struct Ply {
    pub sample: Sample,
    /// Whether the search proved that value.
    pub proven: bool,
    /// The mover's prospects after its move, by material alone.
    pub material: Value,
}

/// The prospects of the side that has just moved, by material alone.
pub(crate) fn material_value(position: &Position) -> Value {
    let [mover, other] =
        [position.side_to_move().opponent(), position.side_to_move()].map(|side| position.material(side) as f32);
    // Unlike tanh this never quite flattens, so a side that is far ahead still has a reason to go on.
    Value {
        score: (mover - other) / ((mover - other).abs() + CLEAR_LEAD * (mover + other + 1.0).sqrt()),
        draw: 0.0,
    }
}

/// The rule for value targets in one generation.
pub(crate) struct Targets {
    lambda: f32,
    discount: f32,
    material: f32,
}

impl Targets {
    /// For the games played by a network that has had `age` generations.
    pub fn new(config: &ValueTargetConfig, age: u32) -> Targets {
        let faded = config.material * 0.5f64.powf(f64::from(age) / f64::from(config.material_half_life));
        let material = faded.max(config.material_floor.min(config.material));
        Targets {
            lambda: config.lambda as f32,
            discount: config.discount as f32,
            material: material as f32,
        }
    }

    /// Turns consecutive plies of one game into samples. `outcome` is the game's result for the last
    /// ply's mover; without one, as at a truncation or a generation's end, the last search value
    /// stands in.
    pub fn assign(&self, plies: &mut Vec<Ply>, outcome: Option<Value>, samples: &mut Vec<Sample>) {
        let mut future = outcome;
        for (
            index,
            Ply {
                sample,
                proven,
                material,
            },
        ) in plies.iter_mut().rev().enumerate()
        {
            let value = match future {
                Some(outcome) if index == 0 => outcome,
                _ if *proven => sample.value,
                _ => sample
                    .value
                    .blend(future.unwrap_or(sample.value), self.lambda)
                    .blend(*material, self.material),
            };
            sample.value = Value::DRAW.blend(value, self.discount);
            future = Some(sample.value.flipped());
        }
        samples.extend(plies.drain(..).map(|ply| ply.sample));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use funjin_env::{Game, Timeline};

    fn scores(searched: &[(f32, bool)], outcome: Option<Value>, [lambda, discount, material]: [f32; 3]) -> Vec<f32> {
        let timeline = Timeline::new(Game::load("chu").unwrap().start());
        let sample = |score| Sample::new(&timeline, Value { score, draw: 0.0 }, &[]);
        let ply = |&(score, proven)| Ply {
            sample: sample(score),
            proven,
            material: Value::LOSS,
        };
        let mut samples = Vec::new();
        Targets {
            lambda,
            discount,
            material,
        }
        .assign(&mut searched.iter().map(ply).collect(), outcome, &mut samples);
        samples.iter().map(|sample| sample.value.score).collect()
    }

    #[test]
    fn an_outcome_flows_back_with_alternating_signs() {
        assert_eq!(
            scores(&[(0.0, false); 3], Some(Value::WIN), [0.5, 1.0, 0.0]),
            [0.25, -0.5, 1.0]
        );
        assert_eq!(
            scores(&[(0.0, false); 3], Some(Value::WIN), [1.0, 0.5, 0.0]),
            [0.125, -0.25, 0.5]
        );
    }

    #[test]
    fn an_unfinished_game_bootstraps_and_is_no_draw() {
        assert_eq!(
            scores(&[(0.0, false), (0.5, false)], None, [0.5, 1.0, 0.0]),
            [-0.25, 0.5]
        );
    }

    #[test]
    fn material_colours_estimates_but_never_proofs_or_outcomes() {
        let searched = [(0.0, false), (-1.0, true), (0.0, false)];
        assert_eq!(
            scores(&searched, Some(Value::WIN), [0.0, 1.0, 0.25]),
            [-0.25, -1.0, 1.0]
        );
    }

    #[test]
    fn the_material_bonus_fades_to_its_floor_unless_it_is_off() {
        let config = ValueTargetConfig {
            lambda: 0.9,
            discount: 1.0,
            material: 0.5,
            material_half_life: 10,
            material_floor: 0.125,
        };
        assert_eq!(
            [0, 10, 20, 900].map(|age| Targets::new(&config, age).material),
            [0.5, 0.25, 0.125, 0.125]
        );
        assert_eq!(
            Targets::new(
                &ValueTargetConfig {
                    material: 0.0,
                    ..config
                },
                900
            )
            .material,
            0.0
        );
    }

    #[test]
    fn material_is_for_the_side_that_has_moved() {
        let position =
            Position::parse(&Game::load("chu").unwrap(), "kp10/12/12/12/12/12/12/12/12/12/12/10QK w").unwrap();
        assert!(material_value(&position).score > 0.5);
    }
}
