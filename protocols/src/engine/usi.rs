//! Talking to a USI engine.

use super::deadline::Deadline;
use super::process::Process;
use super::session::{Greeting, Session, not_a_move};
use super::spec::EngineSpec;
use crate::clock::Clock;
use crate::turn::{Failure, Limits};
use funjin_env::{Action, Episode, Position, Side};
use funjin_records::notation::{usi_move, usi_position};
use funjin_support::lines::command_of;

pub(super) struct UsiSession {
    process: Process,
    greeting: Greeting,
    limits: Limits,
    start: Position,
    moves: Vec<String>,
}

impl UsiSession {
    pub fn start(
        mut process: Process,
        spec: &EngineSpec,
        start: &Position,
        limits: Limits,
        deadline: &Deadline,
    ) -> Result<UsiSession, Failure> {
        let greeting = greet(&mut process, deadline)?;

        for (name, value) in &spec.options {
            set_option(&process, name, value);
        }
        // After the options, since one of them may name the file that defines the variant.
        if let Some(variant) = &spec.variant {
            set_option(&process, variant_option(&greeting), variant);
        }

        process.send("isready");
        while process.receive("`readyok`", deadline)? != "readyok" {}
        process.send("usinewgame");
        Ok(UsiSession {
            process,
            greeting,
            limits,
            start: start.clone(),
            moves: Vec::new(),
        })
    }

    fn go_command(&self, mover: Side, [own, other]: [Option<Clock>; 2]) -> String {
        let is_fairy_stockfish = self.greeting.name.starts_with("Fairy-Stockfish");
        let mut command = String::from("go");

        if let Some(own) = own {
            // Some versions of Fairy-Stockfish take `wtime` for the first player's, so it gets its own clock as both.
            let other = if is_fairy_stockfish { own } else { other.unwrap_or(own) };
            command += &match mover {
                Side::Black => clock_arguments(own, other),
                Side::White => clock_arguments(other, own),
            };
        }
        if let Some(ms) = self.limits.milliseconds {
            // Fairy-Stockfish spends only a part of a byoyomi.
            command += &if own.is_some() || is_fairy_stockfish {
                format!(" movetime {ms}")
            } else {
                format!(" btime 0 wtime 0 byoyomi {ms}")
            };
        }
        if let Some(depth) = self.limits.depth {
            command += &format!(" depth {depth}");
        }
        if let Some(nodes) = self.limits.nodes {
            command += &format!(" nodes {nodes}");
        }
        command
    }
}

fn greet(process: &mut Process, deadline: &Deadline) -> Result<Greeting, Failure> {
    let mut greeting = Greeting::default();
    process.send("usi");
    loop {
        let line = process.receive("`usiok`", deadline)?;
        if line == "usiok" {
            return Ok(greeting);
        }
        if let Some(name) = line.strip_prefix("id name ") {
            greeting.name = name.to_owned();
        }
        if let Some(option) = line.strip_prefix("option name ")
            && let Some((name, _)) = option.split_once(" type ")
        {
            greeting.options.push(name.to_owned());
        }
    }
}

fn set_option(process: &Process, name: &str, value: &str) {
    process.send(format_args!("setoption name {name} value {value}"));
}

/// An engine that grew from a chess engine may keep UCI's name for the option.
fn variant_option(greeting: &Greeting) -> &'static str {
    if greeting.has_option("UCI_Variant") && !greeting.has_option("USI_Variant") {
        "UCI_Variant"
    } else {
        "USI_Variant"
    }
}

fn clock_arguments(black: Clock, white: Clock) -> String {
    format!(
        " btime {} wtime {} binc {} winc {}",
        black.left.as_millis(),
        white.left.as_millis(),
        black.increment.as_millis(),
        white.increment.as_millis()
    )
}

fn looks_like_a_move(text: &str) -> bool {
    text == "pass" || text.len() >= 4 && text.starts_with(|c: char| c.is_ascii_digit())
}

impl Session for UsiSession {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn send_move(&mut self, position: &Position, action: Action) {
        self.moves.push(usi_move(position, action));
    }

    /// USI sends the whole game with each request, so there is nothing to wait for.
    fn synchronize(&mut self, _: &Deadline) -> Result<(), Failure> {
        Ok(())
    }

    fn request_move(
        &mut self,
        episode: &Episode,
        clocks: [Option<Clock>; 2],
        deadline: &Deadline,
    ) -> Result<String, Failure> {
        let position = usi_position(&self.start, &self.moves);
        self.process.send(format_args!("position {position}"));
        self.process.send(self.go_command(episode.side_to_move(), clocks));

        loop {
            let line = self.process.receive("`bestmove`", deadline)?;
            let ("bestmove", arguments) = command_of(&line) else {
                continue;
            };
            let (answer, _ponder) = command_of(arguments);
            return match answer {
                // The second is UCI's word for being mated.
                "resign" | "(none)" => Err(Failure::Resigned),
                "win" => Err(Failure::Disputed("it declared a win, but the game is still on".into())),
                _ if looks_like_a_move(answer) => {
                    self.moves.push(answer.to_owned());
                    Ok(answer.to_owned())
                }
                _ => Err(not_a_move(&line)),
            };
        }
    }
}
