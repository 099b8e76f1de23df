//! Builds expression trees from pest's pairs.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::{Argument, DEEPEST_NESTING, Expr, ExprKind, Name, Operator, Piece, Rule};
use crate::diagnostic::{Diagnostic, Result, SourceId, Span, fail, mistake};

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// From the loosest to the tightest. `..` is placed by [`precedence`].
const LEVELS: [&[(Rule, Operator)]; 8] = [
    &[(Rule::or, Operator::Or)],
    &[(Rule::and, Operator::And)],
    &[
        (Rule::equal, Operator::Equal),
        (Rule::unequal, Operator::Unequal),
        (Rule::less, Operator::Less),
        (Rule::at_most, Operator::AtMost),
        (Rule::greater, Operator::Greater),
        (Rule::at_least, Operator::AtLeast),
        (Rule::within, Operator::In),
        (Rule::outside, Operator::NotIn),
    ],
    &[(Rule::add, Operator::Add), (Rule::subtract, Operator::Subtract)],
    &[(Rule::multiply, Operator::Multiply), (Rule::divide, Operator::Divide), (Rule::remainder, Operator::Remainder)],
    &[(Rule::cross, Operator::Cross)],
    &[(Rule::power, Operator::Power)],
    &[(Rule::range, Operator::Range)],
];

/// In a formula `..` joins two columns, and binds tightest. Elsewhere `1..n + 1` ends at n + 1.
fn precedence(in_formula: bool) -> PrattParser<Rule> {
    let [or, and, comparison, sum, product, cross, power, range] = LEVELS.map(|level| {
        let side = if level[0].1 == Operator::Power { Assoc::Right } else { Assoc::Left };
        level[1..].iter().fold(Op::infix(level[0].0, side), |all, (rule, _)| all | Op::infix(*rule, side))
    });
    let signs = Op::prefix(Rule::negate) | Op::prefix(Rule::affirm);
    let mut levels = vec![or, and, Op::prefix(Rule::not), comparison, sum, product, cross, signs, power];
    levels.insert(if in_formula { levels.len() } else { 4 }, range);
    levels.push(Op::postfix(Rule::index) | Op::postfix(Rule::field));
    levels.into_iter().fold(PrattParser::new(), PrattParser::op)
}

static ORDINARY: LazyLock<PrattParser<Rule>> = LazyLock::new(|| precedence(false));
static IN_FORMULA: LazyLock<PrattParser<Rule>> = LazyLock::new(|| precedence(true));

fn level_of(operator: Operator) -> Option<usize> {
    LEVELS.iter().position(|level| level.iter().any(|(_, known)| *known == operator))
}

pub(super) fn too_deep() -> Diagnostic {
    mistake!("too_deep", "This is nested more than {DEEPEST_NESTING} levels deep"; "Work it out in steps, with `let` or `compute`.")
}

/// Turns the pairs of one statement into trees.
#[derive(Clone, Copy)]
pub(super) struct Builder {
    source: SourceId,
    /// Where the statement starts in its source.
    offset: usize,
    depth: usize,
    in_formula: bool,
}

impl Builder {
    pub fn new(source: SourceId, offset: usize) -> Self {
        Self { source, offset, depth: 0, in_formula: false }
    }

    pub fn span(self, pair: &Pair) -> Span {
        let span = pair.as_span();
        Span { source: self.source, start: self.offset + span.start(), end: self.offset + span.end() }
    }

    pub fn name(self, pair: &Pair) -> Name {
        let text = pair.as_str();
        let unquoted = text.strip_prefix('`').and_then(|text| text.strip_suffix('`'));
        Name { text: unquoted.map_or_else(|| text.into(), |text| text.replace("``", "`")), span: self.span(pair) }
    }

    /// Builds whichever kind of expression `pair` is.
    pub fn expression(self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::expression | Rule::enclosed => return self.operations(pair),
            Rule::formula => return self.formula(pair),
            Rule::number => match pair.as_str().replace(['−', '–'], "-").parse::<f64>() {
                Ok(value) if value.is_finite() => ExprKind::Number(value),
                _ => fail!(span, "syntax", "This number is too large"; "Numbers go up to about 1e308."),
            },
            Rule::text => ExprKind::Text(self.pieces(pair)?),
            Rule::group => ExprKind::Group(Box::new(self.inside(pair)?)),
            Rule::list => ExprKind::List(pair.into_inner().map(|item| self.list_item(item)).collect::<Result<_>>()?),
            Rule::name => ExprKind::Name(self.name(&pair).text),
            Rule::reference => self.reference(pair)?,
            Rule::reserved_word => ExprKind::Reserved(pair.as_str().into()),
            _ => ExprKind::Everything,
        };
        Ok(Expr { kind, span })
    }

    /// The last part of `pair`, as an expression.
    pub fn inside(self, pair: Pair) -> Result<Expr> {
        self.expression(pair.into_inner().next_back().expect("the grammar gives it a part"))
    }

    /// A `name=value` or a bare value.
    pub fn argument(self, pair: Pair, after_comma: bool) -> Result<Argument> {
        let first = pair.clone().into_inner().next();
        let name = first.filter(|first| first.as_rule() == Rule::name).map(|name| self.name(&name));
        Ok(Argument { name, value: self.inside(pair)?, after_comma })
    }

    fn reference(self, pair: Pair) -> Result<ExprKind> {
        let mut parts = pair.into_inner();
        let name = self.name(&parts.next().expect("a reference starts with a name"));
        let Some(arguments) = parts.next() else { return Ok(ExprKind::Name(name.text)) };
        let ordinary = Builder { in_formula: false, ..self };
        let arguments = arguments.into_inner().map(|argument| ordinary.argument(argument, true));
        Ok(ExprKind::Call(name, arguments.collect::<Result<_>>()?))
    }

    fn formula(self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let first = self.expression(parts.next().expect("a formula starts with an expression"))?;
        let blocks = parts.map(|block| Builder { in_formula: true, ..self }.expression(block));
        let blocks = blocks.collect::<Result<Vec<_>>>()?;
        Ok(if blocks.is_empty() { first } else { Expr { kind: ExprKind::Formula(Box::new(first), blocks), span } })
    }

    fn pieces(self, text: Pair) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for part in text.into_inner() {
            let literal = match part.as_rule() {
                Rule::slot => {
                    pieces.push(Piece::Slot(self.inside(part)?));
                    continue;
                }
                Rule::doubled_brace | Rule::doubled_double | Rule::doubled_single => &part.as_str()[1..],
                _ => part.as_str(),
            };
            match pieces.last_mut() {
                Some(Piece::Literal(text)) => text.push_str(literal),
                _ => pieces.push(Piece::Literal(literal.into())),
            }
        }
        Ok(pieces)
    }

    /// Refuses `[99 -9]`, which is far more often two items than a subtraction.
    fn list_item(self, item: Pair) -> Result<Expr> {
        for sign in item.clone().into_inner().filter(|part| matches!(part.as_rule(), Rule::add | Rule::subtract)) {
            let (text, at) = (sign.get_input(), sign.as_span());
            if text[..at.start()].ends_with(char::is_whitespace) && !text[at.end()..].starts_with(char::is_whitespace) {
                let span = self.span(&sign);
                let gap = Span { start: self.offset + text[..at.start()].trim_end().len(), end: span.start, ..span };
                let missing = mistake!("syntax", "The items of a list need commas between them";
                    "Add a comma, or for arithmetic put a space on both sides of the sign.");
                return Err(missing.at(span).correct(gap, ", "));
            }
        }
        self.expression(item)
    }

    fn operations(self, pair: Pair) -> Result<Expr> {
        let inner = Builder { depth: self.depth + 1 + deepest_run(&pair), ..self };
        if inner.depth > DEEPEST_NESTING {
            return Err(too_deep().at(self.span(&pair)));
        }
        let pratt = if self.in_formula { &IN_FORMULA } else { &ORDINARY };
        pratt
            .map_primary(|primary| inner.expression(primary))
            .map_prefix(|operator, operand| {
                let operand = operand?;
                let span = self.span(&operator).to(operand.span);
                let kind = match operator.as_rule() {
                    Rule::negate => ExprKind::Negate(Box::new(operand)),
                    Rule::not => ExprKind::Not(Box::new(operand)),
                    _ => operand.kind,
                };
                Ok(Expr { kind, span })
            })
            .map_postfix(|base, suffix| {
                let (base, rule) = (base?, suffix.as_rule());
                let span = base.span.to(self.span(&suffix));
                let part = suffix.into_inner().next().expect("an index or a field has one part");
                let kind = match rule {
                    Rule::field => ExprKind::Field(Box::new(base), self.name(&part)),
                    _ => ExprKind::Index(
                        Box::new(base),
                        Box::new(Builder { in_formula: false, ..inner }.expression(part)?),
                    ),
                };
                Ok(Expr { kind, span })
            })
            .map_infix(|left, operator, right| {
                let known = LEVELS.iter().copied().flatten().find(|(rule, _)| *rule == operator.as_rule());
                join(left?, known.expect("every infix rule has a level").1, right?)
            })
            .parse(pair.into_inner())
    }
}

/// How deeply the operators of one flat expression can nest: prefixes, powers and suffixes each
/// add a level, until a looser operator closes them.
fn deepest_run(pair: &Pair) -> usize {
    let mut run = 0;
    let lengths = pair.clone().into_inner().map(|part| {
        match part.as_rule() {
            Rule::negate | Rule::affirm | Rule::not | Rule::power | Rule::index | Rule::field => run += 1,
            Rule::add | Rule::subtract | Rule::multiply | Rule::divide | Rule::and | Rule::or => run = 0,
            _ => {}
        }
        run
    });
    let longest = lengths.max().unwrap_or(0);
    // `not` is looser than arithmetic, so only `and` and `or` close it.
    let parts: Vec<Rule> = pair.clone().into_inner().map(|part| part.as_rule()).collect();
    let clauses = parts.split(|rule| matches!(rule, Rule::and | Rule::or));
    longest.max(clauses.map(|clause| clause.iter().filter(|rule| **rule == Rule::not).count()).max().unwrap_or(0))
}

fn join(mut left: Expr, operator: Operator, right: Expr) -> Result<Expr> {
    let span = left.span.to(right.span);
    if let ExprKind::Chain(_, rest) = &mut left.kind
        && level_of(rest[0].0) == level_of(operator)
    {
        if operator.is_comparison() {
            let middle = &rest[0].1;
            let chained = mistake!("syntax", "Two comparisons cannot share their middle"; "Join them with `and`.");
            return Err(chained.at(span).correct(middle.span, format!("{middle} and {middle}")));
        }
        rest.push((operator, right));
        return Ok(Expr { span, ..left });
    }
    Ok(Expr { kind: ExprKind::Chain(Box::new(left), vec![(operator, right)]), span })
}
