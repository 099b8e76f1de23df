//! Finds the mistakes in a script that need no data: syntax, commands, options and functions.

use std::collections::HashSet;

use crate::commands;
use crate::diagnostic::{Diagnostic, Result, mistake};
use crate::runtime::{Environment, Value, bind, foreign, functions};
use crate::syntax::{ClauseKind, Expr, ExprKind, Name, Script, Sentence, Statement, Unparsed};

/// Calls `visit` on each statement, those inside blocks too.
pub(super) fn each_statement<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in statements {
        visit(statement);
        match statement {
            Statement::For { body, .. } => each_statement(body, visit),
            Statement::If(branches, _) => branches.iter().for_each(|(_, body)| each_statement(body, visit)),
            Statement::Command(_) | Statement::Function(_) => {}
        }
    }
}

pub(super) fn each_sentence<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Sentence)) {
    each_statement(statements, &mut |statement| {
        if let Statement::Command(sentence) = statement {
            visit(sentence);
        }
    });
}

pub(super) fn uses(statements: &[Statement], command: &str) -> bool {
    let mut is_used = false;
    each_sentence(statements, &mut |sentence| is_used |= sentence.verb.text.eq_ignore_ascii_case(command));
    is_used
}

/// A statement's own expressions, without those of the statements inside it.
pub(super) fn expressions(statement: &Statement) -> Vec<&Expr> {
    match statement {
        Statement::Command(sentence) => sentence.expressions().collect(),
        Statement::For { items, .. } => vec![items],
        Statement::If(branches, _) => branches.iter().filter_map(|(condition, _)| condition.as_ref()).collect(),
        Statement::Function(definition) => vec![&definition.body],
    }
}

struct Checker<'a> {
    text: &'a str,
    environment: &'a Environment,
    /// The names that the script gives to values and results, and to functions.
    values: HashSet<&'a str>,
    functions: Vec<&'a str>,
    /// Whether it runs another script, which may define anything.
    runs_others: bool,
}

/// Every mistake, in the order of the text.
pub(super) fn mistakes(script: &Script, text: &str, environment: &Environment) -> Vec<Diagnostic> {
    let functions = environment.names_where(|value| matches!(value, Value::Function(_)));
    let mut checker = Checker { text, environment, values: HashSet::new(), functions, runs_others: false };
    each_statement(&script.statements, &mut |statement| checker.learn(statement));
    let mut found: Vec<Diagnostic> = script.unparsed.iter().map(|unparsed| checker.explain(unparsed)).collect();
    each_statement(&script.statements, &mut |statement| found.extend(checker.check(statement).err()));
    found.sort_by_key(|mistake| mistake.span.map(|span| span.start));
    // The rows of a table that lacks its `end` are not mistakes of their own.
    if let Some(open) = found.iter().position(|mistake| mistake.code == "unfinished") {
        found.truncate(open + 1);
    }
    found
}

impl<'a> Checker<'a> {
    fn learn(&mut self, statement: &'a Statement) {
        match statement {
            Statement::For { variable, .. } => _ = self.values.insert(&variable.text),
            Statement::Function(definition) => self.functions.push(&definition.name.text),
            Statement::Command(sentence) => {
                let is = |verb: &str| sentence.verb.text.eq_ignore_ascii_case(verb);
                let assigned =
                    sentence.arguments.iter().filter(|_| is("let")).filter_map(|argument| argument.name.as_ref());
                self.values.extend(assigned.map(|name| name.text.as_str()));
                self.values.extend(sentence.clause(ClauseKind::As).and_then(|clause| clause.values[0].name()));
                self.runs_others |= is("run");
            }
            Statement::If(..) => {}
        }
    }

    fn is_bound(&self, name: &str) -> bool {
        self.values.contains(name) || self.environment.names.contains_key(name)
    }

    fn unknown_command(&self, verb: &Name) -> Diagnostic {
        let head = verb.text.split('.').next().unwrap_or_default();
        let is_column =
            self.environment.current_frame().is_some_and(|frame| frame.data.columns.contains_key(&verb.text));
        commands::unknown(
            verb,
            self.text[verb.span.end..].lines().next().unwrap_or_default(),
            self.is_bound(head) || is_column,
        )
    }

    /// A better account of `mistake`, if the statement that starts with `verb` is SPSS's.
    fn unless_foreign(&self, verb: &Name, mistake: Diagnostic) -> Diagnostic {
        let rest = &self.text[verb.span.end..];
        let second = rest.trim_start_matches(' ').split(char::is_whitespace).next().unwrap_or_default();
        foreign::phrase(&verb.text, second).map_or(mistake, |advice| {
            mistake!("unknown_command", "`{} {second}` is SPSS's way to say it", verb.text; "{advice}").at(verb.span)
        })
    }

    fn explain(&self, unparsed: &Unparsed) -> Diagnostic {
        match &unparsed.verb {
            Some(verb)
                if !commands::is_verb(&verb.text)
                    || self.text[verb.span.end..].trim_start_matches(' ').starts_with("<-") =>
            {
                self.unknown_command(verb)
            }
            Some(verb) => self.unless_foreign(verb, unparsed.mistake.clone()),
            None => unparsed.mistake.clone(),
        }
    }

    fn check(&self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Command(sentence) => {
                let command =
                    commands::find(&sentence.verb.text).ok_or_else(|| self.unknown_command(&sentence.verb))?;
                bind(command, sentence, &|name| self.runs_others || self.is_bound(name))
                    .map_err(|mistake| self.unless_foreign(&sentence.verb, mistake))?;
                if sentence.lacks_table() {
                    let advice =
                        "Type the column names on the next line, then the rows, then `end` on a line of its own.";
                    return Err(mistake!("unfinished", "This table has no `end`"; "{advice}").at(sentence.span));
                }
            }
            Statement::Function(definition) if functions::find(&definition.name.text).is_some() => {
                return Err(mistake!("name_taken", "`{}` is already one of statscript's functions", definition.name.text; "Give yours another name.").at(definition.name.span));
            }
            _ => {}
        }
        let mut first = Ok(());
        for expr in expressions(statement) {
            expr.walk(&mut |part| match &part.kind {
                ExprKind::Call(name, arguments)
                    if first.is_ok() && (!self.runs_others || functions::find(&name.text).is_some()) =>
                {
                    first = functions::check(name, arguments, part.span, self.functions.iter().copied());
                }
                _ => {}
            });
        }
        first
    }
}
