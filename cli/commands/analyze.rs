//! `funjin analyze`

use super::player_args::PlayerArg;
use super::replay::RecordArgs;
use crate::args::Global;
use crate::output::say_json;
use clap::value_parser;
use funjin_arena::{Analysis, Analyst, Player, Record, Variation};
use funjin_env::Episode;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::PathBuf;

/// Longer lines are cut in the terminal; the JSON has them whole.
const MOVES_SHOWN: usize = 8;

#[derive(clap::Args)]
#[command(
    after_help = "Prospects are the mover's. `material` has no win chances, and shows its lead in piece worth.\n\n\
                        Examples:\n  \
                        funjin analyze --position 'startpos moves 7i7h' --player material,depth=3\n  \
                        funjin analyze game.kif --player runs/chu,sims=2000"
)]
pub struct Analyze {
    /// A record, to analyze the position before each of its moves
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
        let Some(file) = &self.file else {
            return self.analyze_position(global);
        };
        let mut loaded: Option<Player> = None;
        self.records.for_each(file, |number, record| {
            let fitting = loaded.take().filter(|player| player.game() == record.game());
            let player = loaded.insert(fitting.map_or_else(|| self.player.load(record.game(), global), Ok)?);
            self.analyze_record(number, &record, player, global)
        })
    }

    fn analyze_position(&self, global: &Global) -> anyhow::Result<()> {
        let game = self.records.game()?;
        let episode = Episode::parse(&game, &self.position)?;
        let player = self.player.load(&game, global)?;
        let analysis = Analyst::new(&player, self.lines.unwrap_or(3).into(), global.seed())?.analyze(&episode);
        if global.json {
            return say_json(&as_json(&episode, analysis.as_ref()));
        }
        let Some(Analysis {
            lines,
            depth,
            nodes,
            elapsed,
            ..
        }) = analysis
        else {
            return Ok(episode
                .ending()
                .map_or(Ok(()), |ending| say!("the game is over: {ending}"))?);
        };
        say!(
            "{} to move; depth {depth}, {nodes} nodes, {:.2} s",
            episode.side_to_move(),
            elapsed.as_secs_f64()
        )?;
        Ok(lines
            .iter()
            .zip(1..)
            .try_for_each(|(line, rank)| say!("{rank:>3}  {}", describe(&episode, line)))?)
    }

    fn analyze_record(&self, number: u32, record: &Record, player: &Player, global: &Global) -> anyhow::Result<()> {
        if !global.json {
            say!(
                "game {number}\n{:>5}  {:<5}  {:<10}  the mover's prospects, and the best line",
                "ply",
                "side",
                "played"
            )?;
        }
        let mut episode = record.first_episode();
        // A few positions for each thread at a time, so that a long game shows its first moves early.
        for moves in record.moves.chunks(4 * rayon::current_num_threads()) {
            let mut positions = Vec::new();
            for &action in moves {
                positions.push(episode.clone());
                episode.play(action)?;
            }
            let analyze =
                |episode| Ok(Analyst::new(player, self.lines.unwrap_or(1).into(), global.seed())?.analyze(episode));
            let analyses: funjin_arena::Result<Vec<_>> = positions.par_iter().map(analyze).collect();
            for ((episode, &action), analysis) in positions.iter().zip(moves).zip(analyses?) {
                let (ply, played) = (episode.position().ply(), episode.position().move_text(action));
                if global.json {
                    let mut entry = as_json(episode, analysis.as_ref());
                    (entry["number"], entry["ply"], entry["played"]) = (number.into(), ply.into(), played.into());
                    say_json(&entry)?;
                    continue;
                }
                let mut lead_in = format!("{ply:>5}  {}  {played:<10}", episode.side_to_move());
                for line in analysis.iter().flat_map(|analysis| &analysis.lines) {
                    say!("{:24}  {}", std::mem::take(&mut lead_in), describe(episode, line))?;
                }
            }
        }
        Ok(())
    }
}

fn describe(episode: &Episode, line: &Variation) -> String {
    let prospects = match (line.plies_to_mate(), line.value) {
        (Some(1), _) => "wins at once".into(),
        (Some(plies), _) => format!("{} in {} plies", if plies > 0 { "wins" } else { "loses" }, plies.abs()),
        (None, Some(value)) => {
            let [win, draw, loss] = value.chances().map(|chance| 100.0 * chance);
            format!("win {win:3.0}%  draw {draw:3.0}%  loss {loss:3.0}%")
        }
        (None, None) => format!("material {:+}", line.lead),
    };
    let moves: Vec<String> = line.move_texts(episode).into_iter().take(MOVES_SHOWN).collect();
    format!(
        "{prospects:<width$}  {}",
        moves.join(" "),
        width = if line.value.is_some() { 30 } else { 17 }
    )
}

fn as_json(episode: &Episode, analysis: Option<&Analysis>) -> Value {
    let lines = analysis.iter().flat_map(|analysis| &analysis.lines).map(|line| {
        let (moves, chance) = (line.move_texts(episode), |index: usize| {
            line.value.map(|value| value.chances()[index])
        });
        json!({
            "move": moves.first(), "line": moves, "win": chance(0), "draw": chance(1), "loss": chance(2),
            "lead": line.lead, "mate": line.plies_to_mate(), "visits": line.value.map(|_| line.visits),
        })
    });
    json!({
        "position": episode.position().to_string(), "ending": episode.ending(), "lines": lines.collect::<Value>(),
        "depth": analysis.map(|analysis| analysis.depth), "nodes": analysis.map(|analysis| analysis.nodes),
    })
}
