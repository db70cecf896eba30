//! Talking to a USI engine.

use super::process::{Patience, Process};
use super::{Dialect, EngineSpec, Greeting, garbage};
use crate::Clock;
use crate::{Failure, Limits};
use funjin_env::{Action, Episode, Position, Side};
use funjin_records::notation::{usi_move, usi_position};
use funjin_support::lines::command_of;

pub(super) struct Usi {
    process: Process,
    greeting: Greeting,
    limits: Limits,
    start: Position,
    moves: Vec<String>,
}

impl Usi {
    pub fn start(
        mut process: Process,
        spec: &EngineSpec,
        start: &Position,
        limits: Limits,
        patience: Patience,
    ) -> Result<Usi, Failure> {
        let mut greeting = Greeting::default();
        process.send("usi");
        loop {
            let line = process.receive("`usiok`", patience)?;
            if let Some(name) = line.strip_prefix("id name ") {
                greeting.name = name.to_owned();
            } else if let Some((name, _)) = line
                .strip_prefix("option name ")
                .and_then(|rest| rest.split_once(" type "))
            {
                greeting.options.push(name.to_owned());
            } else if line == "usiok" {
                break;
            }
        }
        if let Some(variant) = &spec.variant {
            process.send(format_args!("setoption name USI_Variant value {variant}"));
        }
        for (name, value) in &spec.options {
            process.send(format_args!("setoption name {name} value {value}"));
        }
        process.send("isready");
        while process.receive("`readyok`", patience)? != "readyok" {}
        process.send("usinewgame");
        Ok(Usi {
            process,
            greeting,
            limits,
            start: start.clone(),
            moves: Vec::new(),
        })
    }

    fn go(&self, side: Side, [own, other]: [Option<Clock>; 2]) -> String {
        let Limits {
            depth,
            nodes,
            milliseconds,
            ..
        } = self.limits;
        let clocks = own.map(|own| {
            let [black, white] = Side::BOTH.map(|owner| if owner == side { own } else { other.unwrap_or(own) });
            let [btime, wtime, binc, winc] =
                [black.left, white.left, black.increment, white.increment].map(|time| time.as_millis());
            format!(" btime {btime} wtime {wtime} binc {binc} winc {winc}")
        });
        let per_move = milliseconds.map(|ms| {
            if own.is_some() {
                format!(" movetime {ms}")
            } else {
                format!(" btime 0 wtime 0 byoyomi {ms}")
            }
        });
        let parts = [
            clocks,
            per_move,
            depth.map(|depth| format!(" depth {depth}")),
            nodes.map(|nodes| format!(" nodes {nodes}")),
        ];
        "go".to_owned() + &parts.into_iter().flatten().collect::<String>()
    }
}

impl Dialect for Usi {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn tell(&mut self, position: &Position, action: Action) {
        self.moves.push(usi_move(position, action));
    }

    fn settle(&mut self, _: Patience) -> Result<(), Failure> {
        Ok(())
    }

    fn ask(&mut self, episode: &Episode, clocks: [Option<Clock>; 2], patience: Patience) -> Result<String, Failure> {
        self.process
            .send(format_args!("position {}", usi_position(&self.start, &self.moves)));
        self.process.send(self.go(episode.side_to_move(), clocks));
        let line = loop {
            let line = self.process.receive("`bestmove`", patience)?;
            if command_of(&line).0 == "bestmove" {
                break line;
            }
        };
        match command_of(command_of(&line).1).0 {
            "resign" => Err(Failure::Resigned),
            "win" => Err(Failure::Disputed("it declared a win, but the game is still on".into())),
            text if text == "pass" || text.len() >= 4 && text.starts_with(|c: char| c.is_ascii_digit()) => {
                self.moves.push(text.to_owned());
                Ok(text.to_owned())
            }
            _ => Err(garbage(&line)),
        }
    }
}
