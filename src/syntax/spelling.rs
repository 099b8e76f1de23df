//! Syntax trees back to text, in one standard spelling, for labels and suggestions.

use pest::Parser;

use super::{Expr, ExprKind, Grammar, Operator, Piece, Rule};
use crate::data::readable;

/// A name as it must be typed: in backticks if it is not one plain word.
pub fn spell_name(name: &str) -> String {
    let whole = Grammar::parse(Rule::name, name).is_ok_and(|parsed| parsed.as_str() == name);
    if whole && !name.starts_with('`') { name.into() } else { format!("`{}`", name.replace('`', "``")) }
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Or => "or",
            Operator::And => "and",
            Operator::Equal => "==",
            Operator::Unequal => "!=",
            Operator::Less => "<",
            Operator::AtMost => "<=",
            Operator::Greater => ">",
            Operator::AtLeast => ">=",
            Operator::In => "in",
            Operator::NotIn => "not in",
            Operator::Range => "..",
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::Cross => ":",
            Operator::Power => "^",
        }
    }
}

impl Expr {
    /// The expression with each name written by `name`.
    pub fn spell(&self, name: &dyn Fn(&str) -> String) -> String {
        let all = |items: &[Expr], between| items.iter().map(|item| item.spell(name)).collect::<Vec<_>>().join(between);
        match &self.kind {
            ExprKind::Number(value) => readable(*value, 15),
            ExprKind::Text(pieces) => {
                let piece = |piece: &Piece| match piece {
                    Piece::Literal(text) => text.replace('"', "\"\""),
                    Piece::Slot(slot) => format!("{{{}}}", slot.spell(name)),
                };
                format!("\"{}\"", pieces.iter().map(piece).collect::<String>())
            }
            ExprKind::Name(text) => name(text),
            ExprKind::Reserved(word) => word.clone(),
            ExprKind::Everything => ".".into(),
            ExprKind::List(items) => format!("[{}]", all(items, ", ")),
            ExprKind::Group(inner) => format!("({})", inner.spell(name)),
            ExprKind::Call(function, arguments) => {
                let spelt = arguments.iter().map(|argument| match &argument.name {
                    Some(option) => format!("{}={}", option.text, argument.value.spell(name)),
                    None => argument.value.spell(name),
                });
                format!("{}({})", function.text, spelt.collect::<Vec<_>>().join(", "))
            }
            ExprKind::Negate(inner) => format!("-{}", inner.spell(name)),
            ExprKind::Not(inner) => format!("not {}", inner.spell(name)),
            ExprKind::Chain(first, rest) => rest.iter().fold(first.spell(name), |text, (operator, operand)| {
                let gap =
                    if matches!(operator, Operator::Power | Operator::Cross | Operator::Range) { "" } else { " " };
                text + gap + operator.symbol() + gap + &operand.spell(name)
            }),
            ExprKind::Index(base, index) => format!("{}[{}]", base.spell(name), index.spell(name)),
            ExprKind::Field(base, field) => format!("{}.{}", base.spell(name), name(&field.text)),
            ExprKind::Formula(outcome, blocks) => format!("{} ~ {}", outcome.spell(name), all(blocks, " then ")),
        }
    }
}

/// Text that can be typed in again.
impl std::fmt::Display for Expr {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.spell(&spell_name))
    }
}
