//! `help`

mod topics;

use topics::TOPICS;

use crate::commands::{self, ALL};
use crate::diagnostic::{Result, mistake};
use crate::report::{Block, Prose, Report, Table, prose};
use crate::runtime::functions::{self, FAMILIES, Function};
use crate::runtime::{Call, Command, Outcome, Parameter, Spec, Subject, Topic};
use crate::syntax::{ClauseKind, Name};

const WORD: Parameter<Name> = Parameter::name("word", "A command, a function or a topic");

pub static COMMAND: Command = Command {
    name: "help",
    synonyms: &["man", "info", "search"],
    topic: Topic::Language,
    summary: "Explains a command, a function or a topic",
    usage: "WORD",
    arguments: &[WORD.spec],
    reads_only_named: true,
    method: "`help` alone lists the commands, and `help all` gives the whole reference.",
    examples: &["help regress", "help formulas"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let Some(Name { text, span }) = call.given(&WORD)? else { return Ok(overview().into()) };
    let word = text.to_lowercase();
    let topic = || TOPICS.iter().find(|topic| topic.words.contains(&word.as_str())).map(topics::Topic::page);
    let function = || {
        functions::find(&word).or_else(|| functions::all().find(|function| function.synonyms.contains(&word.as_str())))
    };
    let page = match word.as_str() {
        "all" => Some(reference()),
        "functions" => Some(function_list()),
        _ => commands::find(&word)
            .map(page)
            .or_else(topic)
            .or_else(|| functions::find(&word).map(function_page))
            .or_else(|| commands::by_synonym(&word).map(page))
            .or_else(|| function().map(function_page)),
    };
    let unknown = || {
        mistake!("unknown_topic", "There is no help on `{text}`").suggest(
            span,
            &word,
            words(),
            "`help` alone lists the commands and topics.",
        )
    };
    page.map(Outcome::from).ok_or_else(unknown)
}

/// Every word that has a page.
pub fn words() -> impl Iterator<Item = &'static str> {
    let topics = TOPICS.iter().flat_map(|topic| topic.words.iter().copied());
    ALL.iter()
        .map(|command| command.name)
        .chain(topics)
        .chain(["functions"])
        .chain(functions::all().map(|function| function.name))
}

fn overview() -> Report {
    let mut report = Report::titled(prose!("statscript"));
    report.add(Block::Verbatim("example mtcars\nregress mpg ~ wt + hp\npredict wt=3 hp=120".into()));
    let width = ALL.iter().map(|command| command.name.len()).max().unwrap_or(0);
    for &(topic, title) in Topic::ALL {
        let lines = ALL
            .iter()
            .filter(|command| command.topic == topic)
            .map(|command| format!("{:width$}  {}", command.name, command.summary));
        report.heading(title.into());
        report.add(Block::Verbatim(lines.collect::<Vec<_>>().join("\n")));
    }
    let topics: Vec<&str> = TOPICS.iter().map(|topic| topic.words[0]).chain(["functions"]).collect();
    report.say(prose!(
        "`help regress` explains a command. There is also help on {}.",
        crate::diagnostic::and_list(topics)
    ));
    report
}

fn page(command: &Command) -> Report {
    let mut report = Report::titled(prose!("{}", command.name));
    report.say(prose!("{}.", command.summary));
    report.add(Block::Verbatim(command.shape()));
    let mut rows: Vec<[String; 3]> = Vec::new();
    if command.subject != Subject::Data {
        let noun = if command.subject == Subject::Model { "model" } else { "result" };
        rows.push([noun.to_uppercase(), "a name".into(), format!("The {noun} to use. Without it, the latest.")]);
    }
    let row = |name: String, spec: &Spec| {
        [
            name,
            spec.accepts(),
            format!("{}.{}", spec.about, spec.default.map_or(String::new(), |default| format!(" Default: {default}."))),
        ]
    };
    rows.extend(command.arguments.iter().map(|spec| row(spec.name.to_uppercase(), spec)));
    rows.extend(command.assignments.map(|about| ["NAME = …".into(), "an expression".into(), format!("{about}.")]));
    rows.extend(command.options.iter().map(|spec| row(format!("{}=", spec.name), spec)));
    if !rows.is_empty() {
        let meanings = rows.iter().map(|[_, accepts, about]| format!("{about} Takes {accepts}."));
        report.add(
            Table::for_readers("").labels("", "Part", rows.iter().map(|row| &row[0])).texts("", "Meaning", meanings),
        );
    }
    let clauses =
        ClauseKind::ALL.into_iter().filter(|kind| command.clauses.allow(*kind)).map(|kind| prose!("`{}`", kind.word()));
    let clauses = Prose::join(clauses, ", ");
    if !clauses.0.is_empty() {
        report.say(prose!("Clauses: {}.", clauses));
    }
    report.say(Prose::fill(command.method, Vec::new()));
    add_examples(&mut report, command.examples);
    report
}

fn add_examples(report: &mut Report, examples: &[&str]) {
    if !examples.is_empty() {
        report.heading(if examples.len() == 1 { "Example" } else { "Examples" }.into());
        report.blocks.extend(examples.iter().map(|example| Block::Verbatim(example.to_string())));
    }
}

fn function_page(function: &Function) -> Report {
    let mut report = Report::titled(function.usage().into());
    report.say(prose!("{}. A part that ends in = is optional. `help functions` lists them all.", function.summary));
    report
}

fn function_list() -> Report {
    let mut report = Report::titled(prose!("functions"));
    report.say(prose!(
        "Functions work on whole columns. A part that ends in = is optional, and one that ends in ... can be repeated."
    ));
    for (title, family) in FAMILIES {
        let table = Table::for_readers(title).labels("", "Function", family.iter().map(Function::usage));
        report.add(table.texts("", "Gives", family.iter().map(|function| function.summary)));
    }
    report
}

/// Every page, one after another.
fn reference() -> Report {
    let mut report = Report::titled(prose!("Reference"));
    report.say(prose!("This is the text of `help all`. `help WORD` shows one entry."));
    let commands = Topic::ALL.iter().flat_map(|&(topic, _)| ALL.iter().filter(move |command| command.topic == topic));
    for page in
        commands.map(|command| page(command)).chain([function_list()]).chain(TOPICS.iter().map(topics::Topic::page))
    {
        report.blocks.extend(page.title.map(Block::Heading));
        report.blocks.extend(page.blocks.into_iter().map(|block| {
            if let Block::Heading(minor) = block { Block::Paragraph(prose!("{}:", minor)) } else { block }
        }));
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Session, Source};

    #[test]
    fn every_example_runs() {
        let examples =
            ALL.iter().flat_map(|command| command.examples).chain(TOPICS.iter().flat_map(|topic| topic.examples));
        for example in examples {
            let folder = tempfile::tempdir().unwrap();
            let ran = Session::new().finish(Source::new("example", example).in_folder(folder.path()), drop);
            assert!(ran.is_ok(), "{example}\n{ran:?}");
        }
    }

    #[test]
    fn every_command_is_fully_declared() {
        for command in ALL {
            let name = command.name;
            assert!(!command.summary.is_empty() && !command.method.is_empty(), "{name} is not explained");
            assert!(
                command.examples.iter().any(|example| example.contains(name)) || name == "run",
                "{name} has no example"
            );
            for synonym in command.synonyms {
                assert!(commands::find(synonym).is_none(), "{synonym} is a command");
                assert_eq!(
                    commands::by_synonym(synonym).map(|found| found.name),
                    Some(name),
                    "{synonym} leads to two commands"
                );
            }
            let names: std::collections::HashSet<_> =
                command.arguments.iter().chain(command.options).map(|spec| spec.name).collect();
            assert_eq!(names.len(), command.arguments.len() + command.options.len(), "{name} repeats a parameter");
        }
    }
}
