//! Arithmetic, comparisons and logic. Missing values propagate, and an undefined result is missing.

use std::cmp::Ordering;

use super::evaluate::refuse_doubt;
use super::{Scope, Shape, Vector};
use crate::data::{Cell, Column, Numbers, Values, dates, order_key};
use crate::diagnostic::{At, Result, Span, count, fail, mistake, nearest, some_of};
use crate::parallel;
use crate::report::Note;
use crate::syntax::{Expr, Operator};

/// One side of an operator, with the expression that errors point at.
struct Operand<'a> {
    vector: Vector,
    expr: &'a Expr,
}

fn pairwise(left: &[f64], right: &[f64], length: usize, apply: impl Fn(f64, f64) -> f64 + Sync + Send) -> Vec<f64> {
    match (left, right) {
        (&[a], _) if length != 1 => parallel::tabulate(length, |at| apply(a, right[at])),
        (_, &[b]) => parallel::tabulate(length, |at| apply(left[at], b)),
        _ => parallel::tabulate(length, |at| apply(left[at], right[at])),
    }
}

fn finite(value: f64) -> f64 {
    if value.is_finite() { value } else { f64::NAN }
}

fn holds(operator: Operator, order: Option<Ordering>) -> f64 {
    let Some(order) = order else { return f64::NAN };
    f64::from(match operator {
        Operator::Equal => order.is_eq(),
        Operator::Unequal => order.is_ne(),
        Operator::Less => order.is_lt(),
        Operator::AtMost => order.is_le(),
        Operator::Greater => order.is_gt(),
        _ => order.is_ge(),
    })
}

impl Scope<'_> {
    pub(super) fn negate(self, inner: &Expr) -> Result<Vector> {
        let vector = self.vector(inner)?;
        let numbers = self.numbers_of(&vector, inner)?;
        Ok(Vector::new(Column::numbers(numbers.iter().map(|value| 0.0 - value)), vector.shape))
    }

    pub(super) fn invert(self, inner: &Expr) -> Result<Vector> {
        let vector = self.vector(inner)?;
        let truths = self.truths_of(&vector, inner)?;
        Ok(Vector::new(Column::numbers(truths.iter().map(|value| 1.0 - value)), vector.shape).into_truth())
    }

    pub(super) fn chain(self, first: &Expr, rest: &[(Operator, Expr)]) -> Result<Vector> {
        let mut so_far = self.vector(first)?;
        for (operator, expr) in rest {
            let span = first.span.to(expr.span);
            let (mut left, mut right) =
                (Operand { vector: so_far, expr: first }, Operand { vector: self.vector(expr)?, expr });
            if matches!(operator, Operator::In | Operator::NotIn) {
                so_far = self.membership(*operator, left, right)?;
                continue;
            }
            let (shape, length) = self.align(&mut [&mut left.vector, &mut right.vector], span)?;
            so_far = match operator {
                Operator::And | Operator::Or => {
                    Vector::new(self.logic(*operator, &left, &right, length)?, shape).into_truth()
                }
                _ if operator.is_comparison() => {
                    Vector::new(self.compare(*operator, left, right, length)?, shape).into_truth()
                }
                _ => Vector::new(self.arithmetic(*operator, &left, &right, length, span)?, shape),
            };
        }
        Ok(so_far)
    }

    /// A missing side does not matter when the other settles the answer.
    fn logic(self, operator: Operator, left: &Operand, right: &Operand, length: usize) -> Result<Vec<f64>> {
        let (left, right) = (self.truths_of(&left.vector, left.expr)?, self.truths_of(&right.vector, right.expr)?);
        let decisive = f64::from(operator == Operator::Or);
        Ok(pairwise(&left, &right, length, |a, b| if (a == decisive) | (b == decisive) { decisive } else { a * b }))
    }

    fn arithmetic(
        self,
        operator: Operator,
        left: &Operand,
        right: &Operand,
        length: usize,
        span: Span,
    ) -> Result<Column> {
        let is_date = |side: &Operand| matches!(side.vector.column.values, Values::Date(_));
        let gives_date = match (operator, is_date(left), is_date(right)) {
            (Operator::Add | Operator::Subtract, true, false) | (Operator::Add, false, true) => Some(true),
            (Operator::Subtract, true, true) => Some(false),
            _ => None,
        };
        let numbers = |side: &Operand| match &side.vector.column.values {
            Values::Date(days) if gives_date.is_some() => Ok(days.clone()),
            Values::Text(_) if operator == Operator::Add && side.vector.column.meta().doubt.is_none() => {
                fail!(side.expr.span, "wrong_type", "Text cannot be added"; "To join texts, put them in one: \"{{first}} {{last}}\".")
            }
            _ => self.numbers_of(&side.vector, side.expr),
        };
        let (a, b) = (numbers(left)?, numbers(right)?);
        let result = Numbers::from(match operator {
            Operator::Add => pairwise(&a, &b, length, |a, b| finite(a + b)),
            Operator::Subtract => pairwise(&a, &b, length, |a, b| finite(a - b)),
            Operator::Multiply => pairwise(&a, &b, length, |a, b| finite(a * b)),
            Operator::Divide => pairwise(&a, &b, length, |a, b| finite(a / b)),
            Operator::Remainder => {
                pairwise(&a, &b, length, |a, b| finite(if a % b * b < 0.0 { a % b + b } else { a % b }))
            }
            Operator::Power if b[..] == [2.0] => pairwise(&a, &b, length, |a, _| finite(a * a)),
            Operator::Power => {
                pairwise(&a, &b, length, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { finite(a.powf(b)) })
            }
            _ => {
                let misplaced = mistake!("syntax", "`:` makes an interaction, and only in a formula"; "A range is written with two dots.");
                return Err(misplaced
                    .correct(Span { start: left.expr.span.end, end: right.expr.span.start, ..span }, "..")
                    .at(span));
            }
        });
        self.warn_of_undefined(&result, &[&a, &b], |cells| format!("{} {} {}", cells[0], operator.symbol(), cells[1]));
        Ok(if gives_date == Some(true) { Values::Date(result).into() } else { result.into() })
    }

    /// Warns of results that are missing although their inputs are not. `spell` shows the first.
    pub(super) fn warn_of_undefined(self, result: &Numbers, inputs: &[&Numbers], spell: impl Fn(&[Cell]) -> String) {
        if result.extent().missing == 0 {
            return;
        }
        let at = |input: &Numbers, row: usize| input[row.min(input.len() - 1)];
        let mut undefined = (0..result.len())
            .filter(|&row| result[row].is_nan() && inputs.iter().all(|input| !at(input, row).is_nan()));
        let Some(first) = undefined.next() else { return };
        let example = spell(&inputs.iter().map(|input| Cell::Number(at(input, first))).collect::<Vec<_>>());
        let frame = self.frame.filter(|frame| frame.len() == result.len() && result.len() > 1);
        let place = frame.map_or(String::new(), |frame| format!(" in row {}", frame.row_number(first)));
        let text = match undefined.count() {
            0 => format!("{example}{place} is undefined, so the result is missing."),
            others => {
                format!("{example}{place} is undefined, like {}, so those results are missing.", count(others, "other"))
            }
        };
        self.effects.note(Note::warning("undefined", text));
    }

    /// Reads text as the dates or the labelled codes that it is being compared with.
    fn adapt(self, text: &mut Operand, to: &Operand) -> Result<()> {
        let column = &to.vector.column;
        refuse_doubt(column, &to.expr.to_string())
            .or_else(|doubt| if text.vector.column.as_texts().is_some() { Ok(()) } else { Err(doubt) })
            .at(to.expr.span)?;
        let Some(words) = text.vector.column.as_texts().filter(|_| text.vector.shape != Shape::PerRow) else {
            return Ok(());
        };
        let labels = &column.meta().value_labels;
        let read = |word: &str| {
            if let Values::Date(_) = column.values {
                return dates::parse_iso(word).ok_or_else(
                    || mistake!("bad_value", "\"{word}\" is not a date"; "Write it as year-month-day: \"2025-04-03\"."),
                );
            }
            let codes: Vec<f64> = labels.iter().filter(|(_, label)| label == word).map(|(code, _)| *code).collect();
            match codes[..] {
                [code] => Ok(code),
                [] => {
                    fail!("unknown_level", "`{}` has no value labelled \"{word}\"", to.expr; "Its labels are {}.", some_of(labels.iter().map(|(_, label)| format!("\"{label}\""))))
                }
                _ => {
                    fail!("ambiguous_codes", "In `{}`, \"{word}\" is the label of {}", to.expr, some_of(&codes); "Give a code, or to mean them all, compare text({}).", to.expr)
                }
            }
        };
        match &column.values {
            Values::Text(known) if to.vector.shape == Shape::PerRow && !self.is_replaying() => {
                for word in words.words.iter().filter(|word| !known.words.contains(*word)) {
                    let known = || known.words.iter().map(|known| known.as_str());
                    let advice = match nearest(word, known()) {
                        Some(near) => format!("Did you mean \"{near}\"?"),
                        None => format!("It has {}.", some_of(known().map(|known| format!("\"{known}\"")))),
                    };
                    self.effects.note(Note::warning(
                        "unknown_level",
                        format!("`{}` never has the value \"{word}\". {advice}", to.expr),
                    ));
                }
            }
            Values::Text(_) => {}
            Values::Number(_) if labels.is_empty() => {}
            _ => {
                let codes =
                    words.words.iter().map(|word| read(word)).collect::<Result<Vec<f64>>>().at(text.expr.span)?;
                let codes = words.spread(&codes, f64::NAN).into();
                text.vector.column = if labels.is_empty() { Values::Date(codes) } else { Values::Number(codes) }.into();
            }
        }
        Ok(())
    }

    fn make_comparable(self, left: &mut Operand, right: &mut Operand) -> Result<()> {
        self.adapt(right, left)?;
        self.adapt(left, right)?;
        let (a, b) = (&left.vector.column, &right.vector.column);
        if !a.fits(b) {
            fail!(left.expr.span.to(right.expr.span), "wrong_type", "`{}` is {} and `{}` is {}, so they cannot be compared", left.expr, a.type_name(), right.expr, b.type_name();
                "Text and dates go in quotes, and numbers go without.");
        }
        Ok(())
    }

    fn compare(self, operator: Operator, mut left: Operand, mut right: Operand, length: usize) -> Result<Vec<f64>> {
        if right.expr.name() == Some("missing") && right.vector.shape == Shape::One {
            let test = format!("{}is_missing({})", if operator == Operator::Unequal { "not " } else { "" }, left.expr);
            let never =
                mistake!("bad_value", "Comparing with `missing` gives missing, never true"; "Ask with `is_missing`.");
            return Err(never.correct(left.expr.span.to(right.expr.span), test));
        }
        self.make_comparable(&mut left, &mut right)?;
        Ok(match (&left.vector.column.values, &right.vector.column.values) {
            (Values::Number(a) | Values::Date(a), Values::Number(b) | Values::Date(b)) => {
                let [less, equal, greater] =
                    [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| holds(operator, Some(order)));
                // Arithmetic in place of branches, which a random column would mispredict.
                let pick = move |a: f64, b: f64| {
                    less * f64::from(a < b)
                        + equal * f64::from(a == b)
                        + greater * f64::from(a > b)
                        + (a * 0.0 + b * 0.0)
                };
                pairwise(a, b, length, pick)
            }
            (Values::Text(a), Values::Text(b)) if b.codes.len() == 1 && a.words.len() <= length => {
                let per_word: Vec<f64> =
                    a.words.iter().map(|word| holds(operator, b.get(0).map(|b| word.as_str().cmp(b)))).collect();
                a.spread(&per_word, f64::NAN)
            }
            (Values::Text(a), Values::Text(b)) => parallel::tabulate(length, |row| {
                let [a, b] = [a, b].map(|side| side.get(row.min(side.codes.len() - 1)));
                holds(operator, a.zip(b).map(|(a, b)| a.cmp(b)))
            }),
            _ => vec![f64::NAN; length],
        })
    }

    fn membership(self, operator: Operator, mut left: Operand, mut right: Operand) -> Result<Vector> {
        self.make_comparable(&mut left, &mut right)?;
        let answer = |found: bool| f64::from(found == (operator == Operator::In));
        let truths = match &left.vector.column.values {
            Values::Text(texts) => {
                let listed: foldhash::HashSet<&str> = right
                    .vector
                    .column
                    .as_texts()
                    .iter()
                    .flat_map(|list| (0..list.codes.len()).filter_map(|row| list.get(row)))
                    .collect();
                texts.spread(
                    &texts.words.iter().map(|word| answer(listed.contains(word.as_str()))).collect::<Vec<_>>(),
                    f64::NAN,
                )
            }
            Values::Number(numbers) | Values::Date(numbers) => {
                let key = |cell| {
                    if let Cell::Number(value) | Cell::Date(value) = cell { Some(order_key(value)) } else { None }
                };
                let listed: foldhash::HashSet<u64> = right.vector.column.cells().filter_map(key).collect();
                parallel::tabulate(numbers.len(), |row| {
                    if numbers[row].is_nan() { f64::NAN } else { answer(listed.contains(&order_key(numbers[row]))) }
                })
            }
        };
        Ok(Vector::new(truths, left.vector.shape).into_truth())
    }
}
