//! Matches a sentence to its command's declaration. Nothing is evaluated, so a whole script can be
//! checked before any of it runs.

use super::{Command, Kind, Spec, Subject, foreign};
use crate::diagnostic::{Diagnostic, Result, Span, and_list, fail, mistake};
use crate::syntax::{Argument, ClauseKind, Expr, ExprKind, Name, Operator, RESERVED_WORDS, Sentence};

pub struct Bound<'a> {
    pub command: &'static Command,
    pub sentence: &'a Sentence,
    /// The model or result that is named first.
    pub subject: Option<&'a Expr>,
    pub(super) given: Vec<(&'static str, Vec<&'a Expr>)>,
    /// Each `name = value` that is not an option.
    pub assignments: Vec<(&'a Name, &'a Expr)>,
}

/// `is_bound` says whether a name may stand for a value by the time the sentence runs.
pub fn bind<'a>(
    command: &'static Command,
    sentence: &'a Sentence,
    is_bound: &dyn Fn(&str) -> bool,
) -> Result<Bound<'a>> {
    let mut bound = Bound { command, sentence, subject: None, given: Vec::new(), assignments: Vec::new() };
    bound.check_shape()?;
    bound.check_clauses()?;
    for argument in &sentence.arguments {
        if let Some(name) = &argument.name {
            bound.bind_named(name, &argument.value)?;
        }
    }
    bound.bind_positional(is_bound)?;
    // A name of the user's own may hide an option, and only running can tell.
    if command.assignments.is_none() {
        for spec in command.arguments.iter().chain(command.options) {
            bound.values_of(spec).iter().try_for_each(|value| spec.check_literal(value, is_bound))?;
        }
    }
    Ok(bound)
}

impl<'a> Bound<'a> {
    pub fn values_of(&self, spec: &Spec) -> &[&'a Expr] {
        self.given.iter().find(|(name, _)| *name == spec.name).map_or(&[], |(_, values)| values)
    }

    fn positional(&self) -> Vec<&'a Argument> {
        self.sentence.arguments.iter().filter(|argument| argument.name.is_none()).collect()
    }

    fn usage(&self) -> String {
        format!("It is written: {}", self.command.shape())
    }

    /// Explains the slips that would otherwise be reported as an unknown option or a stray word.
    fn check_shape(&self) -> Result<()> {
        let (positional, first_kind) = (self.positional(), self.command.arguments.first().map(|spec| spec.kind));
        for Argument { value, .. } in &positional {
            match &value.kind {
                ExprKind::Reserved(word) if !matches!(first_kind, Some(Kind::Name | Kind::Words)) => {
                    fail!(value.span, "syntax", "`{word}` needs something after it"; "`help clauses` shows how. A column of that name goes in backticks: `{word}`.")
                }
                ExprKind::Name(word)
                    if ["AND", "WHERE", "BY"].contains(&word.as_str())
                        && value.span.end - value.span.start == word.len() =>
                {
                    return Err(mistake!("syntax", "The words of the language are typed in lower case"; "A column of this name goes in backticks.").correct(value.span, word.to_lowercase()));
                }
                ExprKind::Name(word)
                    if word == "if" && value.span.end - value.span.start == 2 && self.command.clauses.filter =>
                {
                    return Err(mistake!("syntax", "Rows are chosen with `where`").correct(value.span, "where"));
                }
                _ => {}
            }
        }
        self.check_slips(&positional)?;
        let named = self.sentence.arguments.first().and_then(|first| Some((first.name.as_ref()?, &first.value)));
        let slip = named.filter(|(name, _)| {
            positional.is_empty() && self.option(&name.text).is_none() && self.command.assignments.is_none()
        });
        let equals = slip.map(|(name, value)| Span { start: name.span.end, end: value.span.start, ..name.span });
        let no_tilde = || mistake!("not_a_formula", "A formula needs `~` between the outcome and its predictors"; "Read ~ as \"is predicted by\".");
        match (first_kind, equals, &positional[..]) {
            (Some(Kind::Formula), Some(equals), _) => Err(no_tilde().correct(equals, " ~ ")),
            (Some(Kind::Expression | Kind::Expressions), Some(equals), _) if self.command.options.is_empty() => {
                Err(mistake!("syntax", "A comparison is written `==`"; "One `=` gives a name its value; two ask whether values are equal.").correct(equals, " == "))
            }
            (Some(Kind::Formula), _, [first, rest @ ..]) if !matches!(first.value.kind, ExprKind::Formula(..)) => {
                let predictors: Vec<String> = rest.iter().map(|rest| rest.value.to_string()).filter(|word| !word.eq_ignore_ascii_case("with")).collect();
                let predictors = if predictors.is_empty() { "x".into() } else { predictors.join(" + ") };
                Err(no_tilde().correct(first.value.span.to(rest.last().unwrap_or(first).value.span), format!("{} ~ {predictors}", first.value)))
            }
            _ => Ok(()),
        }
    }

    /// Slips of the pen that would otherwise parse, and mean something else.
    fn check_slips(&self, positional: &[&Argument]) -> Result<()> {
        let takes = |kind| self.command.arguments.first().is_some_and(|spec| spec.kind == kind);
        for Argument { value, after_comma, .. } in positional {
            let Some(before) =
                self.sentence.expressions().find(|expr| expr.span.end + usize::from(*after_comma) == value.span.start)
            else {
                continue;
            };
            let mut last = before;
            before.walk(&mut |part| last = part);
            let gap = Span { start: before.span.end, end: value.span.start, ..value.span };
            let is_whole =
                |expr: &Expr| matches!(expr.kind, ExprKind::Number(number) if number.fract() == 0.0 && number < 1000.0);
            if *after_comma && is_whole(last) && is_whole(value) && value.span.end - value.span.start == 3 {
                return Err(
                    mistake!("syntax", "A number has no commas in it"; "For two numbers, put a space after the comma.")
                        .correct(gap, ""),
                );
            }
            if !after_comma && matches!(value.kind, ExprKind::Everything) {
                return Err(mistake!("syntax", "A statement needs no full stop").correct(value.span, ""));
            }
        }
        if let ([only], Some(on)) = (positional, self.sentence.clause(ClauseKind::On))
            && takes(Kind::Formula)
            && !matches!(only.value.kind, ExprKind::Formula(..))
        {
            return Err(mistake!("not_a_formula", "A formula needs `~` between the outcome and its predictors"; "`on` names a dataset.").correct(Span { end: on.span.start + 2, ..on.span }, "~"));
        }
        let joined = positional
            .iter()
            .filter_map(|argument| argument.value.sides(Operator::And))
            .find(|(left, right)| left.name().and(right.name()).is_some());
        match joined.filter(|_| takes(Kind::Columns)) {
            Some((left, right)) => Err(mistake!("syntax", "Columns are listed without `and`")
                .correct(Span { start: left.span.end, end: right.span.start, ..left.span }, " ")),
            None => Ok(()),
        }
    }

    fn check_clauses(&self) -> Result<()> {
        let name = self.command.name;
        for (at, clause) in self.sentence.clauses.iter().enumerate() {
            let word = clause.kind.word();
            if !self.command.clauses.allow(clause.kind) {
                let has_formula = self.command.arguments.first().is_some_and(|spec| spec.kind == Kind::Formula);
                let advice = if has_formula || self.command.subject == Subject::Data {
                    self.usage()
                } else {
                    format!("It follows the model. Put `{word}` on the command that fits it.")
                };
                fail!(clause.span, "unknown_clause", "`{name}` does not take `{word}`"; "{advice}");
            }
            if self.sentence.clauses[..at].iter().any(|earlier| earlier.kind == clause.kind) {
                let advice = if clause.kind == ClauseKind::Where {
                    "Join the conditions with `and`."
                } else {
                    "Keep one of them."
                };
                fail!(clause.span, "repeated", "`{word}` is given twice"; "{advice}");
            }
        }
        Ok(())
    }

    fn option(&self, name: &str) -> Option<&'static Spec> {
        self.command.options.iter().find(|spec| spec.name.eq_ignore_ascii_case(name))
    }

    fn bind_named(&mut self, name: &'a Name, value: &'a Expr) -> Result<()> {
        let Command { name: verb, options, assignments, .. } = self.command;
        match self.option(&name.text) {
            Some(spec) if self.values_of(spec).is_empty() => self.given.push((spec.name, vec![value])),
            None if assignments.is_some() && !self.assignments.iter().any(|(known, _)| known.text == name.text) => {
                self.assignments.push((name, value))
            }
            None if assignments.is_none() => {
                let names = || options.iter().map(|spec| spec.name);
                let listed = if options.is_empty() {
                    format!("It has none. {}", self.usage())
                } else {
                    format!("Its options are {}.", and_list(names()))
                };
                let advice = foreign::option(&name.text).map_or(listed, String::from);
                return Err(mistake!("unknown_option", "`{verb}` has no option `{}`", name.text).suggest(
                    name.span,
                    &name.text,
                    names(),
                    advice,
                ));
            }
            _ => {
                fail!(name.span, "repeated", "`{}` is given twice", name.text; "Keep one of them. Several values go in a list, as in [1, 2].")
            }
        }
        Ok(())
    }

    fn bind_positional(&mut self, is_bound: &dyn Fn(&str) -> bool) -> Result<()> {
        let (command, positional) = (self.command, self.positional());
        let mut rest = &positional[..];
        if let [first, others @ ..] = rest
            && command.subject != Subject::Data
            && rest.len() > command.arguments.len()
            && first.value.name().is_some()
        {
            (self.subject, rest) = (Some(&first.value), others);
        }
        for spec in command.arguments {
            let taken = rest
                .split_off(..if spec.kind.is_plural() { rest.len() } else { rest.len().min(1) })
                .unwrap_or_default();
            if spec.kind == Kind::Expressions
                && let Some(pair) = taken.windows(2).find(|pair| !pair[1].after_comma)
            {
                return Err(self.stray(&pair[0].value, &pair[1].value, ", ", is_bound));
            }
            self.given.push((spec.name, taken.iter().map(|argument| &argument.value).collect()));
        }
        if let Some(extra) = rest.first().filter(|_| command.assignments.is_some() && self.assignments.is_empty()) {
            let advice = self.usage();
            return Err(mistake!("stray_text", "`{}` needs a name and `=` before it", extra.value; "{advice}")
                .at(extra.value.span));
        }
        if let Some(extra) = rest.first() {
            let before = self
                .sentence
                .expressions()
                .filter(|expr| expr.span.end <= extra.value.span.start)
                .max_by_key(|expr| expr.span.end);
            let joiner = if before.is_some_and(|expr| matches!(expr.kind, ExprKind::Formula(..))) { " + " } else { "" };
            return Err(self.stray(before.unwrap_or(&extra.value), &extra.value, joiner, is_bound));
        }
        let lacking = command
            .arguments
            .iter()
            .chain(command.options)
            .find(|spec| spec.required && self.values_of(spec).is_empty());
        match lacking {
            Some(spec) => Err(command.lacks(spec).at(self.sentence.span)),
            None => Ok(()),
        }
    }

    /// Explains a value that no parameter takes. `joiner` could join it to the one before.
    fn stray(&self, before: &Expr, extra: &Expr, joiner: &str, is_bound: &dyn Fn(&str) -> bool) -> Diagnostic {
        let stray =
            mistake!("stray_text", "`{}` does not know what to do with `{extra}`", self.command.name).at(extra.span);
        let word = extra.name().unwrap_or_default().to_lowercase();
        let owner = self.command.options.iter().find(|spec| spec.words().contains(&word.as_str()));
        let gap = Span { start: before.span.end, end: extra.span.start, ..extra.span };
        if RESERVED_WORDS.contains(&word.as_str()) {
            stray.help("The words of the language are typed in lower case.").correct(extra.span, word)
        } else if let Some(spec) = owner {
            stray.help("An option is written name=value.").correct(extra.span, format!("{}={word}", spec.name))
        } else if let Some(spec) = self.option(&word) {
            stray.help(format!("`{word}` is an option, and takes {}: {word}=…", spec.accepts()))
        } else if let Some(advice) = foreign::option(&word) {
            stray.help(advice)
        } else if matches!(extra.kind, ExprKind::Everything) {
            stray.help("A statement needs no full stop.").correct(gap.to(extra.span), "")
        } else if matches!(extra.kind, ExprKind::Group(_))
            && before.name().is_some_and(|name| !is_bound(name))
            && gap.start < gap.end
        {
            stray.help("A function has no space before its bracket.").correct(gap, "")
        } else if !joiner.is_empty() && gap.start < gap.end {
            stray
                .help(format!("Put `{}` between the two. A name with spaces goes in backticks.", joiner.trim()))
                .correct(gap, joiner)
        } else {
            stray.help(self.usage())
        }
    }
}

impl Command {
    pub(super) fn lacks(&self, spec: &Spec) -> Diagnostic {
        let is_option = self.options.iter().any(|option| option.name == spec.name);
        let what = if is_option { format!("`{}=`", spec.name) } else { spec.accepts() };
        mistake!("missing_argument", "`{}` needs {what}", self.name; "{}. It is written: {}", spec.about, self.shape())
    }
}
