//! Value targets: TD(lambda) over search values, for self-play and for datasets.

use crate::config::ValueTargetConfig;
use funjin_env::Position;
use funjin_search::Value;

/// What is known of the mover's prospects at one ply.
#[derive(Clone, Copy)]
pub(crate) enum Evidence {
    Unsearched,
    /// Not searched either, but the material bonus applies.
    Played {
        material: Value,
    },
    /// `material` is the value after the move, by material alone.
    Estimated {
        value: Value,
        material: Value,
    },
    Proven(Value),
}

/// Whether a stored search value is a result. No network is that sure.
pub(crate) fn is_proven(value: Value) -> bool {
    [Value::WIN, Value::DRAW, Value::LOSS].contains(&value)
}

/// The prospects of the side that has just moved, by material alone.
pub(crate) fn material_value(position: &Position) -> Value {
    let own = position.material(position.side_to_move().opponent()) as f32;
    let other = position.material(position.side_to_move()) as f32;
    Value::of_lead(own - other, position)
}

/// The rule for value targets.
pub(crate) struct TdLambda {
    lambda: f32,
    discount: f32,
    material_share: f32,
}

impl TdLambda {
    /// With no discount and no material bonus.
    pub fn plain(lambda: f64) -> TdLambda {
        TdLambda {
            lambda: lambda as f32,
            discount: 1.0,
            material_share: 0.0,
        }
    }

    /// For the games played by a network that has had `age` generations.
    pub fn at_age(config: &ValueTargetConfig, age: u32) -> TdLambda {
        let half_lives = f64::from(age) / f64::from(config.material_half_life);
        let faded = config.material * 0.5f64.powf(half_lives);
        let floor = config.material_floor.min(config.material);
        TdLambda {
            lambda: config.lambda as f32,
            discount: config.discount as f32,
            material_share: faded.max(floor) as f32,
        }
    }

    /// The mover's target at each of a game's consecutive plies; 0 where neither a search nor a result follows.
    ///
    /// `outcome` is the game's result for the last ply's mover. Without one, as at a truncation or a generation's
    /// end, the last search value stands in.
    pub fn targets(&self, plies: &[Evidence], outcome: Option<Value>) -> Vec<Value> {
        let mut targets = vec![Value::default(); plies.len()];
        // What follows a ply, for its mover.
        let mut future = outcome;
        for (index, &evidence) in plies.iter().enumerate().rev() {
            let is_last = index + 1 == plies.len();
            let value = match outcome {
                Some(outcome) if is_last => Some(outcome),
                _ => self.combine(evidence, future),
            };
            if let Some(value) = value {
                targets[index] = Value::DRAW.blend(value, self.discount);
                future = Some(targets[index].flipped());
            }
        }
        targets
    }

    fn combine(&self, evidence: Evidence, future: Option<Value>) -> Option<Value> {
        match evidence {
            Evidence::Unsearched => future,
            Evidence::Played { material } => Some(future.unwrap_or(material).blend(material, self.material_share)),
            Evidence::Proven(value) => Some(value),
            Evidence::Estimated { value, material } => {
                let bootstrapped = value.blend(future.unwrap_or(value), self.lambda);
                Some(bootstrapped.blend(material, self.material_share))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use funjin_env::Game;

    fn estimated(score: f32) -> Evidence {
        Evidence::Estimated {
            value: Value { score, draw: 0.0 },
            material: Value::LOSS,
        }
    }

    fn scores(rule: &TdLambda, plies: &[Evidence], outcome: Option<Value>) -> Vec<f32> {
        let targets = rule.targets(plies, outcome);
        targets.iter().map(|target| target.score).collect()
    }

    #[test]
    fn an_outcome_flows_back_with_alternating_signs() {
        let plies = [estimated(0.0); 3];
        assert_eq!(
            scores(&TdLambda::plain(0.5), &plies, Some(Value::WIN)),
            [0.25, -0.5, 1.0]
        );

        let mut discounted = TdLambda::plain(1.0);
        discounted.discount = 0.5;
        assert_eq!(scores(&discounted, &plies, Some(Value::WIN)), [0.125, -0.25, 0.5]);
    }

    #[test]
    fn an_unfinished_game_bootstraps_and_is_no_draw() {
        let plies = [estimated(0.0), estimated(0.5)];
        assert_eq!(scores(&TdLambda::plain(0.5), &plies, None), [-0.25, 0.5]);
    }

    #[test]
    fn a_ply_without_a_search_takes_what_follows_it() {
        let plies = [Evidence::Unsearched, estimated(0.5), Evidence::Unsearched];
        assert_eq!(scores(&TdLambda::plain(0.5), &plies, None), [-0.5, 0.5, 0.0]);
        assert_eq!(
            scores(&TdLambda::plain(0.5), &plies, Some(Value::WIN)),
            [0.25, -0.25, 1.0]
        );
    }

    #[test]
    fn material_colours_estimates_but_never_proofs_or_outcomes() {
        let mut rule = TdLambda::plain(0.0);
        rule.material_share = 0.25;
        let plies = [estimated(0.0), Evidence::Proven(Value::LOSS), estimated(0.0)];
        assert_eq!(scores(&rule, &plies, Some(Value::WIN)), [-0.25, -1.0, 1.0]);
    }

    #[test]
    fn the_material_bonus_fades_to_its_floor_unless_it_is_off() {
        let mut config = ValueTargetConfig {
            lambda: 0.9,
            discount: 1.0,
            material: 0.5,
            material_half_life: 10,
            material_floor: 0.125,
        };
        let shares = [0, 10, 20, 900].map(|age| TdLambda::at_age(&config, age).material_share);
        assert_eq!(shares, [0.5, 0.25, 0.125, 0.125]);

        config.material = 0.0;
        assert_eq!(TdLambda::at_age(&config, 900).material_share, 0.0);
    }

    #[test]
    fn material_is_for_the_side_that_has_moved() {
        let game = Game::load("chu").unwrap();
        let position = Position::parse(&game, "kp10/12/12/12/12/12/12/12/12/12/12/10QK w").unwrap();
        assert!(material_value(&position).score > 0.5);
    }
}
