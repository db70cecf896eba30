//! Talking to an XBoard engine.

use super::process::{Patience, Process};
use super::{Dialect, EngineSpec, Greeting, garbage, is_hachu};
use crate::Clock;
use crate::{Failure, Limits};
use funjin_env::{Action, Episode, Position, Side};
use funjin_records::Error;
use funjin_records::notation::XboardView;
use funjin_support::excerpt;
use funjin_support::lines::command_of;
use std::collections::HashMap;

const HASH_MEGABYTES: u32 = 32;
/// The time offered with a limit on depth alone, since engines cut a search short to fit their time.
const AMPLE_MILLISECONDS: u64 = 10_000_000;
/// HaChu refuses any move that repeats a position unless this is set.
const ALLOW_REPEATS: &str = "Allow repeats";
const MOST_LEGS: usize = 3;

pub(super) struct Xboard {
    process: Process,
    greeting: Greeting,
    features: HashMap<String, String>,
    limits: Limits,
    view: XboardView,
    /// Our text for the last move that it was told.
    last_told: String,
    /// Whether we, and not the user, have set [`ALLOW_REPEATS`].
    allows_repeats: bool,
}

fn unusable(cause: String) -> Failure {
    Failure::Error(Error::Request(cause))
}

impl Xboard {
    pub fn start(
        process: Process,
        spec: &EngineSpec,
        start: &Position,
        limits: Limits,
        patience: Patience,
    ) -> Result<Xboard, Failure> {
        let (greeting, features, view, last_told) = Default::default();
        let mut engine = Xboard {
            process,
            greeting,
            features,
            limits,
            view,
            last_told,
            allows_repeats: false,
        };
        engine.greet(patience)?;
        engine.set_up(spec, start)?;
        engine.set_limits(patience)?;
        Ok(engine)
    }

    fn greet(&mut self, patience: Patience) -> Result<(), Failure> {
        self.process.send("xboard\nprotover 2");
        while !self.has("done") {
            let line = self.process.receive("`feature done=1`", patience)?;
            let words = line.strip_prefix("feature ").and_then(shlex::split).unwrap_or_default();
            for (name, value) in words.iter().filter_map(|word| word.split_once('=')) {
                let answer = if (name, value) == ("san", "1") {
                    "rejected"
                } else {
                    "accepted"
                };
                self.process.send(format_args!("{answer} {name}"));
                match name {
                    "myname" => self.greeting.name = value.to_owned(),
                    "option" => self
                        .greeting
                        .options
                        .extend(value.split(" -").next().map(str::to_owned)),
                    _ => drop(self.features.insert(name.to_owned(), value.to_owned())),
                }
            }
        }
        Ok(())
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    fn set_up(&mut self, spec: &EngineSpec, start: &Position) -> Result<(), Failure> {
        let game = start.game();
        let variant = spec.variant.as_deref().unwrap_or(game.name());
        if game.files() > XboardView::MOST_FILES {
            return Err(unusable(format!("XBoard cannot name the files of {game}; use USI")));
        }
        if let Some(variants) = self
            .features
            .get("variants")
            .filter(|list| !list.split(',').any(|name| name == variant))
        {
            return Err(unusable(format!(
                "it does not play `{variant}`; give `variant=` as one of {variants}"
            )));
        }
        let memory = self.has("memory").then(|| format!("memory {HASH_MEGABYTES}"));
        memory.iter().for_each(|memory| self.process.send(memory));
        self.process
            .send(format_args!("new\nvariant {variant}\nforce\neasy\nnopost"));
        self.allows_repeats = self.greeting.options.iter().any(|option| option == ALLOW_REPEATS)
            && spec.options.iter().all(|(option, _)| option != ALLOW_REPEATS);
        if self.allows_repeats {
            self.process.send(format_args!("option {ALLOW_REPEATS}=1"));
        }
        for (name, value) in &spec.options {
            self.process.send(format_args!("option {name}={value}"));
        }
        if *start == game.start() {
            return Ok(());
        }
        if !self.has("setboard") {
            return Err(unusable(format!(
                "{} has no `setboard`; give openings as moves",
                self.greeting.name
            )));
        }
        // HaChu exits if anything follows the board, and needs its hash table cleared afterwards.
        let board_only = is_hachu(&self.greeting.name);
        self.view.turned = board_only && start.side_to_move() == Side::White;
        let side = if self.view.is_white(start.side_to_move()) {
            " w - 0 1"
        } else {
            " b - 0 1"
        };
        self.process.send(format_args!(
            "setboard {}{}",
            self.view.write_board(start),
            if board_only { "" } else { side }
        ));
        memory.iter().for_each(|memory| self.process.send(memory));
        Ok(())
    }

    /// The time that a move is offered when there is no clock. A node limit is a rate for one second.
    fn milliseconds(&self) -> u64 {
        let Limits {
            depth,
            nodes,
            milliseconds,
            ..
        } = self.limits;
        milliseconds.unwrap_or(if depth.is_some() && nodes.is_none() {
            AMPLE_MILLISECONDS
        } else {
            1000
        })
    }

    fn set_limits(&mut self, patience: Patience) -> Result<(), Failure> {
        self.limits
            .depth
            .iter()
            .for_each(|depth| self.process.send(format_args!("sd {depth}")));
        self.process.send(match self.limits.clock {
            Some(Clock { left, increment }) => {
                format!(
                    "level 0 {}:{:02} {}",
                    left.as_secs() / 60,
                    left.as_secs() % 60,
                    increment.as_secs_f64()
                )
            }
            None => format!("st {}", self.milliseconds().div_ceil(1000)),
        });
        self.complaint(patience)?;
        let Some(nodes) = self.limits.nodes else { return Ok(()) };
        self.process.send(format_args!("nps {nodes}"));
        if self.complaint(patience)?.is_some() || self.features.get("nps").is_some_and(|value| value == "0") {
            return Err(unusable("it has no limit on nodes; use `depth=` or `ms=`".into()));
        }
        Ok(())
    }

    /// Waits until the engine has read all that was sent, and gives its first complaint about that.
    fn complaint(&mut self, patience: Patience) -> Result<Option<String>, Failure> {
        let mut complaint = None;
        if self.has("ping") {
            self.process.send("ping 1");
            while let line = self.process.receive("`pong`", patience)?
                && !line.starts_with("pong")
            {
                complaint = complaint.or(Some(line).filter(|line| is_refusal(line) || line.starts_with("Error")));
            }
        }
        Ok(complaint)
    }

    fn refused(&self, line: &str) -> Failure {
        Failure::Disputed(format!(
            "it answered `{}` to legal moves ending in {}",
            excerpt(line),
            self.last_told
        ))
    }

    /// A claim to have lost is a resignation. Any other is not borne out, for the game is still on.
    fn claimed(&self, line: &str, side: Side) -> Failure {
        match line.starts_with(if self.view.is_white(side) { "0-1" } else { "1-0" }) {
            true => Failure::Resigned,
            false => Failure::Disputed(format!("it claimed `{}`, but the game is still on", excerpt(line))),
        }
    }
}

fn is_refusal(line: &str) -> bool {
    line.starts_with("Illegal move")
}

impl Dialect for Xboard {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn tell(&mut self, position: &Position, action: Action) {
        let prefix = if self.has("usermove") { "usermove " } else { "" };
        self.process
            .send(format_args!("{prefix}{}", self.view.write_move(position, action)));
        self.last_told = position.move_text(action);
    }

    fn settle(&mut self, patience: Patience) -> Result<(), Failure> {
        self.complaint(patience)?
            .filter(|line| is_refusal(line))
            .map_or(Ok(()), |line| Err(self.refused(&line)))
    }

    fn ask(&mut self, episode: &Episode, clocks: [Option<Clock>; 2], patience: Patience) -> Result<String, Failure> {
        // HaChu takes its budget from `time` even under `st`.
        let own = clocks[0].map_or(self.milliseconds(), |clock| clock.left.as_millis() as u64);
        let other = clocks[1].map_or(own, |clock| clock.left.as_millis() as u64);
        // With repeats allowed, HaChu takes a pass in answer to a pass for a win, and passes until it loses.
        let forbids_repeats = self.allows_repeats && self.last_told == "pass";
        if forbids_repeats {
            self.process.send(format_args!("option {ALLOW_REPEATS}=0"));
        }
        self.process.send(format_args!(
            "time {}\notim {}\ngo",
            own.div_ceil(10),
            other.div_ceil(10)
        ));
        let mut legs = String::new();
        while legs.is_empty() || legs.ends_with(',') && legs.matches(',').count() < MOST_LEGS {
            let line = self.process.receive("move", patience)?;
            match command_of(&line) {
                ("move", "") => return Err(garbage(&line)),
                ("move", leg) => legs += leg,
                ("resign", _) => return Err(Failure::Resigned),
                ("1-0" | "0-1" | "1/2-1/2", _) => return Err(self.claimed(&line, episode.side_to_move())),
                _ if is_refusal(&line) => return Err(self.refused(&line)),
                _ => {}
            }
        }
        self.process.send("force");
        if forbids_repeats {
            self.process.send(format_args!("option {ALLOW_REPEATS}=1"));
        }
        self.view.read_move(episode.game(), &legs).ok_or_else(|| garbage(&legs))
    }
}
