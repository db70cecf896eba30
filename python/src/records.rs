//! What `funjin.read_records` is made of.

use crate::convert::json_to_python;
use crate::errors::OrRaise;
use crate::game::PyGame;
use funjin_arena::{Record, read_records};
use funjin_env::Game;
use funjin_train::{RECORD_EXTENSIONS, record_files};
use pyo3::prelude::*;
use serde_json::json;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

type Records = Box<dyn Iterator<Item = funjin_arena::Result<Record>> + Send>;

/// The games of a file or a folder, one at a time.
#[pyclass(module = "funjin._funjin")]
pub struct RecordFiles {
    game: Game,
    files: std::vec::IntoIter<PathBuf>,
    /// The lock is never taken: it makes the reader `Sync`, as PyO3 demands.
    open: Mutex<Records>,
}

impl RecordFiles {
    fn read(&mut self) -> funjin_arena::Result<Option<Record>> {
        let open = self.open.get_mut().unwrap_or_else(PoisonError::into_inner);
        loop {
            if let Some(record) = open.next() {
                return record.map(Some);
            }
            let Some(file) = self.files.next() else { return Ok(None) };
            *open = Box::new(read_records(&file, &self.game)?);
        }
    }
}

#[pymethods]
impl RecordFiles {
    /// `game` serves for files that do not name theirs.
    #[new]
    fn new(path: PathBuf, game: &PyGame) -> PyResult<RecordFiles> {
        Ok(RecordFiles {
            game: game.0.clone(),
            files: record_files(&path, &RECORD_EXTENSIONS).or_raise()?.into_iter(),
            open: Mutex::new(Box::new(std::iter::empty())),
        })
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    /// The game, and the other fields of a `funjin.Record`.
    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<(PyGame, Bound<'py, PyAny>)>> {
        let Some(record) = py.detach(|| self.read()).or_raise()? else {
            return Ok(None);
        };
        let value_at = |ply: usize| Some(record.targets.get(ply)?.as_ref()?.value.score);
        let fields = json!({
            "start": record.start.to_string(),
            "moves": record.move_texts().or_raise()?,
            "ending": record.outcome,
            "black": record.players[0].name,
            "white": record.players[1].name,
            "values": Vec::from_iter((0..record.moves.len()).map(value_at)),
            "opening_plies": record.opening_plies,
            "max_plies": record.max_plies,
            "round": record.round,
            "run": record.run,
            "note": record.note,
        });
        Ok(Some((PyGame(record.game().clone()), json_to_python(py, &fields)?)))
    }
}
