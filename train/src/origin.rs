//! How a run begins: its first network, its name, and what it was forked from.

use crate::config::Setup;
use crate::error::{Error, Result};
use crate::supply::Supply;
use funjin_models::Agent;
use funjin_support::hash::digest;
use serde::Serialize;

const FORMAT: u32 = 1;

/// What `origin.json` holds.
#[derive(Serialize)]
pub(crate) struct Origin {
    format: u32,
    run: String,
    forked_from: Option<Parent>,
}

#[derive(Serialize)]
struct Parent {
    /// As the user named it.
    source: Option<String>,
    run: Option<String>,
    game: String,
    generation: u32,
    fingerprint: String,
}

/// The network that a new run begins from, with the run's name on it.
pub(crate) fn begin(
    setup: &Setup,
    supply: &Supply,
    init: Option<&Agent>,
    notes: &mut Vec<String>,
) -> Result<(Agent, Origin)> {
    let agent = match init {
        Some(parent) => fork(setup, parent, notes)?,
        None => Agent::untrained(&setup.game, &setup.config.model, setup.config.seed)?,
    };
    // Its folder is no part of the name, since the same settings must give the same checkpoints anywhere.
    let parts = [
        setup.game.definition(),
        setup.config.recipe(),
        supply.identity(),
        agent.fingerprint(),
    ];
    let origin = Origin {
        format: FORMAT,
        run: format!("{}-{:08x}", setup.game.name(), digest(&parts.concat()) as u32),
        forked_from: init.map(|parent| Parent {
            source: setup.init_name.clone(),
            run: parent.run().map(str::to_owned),
            game: parent.game().to_string(),
            generation: parent.generation(),
            fingerprint: parent.fingerprint(),
        }),
    };
    Ok((agent.of_run(&origin.run), origin))
}

fn fork(setup: &Setup, parent: &Agent, notes: &mut Vec<String>) -> Result<Agent> {
    let Setup { game, config, .. } = setup;
    if !parent.config().widens_to(&config.model) {
        return Err(Error::OtherShape {
            found: parent.config().clone(),
            configured: config.model.clone(),
        });
    }
    let (agent, note) = parent.transferred(game, config.seed)?;
    notes.extend(note);
    Ok(agent.widened(&config.model, config.seed)?)
}
