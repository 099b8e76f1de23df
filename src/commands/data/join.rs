//! `join`

use crate::data::{Frame, Groups, NO_CODE};
use crate::diagnostic::{Result, count, fail, some_of};
use crate::report::prose;
use crate::runtime::{By, Call, Clauses, Command, Effect, Outcome, Parameter, Topic};
use crate::syntax::ClauseKind;

const OTHER: Parameter<Frame> = Parameter::dataset("other", "The dataset to take columns from").required();

pub static COMMAND: Command = Command {
    name: "join",
    synonyms: &["merge", "left_join", "match"],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Adds another dataset's columns to the rows that match",
    usage: "OTHER by COLUMNS",
    arguments: &[OTHER.spec],
    clauses: Clauses { by: By::Own, ..Clauses::CHANGE },
    method: "Every current row stays, in its place. One with no match gets missing values, and a missing key matches nothing. A key may appear only once in the other dataset. A column that both have gets the name of the other dataset added.",
    examples: &[
        "example penguins\nsummarize typical = mean(body_mass) by species as means\nuse penguins\njoin means by species",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, other) = (call.frame()?, call.get(&OTHER)?);
    let Some(keys) = call
        .clause(ClauseKind::By)
        .filter(|keys| call.scope().column_names(*keys).map_or(true, |names| !names.is_empty()))
    else {
        let shared = frame.data.names().find(|name| other.data.columns.contains_key(*name)).unwrap_or("id");
        fail!("missing_argument", "`join` needs to know which columns match the rows"; "For example: join {} by {shared}", other.name);
    };
    let (ours, theirs) = (call.scope().column_names(keys)?, call.scope().on(&other).column_names(keys)?);
    let mut stacked = Vec::new();
    for (own, their) in ours.iter().zip(&theirs) {
        let (mut both, more) = (frame.data.columns[own].clone(), &other.data.columns[their]);
        if !both.fits(more) {
            fail!(keys[0].span, "wrong_type", "`{own}` is {} in {}, but {} in {}", both.type_name(), frame.name, more.type_name(), other.name; "Convert one with number() or text().");
        }
        super::warn_of_label_conflict(call, [(&frame.name, &both), (&other.name, more)]);
        both.extend(more);
        stacked.push(both);
    }
    let groups = Groups::of(&stacked);
    let (our_ids, their_ids) = groups.ids.split_at(frame.len());
    let mut partner = vec![NO_CODE; groups.count()];
    for (row, &id) in (0..).zip(their_ids).filter(|(_, id)| **id != NO_CODE) {
        let earlier = std::mem::replace(&mut partner[id as usize], row);
        if earlier != NO_CODE {
            fail!(call.span_of(&OTHER), "repeated_key", "{} has {} = {} twice, in rows {} and {}", other.name, ours.join(", "), groups.label(id as usize), other.row_number(earlier as usize), other.row_number(row as usize);
                "A row can have only one match. Summarize {} first, or join the other way round.", other.name);
        }
    }
    let matches: Vec<u32> = our_ids.iter().map(|&id| partner.get(id as usize).copied().unwrap_or(NO_CODE)).collect();
    let unmatched: Vec<usize> = (0..matches.len()).filter(|&row| matches[row] == NO_CODE).collect();
    if !unmatched.is_empty() {
        call.warn(
            "unmatched",
            format!(
                "No match in {} for {} of {}: {}.",
                other.name,
                count(unmatched.len(), "row"),
                frame.name,
                some_of(unmatched.iter().map(|&row| frame.row_number(row)))
            ),
        );
    }
    let used = matches.iter().filter(|&&row| row != NO_CODE).collect::<foldhash::HashSet<_>>().len();
    if used < other.len() {
        call.note(
            "unmatched",
            format!("Left out {} of {} that matched nothing.", count(other.len() - used, "row"), other.name),
        );
    }
    let (mut data, mut added) = ((*frame.data).clone(), Vec::new());
    for (name, column) in other.data.columns.iter().filter(|(name, _)| !theirs.contains(name)) {
        let mut free = name.clone();
        while data.columns.contains_key(&free) {
            free = format!("{free}_{}", other.name.replace('.', "_"));
            call.note("renamed", format!("Both have a column `{name}`, so the new one is `{free}`."));
        }
        data.columns.insert(free.clone(), column.gather(&matches));
        added.push(free);
    }
    super::changed(
        call,
        data,
        prose!(
            "Matched {} of {}, and added {}.",
            matches.len() - unmatched.len(),
            count(matches.len(), "row"),
            if added.is_empty() { "nothing".into() } else { some_of(added) }
        ),
    )
}
