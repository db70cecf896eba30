//! Value targets: TD(lambda) over search values, for self-play and for datasets.

use crate::config::ValueTargetConfig;
use funjin_env::Position;
use funjin_search::Value;

/// The share of a blunder that each earlier ply still answers for.
const BLUNDER_DECAY: f32 = 0.5;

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

/// What follows a ply, for its mover.
#[derive(Clone, Copy)]
struct Future {
    value: Value,
    /// The next ply's own score, if a search or the result gave it one.
    next_score: Option<f32>,
    /// The part of the value's score that came of blunders.
    luck: f32,
}

impl Future {
    /// Where the look ahead ends: a result, a proof or the last search value.
    fn ending_in(value: Value) -> Future {
        Future {
            value,
            next_score: Some(value.score),
            luck: 0.0,
        }
    }

    /// Across a ply with no search, which can show no blunder.
    fn unsearched(value: Value) -> Future {
        Future {
            value,
            next_score: None,
            luck: 0.0,
        }
    }

    /// With less of its luck, for a ply whose search gave `score`. Rare blunders make most of a return's variance.
    fn tempered(self, score: f32, margin: f32) -> Future {
        let surprise = self.next_score.map_or(0.0, |next| next - score);
        let luck = self.luck + surprise - surprise.clamp(-margin, margin);
        let score = (self.value.score - (1.0 - BLUNDER_DECAY) * luck).clamp(-1.0, 1.0);
        let draw = self.value.draw.min(1.0 - score.abs());
        Future {
            value: Value { score, draw },
            luck: BLUNDER_DECAY * luck,
            ..self
        }
    }

    /// For the mover of the ply before.
    fn flipped(self) -> Future {
        Future {
            value: self.value.flipped(),
            next_score: self.next_score.map(|score| -score),
            luck: -self.luck,
        }
    }
}

/// The rule for value targets.
pub(crate) struct TdLambda {
    lambda: f32,
    discount: f32,
    material_share: f32,
    /// 0 is off.
    blunder_margin: f32,
}

impl TdLambda {
    /// With no discount, no material bonus and no allowance for blunders.
    pub fn plain(lambda: f64) -> TdLambda {
        TdLambda {
            lambda: lambda as f32,
            discount: 1.0,
            material_share: 0.0,
            blunder_margin: 0.0,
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
            blunder_margin: config.blunder_margin as f32,
        }
    }

    /// The mover's target at each of a game's consecutive plies; 0 where neither a search nor a result follows.
    ///
    /// `outcome` is the game's result for the last ply's mover. Without one, as at a truncation or a generation's
    /// end, the last search value stands in.
    pub fn targets(&self, plies: &[Evidence], outcome: Option<Value>) -> Vec<Value> {
        let mut targets = vec![Value::default(); plies.len()];
        let mut future = None;
        for (index, &evidence) in plies.iter().enumerate().rev() {
            let is_last = index + 1 == plies.len();
            let prospects = match outcome {
                Some(outcome) if is_last => Some(Future::ending_in(outcome)),
                _ => self.combine(evidence, future),
            };
            if let Some(mut prospects) = prospects {
                prospects.value = Value::DRAW.blend(prospects.value, self.discount);
                prospects.luck *= self.discount;
                targets[index] = prospects.value;
                future = Some(prospects.flipped());
            }
        }
        targets
    }

    /// What begins with a ply.
    fn combine(&self, evidence: Evidence, future: Option<Future>) -> Option<Future> {
        match evidence {
            Evidence::Unsearched => future.map(|future| Future::unsearched(future.value)),
            Evidence::Played { material } => {
                let ahead = future.map_or(material, |future| future.value);
                Some(Future::unsearched(ahead.blend(material, self.material_share)))
            }
            Evidence::Proven(value) => Some(Future::ending_in(value)),
            Evidence::Estimated { value, material } => {
                let mut ahead = future.unwrap_or(Future::ending_in(value));
                if self.blunder_margin > 0.0 {
                    ahead = ahead.tempered(value.score, self.blunder_margin);
                }
                let bootstrapped = value.blend(ahead.value, self.lambda);
                Some(Future {
                    value: bootstrapped.blend(material, self.material_share),
                    next_score: Some(value.score),
                    luck: ahead.luck * self.lambda * (1.0 - self.material_share),
                })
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
    fn what_passes_the_blunder_margin_is_halved_at_each_ply_back() {
        let mut rule = TdLambda::plain(1.0);
        rule.blunder_margin = 0.25;
        let sudden = [estimated(0.0), estimated(0.0), estimated(0.0), estimated(0.75)];
        assert_eq!(scores(&rule, &sudden, None), [-0.3125, 0.375, -0.5, 0.75]);

        let gradual = [estimated(0.0), estimated(0.25), estimated(-0.5), estimated(0.75)];
        assert_eq!(scores(&rule, &gradual, None), [-0.75, 0.75, -0.75, 0.75]);
    }

    #[test]
    fn a_result_that_no_search_saw_coming_is_a_blunder_only_next_to_a_search() {
        let mut rule = TdLambda::plain(1.0);
        rule.blunder_margin = 0.25;
        assert_eq!(scores(&rule, &[estimated(0.0); 2], Some(Value::WIN)), [-0.625, 1.0]);

        let plies = [estimated(0.0), Evidence::Unsearched, Evidence::Unsearched];
        assert_eq!(scores(&rule, &plies, Some(Value::WIN)), [1.0, -1.0, 1.0]);
    }

    #[test]
    fn the_material_bonus_fades_to_its_floor_unless_it_is_off() {
        let mut config = ValueTargetConfig {
            lambda: 0.9,
            discount: 1.0,
            material: 0.5,
            material_half_life: 10,
            material_floor: 0.125,
            blunder_margin: 0.0,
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
