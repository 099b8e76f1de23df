//! The working behind `describe`.

use super::worksheet::{Worksheet, got, mean_line, put};
use super::{Explain, Lesson};
use crate::commands::describing::describe::{Described, Description};
use crate::report::{Note, Report, Style, prose};
use crate::stats::descriptives::Descriptives;

const MOST_COLUMNS: usize = 4;

impl Explain for Description {
    fn explain(&self, lesson: Lesson) -> Report {
        let mut report = Report::titled(prose!("The mean and the standard deviation, by hand"));
        self.0.iter().take(MOST_COLUMNS).for_each(|described| add_column(&mut report, described, lesson));
        if self.0.len() > MOST_COLUMNS {
            report.notes.push(Note::new("not_shown", format!("Only the first {MOST_COLUMNS} columns are worked out. Describe another by itself to see its working.")));
        }
        report
    }
}

fn add_column(report: &mut Report, Described { variable, values, summary }: &Described, lesson: Lesson) {
    let Descriptives { moments, q1, median, q3, skewness, .. } = *summary;
    report.heading(prose!("X is {}", &variable.label));
    if values.len() < 2 {
        return report.say(prose!("It has fewer than 2 values, so there is no spread to work out."));
    }
    let (sd, (formula, divisor)) = (lesson.sd(&moments), lesson.divisor(moments.n));
    report.work([mean_line("", "X", &moments)]);
    let sheet = Worksheet::new("deviations", values.len(), None)
        .column("x", "X", Style::Data, |row| values[row])
        .column("dx", "X − *M*", Style::Working, |row| moments.deviation(values[row]))
        .column("dx2", "(X − *M*)²", Style::Working, |row| moments.deviation(values[row]).powi(2))
        .column("z", "*z* = (X − *M*) / *SD*", Style::Statistic, |row| moments.deviation(values[row]) / sd);
    report.add(sheet.table());
    report.work([
        prose!("*SS* = Σ(X − *M*)² = {}", got(moments.ss)),
        prose!("variance = *SS* / {} = {} / {} = {}", formula, put(moments.ss), divisor, got(sd * sd)),
        prose!("*SD* = √variance = √{} = {}", put(sd * sd), got(sd)),
        prose!(
            "*SE* = √(*SS* / (*N* − 1)) / √*N* = {} / √{} = {}",
            put(moments.sd()),
            put(moments.n),
            got(moments.se())
        ),
        prose!(
            "median = the sorted value at position (*N* + 1) / 2 = {}, which is {}",
            put((moments.n + 1.0) / 2.0),
            got(median)
        ),
    ]);
    let shape = match skewness {
        1.0.. => " It has a long tail of high values, so the median is the more typical.",
        ..=-1.0 => " It has a long tail of low values, so the median is the more typical.",
        _ => "",
    };
    report.say(prose!(
        "{} averages {}, and a typical value lies about {} from that. The middle half run from {} to {}.{}",
        &variable.label,
        got(moments.mean),
        got(sd),
        got(q1),
        got(q3),
        shape
    ));
}
