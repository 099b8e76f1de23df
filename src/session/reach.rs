//! Works out which columns a script can reach, so that `load` need not parse the others.

use std::collections::HashSet;

use super::check::{each_statement, expressions};
use crate::commands;
use crate::runtime::{Kind, Reach};
use crate::syntax::{ExprKind, Operator, Sentence, Statement};

/// Errs on the side of reading: any doubt makes every column reachable.
pub(super) fn of(statements: &[Statement]) -> Reach {
    let (mut names, mut everything) = (HashSet::new(), false);
    let mut add = |name: &str| {
        // In `d.Sepal.Length` any tail may be the column.
        let tails = std::iter::once(0).chain(name.match_indices('.').map(|(at, _)| at + 1));
        names.extend(tails.map(|at| name[at..].to_lowercase()));
    };
    each_statement(statements, &mut |statement| {
        if let Statement::Command(sentence) = statement {
            everything |= reads_unnamed(sentence);
            sentence.arguments.iter().filter_map(|argument| argument.name.as_ref()).for_each(|name| add(&name.text));
        }
        for expr in expressions(statement) {
            expr.walk(&mut |part| match &part.kind {
                ExprKind::Field(_, field) => add(&field.text),
                ExprKind::Everything => everything = true,
                _ => {
                    everything |= part
                        .sides(Operator::Range)
                        .is_some_and(|(first, last)| first.name().and(last.name()).is_some());
                    part.word().into_iter().for_each(&mut add);
                }
            });
        }
    });
    if everything { Reach::Everything } else { Reach::Named(names) }
}

fn reads_unnamed(sentence: &Sentence) -> bool {
    let Some(command) = commands::find(&sentence.verb.text).filter(|command| command.reads_only_named) else {
        return true;
    };
    let mut positional = sentence.arguments.iter().filter(|argument| argument.name.is_none());
    match command.arguments.first().map(|spec| spec.kind) {
        Some(Kind::Columns) => positional.next().is_none(),
        // A bare name may be a whole dataset.
        Some(Kind::Expressions) => positional.any(|argument| {
            matches!(argument.value.kind, ExprKind::Group(_))
                || argument.value.name().is_some_and(|name| !name.contains('.'))
        }),
        _ => false,
    }
}
