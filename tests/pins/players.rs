//! Players' ids, their seeded play and their analysis.

use crate::{assert_pinned, episodes, fixture};
use funjin_arena::{Analyst, Player};
use funjin_env::{Episode, Game};
use serde_json::{Map, Value, json};

/// Each under a label, since a checkpoint's path differs from machine to machine.
fn players(game: &Game) -> Vec<(String, Player)> {
    let agent = fixture(&format!("{}.safetensors", game.name()));
    let spellings = [
        "random",
        "material,depth=1",
        "material,depth=2",
        "AGENT,sims=48",
        "AGENT,sims=48,stop_early=false,greed=0",
        "AGENT,sims=16,kind=gumbel",
    ];
    let parse = |spelling: &str| {
        let player = Player::parse(&spelling.replace("AGENT", agent.to_str().unwrap()), game, 0).unwrap();
        player.as_first_released().unwrap_or(player)
    };
    spellings
        .iter()
        .map(|spelling| (spelling.to_string(), parse(spelling)))
        .collect()
}

fn moves(player: &Player, mut episode: Episode) -> Vec<String> {
    let mut mover = player.mover(3);
    let mut texts = Vec::new();
    while texts.len() < 4 && episode.ending().is_none() {
        let action = mover.choose(&episode).unwrap().action;
        texts.push(episode.position().move_text(action));
        episode.play(action).unwrap();
    }
    texts
}

fn analysis(player: &Player, episode: &Episode) -> Value {
    let analysis = Analyst::new(player, 2, 3).unwrap().analyze(episode).unwrap();
    let lines: Value = analysis
        .lines
        .iter()
        .map(|line| json!([line.move_texts(episode), line.visits]))
        .collect();
    json!({"depth": analysis.depth, "nodes": analysis.nodes, "lines": lines})
}

#[test]
fn players_keep_their_ids_and_their_play() {
    let game = Game::load("chu").unwrap();
    let episodes = episodes(&game);
    let mut actual = Map::new();
    for (label, player) in players(&game) {
        let moves: Value = episodes.iter().map(|episode| moves(&player, episode.clone())).collect();
        let analyses: Value = episodes.iter().map(|episode| analysis(&player, episode)).collect();
        actual.insert(label, json!({"id": player.id(), "moves": moves, "analyses": analyses}));
    }
    assert_pinned("players.json", &actual.into(), 0.0);
}
