//! `print`

use crate::diagnostic::{Result, fail};
use crate::report::{Block, Printed, Report, Table};
use crate::runtime::{By, Call, Clauses, Command, Kind, Outcome, Parameter, Shape, Topic, Value};
use crate::syntax::Expr;

const VALUES: Parameter<Vec<Expr>> =
    Parameter::unread("values", Kind::Expressions, "What to print, with commas between").required();

pub static COMMAND: Command = Command {
    name: "print",
    synonyms: &["cat", "display", "di", "echo", "message"],
    topic: Topic::Language,
    summary: "Shows values, tables or a whole result",
    usage: "VALUE, VALUE",
    arguments: &[VALUES.spec],
    clauses: Clauses { by: By::EachGroup, ..Clauses::ROWS },
    reads_only_named: true,
    method: "Numbers are shown to four more significant digits than `set digits` says. JSON has them all.",
    examples: &["print 2 + 2, sqrt(2), t_quantile(.975, 10)", "example mtcars\nprint \"The mean is {mean(mpg)}\""],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let mut report = Report::default();
    for expr in call.get(&VALUES)? {
        match (call.scope().evaluate(&expr)?, report.blocks.last_mut()) {
            (Value::Vector(vector), last) => {
                let printed =
                    Printed { is_list: vector.shape != Shape::One, is_truth: vector.is_truth, values: vector.column };
                match last {
                    Some(Block::Values(line)) => line.push(printed),
                    _ => report.add(Block::Values(vec![printed])),
                }
            }
            (Value::Data(data), _) => report.add(Table::of_dataset("rows", expr.to_string(), &data)),
            (Value::Result(result), _) => {
                for section in crate::report::for_readers(&result.sections).iter() {
                    let title = [
                        section.report.title.clone(),
                        (!section.group.is_empty()).then(|| section.group_label().into()),
                    ];
                    report.blocks.extend(
                        title.into_iter().flatten().map(Block::Heading).chain(section.report.blocks.iter().cloned()),
                    );
                    report.notes.extend(section.report.notes.iter().cloned());
                }
            }
            (other, _) => {
                fail!(expr.span, "wrong_type", "`{expr}` is {}, which has no value to print", other.description(); "Call it, as in {expr}(1).")
            }
        }
    }
    Ok(report.into())
}
