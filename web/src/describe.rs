//! Games, boards and moves as the page needs them. `page/types.d.ts` has the shapes.
//!
//! A piece is a number: its kind counted from 1, negated for White, and 0 for none. A move is its text.
//! That says where the piece goes and what it captures; whatever else happens is in a table of *effects*.

use crate::Result;
use funjin_arena::{Record, Target};
use funjin_env::{Action, Episode, Game, Piece, PieceKind, Position, Side, Square, Timeline};
use serde_json::{Map, Value, json};

const SHOWN_MOVES: usize = 3;

fn code(piece: Piece) -> i64 {
    (piece.kind as i64 + 1) * if piece.side == Side::Black { 1 } else { -1 }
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
    let piece = |kind: &PieceKind| {
        json!({
            "id": kind.id(), "name": kind.name(), "kanji": kind.kanji(), "worth": kind.worth(),
            "royal": kind.is_royal(), "promotes_to": kind.promotes_to(), "chart": kind.move_chart(),
        })
    };
    json!({
        "title": game.title(), "files": game.files(), "ranks": game.ranks(), "zone": game.promotion_zone(),
        "squares": squares(game).map(|square| game.square_name(square)).collect::<Value>(),
        "pieces": game.kinds().iter().map(piece).collect::<Value>(),
        "has_kif": Record::new(game.start()).to_kif().is_ok(),
    })
}

/// Moves' texts, and by their index the effects of those that have any.
#[derive(Default)]
struct Moves {
    texts: Vec<String>,
    effects: Map<String, Value>,
}

impl Moves {
    fn add(&mut self, position: &Position, action: Action) {
        if let Some(route) = position.game().route(action) {
            let effects = position.effects(action);
            let is_passed = |cell: &usize| *cell == route.to() || route.via().any(|via| via == *cell);
            let burned = effects.victims().map(|(cell, _)| cell).filter(|cell| !is_passed(cell));
            let burns: Vec<usize> = burned.map(|cell| position.square_of_cell(cell).index()).collect();
            let (arrives, side) = (effects.arrives(), position.side_to_move());
            if arrives != effects.mover() || !burns.is_empty() {
                let arrives = if arrives.is_empty() {
                    0
                } else {
                    code(Piece {
                        side,
                        kind: arrives.kind(),
                    })
                };
                self.effects.insert(
                    self.texts.len().to_string(),
                    json!({"arrives": arrives, "burns": burns}),
                );
            }
        }
        self.texts.push(position.move_text(action));
    }

    fn legal_in(episode: &Episode) -> Value {
        let mut moves = Moves::default();
        episode
            .legal_actions()
            .iter()
            .for_each(|&action| moves.add(episode.position(), action));
        json!({"moves": moves.texts, "effects": moves.effects})
    }
}

/// The ending, the legal moves, and those that the other side would have if it were to move.
pub(crate) fn choices(episode: &Episode) -> Value {
    let position = episode.position();
    let passed = Position::from_pieces(position.game(), position.pieces(), position.side_to_move().opponent());
    let waiting = passed
        .ok()
        .filter(|_| episode.ending().is_none())
        .map(|passed| Moves::legal_in(&Episode::new(passed)));
    json!({"ending": episode.ending(), "legal": Moves::legal_in(episode), "waiting": waiting})
}

/// A record in funjin's own format, without its moves.
pub(crate) fn heading(record: &Record) -> Result<Value> {
    Ok(serde_json::from_str(&record.without_moves().to_json()?).expect("a record is JSON"))
}

/// A record whose moves are known to be legal, with all that it takes to step through it.
pub(crate) fn replay(record: &Record) -> Result<Value> {
    let (mut timeline, mut moves) = (Timeline::new(record.start.clone()), Moves::default());
    let mut opinions = Map::new();
    for (ply, &action) in record.moves.iter().enumerate() {
        if let Some(Some(target)) = record.targets.get(ply) {
            opinions.insert(ply.to_string(), recorded_opinion(timeline.position(), target));
        }
        moves.add(timeline.position(), action);
        timeline.push(action);
    }
    let mut spelled = heading(record)?;
    spelled["moves"] = moves.texts.into();
    Ok(json!({
        "record": spelled, "board": board(&record.start), "turn": record.start.side_to_move(),
        "effects": moves.effects, "opinions": opinions,
    }))
}

fn recorded_opinion(position: &Position, target: &Target) -> Value {
    let mut policy = target.policy.clone();
    policy.sort_by(|a, b| b.1.total_cmp(&a.1));
    let entry = |&(action, share): &(Action, f32)| json!({"move": position.move_text(action), "share": rounded(share)});
    json!({
        "chance": chance(target.value.score, position.side_to_move()),
        "moves": policy.iter().take(SHOWN_MOVES).map(entry).collect::<Value>(),
    })
}

/// Black's expected score, from 0 to 1, given the mover's from -1 to 1.
pub(crate) fn chance(score: f32, mover: Side) -> f64 {
    rounded((1.0 + if mover == Side::Black { score } else { -score }) / 2.0)
}

pub(crate) fn rounded(share: f32) -> f64 {
    (f64::from(share.clamp(0.0, 1.0)) * 1000.0).round() / 1000.0
}
