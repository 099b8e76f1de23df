//! How correlations are shown: a matrix, and a row for each pair.

use super::pairs::{Correlations, Method, Pair};
use crate::commands::apa::cells::{star_note, stars};
use crate::commands::options::tail_words;
use crate::data::{Column, Texts};
use crate::diagnostic::and_list;
use crate::parallel;
use crate::report::{Audience, Field, Prose, Report, Style, Table, prose};

/// With more variables than this, readers get the strongest pairs in place of a matrix.
const LARGEST_MATRIX: usize = 24;
const LISTED_PAIRS: usize = 21;

pub fn report(found: &Correlations) -> Report {
    let kind = if found.controls.is_empty() { "" } else { " partial" };
    let mut title = prose!("{}{} correlation{}", found.name(), kind, if found.pairs.len() > 1 { "s" } else { "" });
    if !found.controls.is_empty() {
        title += prose!(", controlling for {}", and_list(found.controls.iter().map(|control| &control.label)));
    }
    let mut report = Report::titled(title);
    if (3..=LARGEST_MATRIX).contains(&found.variables.len()) {
        report.add(found.matrix(Table::for_readers("").labels(
            "",
            "",
            found.variables.iter().map(|variable| &variable.label),
        )));
    }
    if found.pairs.len() <= LISTED_PAIRS {
        return report.with(pair_table(
            found,
            &found.pairs,
            if found.pairs.len() > 1 { "Each pair".into() } else { Prose::default() },
        ));
    }
    let mut strongest = found.pairs.clone();
    let weakness = |pair: &Pair| (std::cmp::Reverse(crate::data::order_key(pair.r.abs().max(0.0))), pair.x, pair.y);
    strongest.select_nth_unstable_by_key(LISTED_PAIRS, weakness);
    strongest.truncate(LISTED_PAIRS - 1);
    strongest.sort_by_key(weakness);
    let title = prose!("The {} strongest of {} pairs", strongest.len(), found.pairs.len());
    report.add(pair_table(found, &strongest, title).only_for(Audience::Readers));
    report.with(pair_table(found, &found.pairs, Prose::default()).only_for(Audience::Programs))
}

impl Correlations {
    /// Adds the lower triangle to a table that has a row for each variable.
    pub fn matrix(&self, mut table: Table) -> Table {
        let size = self.variables.len();
        for (x, variable) in self.variables.iter().enumerate().take(size - 1) {
            let below = |y: usize| (y > x).then(|| self.pair(x, y));
            let cells = Column::numbers((0..size).map(|y| below(y).map_or(f64::NAN, |pair| pair.r)));
            let marks = (0..size).map(|y| below(y).map_or("", |pair| stars(pair.p))).collect();
            table = table.field(Field { marks, ..Field::named(&variable.label, Style::Ratio, cells) });
        }
        table.footnote(star_note())
    }
}

fn pair_table(found: &Correlations, pairs: &[Pair], title: Prose) -> Table {
    let test = found.test;
    let labels: Texts = (0..found.variables.len().max(2) as u32).map(|at| Some(found.label(at))).collect();
    let names = |of: fn(&Pair) -> u32| Column::from(labels.clone()).gather(&pairs.iter().map(of).collect::<Vec<_>>());
    let each = |value: fn(&Pair) -> f64| pairs.iter().map(value);
    let by_t = test.method != Method::Kendall;
    let if_by_t = |value: f64| if by_t { value } else { f64::NAN };
    let mut criticals: foldhash::HashMap<u64, f64> = Default::default();
    let criticals: Vec<f64> = pairs
        .iter()
        .map(|pair| *criticals.entry(pair.df.to_bits()).or_insert_with(|| found.critical(pair.df)))
        .collect();
    let has_names = !found.variables.is_empty();
    let mut table = Table::new("correlations", title)
        .column("x", "", Style::Data, names(|pair| pair.x))
        .shown_if(has_names)
        .column("y", "", Style::Data, names(|pair| pair.y))
        .shown_if(has_names)
        .labelled()
        .numbers("n", "*N*", Style::Count, each(|pair| pair.n))
        .numbers("r", found.symbol(), Style::Ratio, each(|pair| pair.r))
        .numbers("t", "*t*", Style::Statistic, each(|pair| pair.statistic).map(if_by_t))
        .shown_if(by_t)
        .numbers("df", "*df*", Style::Count, each(|pair| if pair.df < 0.0 { f64::NAN } else { pair.df }).map(if_by_t))
        .shown_if(by_t);
    if !by_t {
        table = table.numbers("z", "*z*", Style::Statistic, each(|pair| pair.statistic));
    }
    let mut footnote =
        prose!("*p* is {}{}.", tail_words(test.tail), if test.holm { ", with Holm's adjustment" } else { "" });
    if by_t {
        footnote += prose!(
            " The critical value is for α = {}{}.",
            Style::Ratio.format(test.alpha, 2 + usize::from(test.alpha < 0.01)),
            if test.holm { ", unadjusted" } else { "" }
        );
    }
    table
        .numbers("p", "*p*", Style::P, each(|pair| pair.p))
        .interval(test.level, Style::Ratio, parallel::tabulate(pairs.len(), |at| found.interval(&pairs[at])))
        .numbers("r_critical", "Critical", Style::Ratio, criticals)
        .shown_if(by_t)
        .footnote(footnote)
}
