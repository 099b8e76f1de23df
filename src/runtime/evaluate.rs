//! Evaluates expressions over whole columns.

use super::{Scope, Shape, Value, Vector, fields, functions};
use crate::data::{Cell, Column, Numbers, Rows, Values, readable};
use crate::diagnostic::{At, Diagnostic, Result, Span, count, fail, mistake, some_of, thousands};
use crate::report::Note;
use crate::syntax::{Expr, ExprKind, Operator, Piece};

/// The most values that a range may have.
const LONGEST_RANGE: usize = 100_000_000;
/// The most bytes in text that is put together.
const LONGEST_TEXT: usize = 1_000_000;

impl Scope<'_> {
    pub fn evaluate(self, expr: &Expr) -> Result<Value> {
        self.evaluate_for_row(expr, None)
    }

    fn evaluate_for_row(self, expr: &Expr, row: Option<&str>) -> Result<Value> {
        let span = expr.span;
        let vector = match &expr.kind {
            ExprKind::Number(value) => Vector::number(*value),
            ExprKind::Text(pieces) => self.interpolate(pieces)?,
            ExprKind::Name(name) => match self.resolve(name, span, row)? {
                Value::Column(column) => self.read_column(&column, span)?,
                other => return Ok(other),
            },
            ExprKind::List(items) => self.list(items, span)?,
            ExprKind::Group(inner) => return self.evaluate_for_row(inner, row),
            ExprKind::Call(name, arguments) => return functions::call(self, name, arguments, span).at(span),
            ExprKind::Negate(inner) => self.negate(inner)?,
            ExprKind::Not(inner) => self.invert(inner)?,
            ExprKind::Chain(first, rest) if rest[0].0 == Operator::Range => self.range(first, rest, span)?,
            ExprKind::Chain(first, rest) => self.chain(first, rest)?,
            ExprKind::Index(base, picks) => self.index(base, picks)?,
            ExprKind::Field(base, key) => {
                return fields::field(&self.evaluate(base)?, &base.to_string(), &key.text, key.span, row);
            }
            ExprKind::Reserved(word) => fail!(span, "syntax", "`{word}` needs something after it";
                "`help clauses` shows how. A column of that name goes in backticks: `{word}`."),
            ExprKind::Everything => fail!(span, "syntax", "A lone `.` means all other columns, and only in a formula";
                "Remove it. A missing value is written `missing`, and a statement needs no full stop."),
            ExprKind::Formula(..) => fail!(span, "syntax", "A formula with `~` cannot be used here";
                "List the columns with spaces between them, or fit the formula with `regress`."),
        };
        Ok(vector.into())
    }

    fn read_column(self, name: &str, span: Span) -> Result<Vector> {
        let frame = self.frame().at(span)?;
        // A model's inputs may come in another letter case in new data.
        let column = frame.column(name).or_else(|| frame.column(frame.data.names_like(name).first()?));
        column.map(|column| Vector::new(column, Shape::PerRow)).ok_or_else(|| self.unknown_name(name, span))
    }

    pub fn vector(self, expr: &Expr) -> Result<Vector> {
        Self::as_vector(self.evaluate(expr)?, expr)
    }

    fn as_vector(value: Value, expr: &Expr) -> Result<Vector> {
        let part = match &value {
            Value::Vector(vector) => return Ok(vector.clone()),
            Value::Unknown => return Ok(Vector::number(f64::NAN)),
            Value::Data(data) => data.names().next().map(|name| format!(".{}", crate::syntax::spell_name(name))),
            Value::Result(result) => {
                result.tables().iter().find_map(|(_, table)| table.names().last()).map(|name| format!(".{name}"))
            }
            _ => Some("(1)".into()),
        };
        fail!(expr.span, "wrong_type", "`{expr}` is {}, but a value or a column is needed here", value.description();
            "Name a part of it, such as {expr}{}.", part.unwrap_or_default())
    }

    /// The numbers of `vector`, which is the value of `expr`.
    pub fn numbers_of(self, vector: &Vector, expr: &Expr) -> Result<Numbers> {
        numbers_in(&vector.column, &expr.to_string()).at(expr.span)
    }

    /// One number that is not missing.
    pub fn number(self, expr: &Expr) -> Result<f64> {
        let vector = self.vector(expr)?;
        match self.numbers_of(&vector, expr)?[..] {
            [value] if value.is_nan() => {
                fail!(expr.span, "bad_value", "`{expr}` is missing, but a number is needed here"; "Give a number.")
            }
            [value] => Ok(value),
            ref values => {
                fail!(expr.span, "bad_value", "`{expr}` has {}, but one is needed here", count(values.len(), "value");
                "Pick one, as in {expr}[1], or summarise them, as in mean({expr}).")
            }
        }
    }

    pub fn text(self, expr: &Expr) -> Result<String> {
        let unquoted = || {
            mistake!("wrong_type", "Text is needed here, and text goes in quotes").correct(
                expr.span,
                format!("\"{}\"", expr.spell(&str::to_string).replace(" / ", "/").replace(" - ", "-")),
            )
        };
        match self.vector(expr) {
            Ok(vector) => match vector.single() {
                Some(Cell::Text(text)) => Ok(text.into()),
                _ => Err(unquoted()),
            },
            Err(mistake)
                if ["unknown_name", "unknown_column", "unknown_field"].contains(&mistake.code)
                    && !matches!(expr.kind, ExprKind::Text(_)) =>
            {
                Err(unquoted())
            }
            Err(mistake) => Err(mistake),
        }
    }

    /// The 1, 0 or NaN of a condition.
    pub fn truths_of(self, vector: &Vector, expr: &Expr) -> Result<Numbers> {
        let is_flag = |numbers: &&Numbers| {
            vector.is_truth || numbers.iter().all(|&value| value == 0.0 || value == 1.0 || value.is_nan())
        };
        vector.column.as_numbers().filter(is_flag).cloned().ok_or_else(|| {
            let example = vector.column.cells().find(|cell| *cell != Cell::Missing).map_or("1".into(), Cell::quoted);
            match vector.shape {
                Shape::One => mistake!("not_a_condition", "`{expr}` is not a condition"; "Each side of `and` and `or` is a whole comparison. For several values, write x in [1, 2]."),
                _ => mistake!("not_a_condition", "`{expr}` is not a condition"; "Compare it with something, as in {expr} == {example}."),
            }
            .at(expr.span)
        })
    }

    /// The rows of the frame that meet a condition.
    pub fn rows_where(self, condition: &Expr) -> Result<Rows> {
        let vector = self.vector(condition)?;
        let truths = Vector { column: self.truths_of(&vector, condition)?.into(), ..vector };
        let truths = numbers_in(&self.for_each_row(&truths, condition)?, "")?;
        let unknown = truths.extent().missing;
        if unknown > 0 {
            let text = format!(
                "Left out {} where `{condition}` cannot be told, because a value is missing.",
                count(unknown, "row")
            );
            self.effects.note(Note::new("rows_dropped", text));
        }
        let truths = &truths[..];
        Ok(Rows::matching(truths.len(), |row| truths[row] == 1.0))
    }

    /// A value for each row of the frame.
    pub fn for_each_row(self, vector: &Vector, expr: &Expr) -> Result<Column> {
        let frame = self.frame().at(expr.span)?;
        match (vector.shape, self.groups) {
            (Shape::PerGroup, Some(groups)) => Ok(vector.column.gather(&groups.ids)),
            _ if vector.shape == Shape::One || vector.column.len() == frame.len() => Ok(vector.stretched(frame.len())),
            _ => {
                fail!(expr.span, "wrong_length", "`{expr}` has {}, but there are {}", count(vector.column.len(), "value"), count(frame.len(), "row");
                "Give one value, or one for each row.")
            }
        }
    }

    /// Brings vectors to one shape and length, except that single values stay single.
    pub fn align(self, vectors: &mut [&mut Vector], span: Span) -> Result<(Shape, usize)> {
        let shape = vectors.iter().map(|vector| vector.shape).max().unwrap_or(Shape::One);
        let mut length = None;
        for vector in vectors.iter_mut().filter(|vector| vector.shape != Shape::One) {
            if let Some(groups) = self.groups.filter(|_| vector.shape == Shape::PerGroup && shape != Shape::PerGroup) {
                (vector.column, vector.shape) = (vector.column.gather(&groups.ids), shape);
            }
            let (own, known) = (vector.column.len(), *length.get_or_insert(vector.column.len()));
            if own != known {
                fail!(span, "wrong_length", "{} cannot be paired with {}", count(known, "value"), thousands(own);
                    "Both sides need the same length, or one a single value. To match any of several values, write x in [1, 2].");
            }
        }
        Ok((shape, length.unwrap_or(1)))
    }

    fn interpolate(self, pieces: &[Piece]) -> Result<Vector> {
        let mut parts = Vec::with_capacity(pieces.len());
        for piece in pieces {
            parts.push(match piece {
                Piece::Literal(text) => Vector::text(text),
                Piece::Slot(slot) => match slot.name().and_then(|name| self.environment.names.get(name)) {
                    Some(Value::Column(column)) => Vector::text(column),
                    _ => self.vector(slot)?,
                },
            });
        }
        let span = pieces.iter().find_map(|piece| if let Piece::Slot(slot) = piece { Some(slot.span) } else { None });
        let (shape, length) = self.align(&mut parts.iter_mut().collect::<Vec<_>>(), span.unwrap_or_default())?;
        let spell = |part: &Vector, row: usize| match part.column.shown(row.min(part.column.len() - 1)) {
            Cell::Number(value) if part.is_truth => Some((value != 0.0).to_string()),
            Cell::Number(value) => Some(readable(value, self.environment.settings.digits + 4)),
            Cell::Missing if shape != Shape::One => None,
            other => Some(other.to_string()),
        };
        let longest = |part: &Vector| {
            part.column.as_texts().iter().flat_map(|texts| texts.words.iter()).map(|word| word.len()).max()
        };
        if span.is_some() && parts.iter().filter_map(longest).sum::<usize>() > LONGEST_TEXT {
            fail!("too_large", "Text can be at most {} bytes long", thousands(LONGEST_TEXT); "Check for a loop that keeps adding text to itself.");
        }
        let texts = (0..length).map(|row| parts.iter().map(|part| spell(part, row)).collect::<Option<String>>());
        Ok(Vector::new(texts.collect::<crate::data::Texts>(), shape))
    }

    fn list(self, items: &[Expr], span: Span) -> Result<Vector> {
        let mut list = Vector::new(Vec::new(), Shape::List).into_truth();
        for item in items {
            let vector = self.vector(item)?;
            if !list.column.fits(&vector.column) {
                fail!(span, "wrong_type", "This list mixes {} with {}", list.column.type_name(), vector.column.type_name(); "Give values of one kind, with any text in quotes.");
            }
            list.is_truth &= vector.is_truth;
            list.column.extend(&vector.column);
        }
        Ok(list)
    }

    fn range(self, first: &Expr, rest: &[(Operator, Expr)], span: Span) -> Result<Vector> {
        let [(_, last)] = rest else {
            fail!(span, "syntax", "A range has two ends"; "For example: 1..10. For steps of 5, write 5 * (1..10).")
        };
        if [first, last].iter().all(|end| end.name().is_some_and(|name| self.column_name(name, end.span).is_ok())) {
            fail!(span, "wrong_type", "`{first}..{last}` is several columns, but one value is needed here"; "To combine them in each row, write row_mean({first}..{last}).");
        }
        let (from, to) = (self.number(first)?, self.number(last)?);
        if to - from >= LONGEST_RANGE as f64 {
            fail!(span, "too_large", "A range can have at most {} values", thousands(LONGEST_RANGE); "Use a shorter one.");
        }
        if to < from {
            self.effects.note(Note::warning(
                "empty_range",
                format!("{first}..{last} is empty, because a range only counts up."),
            ));
        }
        let steps = ((to - from + 1e-9).floor() + 1.0) as usize;
        Ok(Vector::new(Column::numbers((0..steps).map(|step| from + step as f64)), Shape::List))
    }

    fn index(self, base: &Expr, picks: &Expr) -> Result<Vector> {
        let positions = self.vector(picks).map_err(|mistake| match picks.name() {
            Some(word) if self.evaluate_for_row(base, Some(word)).is_ok_and(|base| fields::has_row(&base, word)) => {
                mistake.help("A row's label goes in quotes.").correct(picks.span, format!("\"{word}\""))
            }
            _ => mistake,
        })?;
        let label = positions.column.as_texts().filter(|texts| !texts.codes.is_empty()).and_then(|texts| texts.get(0));
        let values = Self::as_vector(self.evaluate_for_row(base, label)?, base)?;
        fields::index(&values, &base.to_string(), &positions, picks.span)
    }
}

/// Refuses a column whose type its file left in doubt.
pub(super) fn refuse_doubt(column: &Column, name: &str) -> Result<()> {
    match &column.meta().doubt {
        Some(doubt) => {
            let fix = doubt.fix.replace("{}", name);
            Err(Diagnostic::new(doubt.code, format!("`{}` {}", name.trim_matches('`'), doubt.cause)).help(fix))
        }
        None => Ok(()),
    }
}

/// The numbers of a column that is typed as `name`.
pub(super) fn numbers_in(column: &Column, name: &str) -> Result<Numbers> {
    refuse_doubt(column, name)?;
    match &column.values {
        Values::Number(numbers) => Ok(numbers.clone()),
        Values::Date(_) => {
            fail!("wrong_type", "{name} holds dates, but numbers are needed here"; "Use number({name}) for days since 1970, or year({name}).")
        }
        Values::Text(_) if name.starts_with('"') => fail!("wrong_type", "{name} is text, but a number is needed here";
            "Numbers and the names of columns go without quotes. A name with spaces goes in backticks."),
        Values::Text(texts) => {
            let examples = || texts.words.iter().take(3).map(|word| format!("\"{word}\""));
            fail!("wrong_type", "`{}` holds text, such as {}, but numbers are needed here", name.trim_matches('`'), some_of(examples());
                "To compare its groups, add `by {name}`. For a 0/1 code, compute it from {name} == {}.", examples().next().unwrap_or_default())
        }
    }
}
