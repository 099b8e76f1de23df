//! `reshape`

use super::simulate::MOST_ROWS;
use crate::data::{Column, Dataset, Factor, Groups, NO_CODE};
use crate::diagnostic::{Result, fail, some_of, thousands};
use crate::report::prose;
use crate::runtime::{By, Call, Clauses, Command, Effect, Outcome, Parameter, Topic, choice};
use crate::syntax::{ClauseKind, Name};

choice!(
    enum Shape {
        Long = "long",
        Wide = "wide",
    }
);

const SHAPE: Parameter<Shape> = Parameter::choice("shape", "Which way to go").required();
const COLUMNS: Parameter<Vec<String>> = Parameter::column_names("columns", "For long, the columns to stack");
const NAMES: Parameter<Name> = Parameter::name("names", "The column that says which measure a row holds").or("name");
const VALUES: Parameter<Name> = Parameter::name("values", "The column that holds the measures").or("value");

pub static COMMAND: Command = Command {
    name: "reshape",
    synonyms: &["pivot_longer", "pivot_wider", "melt", "varstocases", "casestovars"],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Turns columns into rows, or rows into columns",
    usage: "long COLUMNS names=NAME values=VALUE, or reshape wide names=NAME values=VALUE",
    arguments: &[SHAPE.spec, COLUMNS.spec],
    options: &[NAMES.spec, VALUES.spec],
    clauses: Clauses { by: By::Own, ..Clauses::CHANGE },
    method: "`long` gives each row one new row for each column listed, and repeats the other columns. `wide` undoes that: rows that agree on the `by` columns, or else on all the others, become one.",
    examples: &[
        "example sets\ncompute id = row()\nreshape long set1..set4 names=set values=score\nreshape wide names=set values=score by id",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, names, values) = (call.frame()?, call.get(&NAMES)?, call.get(&VALUES)?);
    let keys = call.clause(ClauseKind::By).map(|keys| call.scope().column_names(keys)).transpose()?;
    let data = match call.get(&SHAPE)? {
        Shape::Long => {
            let others =
                keys.map(|keys| frame.data.columns.keys().filter(|name| !keys.contains(name)).cloned().collect());
            long(
                call,
                &others.filter(|_| !call.has(&COLUMNS)).map_or_else(|| call.get(&COLUMNS), Ok)?,
                &names,
                &values,
            )?
        }
        Shape::Wide => {
            call.refuse(&COLUMNS, "going wide, where names= and values= say which columns to use")?;
            let column = |name: &Name| call.scope().column_name(&name.text, name.span);
            wide(call, &column(&names)?, &column(&values)?, keys)?
        }
    };
    let said = prose!("Reshaped to {}.", super::size(&data));
    super::changed(call, data, said)
}

fn long(call: &Call, stacked: &[String], names: &Name, values: &Name) -> Result<Dataset> {
    let frame = call.frame()?;
    let (length, width, columns) = (frame.len(), stacked.len(), &frame.data.columns);
    if width == 0 || length * width > 4 * MOST_ROWS {
        fail!("too_large", "Stacking {width} columns would make {} rows", thousands(length * width); "Stack at least one column, and keep to {} rows.", thousands(4 * MOST_ROWS));
    }
    let mut all = columns[&stacked[0]].blank(0).with_meta(|meta| meta.label = None);
    for name in stacked {
        if !all.fits(&columns[name]) {
            fail!("wrong_type", "`{name}` is {}, so it cannot be stacked with {}", columns[name].type_name(), all.type_name(); "Stack columns of one type.");
        }
        all.extend(&columns[name]);
        all.add_labels_of(&columns[name]);
    }
    let is_unlabelled = |column: &Column| column.meta().value_labels.is_empty();
    let differs = |name: &&String| {
        all.label_conflict(&columns[*name]).is_some() || is_unlabelled(&all) != is_unlabelled(&columns[*name])
    };
    if let Some(name) = stacked.iter().find(differs) {
        call.warn("label_conflict", format!("`{name}` does not label its codes as the other columns do, so `{}` has the codes without labels. To stack the labels, turn the columns into text() first.", values.text));
        all = all.with_meta(|meta| *meta = Default::default());
    }
    let positions = |of: &(dyn Fn(usize, usize) -> usize + Sync)| {
        crate::parallel::tabulate(length * width, |at| of(at / width, at % width) as u32)
    };
    let rows = positions(&|row, _| row);
    let mut data = Dataset::new(
        length * width,
        columns
            .iter()
            .filter(|(name, _)| !stacked.contains(name))
            .map(|(name, column)| (name.clone(), column.gather(&rows))),
    );
    // Without another column, nothing would say which values came from one row.
    if data.width() == 0 {
        data.columns.insert("row".into(), frame.row_numbers().gather(&rows));
    }
    for (name, column) in [
        (names, Column::texts(stacked).gather(&positions(&|_, which| which))),
        (values, all.gather(&positions(&|row, which| which * length + row))),
    ] {
        if data.columns.insert(name.text.clone(), column).is_some() {
            fail!(name.span, "name_taken", "There is already a column `{}`", name.text; "Choose other names with names= and values=.");
        }
    }
    Ok(data)
}

fn wide(call: &Call, names: &str, values: &str, keys: Option<Vec<String>>) -> Result<Dataset> {
    const MOST_COLUMNS: usize = 10_000;
    let frame = call.frame()?;
    let (columns, measures) = (&frame.data.columns, Factor::of(&frame.data.columns[names]));
    let others: Vec<String> = columns.keys().filter(|name| *name != names && *name != values).cloned().collect();
    let keys = keys.unwrap_or_else(|| others.clone());
    if keys.is_empty() || columns[names].missing() > 0 {
        fail!("bad_value", "Every row needs a value in `{names}`, and a column that says whose it is"; "Filter out the rows without one, or add a column of identifiers.");
    }
    // Codes in place of values, so that a missing key is a key like any other.
    let codes = |name: &String| {
        Column::numbers(Factor::of(&columns[name]).codes.iter().map(|&code| f64::from(code.wrapping_add(1))))
    };
    let groups = Groups::of(&keys.iter().map(codes).collect::<Vec<_>>());
    let mut members = groups.members();
    members.sort_by_key(|rows| rows.get(0));
    if measures.level_count() > MOST_COLUMNS || measures.level_count() * members.len() > 4 * MOST_ROWS {
        fail!("too_large", "`{names}` has {} values, too many to make a column of each", thousands(measures.level_count()); "Check that names= is the right column.");
    }
    let mut positions = vec![vec![NO_CODE; members.len()]; measures.level_count()];
    for (case, row) in members.iter().enumerate().flat_map(|(case, rows)| rows.iter().map(move |row| (case, row))) {
        let earlier = std::mem::replace(&mut positions[measures.codes[row] as usize][case], row as u32);
        if earlier != NO_CODE {
            fail!("repeated_key", "Rows {} and {} both give {} for the same case", frame.row_number(earlier as usize), frame.row_number(row), columns[names].shown(row); "Add a column that tells them apart to `by`, or summarize first.");
        }
    }
    let is_steady = |name: &&String| {
        members.iter().all(|rows| rows.iter().all(|row| columns[*name].cell(row) == columns[*name].cell(rows.get(0))))
    };
    let (steady, varying): (Vec<&String>, Vec<&String>) = others.iter().partition(is_steady);
    if !varying.is_empty() {
        fail!("bad_value", "A case has several values of {}, so it cannot become one row", some_of(&varying); "Drop them first, or add them to `by`.");
    }
    let firsts: Vec<u32> = members.iter().map(|rows| rows.get(0) as u32).collect();
    let mut data =
        Dataset::new(members.len(), steady.into_iter().map(|name| (name.clone(), columns[name].gather(&firsts))));
    for (label, positions) in measures.labels().into_iter().zip(positions) {
        let name = if label.starts_with(char::is_alphabetic) { label } else { format!("{values}_{label}") };
        if data.columns.insert(name.clone(), columns[values].gather(&positions)).is_some() {
            fail!("name_taken", "There is already a column `{name}`"; "Rename it first.");
        }
    }
    Ok(data)
}
