//! Games, boards and moves as the page needs them. `page/types.d.ts` has the shapes.
//!
//! A piece is a number: its kind counted from 1, negated for White, and 0 for none. A move is its text.
//! That says where the piece goes and what it captures; whatever else happens is in a table of *effects*.

use crate::error::Result;
use crate::piece_notes::PieceNotes;
use funjin_arena::{Record, Target};
use funjin_env::inspect::InspectKind;
use funjin_env::{Action, Episode, Game, Piece, Position, Side, Square, Timeline};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// How many of a position's preferred moves the page has room for.
pub(crate) const SHOWN_MOVES: usize = 3;

fn code(piece: Piece) -> i64 {
    let number = piece.kind as i64 + 1;
    match piece.side {
        Side::Black => number,
        Side::White => -number,
    }
}

fn squares(game: &Game) -> impl Iterator<Item = Square> + use<> {
    (0..game.squares() as u16).map(Square)
}

pub(crate) fn board(position: &Position) -> Vec<i64> {
    squares(position.game())
        .map(|square| position.piece_at(square).map_or(0, code))
        .collect()
}

pub(crate) fn rules(game: &Game) -> Value {
    let notes = PieceNotes::new(game);
    let mut pieces = Vec::new();
    for kind in game.kinds() {
        pieces.push(json!({
            "id": kind.id(),
            "name": kind.name(),
            "kanji": kind.kanji(),
            "worth": kind.worth(),
            "royal": kind.is_royal(),
            "promotes_to": kind.promotes_to(),
            "chart": kind.move_chart(),
            "powers": notes.powers(kind),
            "promotion": notes.promotion(kind),
        }));
    }
    json!({
        "title": game.title(),
        "files": game.files(),
        "ranks": game.ranks(),
        "zone": game.promotion_zone(),
        "squares": squares(game).map(|square| game.square_name(square)).collect::<Value>(),
        "pieces": pieces,
        "has_kif": Record::new(game.start()).to_kif().is_ok(),
    })
}

/// What a move does that its text does not say.
#[derive(Serialize)]
struct Effect {
    /// The piece as it arrives.
    arrives: i64,
    /// The squares that it burns.
    burns: Vec<usize>,
    /// The squares of the pieces that it sweeps away, of either side.
    sweeps: Vec<usize>,
}

impl Effect {
    fn of(position: &Position, action: Action) -> Option<Effect> {
        let route = position.game().route(action)?;
        let effects = position.effects(action);
        let mut unnamed = Vec::new();
        for (cell, _) in effects.removed() {
            let is_captured = cell == route.to() || route.via().any(|via| via == cell);
            if !is_captured {
                unnamed.push(position.square_of_cell(cell).index());
            }
        }

        let arrival = effects.arrives();
        if arrival == effects.mover() && unnamed.is_empty() {
            return None;
        }
        let piece = Piece {
            side: position.side_to_move(),
            kind: arrival.kind(),
        };
        let mut effect = Effect {
            arrives: if arrival.is_empty() { 0 } else { code(piece) },
            burns: Vec::new(),
            sweeps: Vec::new(),
        };
        if position.game().kinds()[effects.mover().kind()].sweeps() {
            effect.sweeps = unnamed;
        } else {
            effect.burns = unnamed;
        }
        Some(effect)
    }
}

/// Moves' texts, and by their index the effects of those that have any.
#[derive(Default, Serialize)]
struct MoveTable {
    moves: Vec<String>,
    effects: BTreeMap<usize, Effect>,
}

impl MoveTable {
    fn legal_in(episode: &Episode) -> MoveTable {
        let mut table = MoveTable::default();
        for &action in episode.legal_actions() {
            table.add(episode.position(), action);
        }
        table
    }

    fn add(&mut self, position: &Position, action: Action) {
        if let Some(effect) = Effect::of(position, action) {
            self.effects.insert(self.moves.len(), effect);
        }
        self.moves.push(position.move_text(action));
    }
}

/// The ending, the legal moves, and those that the other side would have if it were to move.
pub(crate) fn choices(episode: &Episode) -> Value {
    json!({"ending": episode.ending(), "legal": MoveTable::legal_in(episode), "waiting": threats(episode)})
}

fn threats(episode: &Episode) -> Option<MoveTable> {
    if episode.ending().is_some() {
        return None;
    }
    let position = episode.position();
    let opponent = position.side_to_move().opponent();
    let passed = Position::from_pieces(position.game(), position.pieces(), opponent).ok()?;
    Some(MoveTable::legal_in(&Episode::new(passed)))
}

/// A record in funjin's own format.
pub(crate) fn record(record: &Record) -> Result<Value> {
    Ok(serde_json::from_str(&record.to_json()?).expect("a record is JSON"))
}

/// The same without its moves.
pub(crate) fn heading(whole: &Record) -> Result<Value> {
    record(&whole.without_moves())
}

/// A record whose moves are known to be legal, with all that it takes to step through it.
pub(crate) fn replay(record: &Record) -> Result<Value> {
    let mut timeline = Timeline::new(record.start.clone());
    let mut table = MoveTable::default();
    let mut opinions = BTreeMap::new();
    for (ply, &action) in record.moves.iter().enumerate() {
        if let Some(Some(target)) = record.targets.get(ply) {
            opinions.insert(ply, recorded_opinion(timeline.position(), target));
        }
        table.add(timeline.position(), action);
        timeline.push(action);
    }

    let mut spelled = heading(record)?;
    spelled["moves"] = table.moves.into();
    Ok(json!({
        "record": spelled,
        "board": board(&record.start),
        "turn": record.start.side_to_move(),
        "effects": table.effects,
        "opinions": opinions,
        "is_calibrated": record.targets.iter().flatten().any(|target| target.chance.is_some()),
    }))
}

fn recorded_opinion(position: &Position, target: &Target) -> Value {
    let mut policy = target.policy.clone();
    policy.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut moves = Vec::new();
    for (action, share) in policy.into_iter().take(SHOWN_MOVES) {
        moves.push(json!({"move": position.move_text(action), "share": rounded(share)}));
    }
    let score = target.chance.map_or(target.value.score, |chance| 2.0 * chance - 1.0);
    json!({"chance": black_chance(score, position.side_to_move()), "moves": moves})
}

/// Black's expected score, from 0 to 1, given the mover's from -1 to 1.
pub(crate) fn black_chance(score: f32, mover: Side) -> f64 {
    let for_black = match mover {
        Side::Black => score,
        Side::White => -score,
    };
    rounded((1.0 + for_black) / 2.0)
}

/// A share to three places, which keeps answers and reports small.
pub(crate) fn rounded(share: f32) -> f64 {
    (f64::from(share.clamp(0.0, 1.0)) * 1000.0).round() / 1000.0
}
