//! The functions of expressions. Each is declared once, in the file of its family.

mod distributions;
mod invocation;
mod mathematical;
mod random;
mod recoding;
mod rows;
mod summaries;
mod text;

use invocation::Invocation;

use super::{Scope, Value, Vector};
use crate::diagnostic::{Result, Span, count, fail, mistake};
use crate::syntax::{Argument, Definition, Name};

/// How deeply the user's functions may call each other.
pub const DEEPEST_CALLS: usize = 100;

pub struct Function {
    pub name: &'static str,
    /// A name ending in `?` is optional, and one ending in `...` takes any number of values.
    pub parameters: &'static [&'static str],
    pub summary: &'static str,
    /// What other tools call it.
    pub synonyms: &'static [&'static str],
    run: fn(&Invocation) -> Result<Vector>,
}

pub static FAMILIES: [(&str, &[Function]); 7] = [
    ("Mathematics", mathematical::ALL),
    ("Rows and values", rows::ALL),
    ("Recoding and scoring", recoding::ALL),
    ("Text and dates", text::ALL),
    ("Summaries of a column", summaries::ALL),
    ("Distributions", distributions::ALL),
    ("Random numbers", random::ALL),
];

pub fn all() -> impl Iterator<Item = &'static Function> {
    FAMILIES.iter().flat_map(|(_, family)| *family)
}

pub fn find(name: &str) -> Option<&'static Function> {
    all().find(|function| function.name.eq_ignore_ascii_case(name))
}

/// Whether an expression is a call of a function that looks at a whole column.
pub fn is_summary(expr: &crate::syntax::Expr) -> bool {
    matches!(&expr.kind, crate::syntax::ExprKind::Call(name, _) if summaries::ALL.iter().any(|function| function.name.eq_ignore_ascii_case(&name.text)))
}

impl Function {
    const fn new(
        name: &'static str,
        parameters: &'static [&'static str],
        summary: &'static str,
        run: fn(&Invocation) -> Result<Vector>,
    ) -> Function {
        Function { name, parameters, summary, synonyms: &[], run }
    }

    const fn elsewhere(self, synonyms: &'static [&'static str]) -> Function {
        Function { synonyms, ..self }
    }

    pub fn usage(&self) -> String {
        let parameters: Vec<String> = self.parameters.iter().map(|parameter| parameter.replace('?', "=")).collect();
        format!("{}({})", self.name, parameters.join(", "))
    }
}

/// Finds what can be found wrong with a call without evaluating it. `own` are the user's functions.
pub fn check<'a>(
    name: &Name,
    arguments: &[Argument],
    span: Span,
    own: impl Iterator<Item = &'a str> + Clone,
) -> Result<()> {
    if own.clone().any(|own| own == name.text) {
        return Ok(());
    }
    if let Some(function) = find(&name.text) {
        return invocation::match_arguments(function, arguments, span).map(drop);
    }
    let unknown = mistake!("unknown_function", "There is no function `{}`", name.text);
    let typed = name.text.to_lowercase();
    Err(match all().find(|function| function.synonyms.contains(&typed.as_str())) {
        Some(ours) => unknown.help(format!("statscript calls it {}.", ours.usage())).correct(name.span, ours.name),
        None if typed == "c" => unknown.help("A list goes in square brackets, as in [1, 2, 3].").at(name.span),
        None => unknown.suggest(
            name.span,
            &name.text,
            all().map(|function| function.name).chain(own),
            "`help functions` lists them all.",
        ),
    })
}

pub(super) fn call(scope: Scope, name: &Name, arguments: &[Argument], span: Span) -> Result<Value> {
    let environment = scope.environment;
    if let Some(function) = find(&name.text) {
        let arguments = invocation::match_arguments(function, arguments, span)?;
        return (function.run)(&Invocation { scope, function, arguments, span }).map(Value::from);
    }
    let own = scope.remembered(|_| match environment.names.get(&name.text) {
        Some(own @ Value::Function(_)) => Ok(own.clone()),
        _ => {
            let own = environment.names_where(|value| matches!(value, Value::Function(_)));
            check(name, arguments, span, own.into_iter()).map(|()| Vector::number(f64::NAN).into())
        }
    })?;
    match own {
        Value::Function(definition) => call_own(scope, &definition, arguments, span),
        other => Ok(other),
    }
}

fn call_own(scope: Scope, definition: &Definition, arguments: &[Argument], span: Span) -> Result<Value> {
    let Definition { name, parameters, body, .. } = definition;
    let parameters: Vec<&str> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
    let usage = || format!("It is written: {}({})", name.text, parameters.join(", "));
    if arguments.len() != parameters.len() {
        fail!(span, "wrong_arguments", "`{}` takes {}, not {}", name.text, count(parameters.len(), "value"), arguments.len(); "{}", usage());
    }
    if scope.depth == DEEPEST_CALLS {
        fail!(span, "too_deep", "Functions have called each other more than {DEEPEST_CALLS} levels deep"; "Give `{}` a case that does not call itself, with `when`.", name.text);
    }
    crate::activity::checkpoint();
    let mut locals: Vec<(&str, Value)> = Vec::new();
    for (argument, &in_order) in arguments.iter().zip(&parameters) {
        let given = argument.name.as_ref().map_or(in_order, |name| &name.text);
        if !parameters.contains(&given) || locals.iter().any(|(taken, _)| *taken == given) {
            fail!(argument.span(), "wrong_arguments", "`{}` cannot take `{given}` here", name.text; "{}", usage());
        }
        locals.push((given, scope.evaluate(&argument.value)?));
    }
    Scope { locals: &locals, depth: scope.depth + 1, ..scope }.evaluate(body)
}
