//! Which files a session has read and written.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use sha2::{Digest, Sha256};

use super::Session;
use crate::diagnostic::Source;
use crate::files::Sandbox;
use crate::runtime::Change;

#[derive(Debug, Default)]
pub(super) struct FilesUsed {
    /// With each one's SHA-256 as it was when read, if hashes are wanted.
    inputs: IndexMap<PathBuf, Option<String>>,
    written: Vec<PathBuf>,
    wants_hashes: bool,
    pub sandbox: Option<Sandbox>,
}

fn hash(mut content: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = content.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

impl FilesUsed {
    pub fn note(&mut self, change: &Change) {
        match change {
            // What the script has itself saved is not an input.
            Change::Read(path) if !self.written.contains(path) && !self.inputs.contains_key(path) => {
                self.inputs.insert(
                    path.clone(),
                    self.wants_hashes.then(|| std::fs::File::open(path).and_then(hash).ok()).flatten(),
                );
            }
            Change::Wrote(path) => self.written.push(path.clone()),
            _ => {}
        }
    }

    /// A script is hashed as text, so that another system's line ends are no change.
    pub fn note_script(&mut self, script: &Source) {
        self.inputs.extend(
            script
                .path
                .clone()
                .map(|path| (path, self.wants_hashes.then(|| hash(script.text.as_bytes()).ok()).flatten())),
        );
    }
}

impl Session {
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (&Path, Option<&str>)> {
        self.files.inputs.iter().map(|(path, hash)| (path.as_path(), hash.as_deref()))
    }

    pub(crate) fn note_input(&mut self, path: &Path) {
        self.files.note(&Change::Read(path.into()));
    }

    pub(crate) fn hash_inputs(&mut self) {
        self.files.wants_hashes = true;
    }

    /// From now on, saved data goes to a scratch folder, and figures are not saved.
    pub(crate) fn leave_files_alone(&mut self) -> Result<(), String> {
        self.files.sandbox = Some(Sandbox::new().map_err(|error| format!("A scratch folder cannot be made: {error}"))?);
        Ok(())
    }
}
