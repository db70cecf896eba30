//! What we write reads back.

use crate::support::*;
use funjin_env::{Action, Ending, Game, Side};
use funjin_records::{Forfeit, Outcome, Record};

#[test]
fn random_games_read_back_from_any_position() {
    let chu = game("chu");
    let mut start = chu.start();
    let mut passes = 0;
    for seed in 0..60 {
        let record = random_game(start, 75, seed);
        for text in [record.to_kif(), record.to_usi(), record.to_json()].map(Result::unwrap) {
            let read = read(&text);
            assert_eq!(read.start.to_string(), record.start.to_string(), "{text}");
            assert_eq!(read, record, "{text}");
        }

        passes += record.moves.iter().filter(|&&action| action == Action::PASS).count();
        let goes_on = record.outcome.is_none() && seed % 10 < 9;
        start = if goes_on {
            record.replay().unwrap().position().clone()
        } else {
            chu.start()
        };
    }
    assert!(passes > 0);
}

#[test]
fn every_outcome_reads_back() {
    let mut outcomes = vec![
        Outcome::Agreed,
        Outcome::Disputed,
        Outcome::Stated { winner: None },
        Outcome::Rules(Ending::Truncated),
    ];
    for winner in Side::BOTH {
        let forfeits = [
            Forfeit::Crash,
            Forfeit::Hang,
            Forfeit::Garbage,
            Forfeit::IllegalMove,
            Forfeit::Time,
            Forfeit::Absence,
        ];
        outcomes.extend(forfeits.map(|by| Outcome::Forfeited { winner, by }));
        outcomes.extend([
            Outcome::Adjudicated(winner),
            Outcome::Resigned { winner },
            Outcome::Mated { winner },
            Outcome::Stated { winner: Some(winner) },
        ]);
    }

    for outcome in outcomes {
        for mut record in [read(MOVES), read("startpos")] {
            record.outcome = Some(outcome);
            for text in [record.to_kif(), record.to_move_list(), record.to_json()].map(Result::unwrap) {
                assert_eq!(read(&text), record, "{text}");
            }
            // Other programs read no comments, and must still see the winner.
            let uncommented = record.to_kif().unwrap().replace(&format!("*{outcome}"), "");
            assert_eq!(read(uncommented).outcome.and_then(Outcome::winner), outcome.winner());
        }
    }
}

#[test]
fn the_game_and_its_options_read_back() {
    let sho = Game::from_definition(include_str!("../../../examples/sho.toml")).unwrap();
    let own_chu = Game::from_definition("extends = 'chu'\nname = 'chu'\npromotion.zone = 3").unwrap();
    let games = [
        game("chu promotion=armed repetition-count=3"),
        own_chu,
        game("tenjiku-standard"),
        game("tai"),
        sho,
        game("chu"),
    ];
    let records: Vec<Record> = games.iter().map(|game| random_game(game.start(), 20, 1)).collect();

    let lists: String = records.iter().map(|record| record.to_move_list().unwrap()).collect();
    assert_eq!(read_all(lists), records);
    for record in &records[..2] {
        assert_eq!(read(record.to_kif().unwrap()), *record);
    }
    assert!(records[2].to_kif().is_err());
}

#[test]
fn a_renamed_game_keeps_its_name() {
    let renamed = Game::from_definition("extends = 'chu'\nname = 'middle'").unwrap();
    for game in [game("chu"), renamed] {
        let text = Record::new(game.start()).to_json().unwrap();
        assert_eq!(read(text).game().name(), game.name());
    }
}
