//! Carrying a network over to another rule set.

use crate::checkpoint::Contents;
use crate::network::network;
use crate::parameters::{RowsOf, Spec, initial_weights};
use crate::weights::Weights;
use crate::{Agent, Result};
use funjin_env::{Game, PieceKind};

/// For each kind of `new`, the kind of `old` that moves alike: by preference the one with its id,
/// then one that is as promoted as it is.
pub(crate) fn counterparts(old: &Game, new: &Game) -> Vec<Option<usize>> {
    let moves: Vec<String> = old.kinds().iter().map(PieceKind::notation).collect();
    let find = |kind: &PieceKind| {
        let notation = kind.notation();
        let alike = old
            .kinds()
            .iter()
            .enumerate()
            .filter(|(index, _)| moves[*index] == notation);
        let unlikeness = |other: &PieceKind| {
            (
                other.id() != kind.id(),
                other.id().starts_with('+') != kind.id().starts_with('+'),
            )
        };
        alike.min_by_key(|(_, other)| unlikeness(other)).map(|(index, _)| index)
    };
    new.kinds().iter().map(find).collect()
}

impl Agent {
    /// A network for `game` that keeps whatever of this one matches, and a sentence on what did not,
    /// unless the game is the same. The rest is drawn from `seed`.
    ///
    /// A piece keeps its own weights if the old game has one that moves alike, and the squares keep
    /// theirs if the board is the same. What pieces and squares share is always kept.
    pub fn transferred(&self, game: &Game, seed: u64) -> Result<(Agent, Option<String>)> {
        let old = self.trained_on();
        let (kinds, same_board) = (
            counterparts(old, game),
            (old.files(), old.ranks()) == (game.files(), game.ranks()),
        );
        let source = |rows: RowsOf, row: usize| match rows {
            RowsOf::Pieces => kinds[row / 2].map(|kind| 2 * kind + row % 2),
            RowsOf::Squares => same_board.then_some(row),
            RowsOf::Any => Some(row),
        };
        let config = self.config().clone();
        let specs = network(game, &config, self.device())?.specs();
        let mut weights = initial_weights(&specs, seed);
        carry_over(&specs, self.weights(), &mut weights, source);
        let contents = Contents {
            game: game.clone(),
            config,
            weights,
            generation: 0,
            inherited: self.age(),
        };
        let agent = Agent::new(contents, self.device())?;
        Ok((agent, (old != game).then(|| describe(old, game, &kinds, same_board))))
    }
}

/// Overwrites each row of `new` for which `source` names a row of `old`, a network of the same shape.
fn carry_over(specs: &[Spec], old: &Weights, new: &mut Weights, source: impl Fn(RowsOf, usize) -> Option<usize>) {
    for Spec {
        name,
        rows,
        shape: [_, columns],
        ..
    } in specs
    {
        let (Some(old), Some(new)) = (old.0.get(name), new.0.get_mut(name)) else {
            continue;
        };
        for (row, values) in new.values.chunks_mut(*columns).enumerate() {
            if let Some(kept) = source(*rows, row).and_then(|row| old.values.chunks(*columns).nth(row)) {
                values.copy_from_slice(kept);
            }
        }
    }
}

fn describe(old: &Game, new: &Game, kinds: &[Option<usize>], same_board: bool) -> String {
    let fresh: Vec<&str> = new
        .kinds()
        .iter()
        .zip(kinds)
        .filter(|pair| pair.1.is_none())
        .map(|pair| pair.0.id())
        .collect();
    let (kept, all) = (kinds.len() - fresh.len(), kinds.len());
    let mut lost = Vec::new();
    if !fresh.is_empty() {
        lost.push(format!(
            "{}, since no piece of {} moves as they do",
            fresh.join(" "),
            old.name()
        ));
    }
    if !same_board {
        lost.push("the squares, since the board differs".to_owned());
    }
    let lost = if lost.is_empty() {
        "nothing starts afresh".into()
    } else {
        format!("not kept: {}", lost.join("; "))
    };
    format!("the network was trained on {old}; {new} keeps its weights for {kept} of {all} kinds of piece; {lost}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ModelConfig;
    use funjin_env::Timeline;
    use funjin_search::Evaluator;

    fn agent(name: &str) -> Agent {
        Agent::untrained(&Game::load(name).unwrap(), &ModelConfig::default(), 1).unwrap()
    }

    #[test]
    fn the_same_game_keeps_everything_and_says_nothing() {
        let chu = agent("chu");
        let (same, note) = chu.transferred(chu.game(), 2).unwrap();
        assert_eq!((same.fingerprint(), note), (chu.fingerprint(), None));
    }

    #[test]
    fn pieces_are_matched_by_their_moves_and_not_by_their_ids() {
        let [chu, dai] = ["chu", "dai"].map(|name| Game::load(name).unwrap());
        let source = |id| counterparts(&chu, &dai)[dai.kind_index(id).unwrap()].map(|kind| chu.kinds()[kind].id());
        assert_eq!(
            ["LN", "N", "+P", "+ST", "G"].map(source),
            [Some("N"), None, Some("+P"), Some("+P"), Some("G")]
        );
        let note = agent("chu").transferred(&dai, 2).unwrap().1.unwrap();
        assert!(note.contains(" N ") && note.contains("the squares"), "{note}");
    }

    #[test]
    fn a_related_rule_set_judges_its_start_almost_alike() {
        let (tai, standard) = (
            Agent::pretrained(&Game::load("tai").unwrap()).unwrap(),
            Game::load("tai-standard").unwrap(),
        );
        let (crossed, note) = tai.transferred(&standard, 2).unwrap();
        assert!(
            note.as_ref()
                .is_some_and(|note| note.contains("not kept") && !note.contains("squares")),
            "{note:?}"
        );
        assert_eq!(crossed.age(), tai.age());
        let [old, new] = [&tai, &crossed].map(|agent| agent.evaluator().value(&Timeline::new(agent.game().start())));
        assert!((old.score - new.score).abs() < 0.2, "{old:?} and {new:?}");
    }
}
