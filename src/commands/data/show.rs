//! `show`

use crate::data::Rows;
use crate::diagnostic::{Result, count};
use crate::report::{Audience, Field, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Kind, Outcome, Parameter, Topic, Value};
use crate::syntax::{Expr, ExprKind};

const COLUMNS: Parameter<Vec<Expr>> =
    Parameter::unread("columns", Kind::Columns, "The columns to show, or a dataset. Without any, all of them");
const ROWS: Parameter<usize> =
    Parameter::whole("n", 0, 1_000_000_000, "How many rows to show. Without it, readers get 20 and JSON gets all");

pub static COMMAND: Command = Command {
    name: "show",
    synonyms: &["head", "view", "browse"],
    topic: Topic::Data,
    summary: "Shows rows of the data",
    usage: "COLUMNS n=20",
    arguments: &[COLUMNS.spec],
    options: &[ROWS.spec],
    clauses: Clauses::ANALYSIS,
    method: "The first column is each row's number in the data as loaded. An empty cell is a missing value.",
    examples: &["example mtcars\nshow mpg wt hp where cyl == 6"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    const USUAL_ROWS: usize = 20;
    let mut frame = call.frame()?.clone();
    let all = vec![Expr { kind: ExprKind::Everything, span: call.bound.sentence.span }];
    let mut wanted = call.given(&COLUMNS)?.unwrap_or_else(|| all.clone());
    if let [only] = &wanted[..]
        && let (Some(name), Ok(Value::Data(data))) = (only.name(), call.scope().evaluate(only))
    {
        (frame, wanted) = (call.filtered(crate::data::Frame::new(name, data))?, all);
    }
    let limit = call.given(&ROWS)?;
    let kept = limit
        .filter(|&limit| limit < frame.len())
        .map_or(Rows::All(frame.len()), |limit| (0..limit as u32).collect::<Vec<_>>().into());
    let numbers =
        Field { audience: Audience::Readers, ..Field::named("", Style::Count, frame.narrow(&kept).row_numbers()) };
    let mut table =
        Table::new("rows", prose!("{}: {}", &frame.name, count(frame.len(), "row"))).field(numbers).labelled();
    for variable in call.scope().on(&frame).variables(&wanted)? {
        table = table.field(Field::named(&variable.label, Style::Data, variable.column.take(&kept)));
    }
    let advice = (limit.is_none() && frame.len() > USUAL_ROWS)
        .then(|| prose!("Add `n={}` to see more.", frame.len().min(100).to_string()));
    Ok(Report::default().with(table.limited_to(limit.unwrap_or(USUAL_ROWS)).footnote(advice)).into())
}
