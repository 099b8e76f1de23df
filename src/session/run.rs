//! Runs statements: commands, blocks and other scripts.

use super::{Output, Session, commit, dispatch, journal, reach};
use crate::diagnostic::{At, Result, Source, fail};
use crate::runtime::{Change, Effects, Host, Reach, Scope, Shape, Undo, Value, Vector};
use crate::syntax::{Expr, ExprKind, Name, Operator, Sentence, Statement};

/// How deeply scripts may run each other.
const DEEPEST_RUNS: usize = 32;

/// One script on its way through a session.
pub(super) struct Run<'a> {
    session: &'a mut Session,
    reach: Reach,
    receive: &'a mut dyn FnMut(Output),
    /// How many scripts, and how many loops, the present statement is inside.
    depth: usize,
    loops: usize,
    /// A block is one change to the data, so nothing inside it can be undone.
    is_in_block: bool,
    /// How often each statement in a loop has given only warnings.
    warned: std::collections::HashMap<crate::diagnostic::Span, usize>,
}

impl<'a> Run<'a> {
    pub fn new(session: &'a mut Session, reach: Reach, receive: &'a mut dyn FnMut(Output)) -> Self {
        Run { session, reach, receive, depth: 0, loops: 0, is_in_block: false, warned: Default::default() }
    }

    pub fn script(&mut self, statements: &[Statement], is_journalled: bool) -> Result<()> {
        let is_narrowed = matches!(self.reach, Reach::Named(_)) && !self.session.environment.undo.is_kept;
        let spent = if is_narrowed { reach::spent(statements) } else { Vec::new() };
        for (at, statement) in statements.iter().enumerate() {
            let span = statement.span();
            let before = if self.is_in_block { None } else { Undo::before(&self.session.environment) };
            self.all_or_nothing(statement)?;
            let Session { environment, sources, journal, .. } = &mut *self.session;
            let source = sources.get(span.source);
            Undo::after(environment, before, &source.text[span.start..span.end]);
            if let Some(names) = spent.get(at).filter(|names| !names.is_empty()) {
                reach::release(environment, names);
            }
            journal.extend(is_journalled.then(|| journal::entry(statement, source)).flatten());
        }
        Ok(())
    }

    /// A block that fails part of the way through is undone as a whole.
    fn all_or_nothing(&mut self, statement: &Statement) -> Result<()> {
        if !matches!(statement, Statement::For { .. } | Statement::If(..)) {
            return self.statement(statement);
        }
        let (before, was_in_block) = (self.session.environment.clone(), std::mem::replace(&mut self.is_in_block, true));
        let ran = self.statement(statement).inspect_err(|_| self.session.environment = before);
        self.is_in_block = was_in_block;
        ran
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Command(sentence) => self.sentence(sentence).at(sentence.span),
            Statement::Function(definition) => {
                commit::bind(&mut self.session.environment, &definition.name.text, Value::Function(definition.clone()))
                    .at(definition.name.span)
            }
            Statement::For { variable, items, body, .. } => self.repeat(variable, items, body),
            Statement::If(branches, _) => {
                for (condition, body) in branches {
                    if condition.as_ref().map_or(Ok(true), |condition| self.evaluate("if", condition, decide))? {
                        return body.iter().try_for_each(|statement| self.statement(statement));
                    }
                }
                Ok(())
            }
        }
    }

    fn sentence(&mut self, sentence: &Sentence) -> Result<()> {
        let Session { environment, sources, activity, files, journal } = &mut *self.session;
        let source = sources.get(sentence.span.source).clone();
        let effects = Effects::default();
        let host = Host { folder: &source.folder, reach: &self.reach, journal, sandbox: files.sandbox.as_ref() };
        let mut done = activity.watch(|| dispatch::run(sentence, environment, &effects, host));
        if let Some(Change::Run(script)) =
            done.as_mut().ok().and_then(|done| done.changes.pop_if(|change| matches!(change, Change::Run(_))))
        {
            return self.include(script, sentence.quietly);
        }
        if self.is_in_block && done.iter().flat_map(|done| &done.changes).any(|change| matches!(change, Change::Undo)) {
            fail!("syntax", "`undo` cannot be used inside `for` or `if`"; "Put it after the `end`, to take the whole block back. To work on a copy, give a change a name with `as`.");
        }
        done.iter().flat_map(|done| &done.changes).for_each(|change| files.note(change));
        let done = done.and_then(|done| commit::apply(environment, done, files.sandbox.as_ref()));
        let output = match &done {
            Ok(analysis) => Output::new(analysis.clone(), source, sentence.span, environment.settings.digits),
            // The warnings so far may be what explains the mistake.
            Err(_) => Output::of_notes("", effects.take_notes(), source, sentence.span),
        };
        if sentence.quietly || done.is_err() || (self.loops > 0 && output.is_confirmation()) {
            self.warn(output.only_warnings(), sentence);
        } else if !output.is_empty() {
            (self.receive)(output);
        }
        done.map(drop)
    }

    /// Passes warnings on, but not ten thousand times from one line of a loop.
    fn warn(&mut self, warnings: Output, sentence: &Sentence) {
        const MOST_REPEATS: usize = 5;
        if !warnings.is_empty() {
            match *self.warned.entry(sentence.span).and_modify(|times| *times += 1).or_insert(1) {
                ..MOST_REPEATS => (self.receive)(warnings),
                MOST_REPEATS => (self.receive)(warnings.last_of_its_kind()),
                _ => {}
            }
        }
    }

    fn include(&mut self, script: Source, quietly: bool) -> Result<()> {
        if self.depth == DEEPEST_RUNS {
            fail!("too_deep", "Scripts have run each other more than {DEEPEST_RUNS} levels deep"; "Check that {} does not run itself.", script.name);
        }
        let (statements, before) = (self.session.parse_and_check(script)?, self.session.environment.clone());
        let mut receive = |output: Output| {
            Some(if quietly { output.only_warnings() } else { output })
                .into_iter()
                .filter(|output| !output.is_empty())
                .for_each(&mut *self.receive)
        };
        let mut inner = Run {
            depth: self.depth + 1,
            loops: self.loops,
            is_in_block: self.is_in_block,
            ..Run::new(self.session, Reach::Everything, &mut receive)
        };
        inner.script(&statements, false).inspect_err(|_| inner.session.environment = before)
    }

    /// Evaluates the expression of a `for` or an `if`.
    fn evaluate<T>(
        &mut self,
        keyword: &'static str,
        expr: &Expr,
        read: impl FnOnce(Scope, &Expr) -> Result<T>,
    ) -> Result<T> {
        let (environment, effects) = (&self.session.environment, Effects::default());
        let frame = environment.current_frame();
        let value =
            self.session.activity.watch(|| read(Scope::new(environment, &effects, frame.as_ref()), expr)).at(expr.span);
        let output = Output::of_notes(
            keyword,
            effects.take_notes(),
            self.session.sources.get(expr.span.source).clone(),
            expr.span,
        );
        self.session.environment.stream.number += effects.streams_used.get();
        if !output.is_empty() {
            (self.receive)(output);
        }
        value
    }

    fn repeat(&mut self, variable: &Name, items: &Expr, body: &[Statement]) -> Result<()> {
        let items = self.evaluate("for", items, loop_items)?;
        let outer = self.session.environment.names.get(&variable.text).cloned();
        self.loops += 1;
        for item in items {
            let Session { activity, environment, .. } = &mut *self.session;
            activity.watch(|| commit::bind(environment, &variable.text, item)).at(variable.span)?;
            body.iter().try_for_each(|statement| self.statement(statement))?;
        }
        self.loops -= 1;
        let names = &mut self.session.environment.names;
        match outer {
            Some(outer) => names.insert(variable.text.clone(), outer),
            None => names.shift_remove(&variable.text),
        };
        Ok(())
    }
}

fn decide(scope: Scope, condition: &Expr) -> Result<bool> {
    let vector = scope.vector(condition)?;
    match scope.truths_of(&vector, condition)?[..] {
        [truth] if !truth.is_nan() => Ok(truth == 1.0),
        [_] => {
            fail!("bad_value", "`{condition}` is missing, so `if` cannot choose"; "Test for that first, with is_missing.")
        }
        _ => {
            fail!("bad_value", "`if` needs one answer, but this condition has one for each row"; "To choose row by row, use `where`, or compute with when(condition, a, b).")
        }
    }
}

/// What a loop's variable stands for, turn by turn: columns, datasets, models or plain values.
pub(super) fn loop_items(scope: Scope, items: &Expr) -> Result<Box<dyn Iterator<Item = Value>>> {
    let is_object = |expr: &Expr| {
        expr.name().is_some_and(|name| !matches!(scope.resolve(name, expr.span, None), Ok(Value::Vector(_))))
    };
    let is_objects = |expr: &Expr| {
        is_object(expr) || expr.sides(Operator::Range).is_some_and(|(first, last)| is_object(first) && is_object(last))
    };
    let lists_objects = match &items.kind {
        ExprKind::List(list) => list.iter().any(is_objects),
        _ => items.name().is_none() && is_objects(items),
    };
    if lists_objects {
        let object = |expr: &Expr| match expr.name() {
            Some(name) => scope.resolve(name, expr.span, None),
            None => {
                fail!(expr.span, "not_a_column", "A loop over columns can list only their names"; "Make `{expr}` a column first, with `compute`.")
            }
        };
        return Ok(Box::new(
            scope.spread_columns([items])?.iter().map(object).collect::<Result<Vec<_>>>()?.into_iter(),
        ));
    }
    let values = scope.vector(items)?;
    let turns = 0..values.column.len();
    let item = move |at: usize| {
        Vector { is_truth: values.is_truth, ..Vector::new(values.column.gather(&[at as u32]), Shape::One) }.into()
    };
    Ok(Box::new(turns.map(item)))
}
