//! `help`

mod glossary;
mod topics;

use glossary::GLOSSARY;
use topics::TOPICS;

use crate::commands::{self, ALL};
use crate::diagnostic::{Result, mistake};
use crate::report::{Block, Prose, Report, Table, prose};
use crate::runtime::functions::{self, FAMILIES, Function};
use crate::runtime::{Call, Command, Effect, Kind, Outcome, Parameter, Spec, Subject, Topic};
use crate::syntax::{ClauseKind, Expr};

const WORD: Parameter<Vec<Expr>> =
    Parameter::unread("word", Kind::Words, "A command, a function, a topic or a statistical term");

pub static COMMAND: Command = Command {
    name: "help",
    synonyms: &["man", "info", "search"],
    topic: Topic::Language,
    effect: Effect::Informs,
    summary: "Explains a command, a function or a topic",
    usage: "WORD",
    arguments: &[WORD.spec],
    words,
    reads_only_named: true,
    method: "`help` alone lists the commands, and `help all` gives the whole reference.",
    examples: &["help regress", "help formulas", "help vif"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let Some(given) = call.given(&WORD)? else { return Ok(overview().into()) };
    let text = given
        .iter()
        .map(|word| word.word().map_or_else(|| word.to_string(), String::from))
        .collect::<Vec<_>>()
        .join(" ")
        .replace(" - ", "-");
    let (word, span) = (text.to_lowercase().replace([' ', '-'], "_"), call.span_of(&WORD));
    let term = || {
        GLOSSARY
            .iter()
            .find(|term| term.words.iter().any(|known| *known == word || word.strip_suffix('s') == Some(known)))
            .map(glossary::Term::page)
    };
    let topic = || TOPICS.iter().find(|topic| topic.words.contains(&word.as_str())).map(topics::Topic::page);
    let function = || {
        functions::find(&word).or_else(|| functions::all().find(|function| function.synonyms.contains(&word.as_str())))
    };
    let page = match word.as_str() {
        "all" => Some(reference()),
        "functions" => Some(function_list()),
        "terms" | "glossary" => Some(glossary::index()),
        _ => commands::find(&word)
            .map(page)
            .or_else(topic)
            .or_else(|| functions::find(&word).map(function_page))
            .or_else(term)
            .or_else(|| commands::by_synonym(&word).map(page))
            .or_else(|| function().map(function_page))
            .or_else(|| mentions(&text)),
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
fn words() -> Vec<&'static str> {
    let topics =
        TOPICS.iter().map(|topic| topic.words).chain(GLOSSARY.iter().map(|term| term.words)).flatten().copied();
    let functions = functions::all().map(|function| function.name);
    ALL.iter().map(|command| command.name).chain(topics).chain(["functions", "terms"]).chain(functions).collect()
}

/// The commands whose pages use a word that has no page of its own.
fn mentions(word: &str) -> Option<Report> {
    let spaced =
        |text: &str| format!(" {} ", text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), " "));
    let wanted = Some(spaced(word)).filter(|wanted| wanted.trim().len() > 2)?;
    let uses_it = |command: &&&Command| {
        let of_options =
            command.options.iter().flat_map(|spec| spec.words().iter().copied().chain([spec.name, spec.about]));
        of_options.chain([command.summary, command.method]).any(|text| spaced(text).contains(&wanted))
    };
    let found: Vec<&Command> = ALL.iter().filter(uses_it).copied().collect();
    let table = Table::for_readers(prose!("Pages that mention {}", word))
        .labels("", "Type", found.iter().map(|command| format!("help {}", command.name)))
        .texts("", "For the command that", found.iter().map(|command| command.summary));
    (!found.is_empty()).then(|| Report::default().with(table))
}

fn examples() -> impl Iterator<Item = &'static str> {
    let of_commands = ALL.iter().flat_map(|command| command.examples);
    of_commands
        .chain(TOPICS.iter().flat_map(|topic| topic.examples))
        .chain(GLOSSARY.iter().map(|term| &term.example))
        .copied()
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
    let topics: Vec<&str> = TOPICS.iter().map(|topic| topic.words[0]).chain(["functions", "terms"]).collect();
    report.say(prose!(
        "`help regress` explains a command. There is also help on {}, such as `help vif`.",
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
    let calls_it =
        |example: &&str| [' ', '(', '{'].iter().any(|before| example.contains(&format!("{before}{}(", function.name)));
    add_examples(&mut report, examples().find(calls_it).as_slice());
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
    for page in commands
        .map(|command| page(command))
        .chain([function_list()])
        .chain(TOPICS.iter().map(topics::Topic::page))
        .chain([glossary::index()])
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
        for example in examples() {
            let folder = tempfile::tempdir().unwrap();
            let ran = Session::new().finish(Source::new("example", example).in_folder(folder.path()), drop);
            assert!(ran.is_ok(), "{example}\n{ran:?}");
        }
    }

    #[test]
    fn every_term_leads_to_its_own_page() {
        for (term, word) in GLOSSARY.iter().flat_map(|term| term.words.iter().map(move |word| (term, word))) {
            let mut page = String::new();
            Session::new()
                .run(Source::new("test", format!("help {word}")), |output| page = output.text(Default::default()))
                .unwrap();
            assert!(page.starts_with(term.title), "{word}");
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
