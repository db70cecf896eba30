//! Advice on players, records and tournaments.

use funjin_arena::{Error, Mismatch, TournamentError};

pub fn advice(error: &Error) -> Option<String> {
    match error {
        Error::Models(error) => super::models::advice(error),
        Error::Tournament(error) => tournament_advice(error),
        _ => None,
    }
}

fn tournament_advice(error: &TournamentError) -> Option<String> {
    match error {
        TournamentError::NotAFolder(_) => Some("--out takes a folder".into()),
        TournamentError::UnreadableConditions { .. } => Some("choose another --out".into()),
        TournamentError::OtherConditions { mismatch, .. } => {
            Some(format!("{}, or choose another --out", how_to_resume(mismatch)))
        }
        TournamentError::OpeningTooLong { .. } => Some("raise --max-plies".into()),
        TournamentError::NoLevelOpening => Some("use fewer --opening-plies, or in a tournament --openings".into()),
        _ => None,
    }
}

fn how_to_resume(mismatch: &Mismatch) -> String {
    match mismatch {
        Mismatch::Seed { saved, given } => format!("resume it with --seed {saved}, not {given}"),
        Mismatch::MaxPlies { saved, given } => format!("resume it with --max-plies {saved}, not {given}"),
        Mismatch::Adjudication { saved: true } => "resume it with --adjudicate material".into(),
        Mismatch::Adjudication { saved: false } => "resume it without --adjudicate".into(),
        Mismatch::Openings => "use the same --openings, --opening-plies and number of lines".into(),
        _ => "use the same".into(),
    }
}
