//! The texts that a session has read, and places in them.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::Diagnostic;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct SourceId(u32);

/// A range of bytes in one source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Span {
    pub source: SourceId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A script, or one entry at the REPL.
#[derive(Debug, Clone)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    /// Where the script's relative paths start.
    pub(crate) folder: PathBuf,
    /// The file that it is the whole of.
    pub(crate) path: Option<PathBuf>,
    line_starts: Vec<usize>,
    /// How many lines of its file come before it.
    lines_before: usize,
}

impl Source {
    /// `name` appears in error messages. Relative paths start at the working directory.
    pub fn new(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        let text = text.as_ref().trim_start_matches('\u{feff}');
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Self { name: name.into(), text, folder: PathBuf::new(), path: None, line_starts, lines_before: 0 }
    }

    /// Makes relative paths start at `folder`.
    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// The line of a byte, counted from 1.
    pub(crate) fn line(&self, offset: usize) -> usize {
        self.lines_before + self.line_starts.partition_point(|&start| start <= offset)
    }

    pub(crate) fn read_from(self, path: &std::path::Path) -> Source {
        Source { path: Some(path.into()), ..self }
    }

    /// Code that stands in this file from `line` on.
    pub(crate) fn excerpt(&self, code: &str, line: usize) -> Source {
        Source { lines_before: line - 1, ..Source::new(&self.name, code).in_folder(&self.folder) }
    }

    /// A mistake in the line that starts at `offset`.
    pub(crate) fn failure_at(&self, offset: usize, message: &str, help: &str) -> Box<Failure> {
        let mut sources = Sources::default();
        let span = Span {
            source: sources.add(self.clone()),
            start: offset,
            end: offset + self.text[offset..].lines().next().map_or(0, str::len),
        };
        sources.locate(&Diagnostic::new("bad_block", message).help(help).at(span))
    }

    fn whole_lines(&self, span: Span) -> Range<usize> {
        let end = self.line_starts.get(self.line(span.end) - self.lines_before);
        self.line_starts[self.line(span.start) - self.lines_before - 1]..end.map_or(self.text.len(), |next| next - 1)
    }
}

#[derive(Debug, Default, Clone)]
pub struct Sources(Vec<Arc<Source>>);

/// A mistake in a script or its data, with everything needed to show it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Failure {
    /// A stable name for the kind of mistake, such as `unknown_column`.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// What to do or type instead.
    pub help: Option<String>,
    /// The name of the script.
    pub source: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The whole lines that hold the mistake.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub underline: Range<usize>,
}

/// A corrected line longer than this is more to read than it is worth.
const LONGEST_CORRECTION: usize = 120;

impl Sources {
    pub fn add(&mut self, source: Source) -> SourceId {
        self.0.push(Arc::new(source));
        SourceId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, id: SourceId) -> &Arc<Source> {
        &self.0[id.0 as usize]
    }

    pub fn locate(&self, mistake: &Diagnostic) -> Box<Failure> {
        let span = mistake.span.unwrap_or_default();
        let source = self.get(span.source);
        let lines = source.whole_lines(span);
        let corrected = mistake.correction.as_ref().and_then(|(span, text)| self.corrected(*span, text));
        let help: Vec<String> = mistake.help.iter().cloned().chain(corrected).collect();
        Box::new(Failure {
            code: mistake.code,
            message: mistake.message.clone(),
            help: (!help.is_empty()).then(|| help.join("\n")),
            source: source.name.clone(),
            line: source.line(span.start),
            column: source.text[lines.start..span.start].chars().count() + 1,
            underline: span.start - lines.start..span.end - lines.start,
            excerpt: source.text[lines].to_string(),
        })
    }

    fn corrected(&self, span: Span, text: &str) -> Option<String> {
        let source = self.get(span.source);
        let lines = source.whole_lines(span);
        let (before, after) = (&source.text[lines.start..span.start], &source.text[span.end..lines.end]);
        let line = format!("{before}{text}{after}");
        (line.len() <= LONGEST_CORRECTION).then(|| format!("Try: {}", line.trim()))
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}:{}: {}", self.source, self.line, self.column, self.message)
    }
}

impl std::error::Error for Failure {}
