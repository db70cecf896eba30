//! `funjin analyze`

use super::player_args::PlayerArg;
use super::replay::RecordArgs;
use crate::args::Global;
use crate::output::{progress_bar, say_json};
use clap::value_parser;
use funjin_arena::review::{ReviewedMove, Reviewer};
use funjin_arena::{Analysis, Analyst, Player, Record, Variation};
use funjin_env::Episode;
use funjin_models::Device;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Longer lines are cut in the terminal; the JSON has them whole.
const MOVES_SHOWN: usize = 8;

#[derive(clap::Args)]
#[command(
    after_help = "Prospects are the mover's. `material` has no win chances, and shows its lead in piece worth.\n\
                        A move is marked ?! if it costs 5% of the game, ? if 10%, and ?? if 15% or it allows a proven loss.\n\n\
                        Examples:\n  \
                        funjin analyze --position 'startpos moves 7i7h' --player material,depth=3\n  \
                        funjin analyze game.kif --player runs/chu,sims=2000"
)]
pub struct Analyze {
    /// A record, to review each of its moves
    file: Option<PathBuf>,
    /// `startpos` or a position, then optionally `moves M1 M2 ...`
    #[arg(long, default_value = "startpos", conflicts_with = "file")]
    position: String,
    #[command(flatten)]
    records: RecordArgs,
    #[command(flatten)]
    player: PlayerArg,
    /// How many of the best moves to give [default: 3 for a position, 1 for a record]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    lines: Option<u16>,
}

impl Analyze {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        self.player.device.with(|device| match &self.file {
            Some(file) => self.review_file(file, device, global),
            None => self.analyze_position(device, global),
        })
    }

    fn review_file(&self, file: &Path, device: &Device, global: &Global) -> anyhow::Result<()> {
        let mut loaded: Option<Player> = None;
        self.records.for_each(file, |number, record| {
            let player = match loaded.take() {
                Some(player) if player.game() == record.game() => player,
                _ => self.player.load(record.game(), device, global)?,
            };
            self.review(number, &record, loaded.insert(player), global)
        })
    }

    fn analyze_position(&self, device: &Device, global: &Global) -> anyhow::Result<()> {
        let game = self.records.game_of_player(self.player.spec())?;
        let episode = Episode::parse(&game, &self.position)?;
        let player = self.player.load(&game, device, global)?;
        let analysis = Analyst::new(&player, self.lines.unwrap_or(3).into(), global.seed())?.analyze(&episode);
        if global.json {
            return say_json(&as_json(&episode, analysis.as_ref()));
        }
        if let Some(ending) = episode.ending() {
            say!("the game is over: {ending}")?;
        }
        if let Some(analysis) = analysis {
            let Analysis { depth, nodes, .. } = analysis;
            let seconds = analysis.elapsed.as_secs_f64();
            say!(
                "{} to move; depth {depth}, {nodes} nodes, {seconds:.2} s",
                episode.side_to_move()
            )?;
            for (line, rank) in analysis.lines.iter().zip(1..) {
                say!("{rank:>3}  {}", describe(&episode, line))?;
            }
        }
        Ok(())
    }

    fn review(&self, number: u32, record: &Record, player: &Player, global: &Global) -> anyhow::Result<()> {
        let reviewer = Reviewer::new(player, self.lines.unwrap_or(1).into(), global.seed())?;
        let bar = progress_bar(record.moves.len() as u64);
        let mut review = reviewer.begin(record)?;
        while !review.is_done() {
            review.advance(&|| true)?;
            bar.set_position(review.moves().len() as u64);
        }
        bar.finish_and_clear();

        if !global.json {
            say!("game {number}\n  ply  side   played         chance  cost  the mover's prospects, and the best line")?;
        }
        let mut turning_points = Vec::new();
        let mut episode = record.first_episode();
        for reviewed in review.moves() {
            if global.json {
                say_json(&move_as_json(number, &episode, reviewed))?;
            } else {
                print_move(&episode, reviewed)?;
            }
            if reviewed.is_turning_point() {
                turning_points.push(describe_turning_point(&episode, reviewed));
            }
            episode.play(reviewed.played)?;
        }
        if !global.json && !turning_points.is_empty() {
            say!("turning points\n{}", turning_points.join("\n"))?;
        }
        Ok(())
    }
}

/// The ply, the side, and the move with its mark, in columns.
fn name_move(episode: &Episode, reviewed: &ReviewedMove) -> String {
    let position = episode.position();
    let mark = reviewed.mark.map_or("", |mark| mark.symbol());
    let played = format!("{} {mark}", position.move_text(reviewed.played));
    format!("{:>5}  {}  {played:<15}", position.ply(), episode.side_to_move())
}

fn print_move(episode: &Episode, reviewed: &ReviewedMove) -> anyhow::Result<()> {
    let chance = 100.0 * reviewed.chance;
    let cost = 100.0 * reviewed.cost;
    let mut lead_in = format!("{}  {chance:3.0}%  {cost:3.0}%", name_move(episode, reviewed));
    let width = lead_in.len();
    for line in &reviewed.analysis.lines {
        say!("{:width$}  {}", std::mem::take(&mut lead_in), describe(episode, line))?;
    }
    Ok(())
}

fn describe_turning_point(episode: &Episode, reviewed: &ReviewedMove) -> String {
    let before = 100.0 * reviewed.chance;
    let after = before - 100.0 * reviewed.cost;
    let better = episode.position().move_text(reviewed.analysis.best_move());
    format!(
        "{}  {before:3.0}% to {after:3.0}%; {better} was better",
        name_move(episode, reviewed)
    )
}

fn describe(episode: &Episode, line: &Variation) -> String {
    let prospects = match (line.plies_to_mate(), line.value) {
        (Some(1), _) => "wins at once".into(),
        (Some(plies @ 0..), _) => format!("wins in {plies} plies"),
        (Some(plies), _) => format!("loses in {} plies", -plies),
        (None, Some(value)) => {
            let [win, draw, loss] = value.chances().map(|chance| 100.0 * chance);
            format!("win {win:3.0}%  draw {draw:3.0}%  loss {loss:3.0}%")
        }
        (None, None) => format!("material {:+}", line.lead),
    };
    let mut moves = line.move_texts(episode);
    moves.truncate(MOVES_SHOWN);
    let width = if line.value.is_some() { 30 } else { 17 };
    format!("{prospects:<width$}  {}", moves.join(" "))
}

fn line_as_json(episode: &Episode, line: &Variation) -> Value {
    let moves = line.move_texts(episode);
    let chance = |index: usize| line.value.map(|value| value.chances()[index]);
    json!({
        "move": moves.first(),
        "line": moves,
        "win": chance(0),
        "draw": chance(1),
        "loss": chance(2),
        "lead": line.lead,
        "mate": line.plies_to_mate(),
        "visits": line.value.map(|_| line.visits),
    })
}

fn as_json(episode: &Episode, analysis: Option<&Analysis>) -> Value {
    let lines = analysis.map_or(&[][..], |analysis| &analysis.lines);
    json!({
        "position": episode.position().to_string(),
        "ending": episode.ending(),
        "lines": lines.iter().map(|line| line_as_json(episode, line)).collect::<Value>(),
        "depth": analysis.map(|analysis| analysis.depth),
        "nodes": analysis.map(|analysis| analysis.nodes),
    })
}

fn move_as_json(number: u32, episode: &Episode, reviewed: &ReviewedMove) -> Value {
    let position = episode.position();
    let mut entry = as_json(episode, Some(&reviewed.analysis));
    entry["number"] = json!(number);
    entry["ply"] = json!(position.ply());
    entry["played"] = json!(position.move_text(reviewed.played));
    entry["chance"] = json!(reviewed.chance);
    entry["cost"] = json!(reviewed.cost);
    entry["mark"] = json!(reviewed.mark);
    entry["better"] = json!(reviewed.better().map(|line| position.move_text(line.moves[0])));
    entry
}
