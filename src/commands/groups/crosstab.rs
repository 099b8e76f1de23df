//! `crosstab`

use crate::commands::explain::worksheet::{got, put};
use crate::commands::explain::{Narrative, words};
use crate::commands::regression::choosing::COUNTS;
use crate::data::{Column, Factor};
use crate::diagnostic::{Result, count, fail};
use crate::model::Sample;
use crate::report::{Audience, Field, Prose, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic, Variable};
use crate::stats::distributions::chi2_tail;

const COLUMNS: Parameter<Vec<Variable>> =
    Parameter::columns("columns", "The column for the rows, and the one for the columns").required();

const MOST_CELLS: usize = 1_000_000;

pub static COMMAND: Command = Command {
    name: "crosstab",
    synonyms: &["crosstabs", "chisq.test", "xtabs", "fisher.test", "chi2"],
    topic: Topic::Groups,
    summary: "Counts two columns against each other, and tests whether they are related",
    usage: "ROWS COLUMNS",
    arguments: &[COLUMNS.spec],
    options: &[COUNTS.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Pearson's χ², without a continuity correction. The effect size is Cramér's *V*. A 2 × 2 table also gets Fisher's exact test, two-sided, which is the one to report when an expected count is below 5.",
    examples: &["example penguins\ncrosstab species island", "example mtcars\ncrosstab am vs"],
    run,
    ..Command::BASE
};

struct Counts {
    names: [String; 2],
    down: Factor,
    across: Factor,
    /// Row by row.
    observed: Vec<f64>,
    expected: Vec<f64>,
}

impl Counts {
    fn of(call: &Call) -> Result<Counts> {
        let given = call.get(&COLUMNS)?;
        let [first, second] = &given[..] else {
            fail!(call.span_of(&COLUMNS), "wrong_arguments", "`crosstab` takes two columns"; "For one, use `frequencies`. For a third, add `by`.")
        };
        let weights =
            call.given(&COUNTS)?.map(|counts| Sample::usable_weights(call.scope(), counts, true)).transpose()?;
        let rows = call.scope().complete_rows(given.iter().chain(&weights))?;
        let (down, across, weights) = (
            first.take(&rows).factor()?,
            second.take(&rows).factor()?,
            weights.map(|weights| weights.take(&rows).numbers()).transpose()?,
        );
        let (height, width) = (down.level_count(), across.level_count());
        if height.min(width) < 2 || height * width > MOST_CELLS {
            fail!("wrong_groups", "`{}` has {} and `{}` has {}", first.label, count(height, "value"), second.label, count(width, "value"); "Each needs at least 2, and the table at most a million cells. Group numbers with cut().");
        }
        let mut observed = vec![0.0; height * width];
        (0..rows.len()).for_each(|row| {
            observed[down.codes[row] as usize * width + across.codes[row] as usize] +=
                weights.as_ref().map_or(1.0, |weights| weights[row])
        });
        let column_totals: Vec<f64> = (0..width).map(|column| observed[column..].iter().step_by(width).sum()).collect();
        let n: f64 = column_totals.iter().sum();
        let expected = observed
            .chunks(width)
            .map(|row| row.iter().sum::<f64>())
            .flat_map(|total| column_totals.iter().map(move |column| total * column / n))
            .collect();
        Ok(Counts { names: [first.label.clone(), second.label.clone()], down, across, observed, expected })
    }

    /// Some values of the cells as a grid, with totals.
    fn grid(&self, title: Prose, values: &[f64], style: Style) -> Table {
        let width = self.across.level_count();
        let with_total = |values: Vec<f64>| Column::numbers(values.iter().copied().chain([values.iter().sum()]));
        let table = Table::for_readers(title)
            .labels("", "", self.down.labels().into_iter().chain(["Total".into()]))
            .headed(&self.names[0]);
        let columns = (0..width).map(|column| {
            Field::named(
                &self.across.label(column),
                style,
                with_total(values[column..].iter().step_by(width).copied().collect()),
            )
        });
        let totals =
            Field::named("Total", style, with_total(values.chunks(width).map(|row| row.iter().sum()).collect()));
        Table { total_rows: 1, ..columns.chain([totals]).fold(table, Table::field) }
    }

    fn listed(&self) -> Table {
        let (width, cells) = (self.across.level_count() as u32, 0..self.observed.len() as u32);
        Table::new("counts", "")
            .column(
                "row",
                "",
                Style::Data,
                self.down.levels.gather(&cells.clone().map(|cell| cell / width).collect::<Vec<_>>()),
            )
            .column(
                "column",
                "",
                Style::Data,
                self.across.levels.gather(&cells.map(|cell| cell % width).collect::<Vec<_>>()),
            )
            .column("n", "", Style::Count, self.observed.clone())
            .column("expected", "", Style::Estimate, self.expected.clone())
            .only_for(Audience::Programs)
    }
}

fn run(call: &Call) -> Result<Outcome> {
    let counts = Counts::of(call)?;
    let Counts { names: [first, second], observed, expected, .. } = &counts;
    let (height, width, n) =
        (counts.down.level_count() as f64, counts.across.level_count() as f64, observed.iter().sum::<f64>());
    let chi2: f64 =
        observed.iter().zip(expected).map(|(observed, expected)| (observed - expected).powi(2) / expected).sum();
    let (df, v) = ((height - 1.0) * (width - 1.0), (chi2 / n / (height.min(width) - 1.0)).sqrt());
    let fisher = <[f64; 4]>::try_from(&observed[..])
        .ok()
        .filter(|_| n <= 1e5)
        .map(|cells| crate::stats::fisher::two_sided(cells.map(|cell| cell as u64)));
    let (p, sparse) = (chi2_tail(chi2, df), expected.iter().filter(|&&expected| expected < 5.0).count());
    if sparse > 0 {
        let advice =
            if fisher.is_some() { "Report Fisher's p." } else { "If that is over a fifth of the cells, merge levels." };
        call.warn(
            "small_expected",
            format!(
                "The expected count is below 5 in {sparse} of {}, so χ² is only rough. {advice}",
                count(expected.len(), "cell")
            ),
        );
    }
    let test = Table::new("test", "Test of independence")
        .numbers("chi2", "χ²", Style::Statistic, [chi2])
        .numbers("df", "*df*", Style::Count, [df])
        .numbers("p", "*p*", Style::P, [p])
        .numbers("n", "*N*", Style::Count, [n])
        .numbers("cramers_v", "Cramér's *V*", Style::Ratio, [v])
        .numbers("fisher_p", "Fisher's exact *p*", Style::P, [fisher.unwrap_or(f64::NAN)])
        .shown_if(fisher.is_some());
    let title = prose!("{} by {}", first, second);
    let report = Report::titled(title.clone())
        .with(counts.grid(prose!("Counts"), observed, Style::Count))
        .with(counts.grid(prose!("Expected, if they were unrelated"), expected, Style::Percent));
    let working = vec![
        prose!("expected = row total × column total / *N*, which for the first cell is {}", got(expected[0])),
        prose!(
            "χ² = Σ(observed − expected)² / expected = ({} − {})² / {} + … = {}",
            put(observed[0]),
            put(expected[0]),
            put(expected[0]),
            Style::Statistic.of(chi2)
        ),
        prose!(
            "*V* = √(χ² / (*N* × (smaller side − 1))) = √({} / ({} × {})) = {}",
            got(chi2),
            put(n),
            put(height.min(width) - 1.0),
            Style::Ratio.of(v)
        ),
    ];
    let scale = [0.1, 0.3, 0.5].map(|bound| bound / (height.min(width) - 1.0).sqrt());
    let [small, medium, large] = scale.map(|bound| Style::Ratio.of(bound));
    let size = prose!(
        "On Cohen's scale for a table of this size ({} small, {} medium, {} large), *V* = {} is {}.",
        small,
        medium,
        large,
        Style::Ratio.of(v),
        words::size_on_scale(v, scale)
    );
    let exact = fisher.filter(|_| sparse > 0);
    let meaning = vec![
        words::test(
            exact.unwrap_or(p),
            call.settings().alpha,
            prose!("{} and {} were unrelated", first, second),
            if exact.is_some() {
                "then by Fisher's exact test a departure from the expected counts"
            } else {
                "a departure from the expected counts"
            },
        ),
        size,
        words::NO_CAUSE.into(),
    ];
    Ok(Outcome::from(report.with(counts.listed()).with(test)).with_finding(Narrative { title, working, meaning }))
}
