//! What one statement gives to whoever is running the script.

use std::io::{self, Write};
use std::sync::Arc;

use crate::data::Cell;
use crate::diagnostic::{Source, Span};
use crate::render::document::Item;
use crate::render::terminal::Screen;
use crate::render::{json, terminal};
use crate::report::{Audience, Block, Note, Report, Section, Table, for_readers};
use crate::runtime::Analysis;

/// The result of one statement.
#[derive(Debug, Clone)]
pub struct Output {
    analysis: Arc<Analysis>,
    source: Arc<Source>,
    span: Span,
    digits: usize,
}

impl Output {
    pub(super) fn new(analysis: Arc<Analysis>, source: Arc<Source>, span: Span, digits: usize) -> Output {
        Output { analysis, source, span, digits }
    }

    pub(super) fn of_notes(command: &'static str, notes: Vec<Note>, source: Arc<Source>, span: Span) -> Output {
        let section = Section { group: Vec::new(), report: Report { notes, ..Report::default() } };
        Output::new(Arc::new(Analysis::new(command, vec![section], vec![None])), source, span, 0)
    }

    pub(super) fn only_warnings(self) -> Output {
        Output::of_notes(self.analysis.command, self.warnings(), self.source, self.span)
    }

    pub(super) fn last_of_its_kind(self) -> Output {
        let mut notes = self.warnings();
        notes.push(Note::warning(
            "repeated_warning",
            format!("Line {} keeps giving warnings. Its later ones are not shown.", self.line()),
        ));
        Output::of_notes(self.analysis.command, notes, self.source, self.span)
    }

    /// Whether it only says that something was done.
    pub(super) fn is_confirmation(&self) -> bool {
        let is_said = |block: &Block| {
            matches!(block, Block::Paragraph(_) | Block::Table(Table { audience: Audience::Programs, .. }))
        };
        self.analysis
            .sections
            .iter()
            .all(|section| section.report.title.is_none() && section.report.blocks.iter().all(is_said))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.analysis.sections.iter().all(|section| section.report.is_empty())
    }

    /// The command that made it.
    pub fn command(&self) -> &'static str {
        self.analysis.command
    }

    /// The line of its statement, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line(self.span.start)
    }

    /// A column of one of its tables, unrounded, with NaN for a missing value.
    pub fn numbers(&self, table: &str, column: &str) -> Option<&[f64]> {
        let (_, table) = self.analysis.tables().iter().find(|(key, _)| *key == table)?;
        Some(table.columns.get(column)?.as_numbers()?)
    }

    /// The warnings, which [`Output::text`] leaves out.
    pub fn warnings(&self) -> Vec<Note> {
        if !self.analysis.sections.iter().flat_map(|section| &section.report.notes).any(|note| note.is_warning)
            && self.analysis.sections.len() == 1
        {
            return Vec::new();
        }
        let sections = for_readers(&self.analysis.sections);
        let of_section = |section: &Section| {
            section
                .report
                .notes
                .iter()
                .filter(|note| note.is_warning)
                .map(|note| note.in_group(&section.group))
                .collect::<Vec<_>>()
        };
        sections.iter().flat_map(of_section).collect()
    }

    /// The tables, figures and notes, laid out for a screen.
    pub fn text(&self, screen: Screen) -> String {
        let sections = for_readers(&self.analysis.sections);
        let pages = sections
            .iter()
            .map(|section| terminal::report(&section.report, &section.group_label(), self.digits, screen));
        pages.filter(|page| !page.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The statement that made it, as it was typed.
    pub fn statement(&self) -> &str {
        &self.source.text[self.span.start..self.span.end]
    }

    /// Its part of a document.
    pub(crate) fn items(&self) -> Vec<Item> {
        for_readers(&self.analysis.sections).iter().map(|section| Item::Result(section.clone(), self.digits)).collect()
    }

    /// Whether it only confirms a change to the data, which the reader of a report has no use for.
    pub(crate) fn is_about_data(&self) -> bool {
        let is_data_command =
            crate::commands::find(self.command()).is_some_and(|command| command.topic == crate::runtime::Topic::Data);
        is_data_command
            && self.is_confirmation()
            && self.analysis.sections.iter().all(|section| section.report.notes.is_empty())
    }

    /// What it printed, rounded for the middle of a sentence.
    pub(crate) fn inline(&self) -> String {
        let blocks = self.analysis.sections.iter().flat_map(|section| &section.report.blocks);
        let printed = blocks.flat_map(|block| if let Block::Values(values) = block { &values[..] } else { &[] });
        let spell = |printed: &crate::report::Printed, row: usize| match printed.values.shown(row) {
            Cell::Number(value) if printed.is_truth => (value != 0.0).to_string(),
            Cell::Number(value) => crate::report::Style::Working.format(value, self.digits),
            other => other.to_string(),
        };
        printed
            .flat_map(|printed| (0..printed.values.len()).map(|row| spell(printed, row)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Every number that it shows, and totals that stand for its figures.
    pub(crate) fn all_numbers(&self) -> Vec<f64> {
        self.analysis
            .sections
            .iter()
            .flat_map(|section| &section.report.blocks)
            .flat_map(Block::numbers)
            .filter(|number| number.is_finite())
            .collect()
    }

    /// Writes it as one line of JSON.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::result(out, self.command(), self.line(), &self.analysis.sections, self.digits)
    }
}
