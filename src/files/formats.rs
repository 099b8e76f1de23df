//! Chooses the reader or the writer for a file. To add a format, give it a file and a line here.

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::atomic::{self, Existing};
use super::{Account, Request, parquet, spreadsheet, spss, stata, text, unreadable};
use crate::data::Dataset;
use crate::diagnostic::{Diagnostic, Result, fail, mistake, some_of};

/// Why a library could not read a file, or a mistake of our own.
pub(super) enum Failed {
    Damaged(String),
    Mistake(Diagnostic),
}

impl<E: std::error::Error> From<E> for Failed {
    fn from(error: E) -> Failed {
        Failed::Damaged(error.to_string())
    }
}

impl From<Diagnostic> for Failed {
    fn from(mistake: Diagnostic) -> Failed {
        Failed::Mistake(mistake)
    }
}

struct Format {
    name: &'static str,
    endings: &'static [&'static str],
    /// What its files start with.
    signatures: &'static [&'static [u8]],
    /// The options of `load` that mean something for it.
    options: &'static [&'static str],
    read: fn(&Path, &Request, &mut Account) -> std::result::Result<Dataset, Failed>,
}

const FORMATS: [Format; 4] = [
    Format {
        name: "a spreadsheet",
        endings: &["xlsx", "xlsm", "xlsb", "ods"],
        signatures: &[b"PK\x03\x04", b"\xd0\xcf\x11\xe0"],
        options: &["sheet", "decimal", "skip", "header", "footer", "missing", "dates", "first_year", "text"],
        read: spreadsheet::read,
    },
    Format {
        name: "an SPSS file",
        endings: &["sav", "zsav"],
        signatures: &[b"$FL2", b"$FL3"],
        options: &[],
        read: spss::read,
    },
    Format {
        name: "a Stata file",
        endings: &["dta"],
        signatures: &[b"<stata_dta>"],
        options: &["encoding"],
        read: stata::read,
    },
    Format {
        name: "a Parquet file",
        endings: &["parquet"],
        signatures: &[b"PAR1\x15"],
        options: &[],
        read: parquet::read,
    },
];

/// How many files are in the hands of libraries whose panics are caught.
static GUARDED: AtomicUsize = AtomicUsize::new(0);

pub fn is_catching_panics() -> bool {
    GUARDED.load(Ordering::Relaxed) > 0
}

/// None if `work` panics, as some of the libraries do on a damaged file or a full disk.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    GUARDED.fetch_add(1, Ordering::Relaxed);
    let done = catch_unwind(AssertUnwindSafe(work));
    GUARDED.fetch_sub(1, Ordering::Relaxed);
    match done {
        Err(cause) if cause.is::<crate::activity::Stop>() => std::panic::resume_unwind(cause),
        done => done.ok(),
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_data_file(path: &Path) -> bool {
    let ending = ending(path);
    FORMATS.iter().flat_map(|format| format.endings).chain(&["csv", "tsv", "dat", "xls"]).any(|known| *known == ending)
}

/// `given` names the options that the user typed, so that none is ignored in silence.
pub fn load(path: &Path, request: &Request, given: &[&str], account: &mut Account) -> Result<Dataset> {
    let mut start = Vec::new();
    if path.is_file() {
        std::fs::File::open(path)
            .and_then(|file| file.take(16).read_to_end(&mut start))
            .map_err(|error| unreadable(path, &error))?;
    }
    // What a file holds counts for more than what it is called: many a .xls is really text.
    let by_content =
        FORMATS.iter().find(|format| format.signatures.iter().any(|signature| start.starts_with(signature)));
    let format = by_content
        .or_else(|| FORMATS.iter().find(|format| path.is_file() && format.endings.contains(&ending(path).as_str())));
    if let Some(option) =
        given.iter().find(|option| format.map_or(**option == "sheet", |format| !format.options.contains(option)))
    {
        fail!("unused_option", "`{option}` has no effect on {}", format.map_or("a text file", |format| format.name); "Remove it.");
    }
    let Some(format) = format else { return text::read_file(path, request, account) };
    match guarded(|| (format.read)(path, request, account))
        .unwrap_or_else(|| Err(Failed::Damaged("its contents make no sense".into())))
    {
        Ok(data) => Ok(data),
        Err(Failed::Mistake(mistake)) => Err(mistake),
        Err(Failed::Damaged(cause)) => {
            Err(mistake!("bad_file", "{} cannot be read as {}: {cause}", path.display(), format.name;
            "It may be damaged, cut short or protected by a password. Download it again, or save it again from the program that made it."))
        }
    }
}

pub fn save(path: &Path, data: &Dataset, existing: Existing, account: &mut Account) -> Result<()> {
    let ending = ending(path);
    if !["csv", "tsv", "xlsx", "sav", "parquet"].contains(&ending.as_str()) {
        fail!("bad_value", "Data cannot be saved as \".{ending}\""; "End the name with .csv, .tsv, .xlsx, .sav or .parquet. For a figure, use plot with file=.");
    }
    let labelled =
        some_of(data.columns.iter().filter(|(_, column)| column.meta().has_labelled_codes()).map(|(name, _)| name));
    if !labelled.is_empty() && !["sav", "parquet"].contains(&ending.as_str()) {
        account.warn("labels_lost", format!("A .{ending} file has no place for labels, so it has only the codes of {labelled}. Use .sav or .parquet, or first compute text(x)."));
    }
    atomic::write(path, existing, |out| match ending.as_str() {
        "xlsx" => guarded(|| spreadsheet::write(data, out))
            .unwrap_or_else(|| Err(std::io::Error::other("its scratch file failed"))),
        "sav" => spss::write(data, out, account),
        "parquet" => parquet::write(data, out),
        _ => text::write(data, if ending == "tsv" { b'\t' } else { b',' }, out),
    })
}
