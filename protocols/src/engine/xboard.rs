//! Talking to an XBoard engine.

use super::deadline::Deadline;
use super::process::Process;
use super::session::{Greeting, Session, not_a_move};
use super::spec::{EngineSpec, is_hachu};
use crate::clock::Clock;
use crate::turn::{Failure, Limits};
use funjin_env::{Action, Episode, Game, Position, Side};
use funjin_records::Error;
use funjin_records::notation::XboardView;
use funjin_support::excerpt;
use funjin_support::lines::command_of;
use std::collections::HashMap;
use std::time::Duration;

const HASH_MEGABYTES: u32 = 32;
/// The time offered with a limit on depth alone, since engines cut a search short to fit their time.
const AMPLE_TIME: Duration = Duration::from_secs(10_000);
/// HaChu refuses any move that repeats a position unless this is set.
const ALLOW_REPEATS: &str = "Allow repeats";
/// Fairy-Stockfish reads more variants from this file, after it has listed those that it plays.
const VARIANT_PATH: &str = "VariantPath";
const MAX_LEGS: usize = 3;

pub(super) struct XboardSession {
    process: Process,
    greeting: Greeting,
    features: HashMap<String, String>,
    limits: Limits,
    view: XboardView,
    /// Our text for the last move that it was sent.
    last_sent: String,
    /// Whether we, and not the user, set [`ALLOW_REPEATS`].
    manages_repeats: bool,
}

impl XboardSession {
    pub fn start(
        process: Process,
        spec: &EngineSpec,
        start: &Position,
        limits: Limits,
        deadline: &Deadline,
    ) -> Result<XboardSession, Failure> {
        let mut session = XboardSession {
            process,
            greeting: Greeting::default(),
            features: HashMap::new(),
            limits,
            view: XboardView::default(),
            last_sent: String::new(),
            manages_repeats: false,
        };
        session.greet(deadline)?;
        session.set_options(spec);
        session.new_game(spec, start.game())?;
        if *start != start.game().start() {
            session.set_board(start)?;
        }
        session.set_limits(deadline)?;
        Ok(session)
    }

    fn greet(&mut self, deadline: &Deadline) -> Result<(), Failure> {
        self.process.send("xboard\nprotover 2");
        while !self.has("done") {
            let line = self.process.receive("`feature done=1`", deadline)?;
            let ("feature", features) = command_of(&line) else {
                continue;
            };
            for feature in shlex::split(features).unwrap_or_default() {
                if let Some((name, value)) = feature.split_once('=') {
                    self.answer_feature(name, value);
                }
            }
        }
        Ok(())
    }

    fn answer_feature(&mut self, name: &str, value: &str) {
        let wants_san = name == "san" && value == "1";
        let answer = if wants_san { "rejected" } else { "accepted" };
        self.process.send(format_args!("{answer} {name}"));

        match name {
            "myname" => self.greeting.name = value.to_owned(),
            "option" => {
                let (option, _control) = value.split_once(" -").unwrap_or((value, ""));
                self.greeting.options.push(option.to_owned());
            }
            _ => {
                self.features.insert(name.to_owned(), value.to_owned());
            }
        }
    }

    /// Whether it asked for a feature that is off by default.
    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    /// Whether it declined a feature that is on by default.
    fn lacks(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "0")
    }

    /// Before `new`, as XBoard does.
    fn set_options(&mut self, spec: &EngineSpec) {
        self.manages_repeats = self.greeting.has_option(ALLOW_REPEATS) && !sets_option(spec, ALLOW_REPEATS);
        if self.manages_repeats {
            self.allow_repeats(true);
        }
        for (name, value) in &spec.options {
            self.process.send(format_args!("option {name}={value}"));
        }
    }

    fn allow_repeats(&self, is_allowed: bool) {
        self.process
            .send(format_args!("option {ALLOW_REPEATS}={}", u8::from(is_allowed)));
    }

    fn new_game(&mut self, spec: &EngineSpec, game: &Game) -> Result<(), Failure> {
        if game.files() > XboardView::MOST_FILES {
            return Err(unusable(format!("XBoard cannot name the files of {game}; use USI")));
        }
        let variant = spec.variant.as_deref().unwrap_or(game.name());
        if let Some(variants) = self.features.get("variants")
            && !variants.split(',').any(|name| name == variant)
            && !sets_option(spec, VARIANT_PATH)
        {
            let cause = format!("it does not play `{variant}`; give `variant=` as one of {variants}");
            return Err(unusable(cause));
        }

        self.reset_memory();
        self.process
            .send(format_args!("new\nvariant {variant}\nforce\neasy\nnopost"));
        Ok(())
    }

    fn reset_memory(&self) {
        if self.has("memory") {
            self.process.send(format_args!("memory {HASH_MEGABYTES}"));
        }
    }

    fn set_board(&mut self, start: &Position) -> Result<(), Failure> {
        if !self.has("setboard") {
            let cause = format!("{} has no `setboard`; give openings as moves", self.greeting.name);
            return Err(unusable(cause));
        }

        // HaChu exits if anything follows the board, and needs its hash table cleared afterwards.
        let takes_board_only = is_hachu(&self.greeting.name);
        self.view.turned = takes_board_only && start.side_to_move() == Side::White;
        let other_fields = if takes_board_only {
            ""
        } else if self.view.is_white(start.side_to_move()) {
            " w - 0 1"
        } else {
            " b - 0 1"
        };
        let board = self.view.write_board(start);
        self.process.send(format_args!("setboard {board}{other_fields}"));
        self.reset_memory();
        Ok(())
    }

    /// The time that a move is offered when there is no clock. A node limit is a rate for one second.
    fn move_time(&self) -> Duration {
        match self.limits.milliseconds {
            Some(milliseconds) => Duration::from_millis(milliseconds),
            None if self.limits.depth.is_some() && self.limits.nodes.is_none() => AMPLE_TIME,
            None => Duration::from_secs(1),
        }
    }

    fn set_limits(&mut self, deadline: &Deadline) -> Result<(), Failure> {
        if let Some(depth) = self.limits.depth {
            self.process.send(format_args!("sd {depth}"));
        }
        self.process.send(match self.limits.clock {
            Some(clock) => level_command(clock),
            None => format!("st {}", self.move_time().as_millis().div_ceil(1000)),
        });
        self.ping(deadline)?;

        if let Some(nodes) = self.limits.nodes {
            self.process.send(format_args!("nps {nodes}"));
            if self.ping(deadline)?.is_some() || self.lacks("nps") {
                return Err(unusable("it has no limit on nodes; use `depth=` or `ms=`".into()));
            }
        }
        Ok(())
    }

    /// Waits until the engine has read all that was sent, and gives its first complaint about that.
    fn ping(&mut self, deadline: &Deadline) -> Result<Option<String>, Failure> {
        if !self.has("ping") {
            return Ok(None);
        }
        self.process.send("ping 1");
        let mut complaint = None;
        loop {
            let line = self.process.receive("`pong`", deadline)?;
            if line.starts_with("pong") {
                return Ok(complaint);
            }
            if is_refusal(&line) || line.starts_with("Error") {
                complaint.get_or_insert(line);
            }
        }
    }

    /// Sent without a clock too, since HaChu takes its budget from `time` even under `st`.
    fn send_times(&self, [own, other]: [Option<Clock>; 2]) {
        if self.lacks("time") {
            return;
        }
        let own = own.map_or(self.move_time(), |clock| clock.left);
        let other = other.map_or(own, |clock| clock.left);
        self.process.send(format_args!("time {}", centiseconds(own)));
        self.process.send(format_args!("otim {}", centiseconds(other)));
    }

    /// A move's legs, joined. Each but the last comes on a line that ends in a comma.
    fn receive_move(&mut self, mover: Side, deadline: &Deadline) -> Result<String, Failure> {
        let mut legs = String::new();
        while legs.is_empty() || legs.ends_with(',') && legs.matches(',').count() < MAX_LEGS {
            let line = self.process.receive("move", deadline)?;
            match command_of(&line) {
                ("move", "") => return Err(not_a_move(&line)),
                ("move", leg) => legs += leg,
                ("resign", _) => return Err(Failure::Resigned),
                ("1-0" | "0-1" | "1/2-1/2", _) => return Err(self.judge_claim(&line, mover)),
                _ if is_refusal(&line) => return Err(self.judge_refusal(&line)),
                _ => {}
            }
        }
        Ok(legs)
    }

    fn judge_refusal(&self, line: &str) -> Failure {
        let cause = format!(
            "it answered `{}` to legal moves ending in {}",
            excerpt(line),
            self.last_sent
        );
        Failure::Disputed(cause)
    }

    /// A claim to have lost is a resignation. Any other is not borne out, for the game is still on.
    fn judge_claim(&self, line: &str, claimant: Side) -> Failure {
        let own_loss = if self.view.is_white(claimant) { "0-1" } else { "1-0" };
        if line.starts_with(own_loss) {
            Failure::Resigned
        } else {
            Failure::Disputed(format!("it claimed `{}`, but the game is still on", excerpt(line)))
        }
    }
}

impl Session for XboardSession {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn send_move(&mut self, position: &Position, action: Action) {
        let prefix = if self.has("usermove") { "usermove " } else { "" };
        let text = self.view.write_move(position, action);
        self.process.send(format_args!("{prefix}{text}"));
        self.last_sent = position.move_text(action);
    }

    fn synchronize(&mut self, deadline: &Deadline) -> Result<(), Failure> {
        match self.ping(deadline)? {
            Some(complaint) if is_refusal(&complaint) => Err(self.judge_refusal(&complaint)),
            _ => Ok(()),
        }
    }

    fn request_move(
        &mut self,
        episode: &Episode,
        clocks: [Option<Clock>; 2],
        deadline: &Deadline,
    ) -> Result<String, Failure> {
        // With repeats allowed, HaChu takes a pass in answer to a pass for a win, and passes until it loses.
        let must_not_repeat = self.manages_repeats && self.last_sent == "pass";
        if must_not_repeat {
            self.allow_repeats(false);
        }

        self.send_times(clocks);
        self.process.send("go");
        let legs = self.receive_move(episode.side_to_move(), deadline)?;
        self.process.send("force");

        if must_not_repeat {
            self.allow_repeats(true);
        }
        self.view
            .read_move(episode.game(), &legs)
            .ok_or_else(|| not_a_move(&legs))
    }
}

fn sets_option(spec: &EngineSpec, option: &str) -> bool {
    spec.options.iter().any(|(name, _)| name == option)
}

fn level_command(clock: Clock) -> String {
    let minutes = clock.left.as_secs() / 60;
    let seconds = clock.left.as_secs() % 60;
    format!("level 0 {minutes}:{seconds:02} {}", clock.increment.as_secs_f64())
}

fn centiseconds(time: Duration) -> u128 {
    time.as_millis().div_ceil(10)
}

fn is_refusal(line: &str) -> bool {
    line.starts_with("Illegal move")
}

fn unusable(cause: String) -> Failure {
    Failure::Error(Error::Request(cause))
}
