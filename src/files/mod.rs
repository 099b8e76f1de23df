//! Reading and writing data: one file or folder for each format, and the decisions that text tables
//! and spreadsheets share.

mod arrow;
pub mod atomic;
mod cells;
mod date_spellings;
mod footer;
mod formats;
mod head;
mod layout;
mod parquet;
mod sandbox;
mod spreadsheet;
mod spss;
mod stata;
pub mod text;
mod typing;

use std::io;
use std::path::Path;

pub use date_spellings::DateOrder;
use formats::Failed;
pub use formats::{is_catching_panics, is_data_file, load, save};
pub use sandbox::Sandbox;
pub use text::Separator;

use crate::data::{Column, Dataset, NumberFormat};
use crate::diagnostic::{Diagnostic, Result, Source, mistake, nearest, some_of};
use crate::report::Note;

/// What the user has said about a file. The rest is worked out from the file.
#[derive(Default, Clone)]
pub struct Request<'a> {
    /// By name, or by number from 1.
    pub sheet: Option<String>,
    pub separator: Option<Separator>,
    pub decimal: Option<NumberFormat>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    /// Rows above the header.
    pub skip: Option<usize>,
    /// How many rows the header has. The first of them holds the names.
    pub header: Option<usize>,
    /// Rows below the data.
    pub footer: Option<usize>,
    /// More spellings of a missing value.
    pub missing: Vec<String>,
    pub dates: Option<DateOrder>,
    /// The first of the hundred years that two-digit years fall in.
    pub first_year: Option<i16>,
    /// Columns to keep as they are spelt.
    pub text: Vec<String>,
    /// Which columns are worth parsing, if not all.
    pub wanted: Option<&'a (dyn Fn(&str) -> bool + Sync)>,
}

impl Request<'_> {
    fn wants(&self, column: &str) -> bool {
        self.wanted.is_none_or(|wanted| wanted(column))
    }

    fn keeps_as_text(&self, column: &str) -> bool {
        self.text.iter().any(|name| name.to_lowercase() == column.to_lowercase())
    }
}

/// What reading decided and noticed.
#[derive(Debug, Default)]
pub struct Account {
    /// Phrases such as `semicolons between values`.
    pub decisions: Vec<String>,
    pub notes: Vec<Note>,
}

impl Account {
    fn decide(&mut self, decision: impl Into<String>) {
        let decision = decision.into();
        if self.decisions.last() != Some(&decision) {
            self.decisions.push(decision);
        }
    }

    fn warn(&mut self, code: &'static str, text: impl Into<String>) {
        self.notes.push(Note::warning(code, text));
    }
}

/// Puts columns together. A column that is `None` was not wanted.
fn assemble(length: usize, columns: impl IntoIterator<Item = (String, Option<Column>)>) -> Dataset {
    let mut data = Dataset::new(length, []);
    for (name, column) in columns {
        match column {
            Some(column) => drop(data.columns.insert(name, column)),
            None => data.unread.push(name),
        }
    }
    data
}

/// Gives text a type again, after its stray cells have been dealt with.
pub fn retype(name: &str, texts: &crate::data::Texts, format: NumberFormat) -> Column {
    typing::Typing::new(&Request { decimal: Some(format), ..Request::default() }, [], None).column(
        name,
        texts,
        &mut Account::default(),
    )
}

/// Where a path leads that is typed in a script in `folder`.
pub fn locate(folder: &Path, typed: &str) -> std::path::PathBuf {
    match Path::new(typed).strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None if typed == "-" => typed.into(),
        None => folder.join(typed),
    }
}

/// A file's bytes, or for `-` those of standard input.
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::Read::read_to_end(&mut io::stdin(), &mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    read.map_err(|error| unreadable(path, &error))
}

pub fn read_script(path: &Path) -> Result<Source> {
    let name = if path == Path::new("-") { "input".into() } else { path.display().to_string() };
    let source =
        Source::new(name, decode(&read_bytes(path)?, None).0).in_folder(path.parent().unwrap_or(Path::new("")));
    Ok(source.read_from(path))
}

/// Turns bytes into text, in the encoding given or else the likeliest.
fn decode(bytes: &[u8], encoding: Option<&'static encoding_rs::Encoding>) -> (String, &'static encoding_rs::Encoding) {
    let guess = || {
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, chardetng::Utf8Detection::Allow)
    };
    let (text, used, _) = encoding.unwrap_or_else(guess).decode(bytes);
    (text.into_owned(), used)
}

/// Explains why `path` could not be read, and names a similar file if there is one.
fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let shown = path.display();
    if error.kind() != io::ErrorKind::NotFound {
        let advice = if path.is_dir() {
            "It is a folder. Name a file in it."
        } else {
            "Check that you may read it, and that no other program has it locked."
        };
        return mistake!("unreadable_file", "{shown} cannot be read: {}", error.kind(); "{advice}");
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let absent = mistake!("file_not_found", "There is no file {shown}");
    let Ok(entries) = folder.read_dir() else {
        return absent.help(format!("The folder {} does not exist.", folder.display()));
    };
    let mut names: Vec<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_lowercase();
    let near_stem = |name: &&str| nearest(&stem(&typed), [stem(name).as_str()]).is_some();
    let near = nearest(&typed, names.iter().map(String::as_str).filter(near_stem))
        .or_else(|| names.iter().map(String::as_str).find(near_stem));
    let is_data = |name: &&String| is_data_file(Path::new(name));
    absent.help(match near {
        Some(near) => format!("Did you mean \"{near}\"?"),
        None if names.iter().any(|name| is_data(&name)) => {
            format!("The data files in that folder are {}.", some_of(names.iter().filter(is_data)))
        }
        None => {
            "A path starts at the script's folder, or at the prompt in the folder where statscript was started.".into()
        }
    })
}
