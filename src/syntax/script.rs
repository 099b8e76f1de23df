//! Parses a script statement by statement, and puts its blocks together.

use std::sync::Arc;

use pest::Parser;

use super::expression::{Builder, Pair, too_deep};
use super::{
    Argument, Clause, ClauseKind, DEEPEST_NESTING, Definition, Expr, Grammar, Name, Rule, Sentence, Statement, mistakes,
};
use crate::diagnostic::{Diagnostic, Result, SourceId, Span, fail, mistake};

#[derive(Debug, Default)]
pub struct Script {
    pub statements: Vec<Statement>,
    pub unparsed: Vec<Unparsed>,
    /// Whether it stops inside a typed table.
    pub awaits_rows: bool,
}

/// A statement that could not be parsed.
#[derive(Debug)]
pub struct Unparsed {
    pub mistake: Diagnostic,
    /// Its first word, which may be the real trouble: `lm(y ~ x)` is not short of a bracket.
    pub verb: Option<Name>,
    /// Whether more lines could complete it.
    pub unfinished: bool,
}

/// A `for` or `if` that waits for its `end`.
struct OpenBlock {
    statement: Statement,
    header: Span,
}

#[derive(Default)]
struct Assembly {
    script: Script,
    open: Vec<OpenBlock>,
    /// How many `data` statements have no `end`.
    open_tables: usize,
}

/// Each mistake can cost a search to the end of the text.
const MOST_MISTAKES: usize = 30;

/// Parses all that can be parsed. Spans count from the start of `text`.
pub fn parse(source: SourceId, text: &str) -> Script {
    let mut assembly = Assembly::default();
    let mut offset = 0;
    while offset < text.len() {
        if assembly.script.unparsed.len() + assembly.open_tables >= MOST_MISTAKES {
            let mistake = mistake!("syntax", "After {MOST_MISTAKES} mistakes, the rest is not read"; "Mend those above. If this is data, read it with `load`.");
            let mistake = mistake.at(Span { source, start: offset, end: offset });
            assembly.script.unparsed.push(Unparsed { mistake, verb: None, unfinished: false });
            return assembly.script;
        }
        let builder = Builder::new(source, offset);
        match Grammar::parse(Rule::statement, &text[offset..]) {
            Ok(pairs) => {
                for pair in pairs {
                    if pair.as_rule() == Rule::line_end {
                        offset = builder.span(&pair).end;
                    } else if let Err(mistake) = assembly.add(builder, pair) {
                        assembly.script.unparsed.push(Unparsed { mistake, verb: None, unfinished: false });
                    }
                }
            }
            Err(_) => {
                let (unparsed, resume) = mistakes::diagnose(source, text, offset);
                assembly.keep_in_step(&unparsed);
                assembly.script.unparsed.push(unparsed);
                offset = resume;
            }
        }
    }
    for block in assembly.open {
        let mistake = mistake!("unfinished", "This block has no `end`"; "Put `end` on a line of its own after its last statement.");
        assembly.script.unparsed.push(Unparsed { mistake: mistake.at(block.header), verb: None, unfinished: true });
    }
    assembly.script
}

impl Assembly {
    fn push(&mut self, statement: Statement) {
        match self.open.last_mut().map(|block| &mut block.statement) {
            Some(Statement::For { body, .. }) => body.push(statement),
            Some(Statement::If(branches, _)) => branches.last_mut().expect("an `if` has a branch").1.push(statement),
            _ => self.script.statements.push(statement),
        }
    }

    /// A broken `for` or `if` line still opens a block, so that its `end` is not a second mistake.
    fn keep_in_step(&mut self, unparsed: &Unparsed) {
        if let Some(verb) = &unparsed.verb
            && ["for", "if"].contains(&verb.text.to_lowercase().as_str())
            && self.open.len() < DEEPEST_NESTING
        {
            self.open
                .push(OpenBlock { statement: Statement::If(vec![(None, Vec::new())], verb.span), header: verb.span });
        }
    }

    fn open(&mut self, statement: Statement, header: Span) -> Result<()> {
        if self.open.len() == DEEPEST_NESTING {
            return Err(too_deep().help("Use fewer blocks inside each other.").at(header));
        }
        self.open.push(OpenBlock { statement, header });
        Ok(())
    }

    fn add(&mut self, builder: Builder, line: Pair) -> Result<()> {
        let span = builder.span(&line);
        let first = line.clone().into_inner().next();
        match (line.as_rule(), first) {
            (Rule::for_line, Some(variable)) => {
                let (variable, items) = (builder.name(&variable), builder.inside(line)?);
                self.open(Statement::For { variable, items, body: Vec::new(), span }, span)?;
            }
            (Rule::if_line, _) => {
                self.open(Statement::If(vec![(Some(builder.inside(line)?), Vec::new())], span), span)?
            }
            (Rule::else_line, nested) => match self.open.last_mut().map(|block| &mut block.statement) {
                Some(Statement::If(branches, _))
                    if branches.len() == 1 || branches.iter().all(|(test, _)| test.is_some()) =>
                {
                    branches.push((nested.map(|nested| builder.inside(nested)).transpose()?, Vec::new()));
                }
                _ => {
                    fail!(span, "syntax", "This `else` has no `if` to belong to"; "The order is `if`, `else if`, `else`, `end`.")
                }
            },
            (Rule::end_line, _) => match self.open.pop() {
                Some(OpenBlock { mut statement, .. }) => {
                    if let Statement::For { span: whole, .. } | Statement::If(_, whole) = &mut statement {
                        *whole = whole.to(span);
                    }
                    self.push(statement);
                }
                None => {
                    fail!(span, "syntax", "This `end` has nothing to close"; "`end` closes `data`, `for` and `if`. Remove this one.")
                }
            },
            (Rule::function_line, Some(name)) => {
                let lists = line.clone().into_inner().filter(|part| part.as_rule() == Rule::parameters);
                let parameters = lists.flat_map(Pair::into_inner).map(|name| builder.name(&name)).collect();
                let definition =
                    Definition { name: builder.name(&name), parameters, body: builder.inside(line)?, span };
                self.push(Statement::Function(Arc::new(definition)));
            }
            _ => {
                let sentence = sentence(builder, line)?;
                self.open_tables += usize::from(sentence.lacks_table());
                self.script.awaits_rows |= sentence.lacks_table() && sentence.arguments.len() == 1;
                self.push(Statement::Command(sentence));
            }
        }
        Ok(())
    }
}

fn sentence(builder: Builder, command: Pair) -> Result<Sentence> {
    let span = builder.span(&command);
    let verb = Name { text: String::new(), span };
    let mut sentence =
        Sentence { verb, quietly: false, arguments: Vec::new(), clauses: Vec::new(), table: None, span, whole: span };
    let mut after_comma = false;
    for part in command.into_inner() {
        let (rule, span) = (part.as_rule(), builder.span(&part));
        let clause = |kind, part: Pair| -> Result<Clause> {
            let values = part.into_inner().map(|value| builder.expression(value)).collect::<Result<Vec<Expr>>>()?;
            Ok(Clause { kind, values, span })
        };
        match rule {
            Rule::quietly => sentence.quietly = true,
            Rule::verb | Rule::table_verb => sentence.verb = builder.name(&part),
            Rule::on_clause => sentence.clauses.push(clause(ClauseKind::On, part)?),
            Rule::where_clause => sentence.clauses.push(clause(ClauseKind::Where, part)?),
            Rule::by_clause => sentence.clauses.push(clause(ClauseKind::By, part)?),
            Rule::as_clause => sentence.clauses.push(clause(ClauseKind::As, part)?),
            Rule::named => sentence.arguments.push(builder.argument(part, after_comma)?),
            Rule::line_end => sentence.span.end = span.start,
            Rule::table => {
                sentence.table = part.into_inner().next().map(|rows| (rows.as_str().into(), builder.span(&rows)))
            }
            Rule::comma => {}
            _ => sentence.arguments.push(Argument { name: None, value: builder.expression(part)?, after_comma }),
        }
        after_comma = rule == Rule::comma;
    }
    Ok(sentence)
}
