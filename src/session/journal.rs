//! Notes the statements that work, for `history`.

use std::path::Path;

use super::check::each_sentence;
use crate::commands;
use crate::diagnostic::Source;
use crate::runtime::{Effect, Entry, Kind, bind};
use crate::syntax::{Expr, ExprKind, Piece, Sentence, Statement};

/// None for a statement that a rerun has no use for.
pub(super) fn entry(statement: &Statement, source: &Source) -> Option<Entry> {
    if let Statement::Command(sentence) = statement
        && commands::find(&sentence.verb.text)?.effect == Effect::Informs
    {
        return None;
    }
    let (span, mut paths, mut computes_path) = (statement.span(), Vec::new(), false);
    each_sentence(std::slice::from_ref(statement), &mut |sentence| {
        for path in paths_in(sentence) {
            let mut letters = source.text[path.span.start..path.span.end].chars();
            let (quote, rest) = (letters.next().map_or(0, char::len_utf8), letters.as_str());
            if !matches!(&path.kind, ExprKind::Text(pieces) if matches!(pieces.first(), Some(Piece::Literal(_)))) {
                computes_path = true;
            } else if Path::new(rest).is_relative() && !rest.starts_with("~/") && path.word() != Some("-") {
                paths.push(path.span.start + quote - span.start);
            }
        }
    });
    paths.sort_unstable();
    Some(Entry { text: source.text[span.start..span.end].into(), folder: source.folder.clone(), paths, computes_path })
}

fn paths_in(sentence: &Sentence) -> Vec<&Expr> {
    let Some(bound) = commands::find(&sentence.verb.text).and_then(|command| bind(command, sentence, &|_| true).ok())
    else {
        return Vec::new();
    };
    let specs = bound.command.arguments.iter().chain(bound.command.options).filter(|spec| spec.kind == Kind::Path);
    specs.flat_map(|spec| bound.values_of(spec)).copied().collect()
}
