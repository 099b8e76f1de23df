//! Tables with keyed columns of unrounded cells.

use std::borrow::Cow;

use super::{Prose, Style};
use crate::data::{Column, Dataset};

/// Rows of a table that readers are shown, unless it says otherwise. JSON and files get them all.
const USUAL_LIMIT: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Audience {
    Everyone,
    /// Scripts and JSON. Readers get the same numbers in another form.
    Programs,
    Readers,
}

#[derive(Debug, Clone)]
pub struct Table {
    pub key: &'static str,
    pub title: Prose,
    pub fields: Vec<Field>,
    pub footnotes: Vec<Prose>,
    pub audience: Audience,
    /// How many rows readers are shown.
    pub limit: usize,
    /// The last rows are totals, and are shown even when rows before them are cut.
    pub total_rows: usize,
    /// Rows before the totals that were never put in, because no reader would see them.
    pub omitted_rows: usize,
    /// The first fields name the rows, and are repeated when a wide table is split.
    pub label_fields: usize,
}

/// One column of a table.
#[derive(Debug, Clone)]
pub struct Field {
    pub key: Cow<'static, str>,
    pub heading: Prose,
    pub style: Style,
    pub cells: Column,
    pub audience: Audience,
    /// Signs that follow the cells, such as the stars of a correlation matrix.
    pub marks: Vec<&'static str>,
}

impl Field {
    /// A column that the user named.
    pub fn named(name: &str, style: Style, cells: Column) -> Field {
        Field {
            key: name.to_string().into(),
            heading: name.into(),
            style,
            cells,
            audience: Audience::Everyone,
            marks: Vec::new(),
        }
    }
}

impl Table {
    pub fn new(key: &'static str, title: impl Into<Prose>) -> Table {
        Table {
            key,
            title: title.into(),
            fields: Vec::new(),
            footnotes: Vec::new(),
            audience: Audience::Everyone,
            limit: USUAL_LIMIT,
            total_rows: 0,
            omitted_rows: 0,
            label_fields: 0,
        }
    }

    /// A table that is only for reading.
    pub fn for_readers(title: impl Into<Prose>) -> Table {
        Table::new("", title).only_for(Audience::Readers)
    }

    pub fn of_dataset(key: &'static str, title: impl Into<Prose>, data: &Dataset) -> Table {
        let fields = data.columns.iter().map(|(name, column)| Field::named(name, Style::Data, column.clone()));
        fields.fold(Table::new(key, title), Table::field)
    }

    pub fn field(mut self, field: Field) -> Table {
        self.fields.push(field);
        self
    }

    /// `heading` is a [`Prose`] template.
    pub fn column(self, key: &'static str, heading: &'static str, style: Style, cells: impl Into<Column>) -> Table {
        let heading = Prose::fill(heading, Vec::new());
        self.field(Field {
            key: key.into(),
            heading,
            style,
            cells: cells.into(),
            audience: Audience::Everyone,
            marks: Vec::new(),
        })
    }

    pub fn numbers(
        self,
        key: &'static str,
        heading: &'static str,
        style: Style,
        cells: impl IntoIterator<Item = f64>,
    ) -> Table {
        let finite = |value: f64| if value.is_finite() { value } else { f64::NAN };
        self.column(key, heading, style, Column::numbers(cells.into_iter().map(finite)))
    }

    pub fn texts(
        self,
        key: &'static str,
        heading: &'static str,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Table {
        self.column(key, heading, Style::Data, Column::texts(cells))
    }

    /// A text column that, with those before it, names the rows.
    pub fn labels(
        self,
        key: &'static str,
        heading: &'static str,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Table {
        self.texts(key, heading, cells).labelled()
    }

    /// Marks the fields so far as the ones that name the rows.
    pub fn labelled(mut self) -> Table {
        self.label_fields = self.fields.len();
        self
    }

    /// `ci_low` and `ci_high`, headed by their level.
    pub fn interval(self, level: f64, style: Style, bounds: impl IntoIterator<Item = (f64, f64)>) -> Table {
        self.bounds(["ci_low", "ci_high"], "CI", level, style, bounds)
    }

    pub fn bounds(
        self,
        keys: [&'static str; 2],
        name: &str,
        level: f64,
        style: Style,
        bounds: impl IntoIterator<Item = (f64, f64)>,
    ) -> Table {
        let (low, high): (Vec<f64>, Vec<f64>) = bounds.into_iter().unzip();
        let heading = format!("{}% {name} low", crate::data::readable(100.0 * level, 6));
        self.numbers(keys[0], "", style, low).headed(heading).numbers(keys[1], "high", style, high)
    }

    /// Gives the latest field another heading.
    pub fn headed(mut self, heading: impl Into<Prose>) -> Table {
        if let Some(field) = self.fields.last_mut() {
            field.heading = heading.into();
        }
        self
    }

    /// Keeps the latest field from readers, unless it is `wanted`.
    pub fn shown_if(mut self, wanted: bool) -> Table {
        if let Some(field) = self.fields.last_mut().filter(|_| !wanted) {
            field.audience = Audience::Programs;
        }
        self
    }

    pub fn only_for(self, audience: Audience) -> Table {
        Table { audience, ..self }
    }

    pub fn limited_to(self, limit: usize) -> Table {
        Table { limit, ..self }
    }

    pub fn footnote(mut self, footnote: impl Into<Option<Prose>>) -> Table {
        self.footnotes.extend(footnote.into());
        self
    }

    pub fn len(&self) -> usize {
        self.fields.first().map_or(0, |field| field.cells.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn keyed_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.audience != Audience::Readers)
    }

    pub fn get(&self, key: &str) -> Option<&Column> {
        self.keyed_fields().find(|field| field.key == key).map(|field| &field.cells)
    }

    pub fn to_dataset(&self) -> Dataset {
        Dataset::new(self.len(), self.keyed_fields().map(|field| (field.key.to_string(), field.cells.clone())))
    }

    pub fn rows_at(&self, rows: &[u32]) -> Table {
        let fields = self.fields.iter().map(|field| Field {
            cells: field.cells.gather(rows),
            marks: Vec::new(),
            ..field.clone()
        });
        Table { fields: fields.collect(), ..self.clone() }
    }

    /// The table with a group's columns in front.
    pub fn under_group(&self, group: &[(String, Column)]) -> Table {
        let mut table = self.clone();
        let everywhere = vec![0; if group.is_empty() { 0 } else { self.len() }];
        let fields = group.iter().map(|(name, value)| {
            // A group column called `n` must not hide the table's own.
            let name = if self.get(name).is_some() { format!("{name}_group") } else { name.clone() };
            Field::named(&name, Style::Data, value.gather(&everywhere))
        });
        table.fields.splice(0..0, fields);
        table.label_fields += group.len();
        table
    }

    /// Adds the rows of `more`. A field that only one of the two has is missing in the other's rows.
    pub fn append(&mut self, more: &Table) {
        let length = self.len();
        for field in &more.fields {
            if !self.fields.iter().any(|known| known.key == field.key) {
                self.fields.push(Field { cells: field.cells.blank(length), marks: Vec::new(), ..field.clone() });
            }
        }
        for field in &mut self.fields {
            let matching = more.fields.iter().find(|other| other.key == field.key);
            let cells = matching.map_or_else(|| field.cells.blank(more.len()), |other| other.cells.clone());
            field.cells.extend(&cells);
        }
    }
}
