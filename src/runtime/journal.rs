//! The statements of a session that have worked.

use std::path::{Component, Path, PathBuf};

#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub text: String,
    /// Where its relative paths start, and where in the text each of them does.
    pub folder: PathBuf,
    pub paths: Vec<usize>,
    /// Whether it works a path out, which then cannot be made to start elsewhere.
    pub computes_path: bool,
}

impl Entry {
    /// Its text for a script in `folder`, so that its paths still lead to the same files.
    pub fn text_in(&self, folder: &Path) -> Option<String> {
        let mut text = self.text.clone();
        if self.paths.is_empty() && !self.computes_path {
            return Some(text);
        }
        let way = way_between(folder, &self.folder);
        self.paths.iter().rev().for_each(|&at| text.insert_str(at, &way));
        (way.is_empty() || !self.computes_path).then_some(text)
    }
}

/// As it goes inside quotes, with a final slash unless it is empty. Slashes work on every platform.
fn way_between(from: &Path, to: &Path) -> String {
    let [start, end] =
        [from, to].map(|folder| Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| folder.into()));
    let shared = start.components().zip(end.components()).take_while(|(a, b)| a == b).count();
    let up = start.components().skip(shared).map(|_| Component::ParentDir.as_os_str());
    // Between drives there is no relative way.
    let whole = std::path::absolute(Path::new(".").join(to)).unwrap_or_default();
    let steps: Vec<_> = if shared == 0 { vec![whole.as_os_str()] } else { up.chain(end.iter().skip(shared)).collect() };
    let steps = steps.iter().map(|step| format!("{}/", step.to_string_lossy()));
    steps.collect::<String>().replace('{', "{{").replace('}', "}}")
}
