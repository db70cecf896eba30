//! One slot's share of a generation: its searches, and the samples that come of them.

use super::experience::{Experience, FinishedGame};
use super::job::Job;
use super::rows::Rows;
use super::slot::{SearchTarget, Slot};
use crate::error::{Error, Result};
use crate::targets::{Evidence, TdLambda, material_value};
use funjin_env::{Action, Ending, Episode, Side};
use funjin_models::Sample;
use funjin_search::{Evaluator, Expansion, Search, SearchResult, Value};

/// Smaller shares are left out of a policy target; the class of all other moves takes them in.
const LEAST_SHARE: f32 = 1e-4;

/// One game of self-play, and those that follow it, for so many plies.
pub struct Actor<'a> {
    job: Job<'a>,
    slot: &'a mut Slot,
    episode: Episode,
    search: Search,
    is_searching: bool,
    plies_left: u32,
    /// For each of the last samples, which are of the current game and wait for their value targets.
    evidence: Vec<Evidence>,
    experience: Experience,
    /// The same samples as a dataset has them, if they are for a user's network.
    pub(super) rows: Option<Rows<'a>>,
}

impl<'a> Actor<'a> {
    pub(super) fn new(job: Job<'a>, slot: &'a mut Slot) -> Result<Actor<'a>> {
        Ok(Actor {
            job,
            episode: slot.take_episode(job)?,
            slot,
            search: Search::new(job.config.search.clone()),
            is_searching: false,
            plies_left: job.config.selfplay.plies,
            evidence: Vec::new(),
            experience: Experience::default(),
            rows: None,
        })
    }

    fn goes_on(&self) -> bool {
        self.plies_left > 0 && !self.job.is_stopped()
    }

    /// Plays all its plies with a network that answers at once.
    pub fn play(&mut self, evaluator: &mut impl Evaluator) -> Result<()> {
        let job = self.job;
        while self.goes_on() {
            let rng = &mut self.slot.rng;
            let found = self
                .search
                .run_while(&self.episode, evaluator, rng, |_| !job.is_stopped());
            self.make_move(found)?;
        }
        (job.on_plies)(job.config.selfplay.plies);
        Ok(())
    }

    /// Plays on until its search needs the network, or it has no more to play.
    pub fn play_to_leaf(&mut self) -> Result<()> {
        while self.goes_on() {
            if !self.is_searching {
                self.search.begin(&self.episode, Expansion::Eager, &mut self.slot.rng);
                self.is_searching = true;
            }
            if self.search.next_leaf().is_some() {
                return Ok(());
            }
            let found = self.search.result();
            self.is_searching = false;
            self.make_move(found)?;
            (self.job.on_plies)(1);
        }
        self.is_searching = false;
        Ok(())
    }

    /// The search that [`play_to_leaf`](Actor::play_to_leaf) left waiting, and the game that it is of.
    pub fn search_in_progress(&mut self) -> Option<(&mut Search, &Episode)> {
        self.is_searching.then_some((&mut self.search, &self.episode))
    }

    fn make_move(&mut self, found: Option<SearchResult>) -> Result<()> {
        let Some(found) = found else {
            let game = self.job.game;
            return Err(Error::Config(format!("{game} is over before its first move")));
        };
        self.plies_left -= 1;
        self.experience.simulations += u64::from(found.simulations);

        if let Some(rows) = &mut self.rows {
            rows.push(&self.episode, &found, self.search.whole_policy(&found));
        }

        let value = found.value;
        let policy = policy_target(found.policy);
        let sample = Sample::new(self.episode.timeline(), value, &policy);
        self.experience.samples.push(sample);

        let mover = self.episode.side_to_move();
        self.episode.play(found.action)?;
        self.slot.push(found.action, SearchTarget { value, policy });
        self.evidence.push(if found.proof.is_some() {
            Evidence::Proven(value)
        } else {
            self.slot.note_score(value, mover);
            let material = material_value(self.episode.position());
            Evidence::Estimated { value, material }
        });

        if let Some(ending) = self.episode.ending() {
            self.end_game(ending, mover)?;
        }
        Ok(())
    }

    /// Counts the game that has ended, and begins another.
    fn end_game(&mut self, ending: Ending, last_mover: Side) -> Result<()> {
        let Job { agent, config, .. } = self.job;
        self.assign_value_targets(Some(ending), last_mover);
        self.slot.count_scores(ending, &mut self.experience.outcomes);
        self.experience.games.push(FinishedGame {
            reason: ending.reason().into(),
            is_decisive: ending.winner().is_some(),
            plies: self.episode.plies(),
        });
        if let Some(agent) = agent
            && let Some(record) = self.slot.record(agent, config, Some(ending))?
        {
            self.experience.records += &record;
        }
        self.episode = self.slot.begin_game(self.job)?;
        self.search.clear();
        Ok(())
    }

    fn assign_value_targets(&mut self, ending: Option<Ending>, last_mover: Side) {
        let rule = TdLambda::at_age(&self.job.config.value_target, self.job.age);
        let outcome = ending.and_then(|ending| Value::of_ending(ending, last_mover));
        let targets = rule.targets(&self.evidence, outcome);
        if let Some(rows) = &mut self.rows {
            rows.close(&targets, ending, last_mover);
        }
        let first = self.experience.samples.len() - targets.len();
        for (sample, target) in self.experience.samples[first..].iter_mut().zip(targets) {
            sample.value = target;
        }
        self.evidence.clear();
    }

    pub(super) fn finish(mut self) -> (Experience, Option<Rows<'a>>) {
        self.assign_value_targets(None, self.episode.side_to_move().opponent());
        self.slot.episode = Some(self.episode);
        (self.experience, self.rows)
    }
}

/// The search's policy, best first.
fn policy_target(mut policy: Vec<(Action, f32)>) -> Vec<(Action, f32)> {
    policy.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    // While the untried moves have a share, a poor move must stay listed to be kept out of it.
    let listed_share: f32 = policy.iter().map(|(_, share)| share).sum();
    if listed_share > 1.0 - LEAST_SHARE {
        policy.retain(|&(_, share)| share >= LEAST_SHARE);
    }
    policy
}
