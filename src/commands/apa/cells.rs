//! APA's ways with names, numbers and tables.

use crate::commands::options::tail_words;
use crate::data::Column;
use crate::report::{Audience, Field, Inline, Prose, Report, Style, Table, prose};
use crate::runtime::{Environment, Value};
use crate::stats::distributions::{FTest, Tail};

/// Finds what columns are called in words.
#[derive(Clone, Copy)]
pub struct Labels<'a>(pub &'a Environment);

impl Labels<'_> {
    fn find(self, name: &str) -> Option<Column> {
        let datasets =
            self.0.current.iter().filter_map(|current| self.0.names.get(current)).chain(self.0.names.values());
        let mut columns =
            datasets.filter_map(|value| if let Value::Data(data) = value { data.columns.get(name) } else { None });
        columns.next().cloned()
    }

    fn column(self, name: &str) -> String {
        self.find(name).and_then(|column| column.meta().label.clone()).unwrap_or_else(|| name.into())
    }

    /// `sex[male]:age` as `Sex (male) × Age`.
    pub fn term(self, term: &str) -> String {
        let part = |part: &str| match (
            part.strip_suffix(']').and_then(|part| part.split_once('[')),
            part.strip_prefix("center(").and_then(|part| part.strip_suffix(')')),
        ) {
            (Some((name, level)), _) => format!("{} ({level})", self.column(name)),
            (_, Some(name)) => format!("{} (centered)", self.column(name)),
            _ => self.column(part),
        };
        match self.column(term) {
            _ if term == "(intercept)" => "Intercept".into(),
            label if label != term => label,
            _ => term.split(':').map(part).collect::<Vec<_>>().join(" × "),
        }
    }
}

#[derive(Clone, Copy)]
pub struct House<'a> {
    pub labels: Labels<'a>,
    pub digits: usize,
    pub alpha: f64,
}

/// One row of a result's table.
#[derive(Clone, Copy)]
pub struct Row<'a>(pub &'a Table, pub usize);

pub fn rows<'a>(report: &'a Report, key: &str) -> Vec<Row<'a>> {
    report
        .keyed_tables()
        .filter(|table| table.key == key)
        .flat_map(|table| (0..table.len()).map(move |row| Row(table, row)))
        .collect()
}

impl<'a> Row<'a> {
    fn field(self, key: &str) -> Option<&'a Field> {
        self.0.fields.iter().find(|field| field.key == key)
    }

    pub fn number(self, key: &str) -> f64 {
        self.0.get(key).and_then(Column::as_numbers).map_or(f64::NAN, |numbers| numbers[self.1])
    }

    pub fn text(self, key: &str) -> String {
        self.0.get(key).map_or(String::new(), |column| column.shown(self.1).to_string())
    }

    /// The number, in its column's style.
    pub fn shown(self, key: &str) -> Prose {
        self.field(key).map_or(Style::Estimate, |field| field.style).of(self.number(key))
    }

    pub fn p(self) -> Prose {
        Prose::p(self.number("p"))
    }

    /// Its test of a change, as [`Table::f_tests`] lays it out.
    pub fn change(self) -> FTest {
        match self.number("chi2") {
            chi2 if chi2.is_nan() => {
                FTest { f: self.number("f_change"), df1: self.number("df1"), df2: self.number("df2") }
            }
            chi2 => FTest { f: chi2 / self.number("df"), df1: self.number("df"), df2: f64::INFINITY },
        }
    }

    /// The tail that its table's note names.
    pub fn tail(self) -> Tail {
        let is_named = |tail: &Tail| self.0.footnotes.iter().any(|note| note.plain(0).contains(tail_words(*tail)));
        [Tail::Greater, Tail::Less].into_iter().find(is_named).unwrap_or(Tail::Two)
    }

    /// Its *p*, with a word if that is one-tailed.
    pub fn tailed_p(self) -> Prose {
        prose!("{}{}", self.p(), if self.tail() == Tail::Two { "" } else { " (one-tailed)" })
    }

    pub fn heading(self, key: &str) -> Prose {
        self.field(key).map(|field| field.heading.clone()).unwrap_or_default()
    }

    /// `95% CI [1.20, 3.40]`.
    pub fn interval(self, low: &str, high: &str) -> Prose {
        let heading = self.heading(low).plain(0);
        prose!("{} [{}, {}]", heading.trim_end_matches(" low"), self.shown(low), self.shown(high))
    }
}

impl House<'_> {
    pub fn significantly(self, p: f64) -> &'static str {
        if p < self.alpha { "significantly" } else { "not significantly" }
    }

    /// One of a result's tables as a paper would print it: with labels, and each interval in one column.
    pub fn restyle(self, table: &Table, subject: &Prose) -> Table {
        let mut table = table.clone();
        table.fields.retain(|field| {
            field.audience != Audience::Programs && !["vif", "missing", "q1", "q3"].contains(&&*field.key)
        });
        while let Some(at) = table
            .fields
            .iter()
            .position(|field| field.heading.plain(0).ends_with(" low"))
            .filter(|at| at + 1 < table.fields.len())
        {
            let high = table.fields.remove(at + 1);
            let low = &mut table.fields[at];
            let ends = low
                .cells
                .as_numbers()
                .zip(high.cells.as_numbers())
                .into_iter()
                .flat_map(|(low, high)| low.iter().zip(high.iter()));
            let spelt = ends.map(|(&a, &b)| {
                (!a.is_nan())
                    .then(|| format!("[{}, {}]", low.style.format(a, self.digits), low.style.format(b, self.digits)))
            });
            (low.cells, low.heading) =
                (spelt.collect::<crate::data::Texts>().into(), low.heading.plain(0).trim_end_matches(" low").into());
        }
        for field in &mut table.fields {
            if let Some(texts) = field.cells.as_texts().filter(|_| ["term", "column", "item"].contains(&&*field.key)) {
                field.cells = texts.map_words(|name| Some(self.labels.term(name))).into();
            }
            if let Some(texts) = field.cells.as_texts().filter(|_| ["check", "verdict"].contains(&&*field.key)) {
                field.cells = texts.map_words(|key| Some(key.replace('_', " "))).into();
            }
            field.heading = match &field.heading.plain(0)[..] {
                "Mean" => prose!("*M*"),
                "Median" => prose!("*Mdn*"),
                "Term" => prose!("Predictor"),
                "" if field.key == "column" => prose!("Variable"),
                _ => field.heading.clone(),
            };
        }
        table.title = if table.title.0.is_empty() { subject.clone() } else { table.title };
        table
    }
}

/// Capitals on the major words, except the names of columns.
pub fn title_case(title: &Prose, labels: Labels) -> Prose {
    const MINOR: [&str; 12] = ["a", "an", "and", "at", "by", "for", "if", "in", "of", "on", "the", "to"];
    let word = |word: &str| match word.split_at_checked(1) {
        Some((first, rest))
            if !MINOR.contains(&word)
                && labels.find(word.trim_end_matches(',')).is_none()
                && rest.len() > 1
                && word.chars().all(|letter| letter.is_ascii_alphabetic() || "'-,".contains(letter)) =>
        {
            first.to_uppercase() + rest
        }
        _ => word.into(),
    };
    Prose(
        title
            .0
            .iter()
            .map(|piece| {
                if let Inline::Text(text) = piece {
                    Inline::Text(text.split(' ').map(word).collect::<Vec<_>>().join(" "))
                } else {
                    piece.clone()
                }
            })
            .collect(),
    )
}

pub fn stars(p: f64) -> &'static str {
    ["", "*", "**", "***"][[0.05, 0.01, 0.001].iter().filter(|&&level| p < level).count()]
}

pub fn star_note() -> Prose {
    prose!("{}*p* < .05. {}*p* < .01. {}*p* < .001.", "*", "**", "***")
}
