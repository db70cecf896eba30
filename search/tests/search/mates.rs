//! The mate solver, against a plain search of every move, and within a tree search.

use crate::support::{KINDS, Whimsical, after, assert_sound, both_sides, load, rng, search};
use funjin_env::inspect::Checks;
use funjin_env::{Action, Episode, Game, MoveList, Piece, Position, Side, Square, Timeline, WinReason};
use funjin_search::{Budget, Proof, Search, SearchConfig, Solution, Uniform, Verdict, solve};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::sync::LazyLock;

static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let names = [
        "chu",
        "dai",
        "tenjiku",
        "tenjiku-standard",
        "daidai-standard",
        "tai",
        "tai-standard",
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/search/riders.toml"),
    ];
    let mut games: Vec<Game> = names.map(load).into();
    for rule in ["gold-and-king", "repetition=forbidden"] {
        games.push(Game::load_with_rules("chu", &[rule]).unwrap());
    }
    games
});

fn solve_within(episode: &Episode, nodes: u64) -> Solution {
    solve(episode, Budget::nodes(nodes), 64, |_| true)
}

fn parse(text: &str) -> Episode {
    Episode::parse(&load("chu"), text).unwrap()
}

/// A crowd around White's royal in one corner, with Black to move. Pieces with powers come up often.
fn crowded_corner(game: &Game, seed: u64) -> Option<Episode> {
    let mut rng = rng(seed);
    let kinds = game.kinds();
    let plain = |kind: &usize| !kinds[*kind].id().ends_with('*');
    let (royals, others): (Vec<usize>, Vec<usize>) =
        (0..kinds.len()).filter(plain).partition(|&kind| kinds[kind].is_royal());
    let has_power = |kind: &usize| kinds[*kind].notation().contains(|letter: char| letter.is_whitespace());
    let powerful: Vec<usize> = others.iter().copied().filter(has_power).collect();

    let mut pieces: Vec<(Square, Piece)> = Vec::new();
    for index in 0..rng.random_range(6..14) {
        let side = if index % 2 == 0 { Side::White } else { Side::Black };
        let is_royal = index < 2 || rng.random_bool(0.03);
        let pool = match is_royal {
            true => &royals,
            false if rng.random_bool(0.3) => &powerful,
            false => &others,
        };
        let reach = match (side, is_royal) {
            (Side::White, true) => 2,
            (Side::White, false) => 5,
            (Side::Black, true) => game.files(),
            (Side::Black, false) => 7,
        };
        let square = Square((rng.random_range(0..reach) * game.files() + rng.random_range(0..reach)) as u16);
        let kind = *pool.choose(&mut rng)?;
        if pieces.iter().all(|piece| piece.0 != square) {
            pieces.push((square, Piece { side, kind }));
        }
    }
    let episode = Episode::new(Position::from_pieces(game, pieces, Side::Black).ok()?);
    episode.ending().is_none().then_some(episode)
}

fn moves(timeline: &mut Timeline) -> Vec<Action> {
    let mut list = MoveList::new();
    timeline.legal_actions(&mut list);
    list.to_vec()
}

fn looking_after<T>(timeline: &mut Timeline, action: Action, look: impl FnOnce(&mut Timeline) -> T) -> T {
    timeline.push(action);
    let seen = look(timeline);
    timeline.pop();
    seen
}

/// Whether some capture wins for the side to move, for a reason that `counts`.
fn can_win_by(timeline: &mut Timeline, counts: impl Fn(WinReason) -> bool) -> bool {
    let mover = timeline.position().side_to_move();
    moves(timeline).into_iter().any(|action| {
        timeline.position().removes_enemy(action) && {
            let ending = looking_after(timeline, action, |after| after.ending(&mut MoveList::new()));
            matches!(ending, Some(funjin_env::Ending::Won { winner, by }) if winner == mover && counts(by))
        }
    })
}

fn can_win(timeline: &mut Timeline) -> bool {
    can_win_by(timeline, |_| true)
}

fn is_over(timeline: &mut Timeline) -> bool {
    timeline.ending(&mut MoveList::new()).is_some()
}

fn checks(timeline: &mut Timeline) -> Vec<Action> {
    let threatens = |again: &mut Timeline| can_win_by(again, |by| by == WinReason::RoyalsLost);
    let is_check = |after: &mut Timeline| !is_over(after) && looking_after(after, Action::PASS, threatens);
    let mut all = moves(timeline);
    all.retain(|&action| looking_after(timeline, action, is_check));
    all
}

/// Whether every reply loses at once, or to a mate in `checks_left`.
fn is_lost(timeline: &mut Timeline, checks_left: u32) -> bool {
    let attacker = timeline.position().side_to_move().opponent();
    let loses = |after: &mut Timeline| match after.ending(&mut MoveList::new()) {
        Some(ending) => ending.winner() == Some(attacker),
        None => can_win(after) || mates_in(after, checks_left),
    };
    moves(timeline)
        .into_iter()
        .all(|reply| looking_after(timeline, reply, loses))
}

fn mates_in(timeline: &mut Timeline, count: u32) -> bool {
    count > 0 && {
        let mut all = checks(timeline).into_iter();
        all.any(|check| looking_after(timeline, check, |after| is_lost(after, count - 1)))
    }
}

/// Checks that a line is legal, is all checks, and leaves no way out.
#[track_caller]
fn assert_mates(start: &Position, line: &[Action]) {
    let mut timeline = Timeline::new(start.clone());
    for (ply, &action) in line.iter().enumerate() {
        let allowed = if ply % 2 == 0 {
            checks(&mut timeline)
        } else {
            moves(&mut timeline)
        };
        assert!(allowed.contains(&action), "ply {ply} from {start}");
        timeline.push(action);
    }
    assert!(line.len() % 2 == 1 && is_lost(&mut timeline, 0), "{start}");
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_quick_ways_miss_no_check_and_no_evasion(game in 0..GAMES.len(), seed: u64) {
        let Some(episode) = crowded_corner(&GAMES[game], seed) else { return Ok(()) };
        let timeline = &mut episode.timeline().clone();
        let mut finder = Checks::default();
        let mut found = Vec::new();
        finder.for_each_check(timeline, |after, action| found.extend((!is_over(after)).then_some(action)));
        prop_assert_eq!(&found, &checks(timeline), "checks in {:?}", episode);

        for &check in found.iter().take(3) {
            timeline.push(check);
            let mut evasions = Vec::new();
            finder.for_each_evasion(timeline, |after, action| evasions.extend((!is_over(after)).then_some(action)));
            let mut expected = moves(timeline);
            expected.retain(|&reply| looking_after(timeline, reply, |after| !is_over(after) && !can_win(after)));
            prop_assert_eq!(evasions, expected, "evasions in {:?}", timeline);
            timeline.pop();
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_solver_agrees_with_trying_everything(game in 0..GAMES.len(), seed: u64) {
        let Some(episode) = crowded_corner(&GAMES[game], seed) else { return Ok(()) };
        let timeline = &mut episode.timeline().clone();
        let solution = solve_within(&episode, 3000);
        if can_win(timeline) {
            prop_assert_eq!(after(&episode, solution.line[0]).ending().unwrap().winner(), Some(Side::Black));
            return Ok(());
        }
        let shortest = (1..=2).find(|&count| mates_in(timeline, count));
        if solution.verdict == Verdict::Mate {
            assert_mates(episode.position(), &solution.line);
        }
        let checks_given = solution.line.len().div_ceil(2) as u32;
        match shortest {
            Some(count) if solution.nodes < 3000 => prop_assert_eq!(checks_given, count, "{:?}", episode),
            Some(_) => prop_assert_ne!(solution.verdict, Verdict::NoMate, "{:?}", episode),
            None => prop_assert!(!(1..=2).contains(&checks_given), "{:?}", episode),
        }
    }
}

/// Black mates with its third check.
const MATE_IN_THREE: &str = "3ks7/3fe2+D4/4g1N5/12/12/12/12/12/12/2CF6F1/3ST1ET1C2/5K2S3 b - 569";

#[test]
fn the_attacker_needs_no_royal() {
    let episode = parse("11k/12/12/12/12/12/12/12/12/12/9+G2/8+G3 b");
    assert!(episode.ending().is_some());
    let solution = solve_within(&episode, 100_000);
    assert_eq!(solution.verdict, Verdict::Mate);
    assert_mates(&episode.position().clone().into_problem(), &solution.line);
}

#[test]
fn checks_that_go_on_for_ever_are_no_mate() {
    let solution = solve_within(&parse("11k/12/12/12/12/12/12/12/12/12/12/8+G3 b"), 1_000_000);
    assert_eq!((solution.verdict, solution.line.len()), (Verdict::NoMate, 0));
}

#[test]
fn a_second_royal_must_fall_too() {
    let verdict = |pieces| solve_within(&both_sides(&load("chu"), pieces)[1], 10_000).verdict;
    assert_eq!(verdict("K 12l, +G 6b, +G 8h, k 1a, p 10f, p 3g"), Verdict::Mate);
    assert_eq!(verdict("K 12l, +G 6b, +G 8h, k 1a, p 10f, +e 3g"), Verdict::NoMate);
}

#[test]
fn a_limit_leaves_the_answer_unknown() {
    let episode = parse("11k/10g1/9s2/12/12/12/12/12/3q8/12/1Q10/N7+G3 b");
    assert_eq!(solve_within(&episode, 3).verdict, Verdict::Unknown);
    let endless = parse("12/12/12/5k6/12/12/12/12/3q8/2r9/12/Q7+G2B b");
    assert_eq!(
        solve(&endless, Budget::default(), 64, |_| false).verdict,
        Verdict::Unknown
    );
    let cramped = solve(&endless, Budget::default(), 1, |_| true);
    assert_eq!(cramped.verdict, Verdict::Unknown);
    assert!(cramped.nodes < 20_000, "{}", cramped.nodes);
}

#[test]
fn a_check_that_would_end_the_game_by_repetition_is_no_mate() {
    // The position after the mating check comes first, and neither side takes any notice of it.
    let start = "k4+G6/12/1G10/12/11g/12/12/12/12/12/12/11K w - 1";
    let line_after = |rounds: usize| {
        let moves = "1e1f 7a7k 1f1e 7k7a ".repeat(rounds);
        let episode = parse(&format!("{start} moves {moves} 1e1f 7a7k 1f1e"));
        solve_within(&episode, 1000).move_texts(&episode)
    };
    assert_eq!(line_after(1), ["7k7a"]);
    assert_ne!(line_after(2), ["7k7a"]);
}

#[test]
fn a_tree_search_proves_a_mate_that_its_policy_would_never_try() {
    let episode = parse(MATE_IN_THREE);
    for kind in KINDS {
        let mut search = search(kind, 200);
        assert_eq!(search.run(&episode, &mut Whimsical, &mut rng(0)).unwrap().proof, None);
        search.config.mate_nodes = 2000;
        let found = search.run(&episode, &mut Whimsical, &mut rng(0)).unwrap();
        assert_sound(&search, &episode, &found);
        assert_eq!(found.proof, Some(Proof::Win(7)));
        assert_eq!(found.policy, [(found.action, 1.0)]);
        assert_mates(episode.position(), &search.lines(1)[0].actions);
    }
}

#[test]
fn a_proven_mate_is_played_out() {
    let mut episode = parse(MATE_IN_THREE);
    let mut search = search(KINDS[1], 200);
    search.config.mate_nodes = 2000;
    while let Some(found) = search.run(&episode, &mut Whimsical, &mut rng(0)) {
        episode.play(found.action).unwrap();
    }
    assert_eq!(episode.ending().unwrap().winner(), Some(Side::Black));
    assert!(episode.plies() <= 7);
}

#[test]
fn a_tree_search_keeps_clear_of_a_mate() {
    let episode = parse(&MATE_IN_THREE.replace(" b ", " w "));
    let allows_mate = |kind, mate_nodes, seed| {
        let mut search = search(kind, 4000);
        search.config.mate_nodes = mate_nodes;
        let found = search.run(&episode, &mut Uniform, &mut rng(seed)).unwrap();
        mates_in(&mut after(&episode, found.action).timeline().clone(), 3)
    };
    for kind in KINDS {
        assert!((0..6).any(|seed| allows_mate(kind, 0, seed)));
        assert!(!(0..6).any(|seed| allows_mate(kind, 2000, seed)), "{kind:?}");
    }
}

#[test]
fn the_solver_in_a_tree_search_can_be_stopped() {
    let episode = parse("12/12/12/5k6/12/12/12/12/3q8/2r9/11K/Q7+G2B b");
    let mut config = SearchConfig::default();
    config.mate_nodes = 1_000_000_000;
    let mut polls = 0;
    let go_on = |_: &Search| {
        polls += 1;
        polls < 5
    };
    let found = Search::new(config).run_while(&episode, &mut Uniform, &mut rng(0), go_on);
    assert!(found.unwrap().simulations < 100);
}

#[test]
fn a_search_that_is_stopped_while_its_solver_runs_still_moves() {
    let episode = parse("12/12/12/5k6/12/12/12/12/3q8/2r9/11K/Q7+G2B b");
    for kind in KINDS {
        let mut search = search(kind, 200);
        search.config.mate_nodes = 1000;
        let found = search
            .run_while(&episode, &mut Uniform, &mut rng(0), |_| false)
            .unwrap();
        assert_sound(&search, &episode, &found);
    }
}
