//! One module for each command.

mod analyze;
mod bench;
mod compare;
mod completions;
mod export;
mod games;
mod moves;
mod perft;
mod player_args;
mod rate;
mod replay;
mod selfplay;
mod serve;
mod show;
mod solve;
pub mod standings;
mod tournament;
mod train;
mod usi;
mod xboard;

use crate::args::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train an agent by self-play, or resume a run
    Train(train::Train),
    /// Train two configs from several seeds for equal CPU time, and say which is stronger
    Compare(compare::Compare),
    /// Record games of a player against itself
    Selfplay(selfplay::SelfPlay),
    /// Measure the speed of the environment or of self-play
    #[command(subcommand)]
    Bench(bench::Bench),
    /// List the built-in rule sets
    Games(games::Games),
    /// Draw a board, or how a piece moves
    Show(show::Show),
    /// Answer positions on standard input with their legal moves
    Moves(moves::Moves),
    /// Count the move sequences of a given length
    Perft(perft::Perft),
    /// Play a match, a round robin or a gauntlet, and rate the players
    Tournament(tournament::Tournament),
    /// Fit one Elo scale over several tournaments
    Rate(rate::Rate),
    /// Check game records, and convert them between formats
    Replay(replay::Replay),
    /// Give the best moves and win chances for a position, or review each move of a record
    Analyze(analyze::Analyze),
    /// Find a mate by checks
    Solve(solve::Solve),
    /// Play, replay games and read results in a browser
    Serve(serve::Serve),
    /// Play as a USI engine
    Usi(usi::Usi),
    /// Play as an XBoard engine
    Xboard(xboard::Xboard),
    /// Export games as a dataset or a network as ONNX, or describe an encoding
    #[command(subcommand)]
    Export(export::Export),
    /// Print a script that makes a shell complete funjin's commands and options
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        match self {
            Command::Train(command) => command.run(global),
            Command::Compare(command) => command.run(global),
            Command::Selfplay(command) => command.run(global),
            Command::Bench(command) => command.run(global),
            Command::Games(command) => command.run(global),
            Command::Show(command) => command.run(global),
            Command::Moves(command) => command.run(global),
            Command::Perft(command) => command.run(global),
            Command::Tournament(command) => command.run(global),
            Command::Rate(command) => command.run(global),
            Command::Replay(command) => command.run(global),
            Command::Analyze(command) => command.run(global),
            Command::Solve(command) => command.run(global),
            Command::Serve(command) => command.run(global),
            Command::Usi(command) => command.run(global),
            Command::Xboard(command) => command.run(global),
            Command::Export(command) => command.run(global),
            Command::Completions(command) => command.run(),
        }
    }
}
