//! Self-play. A group of slots' generation is a pure function of their stored state and the weights.

mod group;
pub(crate) mod remote;
mod sitting;
mod slot;

pub(crate) use slot::Slot;

use crate::{Config, Result};
use funjin_models::{Agent, Sample};
use group::Group;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sitting::Sitting;
use std::sync::atomic::{AtomicBool, Ordering};

/// What all the games of a generation share.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub agent: &'a Agent,
    pub config: &'a Config,
    pub stop: &'a AtomicBool,
    /// Told of plies as they are played.
    pub on_plies: &'a (dyn Fn(u32) + Sync),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Finished {
    pub reason: String,
    pub is_decisive: bool,
    pub plies: u32,
}

/// What some slots made in one generation, in their order.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Stretch {
    pub samples: Vec<Sample>,
    pub simulations: u64,
    pub games: Vec<Finished>,
    /// The sample games that ended, as lines of JSON.
    pub records: String,
    /// The batches that went to the network, and the positions in them.
    pub batches: u64,
    pub batched: u64,
    /// How long tree work stood still for them, summed over threads.
    pub waiting_seconds: f64,
}

impl FromIterator<Stretch> for Stretch {
    fn from_iter<I: IntoIterator<Item = Stretch>>(parts: I) -> Stretch {
        let mut all = Stretch::default();
        for Stretch {
            samples,
            simulations,
            games,
            records,
            batches,
            batched,
            waiting_seconds,
        } in parts
        {
            all.samples.extend(samples);
            all.simulations += simulations;
            all.games.extend(games);
            all.records += &records;
            all.batches += batches;
            all.batched += batched;
            all.waiting_seconds += waiting_seconds;
        }
        all
    }
}

impl Job<'_> {
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Plays a generation on the current rayon pool. `None` if `stop` was set, and the slots are then of no
    /// further use.
    pub fn play(self, slots: &mut [Slot]) -> Result<Option<Stretch>> {
        let groups = slots.chunks_mut(self.config.selfplay.group as usize);
        let parts: Result<Vec<Stretch>> = match groups.map(|slots| Group::new(self, slots)).collect::<Option<Vec<_>>>()
        {
            Some(groups) if self.agent.device().is_cpu() => {
                groups.into_par_iter().with_max_len(1).map(Group::play_alone).collect()
            }
            Some(groups) => group::play_in_turns(groups),
            None => slots
                .par_iter_mut()
                .with_max_len(1)
                .map(|slot| Sitting::new(self, slot).play_alone())
                .collect(),
        };
        Ok(Some(parts?.into_iter().collect()).filter(|_| !self.is_stopped()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Overrides, Setup};

    /// The scores stored for the plies that finish a game from `position`.
    fn stored_scores(position: &str, plies: usize, kind: &str) -> Vec<f32> {
        let sets = [
            format!("selfplay.plies={plies}"),
            format!("search.kind={kind}"),
            "search.simulations=4000".into(),
        ];
        // Every move gets a look, so that the quickest win is the first to be proven.
        let wide = ["search.considered=100".into(), "search.first_play_reduction=-2".into()];
        let overrides = Overrides {
            sets: [&sets[..], &wide].concat(),
            ..Overrides::default()
        };
        let Setup { game, config, .. } = Setup::resolve("chu", Some("nowhere".as_ref()), &overrides).unwrap();
        let agent = Agent::untrained(&game, &config.model, 1).unwrap();
        let mut slot = Slot::new(1);
        slot.start = position.into();
        let job = Job {
            agent: &agent,
            config: &config,
            stop: &AtomicBool::new(false),
            on_plies: &|_| (),
        };
        let stretch = job.play(&mut [slot]).unwrap().unwrap();
        assert_eq!(
            stretch.games.iter().map(|game| game.plies as usize).collect::<Vec<_>>(),
            [plies]
        );
        stretch
            .samples
            .iter()
            .map(|sample| (sample.value.score * 10.0).round() / 10.0)
            .collect()
    }

    #[test]
    fn groups_that_take_turns_at_a_device_play_as_they_do_alone() {
        let sets = [
            "model.kind=resnet",
            "model.blocks=1",
            "model.width=16",
            "selfplay.plies=3",
            "search.simulations=4",
        ];
        let overrides = Overrides {
            sets: sets.map(String::from).into(),
            ..Overrides::default()
        };
        let (game, config) = Setup::preset("chu", &overrides).unwrap();
        let agent = Agent::untrained(&game, &config.model, 1).unwrap();
        let job = Job {
            agent: &agent,
            config: &config,
            stop: &AtomicBool::new(false),
            on_plies: &|_| (),
        };
        let [alone, in_turns] = [false, true].map(|takes_turns| {
            let mut slots: Vec<Slot> = (0..7).map(Slot::new).collect();
            let groups = slots.chunks_mut(3).map(|slots| Group::new(job, slots).unwrap());
            let parts = match takes_turns {
                true => group::play_in_turns(groups.collect()),
                false => groups.map(Group::play_alone).collect(),
            };
            parts.unwrap().into_iter().collect::<Stretch>()
        });
        assert_eq!(
            (alone.samples.len(), &alone.samples, alone.batches),
            (21, &in_turns.samples, in_turns.batches)
        );
        assert!(alone.batched > 2 * alone.batches && in_turns.waiting_seconds > 0.0);
    }

    #[test]
    fn forced_wins_are_stored_with_the_right_sign_for_either_side() {
        let lines: [([&str; 2], &[f32]); 3] = [
            (
                [
                    "k10R/12/12/11p/12/12/12/12/p11/12/12/10PK b",
                    "kp10/12/12/11P/12/12/12/12/P11/12/12/r10K w",
                ],
                &[1.0],
            ),
            (
                [
                    "k10R/10R1/12/11p/12/12/12/12/p11/12/12/10PK w",
                    "kp10/12/12/11P/12/12/12/12/P11/12/1r10/r10K b",
                ],
                &[-1.0, 1.0],
            ),
            (
                [
                    "k11/10R1/9R2/11p/12/12/12/12/p11/12/12/10PK b",
                    "kp10/12/12/11P/12/12/12/12/P11/2r9/1r10/11K w",
                ],
                &[1.0, -1.0, 1.0],
            ),
        ];
        for (positions, scores) in lines {
            for (position, kind) in positions
                .into_iter()
                .flat_map(|position| [(position, "gumbel"), (position, "puct")])
            {
                assert_eq!(
                    stored_scores(position, scores.len(), kind),
                    scores,
                    "{position} by {kind}"
                );
            }
        }
    }
}
