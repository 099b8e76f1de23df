//! Finds a script's mistakes without running an analysis or writing a file.
//!
//! The statements that shape data are run on a copy of the session, so that the columns are known.
//! Of the others only the names are looked up, and their results are stand-ins.

use std::collections::HashMap;
use std::sync::Arc;

use super::run::loop_items;
use super::{Session, check, commit, dispatch, reach};
use crate::commands;
use crate::data::{Column, Frame};
use crate::diagnostic::{Diagnostic, Source};
use crate::runtime::{As, Bound, Call, Change, Effect, Effects, Host, Kind, Reach, Scope, Subject, Undo, Value, bind};
use crate::syntax::{self, ClauseKind, Expr, Sentence, Statement};

pub(super) struct Rehearsal {
    pub session: Session,
    pub found: Vec<Diagnostic>,
    reach: Reach,
    /// The rows that each model would be fitted to. The latest is under "".
    models: HashMap<String, Option<Frame>>,
    /// Once stand-ins are about, a statement can fail for reasons that a real run would not have.
    has_stand_ins: bool,
    /// Whether the current dataset could not be worked out.
    is_lost: bool,
    depth: usize,
}

const NAMING_MISTAKES: [&str; 5] =
    ["unknown_column", "unknown_name", "unknown_dataset", "ambiguous_name", "file_not_found"];

impl Rehearsal {
    pub fn new(session: Session) -> Self {
        Rehearsal {
            session,
            found: Vec::new(),
            reach: Reach::Everything,
            models: HashMap::new(),
            has_stand_ins: false,
            is_lost: false,
            depth: 0,
        }
    }

    pub fn script(&mut self, source: Source) {
        let id = self.session.sources.add(source);
        let text = &self.session.sources.get(id).text;
        let script = syntax::parse(id, text);
        self.found.extend(check::mistakes(&script, text, &self.session.environment));
        if self.depth == 0 {
            self.reach = reach::of(&script.statements);
        }
        self.session.environment.undo.is_kept |= check::uses(&script.statements, "undo");
        for statement in &script.statements {
            let before = Undo::before(&self.session.environment);
            self.statement(statement);
            Undo::after(&mut self.session.environment, before, "");
        }
    }

    fn stand_in(&mut self, name: &str) {
        self.has_stand_ins = true;
        self.session.environment.names.insert(name.into(), Value::Unknown);
    }

    fn statement(&mut self, statement: &Statement) {
        let current = self.session.environment.current_frame();
        match statement {
            Statement::Command(sentence) => self.sentence(sentence),
            Statement::Function(definition) => drop(
                self.session
                    .environment
                    .names
                    .insert(definition.name.text.clone(), Value::Function(definition.clone())),
            ),
            Statement::If(branches, _) => {
                self.has_stand_ins = true;
                for (condition, body) in branches {
                    self.look_up(condition, current.as_ref());
                    body.iter().for_each(|statement| self.statement(statement));
                }
            }
            Statement::For { variable, items, body, .. } => {
                self.look_up([items], current.as_ref());
                let turns =
                    loop_items(Scope::new(&self.session.environment, &Effects::default(), current.as_ref()), items)
                        .into_iter()
                        .flatten();
                let mut fills_names = false;
                super::check::each_sentence(body, &mut |sentence| {
                    fills_names |= sentence
                        .arguments
                        .iter()
                        .flat_map(|argument| &argument.name)
                        .any(|name| name.text.contains('{'))
                });
                // Columns and texts may each name something. One turn stands for any run of numbers, unless they go into names.
                let is_number =
                    |value: &Value| matches!(value, Value::Vector(vector) if vector.column.as_numbers().is_some());
                let turns: Vec<Value> = turns
                    .take(if fills_names { 5000 } else { 100 })
                    .enumerate()
                    .take_while(|(at, value)| *at == 0 || fills_names || !is_number(value))
                    .map(|(_, value)| value)
                    .collect();
                self.has_stand_ins = true;
                for turn in if turns.is_empty() { vec![Value::Unknown] } else { turns } {
                    self.session.environment.names.insert(variable.text.clone(), turn);
                    body.iter().for_each(|statement| self.statement(statement));
                }
                self.session.environment.names.shift_remove(&variable.text);
            }
        }
    }

    /// Reports each name that stands for nothing, and says whether there was one.
    fn look_up<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, frame: Option<&Frame>) -> bool {
        let (effects, before) = (Effects::default(), self.found.len());
        let scope = Scope::new(&self.session.environment, &effects, frame);
        for expr in exprs.into_iter().filter(|_| frame.is_some() || !self.is_lost) {
            expr.walk(&mut |part| {
                self.found.extend(part.name().and_then(|name| scope.resolve(name, part.span, None).err()))
            });
        }
        self.found.len() > before
    }

    fn sentence(&mut self, sentence: &Sentence) {
        let new_name = sentence.clause(ClauseKind::As).and_then(|clause| clause.values[0].name());
        let Some(command) = commands::find(&sentence.verb.text).or_else(|| commands::by_synonym(&sentence.verb.text))
        else {
            return new_name.into_iter().for_each(|name| self.stand_in(name));
        };
        let bound = bind(command, sentence, &|_| true).ok().filter(|_| commands::find(&sentence.verb.text).is_some());
        let frame = bound.as_ref().and_then(|bound| self.frame_of(bound));
        let is_misnamed = bound
            .as_ref()
            .is_none_or(|bound| frame.as_ref().is_some_and(|frame| self.look_up(named_columns(bound), frame.as_ref())));
        let frame = frame.flatten();
        let shapes_data = matches!(command.effect, Effect::Shapes | Effect::Opens);
        if shapes_data && !is_misnamed && self.run(sentence) {
            return;
        }
        let named = || {
            sentence
                .arguments
                .iter()
                .filter_map(|argument| Some((argument.name.as_ref()?.text.as_str(), &argument.value)))
        };
        match command.name {
            "let" => named().for_each(|(name, _)| self.stand_in(name)),
            "compute" | "rename" => named().for_each(|(name, _)| self.add_column(frame.as_ref(), name)),
            "predict" | "residuals" => named()
                .filter(|(name, _)| *name == "into")
                .filter_map(|(_, value)| value.word())
                .for_each(|name| self.add_column(frame.as_ref(), name)),
            "collect" => named()
                .filter(|(name, _)| *name == "into")
                .filter_map(|(_, value)| value.word())
                .for_each(|name| self.stand_in(name)),
            _ if command.effect == Effect::Fits => {
                self.models.extend(["", new_name.unwrap_or("")].map(|name| (name.to_string(), frame.clone())))
            }
            _ => {}
        }
        if command.effect == Effect::Opens || (shapes_data && new_name.is_some() && command.clauses.name == As::Dataset)
        {
            (self.is_lost, self.has_stand_ins, self.session.environment.current) = (true, true, None);
        }
        new_name.into_iter().for_each(|name| self.stand_in(name));
    }

    /// The rows that a statement's names refer to: None if they cannot be known, and Some(None) if there are none.
    fn frame_of(&mut self, bound: &Bound) -> Option<Option<Frame>> {
        let (environment, effects) = (&self.session.environment, Effects::default());
        let host = Host { folder: std::path::Path::new(""), reach: &self.reach, sandbox: None, journal: &[] };
        let call = Call { bound, environment, effects: &effects, host, frame: None, group: &[], finding: None };
        let subject = bound.subject.and_then(Expr::name).unwrap_or_default();
        if bound.command.subject == Subject::Model && !self.models.contains_key(subject) {
            self.found.extend(
                call.subject()
                    .err()
                    .filter(|_| !environment.names.contains_key(subject))
                    .map(|mistake| mistake.at(bound.sentence.span)),
            );
            return None;
        }
        match call.named_dataset() {
            Ok(Some(frame)) => Some(Some(frame)),
            Ok(None) if bound.command.subject == Subject::Model => {
                self.models[subject].as_ref().map(|fitted| environment.dataset(&fitted.name))
            }
            Ok(None) => Some(environment.current_frame()).filter(|_| bound.command.name != "equation"),
            Err(mistake) => {
                let head = call.clause(ClauseKind::On).and_then(|named| named[0].name()?.split('.').next());
                self.found.extend(
                    (!self.is_lost && !head.is_some_and(|name| environment.names.contains_key(name)))
                        .then_some(mistake),
                );
                None
            }
        }
    }

    fn add_column(&mut self, frame: Option<&Frame>, name: &str) {
        self.has_stand_ins = true;
        if let Some(Value::Data(data)) = frame.and_then(|frame| self.session.environment.names.get_mut(&frame.name)) {
            let blank = Column::numbers([]).blank(data.len());
            Arc::make_mut(data).columns.entry(name.into()).or_insert(blank);
        }
    }

    /// Runs a statement that shapes data, and says whether it worked.
    fn run(&mut self, sentence: &Sentence) -> bool {
        let Session { environment, sources, .. } = &mut self.session;
        let host =
            Host { folder: &sources.get(sentence.span.source).folder, reach: &self.reach, sandbox: None, journal: &[] };
        let done = dispatch::run(sentence, environment, &Effects::default(), host).and_then(|mut done| {
            let script = done.changes.pop_if(|change| matches!(change, Change::Run(_)));
            commit::apply(environment, done, None).map(|_| script)
        });
        match done {
            Ok(Some(Change::Run(script))) if self.depth < 8 => {
                self.depth += 1;
                self.script(script);
                self.depth -= 1;
            }
            Ok(_) => self.is_lost &= environment.current.is_none(),
            Err(mistake) => {
                // A file may be one that the script itself saves.
                let text = &sources.get(sentence.span.source).text[..sentence.span.start];
                let is_saved = mistake.code == "file_not_found"
                    && sentence.arguments[0]
                        .value
                        .word()
                        .is_none_or(|name| text.lines().any(|line| line.contains("save") && line.contains(name)));
                let is_sure = !self.has_stand_ins
                    || (NAMING_MISTAKES.contains(&mistake.code) && (!self.is_lost || mistake.code == "file_not_found"));
                self.found.extend((is_sure && !is_saved).then(|| mistake.at(sentence.span)));
                return false;
            }
        }
        true
    }
}

/// The expressions of a statement in which a name is a column or a value, and not a word of the command's own.
fn named_columns<'a>(bound: &'a Bound) -> impl Iterator<Item = &'a Expr> {
    let (command, sentence) = (bound.command, bound.sentence);
    let is_evaluated = |kind: Kind| {
        !matches!(
            kind,
            Kind::Flag | Kind::Choice(_) | Kind::Name | Kind::Dataset | Kind::Path | Kind::Text | Kind::Words
        )
    };
    let given = command
        .arguments
        .iter()
        .chain(command.options)
        .filter(move |spec| is_evaluated(spec.kind))
        .flat_map(|spec| bound.values_of(spec))
        .copied();
    let in_clauses = sentence
        .clauses
        .iter()
        .filter(|clause| matches!(clause.kind, ClauseKind::Where | ClauseKind::By))
        .flat_map(|clause| &clause.values);
    // Their later parts may use the earlier ones, so running the statement is what checks those.
    let independent = if ["compute", "let"].contains(&command.name) { 1 } else { usize::MAX };
    let is_own_word = |expr: &&Expr| {
        expr.name().is_some_and(|word| (command.words)().iter().any(|own| own.eq_ignore_ascii_case(word)))
    };
    given
        .filter(move |expr| !is_own_word(expr))
        .chain(bound.assignments.iter().take(independent).map(|(_, value)| *value))
        .chain(in_clauses)
}
