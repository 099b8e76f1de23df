//! A place for a script's files to go when they must not be touched.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Sandbox {
    folder: tempfile::TempDir,
    saved: RefCell<indexmap::IndexSet<PathBuf>>,
}

impl Sandbox {
    pub fn new() -> std::io::Result<Sandbox> {
        Ok(Sandbox { folder: tempfile::tempdir()?, saved: RefCell::default() })
    }

    /// Where to save what was meant for `path`.
    pub fn divert(&self, path: &Path) -> PathBuf {
        self.saved.borrow_mut().insert(path.into());
        self.find(path)
    }

    /// Where `path` is to be read from: here, if the script has saved it.
    pub fn find(&self, path: &Path) -> PathBuf {
        let inside = |number: usize| {
            self.folder.path().join(number.to_string()).with_extension(path.extension().unwrap_or_default())
        };
        self.saved.borrow().get_index_of(path).map_or_else(|| path.into(), inside)
    }
}
