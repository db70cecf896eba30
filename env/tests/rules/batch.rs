//! A batch against the same games played one at a time.

use crate::support::{Play, SHO, assert_mentions, game, position};
use funjin_env::ndarray::s;
use funjin_env::{Action, AutoReset, BatchConfig, BatchEnv, Ending, Episode, Error, Game, Observation, Position};

const MODES: [AutoReset; 3] = [AutoReset::SameStep, AutoReset::NextStep, AutoReset::Disabled];

fn config(envs: usize, change: impl FnOnce(&mut BatchConfig)) -> BatchConfig {
    let mut config = BatchConfig::new(envs);
    change(&mut config);
    config
}

/// Crowded corners of Chu, for each side to move, where games end soon and Lions are taken.
fn skirmishes(game: &Game) -> Vec<Position> {
    [
        "kg10/2N9/nR10/1K10/12/12/12/12/12/12/12/12 b - 1",
        "12/12/12/12/12/12/12/12/9rNk/8n3/9K1B/12 w 3k 9",
    ]
    .map(|text| Position::parse(game, text).unwrap())
    .into()
}

fn assert_shows(batch: &BatchEnv, env: usize, episode: &Episode) {
    assert_eq!(format!("{:?}", batch.episode(env)), format!("{episode:?}"));
    assert_eq!(batch.episode(env).legal_actions(), episode.legal_actions());
    match batch.boards() {
        Some(boards) => assert_eq!(boards.slice(s![env, .., ..]), episode.position().board()),
        None => assert!(
            batch.planes().slice(s![env, .., .., ..]) == episode.planes(),
            "{episode:?}"
        ),
    }
    if batch.masks().ncols() > 0 {
        let mut mask = vec![0; episode.game().action_count()];
        for action in episode.legal_actions() {
            mask[action.index()] = 1;
        }
        assert!(batch.masks().row(env).as_slice() == Some(&mask[..]), "{episode:?}");
    }
}

/// Steps a batch beside separate episodes. Returns each action, and each ending where there is one.
fn shadow(game: &Game, config: BatchConfig, steps: usize) -> Vec<(Action, Option<Ending>)> {
    let mut batch = BatchEnv::new(game, config.clone()).unwrap();
    let restarted = |batch: &BatchEnv, env: usize| {
        let start = batch.episode(env).position();
        assert!(config.starts.contains(start) || config.starts.is_empty() && *start == game.start());
        Episode::with_max_plies(start.clone(), config.max_plies.unwrap())
    };
    let mut episodes: Vec<Episode> = (0..config.envs).map(|env| restarted(&batch, env)).collect();
    let mut actions = vec![Action::PASS; config.envs];
    let mut log = Vec::new();
    for _ in 0..steps {
        batch.sample_legal(&mut actions);
        batch.step(&actions).unwrap();
        for (env, episode) in episodes.iter_mut().enumerate() {
            let mover = episode.side_to_move();
            match episode.ending() {
                Some(_) => *episode = restarted(&batch, env),
                None => episode.play(actions[env]).unwrap(),
            }
            let ending = episode.ending();
            assert_eq!(batch.rewards()[env], ending.map_or(0.0, |ending| ending.reward(mover)));
            assert_eq!(batch.truncated()[env], ending == Some(Ending::Truncated));
            assert_eq!(
                batch.terminated()[env],
                ending.is_some_and(|ending| ending != Ending::Truncated)
            );
            assert_eq!(
                batch.finished(env).map(Episode::position),
                ending.map(|_| episode.position())
            );
            if ending.is_some() && config.auto_reset == AutoReset::SameStep {
                *episode = restarted(&batch, env);
            }
            assert_shows(&batch, env, episode);
            log.push((actions[env], ending));
        }
        if config.auto_reset == AutoReset::Disabled && episodes.iter().any(|episode| episode.ending().is_some()) {
            assert_mentions(&batch.step(&actions).unwrap_err().to_string(), "environment");
            batch.reset_where(|env| episodes[env].ending().is_some());
            for (env, episode) in episodes.iter_mut().enumerate() {
                if episode.ending().is_some() {
                    *episode = restarted(&batch, env);
                }
                assert_shows(&batch, env, episode);
            }
        }
    }
    log
}

fn skirmish_config(game: &Game, auto_reset: AutoReset) -> BatchConfig {
    config(5, |config| {
        config.auto_reset = auto_reset;
        config.max_plies = Some(9);
        config.starts = skirmishes(game);
    })
}

#[test]
fn each_mode_of_restarting_equals_separate_episodes() {
    let chu = game("chu counter-strike=any");
    for mode in MODES {
        let log = shadow(&chu, skirmish_config(&chu, mode), 200);
        for result in ["b", "w", "truncated"] {
            assert!(
                log.iter()
                    .any(|(_, ending)| ending.is_some_and(|ending| ending.result() == result))
            );
        }
    }
}

#[test]
fn arrays_equal_planes_and_lists_in_every_game() {
    for name in Game::names().chain(["chu promotion=armed", SHO, "games/mixed.toml", "games/largest.toml"]) {
        shadow(&game(name), config(2, |config| config.max_plies = Some(11)), 25);
    }
}

#[test]
fn the_repetition_planes_fill_and_empty() {
    let chu = game("chu");
    let start = position(&chu, "K 12l, k 1a, N 6j, n 6c");
    let mut batch = BatchEnv::new(&chu, config(1, |config| config.starts = vec![start.clone()])).unwrap();
    let first = chu
        .planes()
        .iter()
        .position(|plane| plane.name == "repeated-once")
        .unwrap();
    for passes in (1..=14).map(|step| step % 12) {
        batch.step(&[Action::PASS]).unwrap();
        let filled = batch
            .planes()
            .slice(s![0, first..first + 3, .., ..])
            .iter()
            .filter(|&&cell| cell == 1)
            .count();
        assert_eq!(filled, 144 * (passes / 2).min(3));
    }
}

#[test]
fn threads_and_the_form_of_the_arrays_change_nothing() {
    let chu = game("chu");
    for mode in MODES {
        let run = |change: fn(&mut BatchConfig)| {
            let mut config = skirmish_config(&chu, mode);
            change(&mut config);
            shadow(&chu, config, 30)
        };
        let plain = run(|_| {});
        assert_eq!(run(|config| config.threads = 2), plain);
        assert_eq!(run(|config| config.threads = 7), plain);
        let smallest = run(|config| {
            config.observation = Observation::Board;
            config.masks = false;
        });
        assert_eq!(smallest, plain);
        assert_ne!(run(|config| config.seed = 100), plain);
    }
}

#[test]
fn an_environment_behaves_as_a_batch_of_one_with_its_own_seed() {
    let chu = game("chu");
    let mut config = skirmish_config(&chu, AutoReset::SameStep);
    let fourth: Vec<_> = shadow(&chu, config.clone(), 30)
        .into_iter()
        .skip(3)
        .step_by(5)
        .collect();
    config.envs = 1;
    config.seed = 3;
    assert_eq!(shadow(&chu, config, 30), fourth);
}

#[test]
fn a_win_on_the_last_ply_is_no_truncation() {
    let chu = game("chu");
    let start = position(&chu, "K 12l, R 1h, k 1a, p 5b");
    let mut config = BatchConfig::new(2);
    config.max_plies = Some(1);
    config.starts = vec![start];
    let mut batch = BatchEnv::new(&chu, config).unwrap();

    let actions = ["1h1a", "1h2h"].map(|text| batch.episode(0).parse_move(text).unwrap());
    batch.step(&actions).unwrap();
    assert_eq!(batch.terminated().to_vec(), [true, false]);
    assert_eq!(batch.truncated().to_vec(), [false, true]);
    assert_eq!(batch.rewards().to_vec(), [1.0, 0.0]);
    assert_eq!(batch.finished(1).unwrap().outcome(), "truncated ply-cap");
}

#[test]
fn burning_ones_own_last_royal_is_rewarded_as_a_loss() {
    let tenjiku = game("tenjiku");
    let start = position(&tenjiku, "K 8h, fd 8f, k 1a");
    let mut batch = BatchEnv::new(&tenjiku, config(1, |config| config.starts = vec![start])).unwrap();
    batch.step(&[batch.episode(0).parse_move("8h8g").unwrap()]).unwrap();
    assert_eq!((batch.rewards()[0], batch.terminated()[0]), (-1.0, true));
}

#[test]
fn an_illegal_action_changes_no_game() {
    let chu = game("chu");
    for masks in [true, false] {
        let mut batch = BatchEnv::new(&chu, config(3, |config| config.masks = masks)).unwrap();
        let episode = Episode::with_max_plies(chu.start(), chu.max_plies());
        let legal = episode.legal_actions()[0];
        for illegal in [
            Action::PASS,
            Action(1),
            Action(chu.action_count() as u32),
            Action(u32::MAX),
        ] {
            assert!(matches!(
                batch.step(&[legal, legal, illegal]),
                Err(Error::IllegalAction { env: 2, .. })
            ));
        }
        assert_mentions(
            &batch.step(&[legal; 2]).unwrap_err().to_string(),
            "got 2 actions for 3 environments",
        );
        for env in 0..3 {
            assert_shows(&batch, env, &episode);
        }
    }
}

#[test]
fn chosen_environments_restart_from_given_positions() {
    let chu = game("chu");
    let mut batch = BatchEnv::new(&chu, BatchConfig::new(2)).unwrap();
    let given = skirmishes(&chu).remove(1);
    let over = position(&chu, "K 12l, k 1a");
    let refused = batch.reset_to(&[Some(given.clone()), Some(over)]).unwrap_err();
    assert_mentions(&refused.to_string(), "environment 1: the game is over already");
    batch.reset_to(&[None, Some(given.clone())]).unwrap();
    for (env, start) in [chu.start(), given].into_iter().enumerate() {
        assert_shows(&batch, env, &Episode::with_max_plies(start, chu.max_plies()));
    }
}

#[test]
fn an_impossible_batch_is_refused() {
    for (config, cause) in [
        (BatchConfig::new(0), "environments, not 0"),
        (BatchConfig::new(usize::MAX), "holds 1 to"),
        (
            config(1, |config| config.max_plies = Some(0)),
            "the ply cap must be at least 1",
        ),
        (config(1, |config| config.threads = usize::MAX), "at most 1024 threads"),
        (
            config(1, |config| config.starts = vec![game("dai").start()]),
            "the position is of dai, not chu",
        ),
    ] {
        assert_mentions(&BatchEnv::new(&game("chu"), config).err().unwrap().to_string(), cause);
    }
}
