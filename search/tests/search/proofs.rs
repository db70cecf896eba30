//! Forced results, which a search must find with no help from a network.

use crate::support::{KINDS, after, assert_sound, both_sides, forces_win, load, rng, search};
use funjin_env::{Episode, Game, Piece, Position, Side, Square};
use funjin_search::{Proof, SearchKind, SearchResult, Uniform, Value};
use rand::RngExt;

/// Searches with every root move in the running.
fn solve(kind: SearchKind, episode: &Episode, simulations: u32) -> SearchResult {
    let mut search = search(kind, simulations);
    search.config.considered = 1000;
    let result = search.run(episode, &mut Uniform, &mut rng(1)).unwrap();
    assert_sound(&search, episode, &result);
    result
}

#[track_caller]
fn assert_proves(game: &str, pieces: &str, proof: Proof, value: Value, best: Option<&str>) {
    let episodes = both_sides(&load(game), pieces);
    for (kind, episode) in KINDS
        .into_iter()
        .flat_map(|kind| episodes.iter().map(move |episode| (kind, episode)))
    {
        let result = solve(kind, episode, 800);
        assert_eq!(
            (result.proof, result.value),
            (Some(proof), value),
            "{kind:?} in {episode:?}"
        );
        assert_eq!(result.policy, [(result.action, 1.0)]);
        assert!(
            best.is_none_or(|text| episodes[0].parse_move(text) == Ok(result.action)),
            "{kind:?} in {episode:?}"
        );
    }
}

#[test]
fn a_win_in_one_ply_is_proven() {
    assert_proves(
        "chu",
        "K 12l, R 1h, k 1a, p 5b",
        Proof::Win(1),
        Value::WIN,
        Some("1h1a"),
    );
    assert_proves(
        "chu",
        "K 12l, R 5h, k 1a, p 5f",
        Proof::Win(1),
        Value::WIN,
        Some("5h5f"),
    );
    assert_proves("tenjiku", "K 12l, FD 8b, k 1a, p 1b", Proof::Win(1), Value::WIN, None);
    assert_proves("tai", "E 12l, cp 1a, p 5b", Proof::Win(1), Value::WIN, Some("12l1a"));
}

#[test]
fn a_loss_in_two_plies_is_proven() {
    assert_proves(
        "chu",
        "K 12l, P 3i, r 5l, r 6k, k 1a",
        Proof::Loss(2),
        Value::LOSS,
        None,
    );
}

#[test]
fn a_win_in_three_plies_is_proven() {
    assert_proves(
        "chu",
        "K 12l, +G 6b, +G 8h, k 1a, p 10f, p 3g",
        Proof::Win(3),
        Value::WIN,
        Some("8h8a"),
    );
    assert_proves(
        "daidai",
        "K 12l, R 6b, R 8h, k 1a, p 10f, p 3g",
        Proof::Win(3),
        Value::WIN,
        Some("8h8a"),
    );
}

#[test]
fn a_forced_draw_is_proven() {
    // Taking the Gold is the only way out of check, and leaves two lone Kings.
    assert_proves("chu", "K 12l, g 12k, k 1a", Proof::Draw, Value::DRAW, Some("12l12k"));
}

#[test]
fn a_move_that_is_proven_to_lose_has_no_share_of_the_policy() {
    for episode in both_sides(&load("chu"), "K 12l, G 3j, P 3i, r 12e, k 1a, p 5b") {
        for (kind, simulations) in KINDS.into_iter().flat_map(|kind| [(kind, 1), (kind, 16), (kind, 200)]) {
            let result = solve(kind, &episode, simulations);
            let loses = |action| forces_win(&after(&episode, action), episode.side_to_move().opponent(), 1);
            assert!(!loses(result.action));
            assert!(
                result
                    .policy
                    .iter()
                    .all(|&(action, share)| (share == 0.0) == loses(action)),
                "{result:?}"
            );
            assert!(simulations == 1 || result.policy.iter().any(|&(action, _)| loses(action)));
        }
    }
}

#[test]
fn a_capture_of_the_king_that_only_draws_is_no_win() {
    let game = Game::load_with_rules("chu", &["gold-and-king"]).unwrap();
    let [episode, _] = both_sides(&game, "K 12l, P 1h, k 1g, p 5b");
    for kind in KINDS {
        assert!(!matches!(solve(kind, &episode, 50).proof, Some(Proof::Win(1))));
    }
}

#[test]
fn proofs_on_a_small_board_agree_with_trying_everything() {
    let file = "files = 4\nranks = 4\nsetup = [\"K G R P\"]\n[pieces]\nK = { moves = \"K\", royal = true }\n\
                G = { moves = \"WfF\" }\nR = { moves = \"R\" }\nP = { moves = \"fW\" }";
    let game = Game::from_definition(file).unwrap();
    let mut rng = rng(0);
    let mut proven = 0;
    for number in 0..300 {
        let pieces = ["K", "k", "G", "g", "R", "p"].map(|id| {
            let side = Side::BOTH[usize::from(id.contains(char::is_lowercase))];
            (
                Square(rng.random_range(0..16)),
                Piece {
                    side,
                    kind: game.kind_index(id).unwrap(),
                },
            )
        });
        let Ok(position) = Position::from_pieces(&game, pieces, Side::BOTH[number % 2]) else {
            continue;
        };
        let mover = position.side_to_move();
        let episode = Episode::new(position);
        for result in KINDS.map(|kind| solve(kind, &episode, 300)) {
            match result.proof {
                Some(Proof::Win(plies @ ..=5)) => {
                    assert!(forces_win(&after(&episode, result.action), mover, plies - 1))
                }
                Some(Proof::Loss(plies @ ..=4)) => assert!(forces_win(&episode, mover.opponent(), plies)),
                Some(Proof::Win(_)) => assert!(!forces_win(&episode, mover.opponent(), 4)),
                _ => assert!(!forces_win(&episode, mover, 3), "{episode:?}"),
            }
            proven += usize::from(matches!(result.proof, Some(Proof::Win(3..) | Proof::Loss(_))));
        }
    }
    assert!(proven >= 10, "{proven}");
}
