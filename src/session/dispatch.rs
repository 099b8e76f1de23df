//! Runs one command: chooses its rows or its model, and repeats it for each group.

use std::sync::Arc;

use crate::activity::Job;
use crate::commands;
use crate::data::{Column, Frame};
use crate::diagnostic::{Diagnostic, Result, count, fail, thousands};
use crate::report::{Note, Report, Section, group_label};
use crate::runtime::{Analysis, As, By, Call, Change, Effects, Environment, Finding, Host, Outcome, Subject, bind};
use crate::syntax::{ClauseKind, Sentence};

/// Each group gets a whole report, which takes some kilobytes.
const MOST_GROUPS: usize = 100_000;

/// A command's result, and the changes that it asks for.
pub(super) struct Done {
    pub analysis: Analysis,
    pub changes: Vec<Change>,
    /// What `as` calls the result.
    pub name: Option<String>,
    pub streams_used: u64,
}

/// One run of a command.
struct Turn {
    group: Vec<(String, Column)>,
    frame: Option<Frame>,
    finding: Option<Arc<dyn Finding>>,
}

pub(super) fn run(sentence: &Sentence, environment: &Environment, effects: &Effects, host: Host) -> Result<Done> {
    let command = commands::find(&sentence.verb.text).ok_or_else(|| commands::unknown(&sentence.verb, "", false))?;
    let bound = bind(command, sentence, &|name| environment.names.contains_key(name))?;
    let mut call = Call { bound: &bound, environment, effects, host, frame: None, group: &[], finding: None };
    let turns = if command.subject == Subject::Data { data_turns(&mut call)? } else { result_turns(&call)? };
    let (mut sections, mut findings, mut changes) = (Vec::new(), Vec::new(), Vec::new());
    let mut skipped: Vec<(String, Diagnostic)> = Vec::new();
    let grouped = turns.iter().any(|turn| !turn.group.is_empty());
    let mut overall = if grouped { effects.take_notes() } else { Vec::new() };
    let job = grouped.then(|| Job::start(turns.len() as u64));
    for Turn { group, frame, finding } in turns {
        job.iter().for_each(|job| job.advance(1));
        match (command.run)(&Call { frame, group: &group, finding, ..call.clone() }) {
            Ok(Outcome { mut report, finding, changes: own }) => {
                report.notes.splice(0..0, effects.take_notes());
                sections.push(Section { group, report });
                findings.push(finding);
                changes.extend(own);
            }
            Err(mistake) if !grouped => return Err(mistake),
            Err(mistake) => {
                effects.take_notes();
                skipped.push((group_label(&group), mistake));
            }
        }
    }
    if sections.is_empty() && !skipped.is_empty() {
        return Err(skipped.swap_remove(0).1);
    }
    overall.extend(skipped_groups(&skipped));
    if !overall.is_empty() {
        sections.push(Section { group: Vec::new(), report: Report { notes: overall, ..Report::default() } });
        findings.push(None);
    }
    let name = call.new_name().filter(|_| command.clauses.name == As::Result).map(String::from);
    Ok(Done {
        analysis: Analysis::new(command.name, sections, findings),
        changes,
        name,
        streams_used: effects.streams_used.get(),
    })
}

/// A group that cannot be analysed does not take the others down.
fn skipped_groups(skipped: &[(String, Diagnostic)]) -> Vec<Note> {
    const MOST_NAMED: usize = 10;
    let named =
        skipped.iter().take(MOST_NAMED).map(|(group, mistake)| format!("No result for {group}. {}.", mistake.message));
    let others = (skipped.len() > MOST_NAMED)
        .then(|| format!("No result for {} either.", count(skipped.len() - MOST_NAMED, "more group")));
    named.chain(others).map(|text| Note::warning("group_skipped", text)).collect()
}

fn data_turns(call: &mut Call) -> Result<Vec<Turn>> {
    let chooses_rows = call.clause(ClauseKind::Where).or(call.clause(ClauseKind::By)).is_some();
    call.frame = match call.named_dataset()?.or_else(|| call.environment.current_frame()) {
        Some(frame) => Some(call.filtered(frame)?),
        None if chooses_rows => return Err(Environment::no_data()),
        None => None,
    };
    let clauses = call.bound.command.clauses;
    // Changing no rows is a result, but analysing none is a mistake.
    if let Some(frame) = call.frame.as_ref().filter(|_| clauses.name == As::Result) {
        call.check_rows(frame)?;
    }
    let Some((keys, groups)) = (clauses.by == By::EachGroup).then(|| call.groups()).transpose()?.flatten() else {
        return Ok(vec![Turn { group: Vec::new(), frame: call.frame.clone(), finding: None }]);
    };
    if groups.count() > MOST_GROUPS {
        fail!(keys[0].span, "too_large", "`by` runs a command for at most {} groups, not {}", thousands(MOST_GROUPS), thousands(groups.count()); "For a row of numbers from each of many groups, use `summarize`.");
    }
    let frame = call.frame()?;
    let turn = |(at, rows)| {
        let group = keys.iter().zip(&groups.keys).map(|(key, values)| (key.label.clone(), values.gather(&[at])));
        Turn { group: group.collect(), frame: Some(frame.narrow(&rows)), finding: None }
    };
    Ok((0..).zip(groups.members()).map(turn).collect())
}

fn result_turns(call: &Call) -> Result<Vec<Turn>> {
    let subject = call.subject()?;
    let turns = subject.sections.iter().zip(&subject.findings).filter(|(_, finding)| finding.is_some());
    let turns: Vec<Turn> = turns
        .map(|(section, finding)| Turn { group: section.group.clone(), frame: None, finding: finding.clone() })
        .collect();
    Ok(if turns.is_empty() { vec![Turn { group: Vec::new(), frame: None, finding: None }] } else { turns })
}
