//! A mistake in a definition, before it is traced to a line of a file.

/// Something wrong with a definition, and the keys that lead to it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub path: Vec<String>,
    pub cause: String,
}

impl Fault {
    pub fn at(path: &[&str], cause: impl Into<String>) -> Fault {
        Fault {
            path: path.iter().map(|&key| key.to_owned()).collect(),
            cause: cause.into(),
        }
    }

    pub fn in_piece(id: &str, key: &str, cause: &str) -> Fault {
        Fault::at(&["pieces", id, key], format!("piece {id}: {cause}"))
    }

    /// The same fault, seen from the table that holds `key`.
    pub fn under(mut self, key: &str) -> Fault {
        self.path.insert(0, key.to_owned());
        self
    }
}
