//! Where games start: distinct positions in which neither side is already lost.

use funjin_env::inspect::InspectKind;
use funjin_env::{Action, Episode, Game, Position};
use funjin_records::{Opening, Result, TournamentError};
use funjin_search::Material;
use funjin_support::hash::digest;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IteratorRandom, SliceRandom};
use std::collections::HashSet;

/// The lead that a search may find in an opening: about half a Gold General.
const MARGIN: i32 = 100;
/// In Tenjiku the second ply can cost a second of captures; past this, the first must do.
const MAX_NODES: u64 = 50_000;
/// After each so many failures in a row the margin doubles, for a game with no level openings.
const FAILURES_PER_DOUBLING: u32 = 25;
/// After this many in a row the game is taken to have no more openings.
const MAX_FAILURES: u32 = 300;

/// An endless list of openings. The first ones do not depend on how many are asked for.
pub struct Openings {
    found: Vec<Opening>,
    generator: Option<Generator>,
}

impl Openings {
    /// Distinct openings of `plies` random moves each, screened by a search of up to two plies and the
    /// captures after them: it must find no forced win, and about the balance of material with which the game starts.
    /// In a game with sweeps they are moves that remove no piece, and the balance is not judged.
    pub fn generate(game: &Game, plies: u32, seed: u64) -> Openings {
        let rng = Xoshiro256PlusPlus::seed_from_u64(digest(&format!("openings {seed}")));
        let generator = Generator {
            start: game.start(),
            plies,
            rng,
            material: Material::default(),
            seen: HashSet::new(),
        };
        Openings {
            found: Vec::new(),
            generator: Some(generator),
        }
    }

    pub(crate) fn from_list(list: Vec<Opening>) -> Openings {
        Openings {
            found: list,
            generator: None,
        }
    }

    /// The opening with this number, from 0. When the distinct ones run out, they come round again.
    pub fn get(&mut self, index: usize) -> Result<&Opening> {
        while self.found.len() <= index
            && let Some(generator) = &mut self.generator
        {
            match generator.next() {
                Some(opening) => self.found.push(opening),
                None => self.generator = None,
            }
        }
        if self.found.is_empty() {
            return Err(TournamentError::NoLevelOpening.into());
        }
        Ok(&self.found[index % self.found.len()])
    }
}

struct Generator {
    start: Position,
    plies: u32,
    rng: Xoshiro256PlusPlus,
    material: Material,
    seen: HashSet<u64>,
}

impl Generator {
    fn next(&mut self) -> Option<Opening> {
        if self.start.game().kinds().iter().any(InspectKind::sweeps) {
            return (0..MAX_FAILURES).find_map(|_| self.quiet_attempt());
        }
        (0..MAX_FAILURES).find_map(|failures| self.attempt(MARGIN << (failures / FAILURES_PER_DOUBLING)))
    }

    /// Sweeps make far more lines of capture than the search can follow, so it would call no position level.
    fn quiet_attempt(&mut self) -> Option<Opening> {
        let (episode, moves) = self.play_out(Generator::random_quiet_move)?;
        let is_new = self.seen.insert(episode.position().key());
        let is_open = self.plies == 0 || self.lead(&episode, 1).is_some();
        (is_new && is_open).then(|| Opening::new(self.start.clone(), moves))
    }

    fn attempt(&mut self, margin: i32) -> Option<Opening> {
        let (episode, moves) = self.play_out(|generator, episode| generator.random_level_move(episode, margin))?;
        let key = episode.position().key();
        if self.seen.contains(&key) {
            return None;
        }
        if self.plies > 0 && !self.is_level(&episode, 2, margin) {
            return None;
        }
        self.seen.insert(key);
        Some(Opening::new(self.start.clone(), moves))
    }

    fn play_out(
        &mut self,
        choose: impl Fn(&mut Generator, &Episode) -> Option<Action>,
    ) -> Option<(Episode, Vec<Action>)> {
        let mut episode = Episode::new(self.start.clone());
        let mut moves = Vec::new();
        for _ in 0..self.plies {
            let action = choose(self, &episode)?;
            episode.play(action).ok()?;
            moves.push(action);
        }
        Some((episode, moves))
    }

    fn random_quiet_move(&mut self, episode: &Episode) -> Option<Action> {
        let is_quiet = |action: &Action| episode.position().effects(*action).removed().len() == 0;
        episode
            .legal_actions()
            .iter()
            .copied()
            .filter(is_quiet)
            .choose(&mut self.rng)
    }

    /// Screening each move keeps the yield up where most moves lose at once, as in Tai.
    fn random_level_move(&mut self, episode: &Episode, margin: i32) -> Option<Action> {
        let mut actions = episode.legal_actions().to_vec();
        actions.shuffle(&mut self.rng);
        actions.into_iter().find(|&action| {
            let mut next = episode.clone();
            next.play(action).is_ok() && self.is_level(&next, 1, margin)
        })
    }

    fn is_level(&mut self, episode: &Episode, depth: u32, margin: i32) -> bool {
        self.lead(episode, depth).is_some_and(|lead| lead.abs() <= margin)
    }

    /// What the mover has gained since the start, or `None` if the result is forced.
    fn lead(&mut self, episode: &Episode, depth: u32) -> Option<i32> {
        let found = self
            .material
            .search_while(episode, depth, &mut self.rng, |so_far| so_far.nodes < MAX_NODES);
        let mover = episode.side_to_move();
        let handicap = self.start.material(mover) as i32 - self.start.material(mover.opponent()) as i32;
        found
            .filter(|found| found.proof.is_none())
            .map(|found| found.score - handicap)
    }
}
