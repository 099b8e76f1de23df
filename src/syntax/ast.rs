//! The syntax tree.

use std::sync::Arc;

use crate::diagnostic::Span;

#[derive(Debug, Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum Statement {
    Command(Sentence),
    For {
        variable: Name,
        items: Expr,
        body: Vec<Statement>,
        span: Span,
    },
    /// Each branch has its condition, except for a final `else`.
    If(Vec<(Option<Expr>, Vec<Statement>)>, Span),
    Function(Arc<Definition>),
}

#[derive(Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Expr,
    pub span: Span,
}

impl Statement {
    /// All of its text, as far as any `end`.
    pub fn span(&self) -> Span {
        match self {
            Statement::Command(sentence) => sentence.whole,
            Statement::For { span, .. } | Statement::If(_, span) => *span,
            Statement::Function(definition) => definition.span,
        }
    }
}

/// `verb arguments clauses options`, before anything is known about the verb.
#[derive(Debug, Clone)]
pub struct Sentence {
    pub verb: Name,
    pub quietly: bool,
    pub arguments: Vec<Argument>,
    pub clauses: Vec<Clause>,
    /// The rows that follow `data`.
    pub table: Option<(String, Span)>,
    /// Without its table, and with it.
    pub span: Span,
    pub whole: Span,
}

#[derive(Debug, Clone)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
    pub after_comma: bool,
}

impl Argument {
    pub fn span(&self) -> Span {
        self.name.as_ref().map_or(self.value.span, |name| name.span.to(self.value.span))
    }
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub kind: ClauseKind,
    /// One expression, or for `by` several. The name after `as` is an expression too.
    pub values: Vec<Expr>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ClauseKind {
    On,
    Where,
    By,
    As,
}

impl ClauseKind {
    pub const ALL: [ClauseKind; 4] = [ClauseKind::On, ClauseKind::Where, ClauseKind::By, ClauseKind::As];

    pub fn word(self) -> &'static str {
        match self {
            ClauseKind::On => "on",
            ClauseKind::Where => "where",
            ClauseKind::By => "by",
            ClauseKind::As => "as",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum ExprKind {
    Number(f64),
    Text(Vec<Piece>),
    /// It may hold dots, which only the environment can tell from fields.
    Name(String),
    /// A reserved word that ends a line.
    Reserved(String),
    /// `.`
    Everything,
    List(Vec<Expr>),
    Group(Box<Expr>),
    Call(Name, Vec<Argument>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, applied from the left. A sum of 2,000 terms stays shallow.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Index(Box<Expr>, Box<Expr>),
    Field(Box<Expr>, Name),
    /// The outcome, and the blocks that `then` separates.
    Formula(Box<Expr>, Vec<Expr>),
}

#[derive(Debug, Clone)]
pub enum Piece {
    Literal(String),
    Slot(Expr),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Cross,
    Power,
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        use Operator::*;
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast | In | NotIn)
    }
}

impl Expr {
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// A name, or text without slots: the two ways to type a choice.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(word) | ExprKind::Reserved(word) => Some(word),
            ExprKind::Text(pieces) => match &pieces[..] {
                [Piece::Literal(word)] => Some(word),
                _ => None,
            },
            _ => None,
        }
    }

    /// The items of a list, or else this one expression.
    pub fn items(&self) -> &[Expr] {
        if let ExprKind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// A number as typed, with its sign.
    pub fn literal_number(&self) -> Option<f64> {
        match &self.kind {
            ExprKind::Number(value) => Some(*value),
            ExprKind::Negate(inner) => inner.literal_number().map(|value| -value),
            _ => None,
        }
    }

    /// The two sides, if this is one use of `operator`.
    pub fn sides(&self, operator: Operator) -> Option<(&Expr, &Expr)> {
        match &self.kind {
            ExprKind::Chain(left, rest) if rest.len() == 1 && rest[0].0 == operator => Some((left, &rest[0].1)),
            _ => None,
        }
    }

    /// Calls `visit` on this expression and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::Reserved(_) | ExprKind::Everything => {}
            ExprKind::Text(pieces) => {
                for piece in pieces {
                    if let Piece::Slot(slot) = piece {
                        slot.walk(visit);
                    }
                }
            }
            ExprKind::List(items) => items.iter().for_each(|item| item.walk(visit)),
            ExprKind::Group(inner) | ExprKind::Negate(inner) | ExprKind::Not(inner) | ExprKind::Field(inner, _) => {
                inner.walk(visit);
            }
            ExprKind::Call(_, arguments) => arguments.iter().for_each(|argument| argument.value.walk(visit)),
            ExprKind::Chain(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, operand)| operand.walk(visit));
            }
            ExprKind::Index(base, index) => [base, index].into_iter().for_each(|part| part.walk(visit)),
            ExprKind::Formula(outcome, blocks) => {
                outcome.walk(visit);
                blocks.iter().for_each(|block| block.walk(visit));
            }
        }
    }
}

impl Sentence {
    pub fn lacks_table(&self) -> bool {
        self.verb.text.eq_ignore_ascii_case("data") && self.table.is_none()
    }

    pub fn clause(&self, kind: ClauseKind) -> Option<&Clause> {
        self.clauses.iter().find(|clause| clause.kind == kind)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let in_clauses = self.clauses.iter().flat_map(|clause| &clause.values);
        self.arguments.iter().map(|argument| &argument.value).chain(in_clauses)
    }
}
