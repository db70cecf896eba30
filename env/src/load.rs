//! Loading a game by name, by path or from text.

use crate::definition::{BUILT_IN, Chain, Definition, Fault, MAX_FILE_BYTES, Source, find_built_in};
use crate::error::{Error, Result, Warning};
use crate::game::{Game, Start, Tables};
use funjin_support::check_toml_nesting;
use std::path::Path;
use std::sync::Arc;

impl Game {
    /// The names of the built-in rule sets.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|game| game.name)
    }

    /// The name of the built-in rule set that is spelled so, such as `daidai` for `Dai Dai`.
    pub fn built_in_name(spelling: &str) -> Option<&'static str> {
        find_built_in(spelling).map(|game| game.name)
    }

    /// Whether its name and [`rules_in_force`](Game::rules_in_force) alone would load it again.
    pub fn is_built_in(&self) -> bool {
        Game::names().any(|name| name == self.name())
            && Game::load_with_rules(self.name(), self.rules_in_force()).is_ok_and(|built_in| built_in == *self)
    }

    /// Loads a built-in rule set by name, or a game file by path.
    pub fn load(name_or_path: &str) -> Result<Game> {
        Game::load_with_rules::<&str>(name_or_path, &[])
    }

    /// As [`Game::load`], with named options written `KEY` or `KEY=VALUE`.
    pub fn load_with_rules<S: AsRef<str>>(name_or_path: &str, rules: &[S]) -> Result<Game> {
        let source = Source::find(name_or_path.trim(), Path::new(""))?;
        let chain = Chain::follow(source)?;
        build(&chain, rules, &chain.warnings())
    }

    /// Loads the text of a game file, such as [`Game::definition`] gives. It may extend a built-in game,
    /// but no file.
    pub fn from_definition(text: &str) -> Result<Game> {
        let chain = Chain::follow(Source::from_text("definition", text))?;
        build::<&str>(&chain, &[], &chain.warnings())
    }

    /// This game with further named options.
    pub fn with_rules<S: AsRef<str>>(&self, rules: &[S]) -> Result<Game> {
        let chain = Chain::follow(Source::from_text(self.name(), &self.definition()))?;
        build(&chain, rules, self.warnings())
    }
}

fn build<S: AsRef<str>>(chain: &Chain, rules: &[S], warnings: &[Warning]) -> Result<Game> {
    // Without the options first, so that a fault in the files is traced to its line.
    let plain = compile(chain.resolve(&[])?, warnings).map_err(|fault| chain.explain(fault))?;
    if rules.is_empty() {
        return Ok(plain);
    }
    let rules: Vec<&str> = rules.iter().map(AsRef::as_ref).collect();
    compile(chain.resolve(&rules)?, warnings)
        .map_err(|fault| Error::Rule(format!("with rules {}: {}", rules.join(", "), fault.cause)))
}

fn compile(definition: Definition, warnings: &[Warning]) -> std::result::Result<Game, Fault> {
    let tables = Arc::new(Tables::compile(definition, warnings.to_vec())?);
    let mut game = Game { tables };
    if let Some(text) = &game.tables.definition.start {
        let start = Start::parse(&game, text)?;
        Arc::get_mut(&mut game.tables).expect("no position of it is left").start = start;
    }
    game.start()
        .check_possible()
        .map_err(|cause| Fault::at(&["setup"], cause))?;

    // Records and checkpoints hold this text, and must be able to load it again.
    let whole = game.definition();
    if whole.len() > MAX_FILE_BYTES {
        let cause = format!("written out whole, it is over the limit of {MAX_FILE_BYTES} bytes");
        return Err(Fault::at(&[], cause));
    }
    check_toml_nesting(&whole).map_err(|cause| Fault::at(&["options"], cause.to_string()))?;
    Ok(game)
}
