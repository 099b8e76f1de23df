//! What a result is: tables of unrounded cells, prose, figures and notes. No format is known here.

pub mod figure;
mod number;
mod prose;
mod table;

pub use number::Style;
pub(crate) use prose::prose;
pub use prose::{Inline, Prose};
pub use table::{Audience, Field, Table};

use crate::data::Column;

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub title: Option<Prose>,
    pub blocks: Vec<Block>,
    pub notes: Vec<Note>,
    /// For a report in APA style, which has decimals of its own and numbers its tables.
    pub apa_digits: Option<usize>,
}

#[derive(Debug, Clone)]
pub enum Block {
    Heading(Prose),
    Paragraph(Prose),
    /// Lines of mathematics, set apart from the text.
    Working(Vec<Prose>),
    /// Text whose spacing matters, such as statements to type.
    Verbatim(String),
    Table(Table),
    Figure(figure::Figure),
    Values(Vec<Printed>),
}

/// One argument of `print`.
#[derive(Debug, Clone)]
pub struct Printed {
    pub values: Column,
    pub is_list: bool,
    pub is_truth: bool,
}

/// Something that was decided or left out on the user's behalf.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    /// A stable name for the kind of note, such as `rows_dropped`.
    pub code: &'static str,
    /// What happened, and what to do about it.
    pub text: String,
    /// A warning is shown even under `quietly`.
    pub is_warning: bool,
}

impl Note {
    pub(crate) fn new(code: &'static str, text: impl Into<String>) -> Note {
        Note { code, text: text.into(), is_warning: false }
    }

    pub(crate) fn warning(code: &'static str, text: impl Into<String>) -> Note {
        Note { code, text: text.into(), is_warning: true }
    }

    /// The note with its `by` group in front, for showing away from that group's report.
    pub(crate) fn in_group(&self, group: &[(String, Column)]) -> Note {
        let text =
            if group.is_empty() { self.text.clone() } else { format!("For {}: {}", group_label(group), self.text) };
        Note { text, ..*self }
    }
}

impl Report {
    pub fn titled(title: Prose) -> Report {
        Report { title: Some(title), ..Report::default() }
    }

    /// A report of one sentence.
    pub fn saying(sentence: Prose) -> Report {
        Report::default().with(Block::Paragraph(sentence))
    }

    pub fn with(mut self, block: impl Into<Block>) -> Report {
        self.add(block);
        self
    }

    pub fn add(&mut self, block: impl Into<Block>) {
        self.blocks.push(block.into());
    }

    pub fn heading(&mut self, heading: Prose) {
        self.add(Block::Heading(heading));
    }

    pub fn say(&mut self, paragraph: Prose) {
        self.add(Block::Paragraph(paragraph));
    }

    pub fn work(&mut self, lines: impl IntoIterator<Item = Prose>) {
        self.add(Block::Working(lines.into_iter().collect()));
    }

    /// The tables that scripts and JSON can reach.
    pub fn keyed_tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Table(table) if table.audience != Audience::Readers => Some(table),
            _ => None,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.title.is_none() && self.blocks.is_empty() && self.notes.is_empty()
    }
}

impl Block {
    pub fn numbers(&self) -> Vec<f64> {
        let of_column = |column: &Column| column.as_numbers().map(|numbers| numbers.to_vec()).unwrap_or_default();
        match self {
            Block::Heading(prose) | Block::Paragraph(prose) => prose.numbers().collect(),
            Block::Working(lines) => lines.iter().flat_map(Prose::numbers).collect(),
            Block::Verbatim(_) => Vec::new(),
            Block::Table(table) => table.fields.iter().flat_map(|field| of_column(&field.cells)).collect(),
            Block::Figure(figure) => {
                figure.panels.iter().flat_map(|panel| &panel.marks).map(figure::Mark::total).collect()
            }
            Block::Values(values) => values.iter().flat_map(|printed| of_column(&printed.values)).collect(),
        }
    }
}

impl From<figure::Figure> for Block {
    fn from(figure: figure::Figure) -> Block {
        Block::Figure(figure)
    }
}

impl From<Table> for Block {
    fn from(table: Table) -> Block {
        Block::Table(table)
    }
}

/// Each `by` column's name and its one value.
pub type Group = Vec<(String, Column)>;

/// The report on one group of a `by`, or the only report of a statement without one.
#[derive(Debug, Clone)]
pub struct Section {
    pub group: Group,
    pub report: Report,
}

impl Section {
    /// Such as `species = Adelie, sex = male`.
    pub fn group_label(&self) -> String {
        group_label(&self.group)
    }
}

pub fn group_label(group: &[(String, Column)]) -> String {
    group.iter().map(|(name, value)| format!("{name} = {}", value.shown(0))).collect::<Vec<_>>().join(", ")
}

/// Each keyed table once, with the rows of all the sections under their group columns.
pub fn merged_tables(sections: &[Section]) -> Vec<Table> {
    let mut merged: Vec<Table> = Vec::new();
    for section in sections {
        for table in section.report.keyed_tables() {
            let table = table.under_group(&section.group);
            match merged.iter_mut().find(|known| known.key == table.key) {
                Some(known) => known.append(&table),
                None => merged.push(table),
            }
        }
    }
    merged
}

/// The sections as readers get them. Groups that each have one table share it, and of very many
/// groups only the first are shown.
pub fn for_readers(sections: &[Section]) -> std::borrow::Cow<'_, [Section]> {
    const MOST_GROUPS: usize = 30;
    let (groups, whole): (Vec<&Section>, Vec<&Section>) =
        sections.iter().partition(|section| !section.group.is_empty());
    let is_one_table = |section: &&Section| matches!(&section.report.blocks[..], [Block::Table(table)] if table.audience == Audience::Everyone);
    // A footnote that differs between groups is about its own group's rows.
    let footnotes =
        |section: &Section| section.report.keyed_tables().flat_map(|table| table.footnotes.clone()).collect::<Vec<_>>();
    let shares_a_table = groups.len() > 1
        && groups.iter().all(|section| is_one_table(section) && footnotes(section) == footnotes(groups[0]));
    if !shares_a_table && groups.len() <= MOST_GROUPS {
        return sections.into();
    }
    let mut shown: Vec<Section> = whole.into_iter().cloned().collect();
    let mut last = Report::default();
    if shares_a_table {
        last.title = groups[0].report.title.clone();
        last.blocks.extend(merged_tables(sections).into_iter().map(Block::Table));
        let notes =
            groups.iter().flat_map(|section| section.report.notes.iter().map(|note| note.in_group(&section.group)));
        last.notes.extend(notes.take(MOST_GROUPS));
    } else {
        shown.extend(groups[..MOST_GROUPS].iter().copied().cloned());
    }
    let notes: usize = groups.iter().map(|section| section.report.notes.len()).sum();
    if !shares_a_table || notes > MOST_GROUPS {
        let text = format!(
            "There are {} groups, too many to show in full. Name the result with `as` to use its tables, or run with --format json.",
            crate::diagnostic::thousands(groups.len())
        );
        last.notes.push(Note::warning("groups_not_shown", text));
    }
    shown.push(Section { group: Vec::new(), report: last });
    shown.into()
}
