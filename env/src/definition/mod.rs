//! Game files, from their text to one whole definition. `docs/game-files.md` describes each key.

pub(crate) mod betza;
mod chain;
mod fault;
mod format;
mod limits;
mod merge;
mod options;
mod schema;
mod source;

pub(crate) use chain::Chain;
pub(crate) use fault::Fault;
pub(crate) use schema::{
    Blame, CounterStrike, Definition, Notation, PieceEntry, PromotionTrigger, Protectors, RoyalsTested, SecondStep,
    fits_in_name,
};
pub(crate) use source::{BUILT_IN, MAX_FILE_BYTES, Source, find_built_in};
