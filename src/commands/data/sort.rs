//! `sort`

use crate::data::{Factor, NO_CODE};
use crate::diagnostic::{Result, and_list, count};
use crate::report::prose;
use crate::runtime::{Call, Choice, Clauses, Command, Effect, Outcome, Parameter, Topic, Variable, choice};

choice!(
    enum Order {
        Ascending = "ascending",
        Descending = "descending",
    }
);

const COLUMNS: Parameter<Vec<Variable>> = Parameter::columns("columns", "What to sort by").required();
const ORDER: Parameter<Order> = Parameter::choice("order", "Which way").or("ascending");

pub static COMMAND: Command = Command {
    name: "sort",
    synonyms: &["arrange", "gsort"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Puts the rows in order",
    usage: "COLUMNS order=descending",
    arguments: &[COLUMNS.spec],
    options: &[ORDER.spec],
    clauses: Clauses::CHANGE,
    reads_only_named: true,
    method: "Later columns break ties, and rows that still tie keep their order. Missing values go last. Rows keep their numbers.",
    examples: &["example mtcars\nsort mpg order=descending\nshow n=3"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, keys, order) = (call.frame()?, call.get(&COLUMNS)?, call.get(&ORDER)?);
    let mut rows: Vec<u32> = (0..frame.len() as u32).collect();
    // Each pass keeps the order of ties, so the first column, sorted last, counts most.
    for key in keys.iter().rev() {
        key.check_type()?;
        let rank = |value: u64, is_missing: bool| {
            if is_missing {
                u64::MAX
            } else if order == Order::Descending {
                u64::MAX - 1 - value
            } else {
                value
            }
        };
        let ranks: Vec<u64> = match key.column.as_numbers() {
            Some(numbers) => numbers
                .iter()
                .map(|&value| rank(crate::data::order_key(value).min(u64::MAX - 1), value.is_nan()))
                .collect(),
            None => Factor::of(&key.column).codes.iter().map(|&code| rank(code.into(), code == NO_CODE)).collect(),
        };
        let mut keyed: Vec<u128> = crate::parallel::tabulate(rows.len(), |at| {
            u128::from(ranks[rows[at] as usize]) << 64 | (at as u128) << 32 | u128::from(rows[at])
        });
        crate::parallel::sort(&mut keyed);
        rows = keyed.into_iter().map(|keyed| keyed as u32).collect();
    }
    let said = prose!(
        "Sorted {} by {}, {}.",
        count(frame.len(), "row"),
        and_list(keys.iter().map(|key| &key.label)),
        order.word()
    );
    super::changed(call, frame.data.take(&rows.into()), said)
}
