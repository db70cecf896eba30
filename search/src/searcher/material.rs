//! Alpha-beta on material as a [`Searcher`].

use super::analysis::{Analysis, MAX_LEAD, Variation};
use super::control::{Control, Purpose};
use super::interface::Searcher;
use crate::material::{Material, MaterialResult};
use funjin_env::{Action, Episode};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The [`Material`] baseline, deepened a ply at a time.
pub struct MaterialSearcher {
    material: Material,
    rng: Xoshiro256PlusPlus,
    /// The positions visited for this request, by all the searches that its lines took.
    nodes: u64,
}

impl MaterialSearcher {
    /// The seed breaks its ties.
    pub fn new(seed: u64) -> MaterialSearcher {
        MaterialSearcher {
            material: Material::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            nodes: 0,
        }
    }

    /// The best of some moves, at the greatest depth up to `depth` that the budget allows.
    fn best_of(
        &mut self,
        moves: &[Action],
        episode: &Episode,
        depth: u32,
        control: &mut Control,
    ) -> Option<MaterialResult> {
        let earlier_nodes = self.nodes;
        // Only the clock and the listener can cut the first ply short; a count of nodes cannot.
        let go_on = |so_far: &MaterialResult| match so_far.depth {
            0 => control.go_on(0),
            _ => control.go_on(earlier_nodes + so_far.nodes),
        };
        let found = self
            .material
            .search_among(episode, moves, depth, &mut self.rng, go_on)?;
        self.nodes += found.nodes;
        Some(found)
    }

    /// The best of some moves with its replies, or `None` if the budget ends before `depth` is reached.
    /// Alpha-beta keeps no line, so each reply takes a shallower search of its own.
    fn best_line(
        &mut self,
        moves: &[Action],
        episode: &Episode,
        depth: u32,
        control: &mut Control,
    ) -> Option<Variation> {
        let reaches = |found: &MaterialResult, depth| found.depth == depth || found.proof.is_some();
        let found = self
            .best_of(moves, episode, depth, control)
            .filter(|found| reaches(found, depth))?;
        let mut line = variation(&found);
        let mut ahead = episode.clone();
        for plies_left in (1..depth).rev() {
            ahead.play(*line.moves.last()?).ok()?;
            match self.best_of(ahead.legal_actions(), &ahead, plies_left, control) {
                Some(reply) if reaches(&reply, plies_left) => line.moves.push(reply.action),
                _ => break,
            }
        }
        Some(line)
    }

    /// Each further line is the best of the moves that are left.
    fn rank_at(&mut self, depth: u32, episode: &Episode, control: &mut Control) -> Option<Analysis> {
        let mut moves_left = episode.legal_actions().to_vec();
        let mut lines = Vec::new();
        while lines.len() < control.purpose().lines() && !moves_left.is_empty() {
            if depth == 1 && !lines.is_empty() && !control.go_on(0) {
                break;
            }
            let line = self.best_line(&moves_left, episode, depth, control)?;
            moves_left.retain(|&action| action != line.moves[0]);
            lines.push(line);
        }
        self.analysis(lines, depth, control)
    }

    fn analysis(&self, lines: Vec<Variation>, depth: u32, control: &Control) -> Option<Analysis> {
        let analysis = Analysis::new(lines, self.nodes, control.elapsed())?;
        Some(Analysis { depth, ..analysis })
    }
}

impl Searcher for MaterialSearcher {
    fn search(&mut self, episode: &Episode, control: &mut Control) -> Option<Analysis> {
        self.nodes = 0;
        let max_depth = control.budget().depth.unwrap_or(u32::MAX).clamp(1, Material::MAX_DEPTH);
        if let Purpose::Play { .. } = control.purpose() {
            let found = self.best_of(episode.legal_actions(), episode, max_depth, control)?;
            return self.analysis(vec![variation(&found)], found.depth, control);
        }
        let mut deepest = self.rank_at(1, episode, control)?;
        while deepest.depth < max_depth && deepest.lines[0].proof.is_none() && control.report(&deepest) {
            match self.rank_at(deepest.depth + 1, episode, control) {
                Some(deeper) => deepest = deeper,
                None => break,
            }
        }
        Some(deepest)
    }
}

fn variation(found: &MaterialResult) -> Variation {
    let lead = match found.proof {
        Some(_) => found.score.signum() * MAX_LEAD,
        None => found.score,
    };
    Variation {
        lead,
        proof: found.proof,
        ..Variation::of_move(found.action)
    }
}
