//! The shipped agents, and runs that start from another agent. Every match is seeded and counted in simulations.

use crate::support::{Scratch, TINY};
use funjin_arena::{Opening, Player, Referee};
use funjin_env::{Episode, Game, Side};
use funjin_models::Agent;
use rayon::prelude::*;
use std::sync::atomic::AtomicBool;

const SHIPPED: [&str; 10] = [
    "chu",
    "dai",
    "tenjiku",
    "tenjiku-standard",
    "daidai",
    "daidai-standard",
    "tai",
    "tai-standard",
    "maka",
    "taikyoku",
];
/// Five Gold Generals.
const CLEAR_LEAD: u32 = 1000;

#[test]
fn the_shipped_agents_are_small_and_play_todays_rules() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/models/agents");
    let size = |name| std::fs::metadata(format!("{folder}/{name}.safetensors")).unwrap().len();
    let most = |name| if name == "taikyoku" { 7_000_000 } else { 6_000_000 };
    assert!(SHIPPED.into_iter().all(|name| size(name) <= most(name)));
    let replaced = std::fs::read_dir(format!("{folder}/0.1")).unwrap();
    let replaced_size: u64 = replaced.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(SHIPPED.map(size).iter().sum::<u64>() + replaced_size < 25_000_000);
    for game in SHIPPED.map(|name| Game::load(name).unwrap()) {
        assert_eq!(Agent::pretrained(&game).unwrap().game(), &game);
        assert_eq!(Agent::nearest_pretrained(&game).unwrap().game(), &game);
    }
}

/// The games, of eight, that the shipped agent wins, or in which it is well ahead after so many plies.
fn games_ahead(name: &str, opponent: &str, plies: u32) -> usize {
    let game = Game::load(name).unwrap();
    let mut referee = Referee::default();
    referee.max_plies = Some(plies);
    let [ours, theirs] = ["pretrained,sims=400", opponent].map(|spec| Player::parse(spec, &game, 0).unwrap());
    let is_ahead = |seed: &u64| {
        let side = Side::BOTH[*seed as usize % 2];
        let opening = Opening::new(game.start(), Vec::new());
        let players = if side == Side::Black {
            [&ours, &theirs]
        } else {
            [&theirs, &ours]
        };
        let record = referee
            .play(players, &opening, *seed, &AtomicBool::new(false))
            .unwrap()
            .unwrap();
        let end = record.replay().unwrap();
        let [own, other] = [side, side.opponent()].map(|side| end.position().material(side));
        match end.ending().and_then(|ending| ending.winner()) {
            Some(winner) => winner == side,
            None => own > other + CLEAR_LEAD,
        }
    };
    (0..8).into_par_iter().filter(is_ahead).count()
}

/// Another CPU may round the weights otherwise, and so play other games; the bar leaves room for that.
#[test]
fn the_shipped_agents_keep_their_strength() {
    let matches = [
        ("chu", 2, 500, 6),
        ("dai", 2, 600, 5),
        ("tenjiku", 1, 150, 3),
        ("daidai", 1, 600, 6),
        ("tai", 1, 900, 5),
        ("maka", 1, 500, 5),
    ];
    for (name, depth, plies, needed) in matches {
        let ahead = games_ahead(name, &format!("material,depth={depth}"), plies);
        println!("{name}: ahead of material at depth {depth} in {ahead} games of 8");
        assert!(ahead >= needed);
    }
}

#[test]
fn a_network_stops_early_on_an_obvious_move_unless_told_not_to() {
    let game = Game::load("chu").unwrap();
    // The Gold can take a Lion that would otherwise take it.
    let episode = Episode::parse(&game, "kpp9/12/12/12/12/6n5/6G5/12/12/12/9RR1/11K b").unwrap();
    let [early, full] = ["", ",stop_early=false"].map(|keys| {
        let player = Player::parse(&format!("pretrained,sims=1000,mate_nodes=0{keys}"), &game, 0).unwrap();
        player.mover(0).choose(&episode).unwrap()
    });
    assert_eq!(
        [early.action, full.action].map(|action| episode.position().move_text(action)),
        ["6g6f"; 2]
    );
    assert_ne!(early.target, full.target);
}

#[test]
fn pretrained_says_how_to_train_an_agent_for_another_game() {
    let scratch = Scratch::new();
    scratch.refused(
        "tournament --game maka-tsa pretrained random",
        "funjin train maka-tsa --init pretrained",
    );
    scratch.refused(
        "tournament --rule promotion=armed pretrained random",
        "train chu --rule promotion=armed --init",
    );
    scratch.refused("tournament --game sho.toml pretrained random", "funjin train GAME_FILE");
}

#[test]
fn a_run_from_the_shipped_agent_stays_strong_and_goes_on_with_its_schedules() {
    let scratch = Scratch::new();
    let settings = "--generations 1 --set selfplay.games=16 --set evaluation.every=0";
    let rates = ["--init pretrained --out tuned", "--out fresh"].map(|more| {
        scratch.json(&format!("train chu {settings} {more}"))["metrics"]["learning_rate"]
            .as_f64()
            .unwrap()
    });
    assert!(rates[0] < rates[1] / 2.0, "{rates:?}");
    let result = scratch.json("tournament --game chu tuned,sims=100 material,depth=1 --games 10");
    assert!(
        result["pairings"][0]["score"].as_f64().unwrap() >= 0.8,
        "{}",
        result["pairings"]
    );
}

#[test]
fn a_run_crosses_to_a_related_rule_set_and_says_what_it_could_not_keep() {
    let scratch = Scratch::new();
    let tai = concat!(env!("CARGO_MANIFEST_DIR"), "/models/agents/tai.safetensors");
    std::fs::copy(tai, scratch.path("tai.safetensors")).unwrap();
    let notes = scratch.notes(&format!(
        "train tai-standard --init tai.safetensors --generations 1 {TINY}"
    ));
    let note = notes
        .lines()
        .find(|line| line.contains("not kept"))
        .expect("there is a note");
    assert!(
        note.contains("trained on tai;") && note.contains(" FTP ") && !note.contains("squares"),
        "{note}"
    );
}

#[test]
fn a_rule_set_without_an_agent_starts_from_its_nearest_relative() {
    let agent = Agent::nearest_pretrained(&Game::load("maka-tsa").unwrap()).unwrap();
    assert_eq!(agent.game().name(), "maka");
}

#[test]
fn a_new_run_takes_the_shape_of_its_first_network_and_needs_it_only_once() {
    let scratch = Scratch::new();
    scratch.ok(&format!(
        "train sho.toml --generations 1 {TINY} --set model.width=32 --set model.aims=false --out old"
    ));
    scratch.refused(
        "train sho.toml --init old --out new --set model.width=16",
        "leave out the `model` settings",
    );
    scratch.refused("train sho.toml --init missing --out new", "missing");
    // A run that never finished a generation has nothing to keep.
    scratch.ok(&format!("train sho.toml --out new --generations 0 {TINY}"));
    scratch.ok("train sho.toml --init old --out new --generations 1");
    std::fs::remove_dir_all(scratch.path("old")).unwrap();
    scratch.ok("train sho.toml --init old --out new --generations 2");
    let agent = funjin_models::Agent::load(&scratch.path("new")).unwrap();
    assert_eq!(agent.config().width, 32);
    assert!(!agent.config().aims);
    assert_eq!(agent.age(), 3);
}
