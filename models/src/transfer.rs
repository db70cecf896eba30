//! Carrying a network over to another rule set.

use crate::agent::Agent;
use crate::checkpoint::{Checkpoint, Metadata};
use crate::network::Network;
use crate::parameters::{RowsOf, Spec, initial_weights};
use crate::resnet::state_rows;
use crate::weights::Matrix;
use funjin_env::inspect::InspectKind;
use funjin_env::{Game, PieceKind};
use funjin_support::Result;

impl Agent {
    /// A network for `game` that keeps whatever of this one matches, and a sentence on what did not,
    /// unless the game is the same. The rest is drawn from `seed`.
    ///
    /// A piece keeps its own weights if the old game has one that moves alike, and the squares keep
    /// theirs if the board is the same. What pieces and squares share is always kept.
    pub fn transferred(&self, game: &Game, seed: u64) -> Result<(Agent, Option<String>)> {
        let mapping = Mapping::new(&self.architecture().game, game);
        let mut architecture = self.architecture().clone();
        architecture.game = game.clone();

        let specs = Network::new(&architecture, self.device())?.specs();
        let mut weights = initial_weights(&specs, seed);
        for spec in &specs {
            let fresh = weights.0.get_mut(&spec.name).expect("each spec has its weights");
            mapping.copy_rows(spec, &self.weights().0[&spec.name], fresh);
        }

        let checkpoint = Checkpoint {
            architecture,
            weights,
            metadata: Metadata {
                calibration: self.calibration().filter(|_| mapping.old == mapping.new),
                ..Metadata::new(0, self.age())
            },
        };
        Ok((Agent::new(checkpoint, self.device())?, mapping.describe()))
    }
}

/// For each kind of `new`, the kind of `old` that moves alike: by preference the one with its id,
/// then one that is as promoted as it is.
pub(crate) fn counterparts(old: &Game, new: &Game) -> Vec<Option<usize>> {
    let is_promoted = |kind: &PieceKind| kind.id().starts_with('+');
    let counterpart = |kind: &PieceKind| {
        let (index, _) = old
            .kinds()
            .iter()
            .enumerate()
            .filter(|(_, other)| other.moves_like(kind))
            .min_by_key(|(_, other)| (other.id() != kind.id(), is_promoted(other) != is_promoted(kind)))?;
        Some(index)
    };
    new.kinds().iter().map(counterpart).collect()
}

/// Which parts of a new game stand for which of an old one.
struct Mapping<'a> {
    old: &'a Game,
    new: &'a Game,
    kinds: Vec<Option<usize>>,
}

impl<'a> Mapping<'a> {
    fn new(old: &'a Game, new: &'a Game) -> Mapping<'a> {
        let kinds = counterparts(old, new);
        Mapping { old, new, kinds }
    }

    fn has_same_board(&self) -> bool {
        self.old.files() == self.new.files() && self.old.ranks() == self.new.ranks()
    }

    /// The old row that a new one continues.
    fn source_row(&self, rows: RowsOf, row: usize) -> Option<usize> {
        match rows {
            RowsOf::Pieces => {
                let kind = self.kinds[row / 2]?;
                let owner = row % 2;
                Some(2 * kind + owner)
            }
            RowsOf::Squares if !self.has_same_board() => None,
            RowsOf::Squares | RowsOf::Any => Some(row),
            RowsOf::StatePlanes => match &state_rows(self.new)[row] {
                Some(plane) => state_rows(self.old).iter().position(|old| old.as_ref() == Some(plane)),
                None => Some(row),
            },
        }
    }

    fn copy_rows(&self, spec: &Spec, old: &Matrix, new: &mut Matrix) {
        let [_, columns] = spec.shape;
        for (row, values) in new.values.chunks_mut(columns).enumerate() {
            if let Some(source) = self.source_row(spec.rows, row) {
                values.copy_from_slice(&old.values[source * columns..][..columns]);
            }
        }
    }

    fn describe(&self) -> Option<String> {
        let Mapping { old, new, kinds } = self;
        if old == new {
            return None;
        }
        let mut unmatched = Vec::new();
        for (kind, counterpart) in new.kinds().iter().zip(kinds) {
            if counterpart.is_none() {
                unmatched.push(kind.id());
            }
        }

        let mut losses = Vec::new();
        if !unmatched.is_empty() {
            let ids = unmatched.join(" ");
            losses.push(format!("{ids}, since no piece of {} moves as they do", old.name()));
        }
        if !self.has_same_board() {
            losses.push("the squares, since the board differs".to_owned());
        }
        let lost = if losses.is_empty() {
            "nothing starts afresh".to_owned()
        } else {
            format!("not kept: {}", losses.join("; "))
        };

        let all = kinds.len();
        let kept = all - unmatched.len();
        Some(format!(
            "the network was trained on {old}; {new} keeps its weights for {kept} of {all} kinds of piece; {lost}"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ModelConfig;
    use funjin_env::Timeline;
    use funjin_search::Evaluator;

    fn game(name: &str) -> Game {
        Game::load(name).unwrap()
    }

    #[test]
    fn the_same_game_keeps_everything_and_says_nothing() {
        for config in [ModelConfig::default(), ModelConfig::resnet(1, 16)] {
            let chu = Agent::untrained(&game("chu"), &config, 1).unwrap();
            let (same, note) = chu.transferred(chu.game(), 2).unwrap();
            assert_eq!(same.fingerprint(), chu.fingerprint());
            assert_eq!(note, None);
        }
    }

    #[test]
    fn pieces_are_matched_by_their_moves_and_not_by_their_ids() {
        let chu = game("chu");
        let dai = game("dai");
        let source = |id| {
            let kind = counterparts(&chu, &dai)[dai.kind_index(id).unwrap()]?;
            Some(chu.kinds()[kind].id())
        };
        assert_eq!(
            ["LN", "N", "+P", "+ST", "G"].map(source),
            [Some("N"), None, Some("+P"), Some("+P"), Some("G")]
        );

        let note = Mapping::new(&chu, &dai).describe().unwrap();
        assert!(note.contains(" N ") && note.contains("the squares"), "{note}");
    }

    #[test]
    fn another_spelling_of_a_move_is_the_same_move() {
        let chu = game("chu");
        let respelled = chu.definition().replace("\"WfF\"", "\"fFW\"");
        assert_ne!(respelled, chu.definition());
        let respelled = Game::from_definition(&respelled).unwrap();
        assert_eq!(counterparts(&chu, &respelled), counterparts(&chu, &chu));
    }

    #[test]
    fn a_resnets_state_rows_follow_their_planes() {
        let row_of = |agent: &Agent, plane: &str| {
            let row = state_rows(agent.game())
                .iter()
                .position(|name| name.as_deref() == Some(plane))?;
            Some(agent.weights().0["state"].values[row * 16..][..16].to_vec())
        };
        let two_marks = game("chu").with_rules(&["counter-strike=any".to_owned()]).unwrap();
        let games = [game("dai"), game("chu"), two_marks];
        for old in &games {
            let before = Agent::untrained(old, &ModelConfig::resnet(1, 16), 1).unwrap();
            for new in &games {
                let (after, _) = before.transferred(new, 2).unwrap();
                for plane in state_rows(new).iter().flatten() {
                    if let Some(row) = row_of(&before, plane) {
                        assert_eq!(row_of(&after, plane), Some(row), "{plane}, from {old} to {new}");
                    }
                }
            }
        }
        let planes = games.map(|game| state_rows(&game).iter().flatten().count());
        assert_eq!(planes, [4, 5, 6]);
    }

    #[test]
    fn a_related_rule_set_judges_its_start_almost_alike() {
        let tai = Agent::pretrained(&game("tai")).unwrap();
        let (crossed, note) = tai.transferred(&game("tai-standard"), 2).unwrap();
        let note = note.unwrap();
        assert!(note.contains("not kept") && !note.contains("squares"), "{note}");
        assert_eq!(crossed.age(), tai.age());

        let score = |agent: &Agent| agent.evaluator().value(&Timeline::new(agent.game().start())).score;
        assert!((score(&tai) - score(&crossed)).abs() < 0.2);
    }
}
