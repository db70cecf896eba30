//! The baseline that counts material.

use crate::support::{both_sides, load, rng};
use funjin_env::{Episode, Game};
use funjin_search::{Budget, Control, Material, MaterialResult, MaterialSearcher, Proof, Purpose, Searcher};
use rand::seq::IndexedRandom;
use std::collections::BTreeSet;
use std::time::Duration;

/// The moves that it makes for either side under several seeds, as Black's, and its last result.
fn choices(game: &str, pieces: &str, depth: u32) -> (Vec<String>, MaterialResult) {
    let episodes = both_sides(&load(game), pieces);
    let results: Vec<MaterialResult> = (0..16)
        .map(|seed| {
            Material::default()
                .search(&episodes[seed % 2], depth, &mut rng(seed as u64))
                .unwrap()
        })
        .collect();
    assert!(
        results
            .iter()
            .all(|result| (result.score, result.proof) == (results[0].score, results[0].proof))
    );
    let texts: BTreeSet<String> = results
        .iter()
        .map(|result| episodes[0].position().move_text(result.action))
        .collect();
    (texts.into_iter().collect(), results[0].clone())
}

#[test]
fn it_takes_the_best_free_piece() {
    for depth in 1..=3 {
        assert_eq!(
            choices("chu", "K 12l, P 10k, Q 6h, g 6f, r 3e, k 1a, p 11b", depth).0,
            ["6h3e"]
        );
    }
}

#[test]
fn it_declines_a_defended_pawn_but_not_a_defended_lion() {
    assert!(
        !choices("chu", "K 12l, P 10k, R 6h, p 6f, g 6e, k 1a", 1)
            .0
            .contains(&"6h6f".into())
    );
    assert_eq!(choices("chu", "K 12l, P 10k, R 6k, n 6f, g 6e, k 1a", 1).0, ["6k6f"]);
}

#[test]
fn it_counts_burns_as_captures() {
    // No move of the demon captures, and one burns all three.
    let (moves, result) = choices("tenjiku", "K 16p, FD 12h, g 5g, g 3g, s 4i, k 1a, p 2b", 1);
    assert_eq!(moves, ["12h4h"]);
    assert!(result.score > 0);
    // The Pawn is undefended, but the demon could stop beside whatever takes it.
    assert!(
        !choices("tenjiku", "K 16p, R 6n, p 6g, fd 14f, k 1a", 1)
            .0
            .contains(&"6n6g".into())
    );
}

#[test]
fn it_sees_mates() {
    let (moves, result) = choices("chu", "K 12l, +G 1h, k 1a, q 5h, p 9b", 1);
    assert_eq!((moves, result.proof), (vec!["1h1a".into()], Some(Proof::Win(1))));
    let (moves, result) = choices("chu", "K 12l, +G 6b, +G 8h, k 1a, p 10f, p 3g", 2);
    assert_eq!((moves, result.proof), (vec!["8h8a".into()], Some(Proof::Win(3))));
    assert_eq!(
        choices("chu", "K 12l, P 3i, r 5l, r 6k, k 1a", 1).1.proof,
        Some(Proof::Loss(2))
    );
}

#[test]
fn it_saves_its_king_before_it_takes_a_queen() {
    let (moves, _) = choices("chu", "K 12l, P 2l, G 4j, q 4i, r 12e, k 1a", 1);
    assert!(moves.iter().all(|text| text.starts_with("12l11")), "{moves:?}");
}

#[test]
fn the_seed_breaks_ties() {
    let episode = Episode::new(load("chu").start());
    let mut used = Material::default();
    let mut chosen = BTreeSet::new();
    for seed in 0..12 {
        let result = used.search(&episode, 1, &mut rng(seed)).unwrap();
        assert_eq!(Material::default().search(&episode, 1, &mut rng(seed)).unwrap(), result);
        chosen.insert(result.action);
    }
    assert!(chosen.len() > 5);
}

#[test]
fn it_stops_when_told_to_and_has_no_move_in_an_ended_game() {
    let game = load("chu");
    let stopped = Material::default().search_while(&Episode::new(game.start()), 64, &mut rng(0), |_| false);
    assert!((1..=2).contains(&stopped.unwrap().depth));
    assert_eq!(
        Material::default().search(&both_sides(&game, "K 12l, k 1a")[0], 2, &mut rng(0)),
        None
    );
}

/// Positions from a game that avoids captures, so that ever more pieces hang.
fn wild_positions(game: &Game, count: usize, spacing: usize) -> Vec<Episode> {
    let mut episode = Episode::new(game.start());
    let mut rng = rng(0);
    let mut next = || {
        for _ in 0..spacing {
            let position = episode.position();
            let is_calm = |&action: &_| {
                let effects = position.effects(action);
                effects.victims().len() == 0
                    && !effects.arrives().is_empty()
                    && !game.kinds()[effects.mover().kind()].is_royal()
            };
            let calm: Vec<_> = episode.legal_actions().iter().copied().filter(is_calm).collect();
            episode.play(*calm.choose(&mut rng).unwrap()).unwrap();
        }
        episode.clone()
    };
    (0..count).map(|_| next()).collect()
}

#[test]
fn the_search_of_captures_stays_bounded_in_wild_positions() {
    for (name, spacing) in [("tenjiku", 30), ("tai", 300), ("tai-standard", 300)] {
        for episode in wild_positions(&load(name), 5, spacing) {
            let nodes = Material::default().search(&episode, 1, &mut rng(0)).unwrap().nodes;
            assert!(
                nodes < 1000 * episode.legal_actions().len() as u64,
                "{nodes} nodes in {episode:?}"
            );
        }
    }
}

#[test]
fn each_further_line_is_the_best_of_the_moves_left() {
    let [episode, _] = &both_sides(&load("chu"), "K 12l, P 10k, Q 6h, g 6f, r 3e, k 1a, p 11b");
    let mut control = Control::new(Budget::depth(1), Purpose::Analyze { lines: 2 });
    let analysis = MaterialSearcher::new(0).search(episode, &mut control).unwrap();
    let moves: Vec<_> = analysis
        .lines
        .iter()
        .flat_map(|line| line.move_texts(episode))
        .collect();
    assert_eq!(moves, ["6h3e", "6h6f"]);
}

#[test]
fn the_clock_cuts_the_first_ply_short_but_never_costs_the_king() {
    let search = |episode: &Episode, time| {
        let mut control = Control::new(Budget::new(Some(1), None, time), Purpose::Analyze { lines: 5 });
        MaterialSearcher::new(0).search(episode, &mut control).unwrap()
    };
    let wild = &wild_positions(&load("tenjiku"), 1, 30)[0];
    let hurried = search(wild, Some(Duration::ZERO));
    assert_eq!(hurried.lines.len(), 1);
    assert!(4 * hurried.nodes < search(wild, None).nodes, "{}", hurried.nodes);

    let [in_check, _] = &both_sides(&load("chu"), "K 12l, P 2l, G 4j, q 4i, r 12e, k 1a");
    let escape = &search(in_check, Some(Duration::ZERO)).lines[0].move_texts(in_check)[0];
    assert!(escape.starts_with("12l11"), "{escape}");

    let [winning, _] = &both_sides(&load("chu"), "K 12l, Q 7k, +G 1h, k 1a, p 5b, p 6b");
    assert_eq!(
        search(winning, Some(Duration::ZERO)).lines[0].proof,
        Some(Proof::Win(1))
    );
}
