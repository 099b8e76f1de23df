//! Works out which columns a script can reach, so that `load` need not parse the others, and
//! those that it has finished with need not be kept.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::check::{each_statement, expressions};
use crate::commands;
use crate::runtime::{Effect, Environment, Kind, Reach, Topic, Value};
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

/// For each statement, the names that the script has finished with once it has run. Only a statement
/// that shapes data is ever finished with a name: a model, for one, goes on using its columns.
pub(super) fn spent(statements: &[Statement]) -> Vec<HashSet<String>> {
    let mut last_uses: HashMap<String, usize> = HashMap::new();
    for (at, statement) in statements.iter().enumerate() {
        let Reach::Named(names) = of(std::slice::from_ref(statement)) else { return Vec::new() };
        let shapes_data = matches!(statement, Statement::Command(sentence)
            if commands::find(&sentence.verb.text).is_some_and(|command| command.topic == Topic::Data && command.effect == Effect::Shapes));
        for name in names {
            let last = last_uses.entry(name).or_default();
            *last = if shapes_data { at.max(*last) } else { usize::MAX };
        }
    }
    let mut spent = vec![HashSet::new(); statements.len()];
    last_uses.into_iter().filter(|(_, at)| *at < usize::MAX).for_each(|(name, at)| _ = spent[at].insert(name));
    spent
}

/// Makes large columns with these names unread ones.
pub(super) fn release(environment: &mut Environment, names: &HashSet<String>) {
    for value in environment.names.values_mut() {
        let Value::Data(data) = value else { continue };
        if data.len() > crate::parallel::LIGHT_ROWS {
            let data = Arc::make_mut(data);
            data.unread.extend(
                data.columns.extract_if(.., |name, _| names.contains(&name.to_lowercase())).map(|(name, _)| name),
            );
        }
    }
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
