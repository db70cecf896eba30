//! One module for each command.

mod games;
mod moves;
mod perft;
mod show;

use crate::args::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in rule sets
    Games(games::Games),
    /// Draw a board, or how a piece moves
    Show(show::Show),
    /// Answer positions on standard input with their legal moves
    Moves(moves::Moves),
    /// Count the move sequences of a given length
    Perft(perft::Perft),
}

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        match self {
            Command::Games(command) => command.run(global),
            Command::Show(command) => command.run(global),
            Command::Moves(command) => command.run(global),
            Command::Perft(command) => command.run(global),
        }
    }
}
