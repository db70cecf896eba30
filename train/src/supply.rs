//! The user's files that a run learns from.

use crate::config::Setup;
use crate::corpus::Corpus;
use crate::error::Result;
use crate::layout::STARTS_FILE;
use crate::starts;
use std::fs;

pub(crate) struct Supply {
    /// The positions that replace the usual start.
    pub starts: Vec<String>,
    /// The text for the run's own copy of them, if that is not up to date.
    pub unsaved_starts: Option<String>,
    pub corpus: Option<Corpus>,
}

impl Supply {
    /// Reads and checks them, and points the settings at the run's own copy of the starts.
    pub fn read(setup: &mut Setup) -> Result<Supply> {
        let corpus = Corpus::read(&setup.game, &setup.config)?;
        let starts = starts::read(&setup.game, &setup.config.selfplay)?;
        let mut unsaved_starts = None;
        if !starts.is_empty() {
            let given = std::mem::replace(&mut setup.config.selfplay.starts, STARTS_FILE.into());
            let saved = fs::read(setup.folder.join(STARTS_FILE)).ok();
            let text = starts.join("\n") + "\n";
            let is_saved = saved
                .is_some_and(|saved| saved == text.as_bytes() || fs::read(given).is_ok_and(|given| given == saved));
            unsaved_starts = (!is_saved).then_some(text);
        }
        Ok(Supply {
            starts,
            unsaved_starts,
            corpus,
        })
    }

    /// Tells them from others, wherever the files lie.
    pub fn identity(&self) -> String {
        format!("{:?} {:?}", self.starts, self.corpus.as_ref().map(Corpus::identity))
    }
}
