//! One file for each command, in folders by topic. To add a command, declare it and list it here.

mod apa;
mod data;
mod describing;
mod explain;
mod groups;
mod language;
mod options;
mod plot;
mod regression;
mod statistics;

use crate::diagnostic::{Diagnostic, Span, mistake};
use crate::runtime::{Command, foreign, functions};
use crate::syntax::Name;

pub static ALL: &[&Command] = &[
    &data::load::COMMAND,
    &data::typed::COMMAND,
    &data::example::COMMAND,
    &data::simulate::COMMAND,
    &data::save::COMMAND,
    &data::switch::COMMAND,
    &data::show::COMMAND,
    &data::columns::COMMAND,
    &data::compute::COMMAND,
    &data::filter::COMMAND,
    &data::select::COMMAND,
    &data::drop::COMMAND,
    &data::rename::COMMAND,
    &data::sort::COMMAND,
    &data::sample::COMMAND,
    &data::summarize::COMMAND,
    &data::join::COMMAND,
    &data::append::COMMAND,
    &data::reshape::COMMAND,
    &data::split::COMMAND,
    &data::missing::COMMAND,
    &data::category::COMMAND,
    &data::label::COMMAND,
    &data::undo::COMMAND,
    &describing::describe::COMMAND,
    &describing::correlate::COMMAND,
    &describing::normality::COMMAND,
    &describing::explore::COMMAND,
    &regression::regress::COMMAND,
    &regression::equation::COMMAND,
    &regression::predict::COMMAND,
    &regression::evaluate::COMMAND,
    &regression::importance::COMMAND,
    &regression::compare::COMMAND,
    &regression::crossvalidate::COMMAND,
    &regression::slopes::COMMAND,
    &regression::mediate::COMMAND,
    &regression::logistic::COMMAND,
    &regression::power::COMMAND,
    &groups::ttest::COMMAND,
    &groups::anova::COMMAND,
    &groups::frequencies::COMMAND,
    &groups::crosstab::COMMAND,
    &groups::reliability::COMMAND,
    &regression::residuals::COMMAND,
    &regression::assumptions::COMMAND,
    &plot::COMMAND,
    &explain::COMMAND,
    &apa::COMMAND,
    &language::bind::COMMAND,
    &language::print::COMMAND,
    &language::assert::COMMAND,
    &language::collect::COMMAND,
    &language::seed::COMMAND,
    &language::include::COMMAND,
    &language::set::COMMAND,
    &language::list::COMMAND,
    &language::history::COMMAND,
    &language::help::COMMAND,
];

/// The words that start a statement without being commands.
pub const KEYWORDS: [&str; 6] = ["for", "if", "else", "end", "function", "quietly"];

pub fn find(verb: &str) -> Option<&'static Command> {
    ALL.iter().copied().find(|command| command.name.eq_ignore_ascii_case(verb))
}

/// The command that other tools call `word`.
pub fn by_synonym(word: &str) -> Option<&'static Command> {
    ALL.iter().copied().find(|command| command.synonyms.iter().any(|synonym| synonym.eq_ignore_ascii_case(word)))
}

/// Explains a statement that starts with something other than a command. `rest` is what follows it
/// on the line.
pub fn unknown(verb: &Name, rest: &str, is_bound: bool) -> Diagnostic {
    let (word, span, after) = (&verb.text, verb.span, rest.trim_start());
    let start = Span { end: span.start, ..span };
    let unknown = mistake!("unknown_command", "There is no command `{word}`").at(span);
    let ours = |command: &Command| format!("In statscript it is `{}`, written: {}", command.name, command.shape());
    if let Some(value) =
        after.strip_prefix("<-").or_else(|| after.strip_prefix('=').filter(|value| !value.starts_with('=')))
    {
        let assignment =
            mistake!("syntax", "statscript has no `<-`, and every statement starts with a command").at(span);
        let assignment = if after.starts_with('=') {
            mistake!("syntax", "A statement starts with a command").at(span)
        } else {
            assignment
        };
        let function = value.trim().split(['(', ' ']).next().unwrap_or_default();
        return match by_synonym(function).or_else(|| find(function)).filter(|_| functions::find(function).is_none()) {
            Some(command) => assignment.help(format!("{} as {word}", ours(command))),
            None => {
                assignment.help(format!("For one value: let {word} ={value}\nFor a column:  compute {word} ={value}"))
            }
        };
    }
    let is_call = rest.starts_with('(')
        && functions::find(word).is_some()
        && by_synonym(word).is_none_or(|command| command.name != "correlate");
    if is_call || (is_bound && !after.starts_with(|first: char| first.is_alphabetic() || first == '~')) {
        return unknown.help("To see a value, use `print`.").correct(start, "print ");
    }
    match (by_synonym(word), foreign::statement(word)) {
        (Some(command), _) => unknown.help(ours(command)),
        (_, Some(advice)) => unknown.help(advice),
        _ if after.starts_with('~') => unknown.help("A formula comes after a command.").correct(start, "regress "),
        _ => {
            let names = ALL.iter().map(|command| command.name).chain(KEYWORDS);
            unknown.suggest(span, word, names, "`help` lists the commands. To see a value, put `print` before it.")
        }
    }
}

/// Whether a word can start a statement.
pub fn is_verb(word: &str) -> bool {
    find(word).is_some() || KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether `report` can write up this command's result.
pub fn is_analysis(name: &str) -> bool {
    use crate::runtime::Topic::{Describing, Groups, Regression};
    find(name).is_some_and(|command| matches!(command.topic, Describing | Regression | Groups))
        || ["assumptions", "residuals"].contains(&name)
}
