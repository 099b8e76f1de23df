//! Results that are written whole, once the run has succeeded: to a file, or as a document.

use std::io::Write;
use std::path::Path;

use super::arguments::Format;
use crate::diagnostic::{Result, fail, mistake};
use crate::files::atomic::{self, Existing};
use crate::files::is_data_file;
use crate::render::document::{self, Item, Kind, Rendered};
use crate::{Output, Session};

/// The format that is asked for, or else the one that the file's ending implies.
pub fn format_of(asked: Option<Format>, file: Option<&Path>) -> Result<Format> {
    let Some(file) = file else { return Ok(asked.unwrap_or(Format::Text)) };
    let implied = match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        _ if is_data_file(file) => {
            fail!("bad_value", "{} is a name for data, not for a report", file.display(); "To write data, use `save` in the script.")
        }
        "stat" | "record" => {
            fail!("bad_value", "{} is a name for a script or its record, not for a report", file.display(); "Choose another ending.")
        }
        "txt" | "log" => Some(Format::Text),
        "json" | "jsonl" => Some(Format::Json),
        "md" => Some(Format::Markdown),
        "html" | "htm" => Some(Format::Html),
        "tex" => Some(Format::Latex),
        "docx" => Some(Format::Word),
        _ => None,
    };
    asked.or(implied).ok_or_else(|| mistake!("bad_value", "The ending of {} does not say what to write", file.display(); "Use .txt, .json, .md, .html, .tex or .docx, or add --format."))
}

pub struct Document<'a> {
    pub items: Vec<Item>,
    pub outputs: &'a [Output],
    pub name: &'a str,
    pub format: Format,
    pub as_slides: bool,
}

impl Document<'_> {
    pub fn render(&self, file: Option<&Path>) -> std::io::Result<Rendered> {
        let kind = match self.format {
            _ if self.as_slides => Kind::Slides,
            Format::Text => Kind::Text,
            Format::Markdown => Kind::Markdown,
            Format::Html => Kind::Html,
            Format::Latex => Kind::Latex,
            Format::Word => Kind::Word,
            Format::Json => {
                let mut bytes = Vec::new();
                return self
                    .outputs
                    .iter()
                    .try_for_each(|output| output.write_json(&mut bytes))
                    .map(|()| Rendered { bytes, beside: Vec::new() });
            }
        };
        document::render(
            &self.items,
            kind,
            self.name,
            file.and_then(Path::file_stem).map(|stem| stem.to_string_lossy()).as_deref(),
        )
    }

    /// Never writes over anything that the session has read.
    pub fn save(&self, file: &Path, session: &Session) -> Result<()> {
        let target = file.canonicalize().ok();
        if target.is_some() && session.inputs().any(|(input, _)| input.canonicalize().ok() == target) {
            fail!("file_exists", "{} is one of this run's own inputs", file.display(); "Choose another name for the report.");
        }
        let rendered = self.render(Some(file)).map_err(
            |error| mistake!("unwritable_file", "{} cannot be made: {error}", file.display(); "Try another format."),
        )?;
        let beside = rendered.beside.iter().map(|(name, bytes)| (file.with_file_name(name), bytes));
        beside
            .chain([(file.into(), &rendered.bytes)])
            .try_for_each(|(path, bytes)| atomic::write(&path, Existing::Replace, |out| out.write_all(bytes)))
    }
}
