//! One Elo scale over the games of several tournaments.

use super::MAX_PLAYERS;
use super::folder::check_formats;
use super::layout::GAMES_FILE;
use super::ledger::{Entry, Ledger, Slot};
use super::standings::{Entrant, Standings, distinguish, find_anchor};
use crate::{Participant, Record, RecordReader};
use funjin_env::Game;
use funjin_records::{Error, Result};
use funjin_support::hash::digest;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Rates the players of several tournaments, given as folders or as files of games.
///
/// A player is known by its [identity](crate::Player::id), whatever it was called. A game that is
/// in several files, as when a tournament was copied or run again with its seed, counts once. The
/// anchor is given by name; by default it is the player with the most games.
pub fn rate(paths: &[impl AsRef<Path>], anchor: Option<&str>) -> Result<Standings> {
    let (mut entrants, mut ledger) = (Vec::new(), Ledger::default());
    let (mut game, mut earlier_games) = (None::<Game>, HashSet::new());
    for (number, path) in paths.iter().map(AsRef::as_ref).enumerate() {
        check_formats(path)?;
        let file = if path.is_dir() {
            path.join(GAMES_FILE)
        } else {
            path.to_owned()
        };
        let (mut own_games, mut repeats) = (HashSet::new(), HashMap::new());
        for (record, line) in RecordReader::open_whole_lines(&file)?.0.zip(0..) {
            let record = record?;
            let game = game.get_or_insert_with(|| record.game().clone());
            if game != record.game() {
                let cause = format!(
                    "it has games of {}, whose rules are not those of {game} before it",
                    record.game()
                );
                return Err(Error::in_file(&file, cause));
            }
            let players = [0, 1].map(|side| enter(&mut entrants, &record.players[side]));
            if entrants.len() > MAX_PLAYERS {
                return Err(Error::in_file(
                    &file,
                    format!("with its games there are over {MAX_PLAYERS} players"),
                ));
            }
            let Some(entry) = Entry::of(&record).filter(|_| players[0] != players[1]) else {
                continue;
            };
            let fingerprint = fingerprint(&record, players);
            own_games.insert(fingerprint);
            if !earlier_games.contains(&fingerprint) {
                // Files that were joined into one may use a round's number more than once.
                let repeat = *repeats
                    .entry((players, record.round))
                    .and_modify(|count| *count += 1)
                    .or_insert(0);
                let round = digest(&format!("{number} {repeat} {:?}", record.round.ok_or(line)));
                ledger.insert(Slot { players, round }, entry);
            }
        }
        if own_games.is_empty() {
            return Err(Error::in_file(
                &file,
                "it has no finished game between two different players",
            ));
        }
        earlier_games.extend(own_games);
    }
    let names = distinguish(entrants.iter().map(|entrant| entrant.name.clone()));
    entrants
        .iter_mut()
        .zip(names)
        .for_each(|(entrant, name)| entrant.name = name);
    let pairings: Vec<(usize, usize)> = ledger.pairings().collect();
    let games = |player: &usize| -> u32 {
        pairings
            .iter()
            .filter(|(a, b)| a == player || b == player)
            .map(|&pairing| ledger.tally(pairing).games())
            .sum()
    };
    let busiest = (0..entrants.len()).max_by_key(games).filter(|_| anchor.is_none());
    let anchor = busiest.map_or_else(|| find_anchor(&entrants, anchor), Ok)?;
    Ok(Standings::new(&entrants, &pairings, &ledger, anchor))
}

/// A player's number. One without an identity, such as a person, is known by name.
fn enter(entrants: &mut Vec<Entrant>, player: &Participant) -> usize {
    let id = if player.id.is_empty() { &player.name } else { &player.id };
    entrants
        .iter()
        .position(|entrant| entrant.id == *id)
        .unwrap_or_else(|| {
            entrants.push(Entrant {
                name: player.name.clone(),
                id: id.clone(),
            });
            entrants.len() - 1
        })
}

fn fingerprint(record: &Record, players: [usize; 2]) -> u64 {
    digest(&format!(
        "{players:?} {:?} {} {:?}",
        record.round, record.start, record.moves
    ))
}
