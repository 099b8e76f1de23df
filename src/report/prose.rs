//! Sentences as typed pieces, so that each format can round the numbers and escape the user's text.

use super::Style;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prose(pub Vec<Inline>);

#[derive(Debug, Clone, PartialEq)]
pub enum Inline {
    Text(String),
    /// A statistical symbol, which print sets in italics.
    Symbol(String),
    Strong(String),
    /// Something to type.
    Code(String),
    Number(f64, Style),
    /// `= .031` or `< .001`, to follow a p.
    Relation(f64, Style),
}

/// Builds [`Prose`] from a template, where `{}` takes the next argument, `*r*` is a symbol and
/// backticks mark code. Only the template has markup: arguments are always taken as they are.
macro_rules! prose {
    ($template:expr $(, $argument:expr)* $(,)?) => {
        $crate::report::Prose::fill($template, vec![$($crate::report::Prose::from($argument)),*])
    };
}
pub(crate) use prose;

impl Prose {
    pub fn fill(template: &'static str, arguments: Vec<Prose>) -> Prose {
        debug_assert_eq!(template.matches("{}").count(), arguments.len(), "{template}");
        let mut arguments = arguments.into_iter();
        let mut pieces = Vec::new();
        let mut rest = template;
        while let Some(at) = rest.find(['{', '*', '`']) {
            pieces.extend((at > 0).then(|| Inline::Text(rest[..at].into())));
            let (mark, after) = rest[at..].split_at(1);
            let (inside, after) = after.split_once(if mark == "{" { "}" } else { mark }).unwrap_or((after, ""));
            match mark {
                "*" => pieces.push(Inline::Symbol(inside.into())),
                "`" => {
                    let mut parts = inside.split("{}");
                    let first = parts.next().unwrap_or_default().to_string();
                    let code =
                        parts.fold(first, |code, part| code + &arguments.next().unwrap_or_default().plain(3) + part);
                    pieces.push(Inline::Code(code));
                }
                _ if inside.is_empty() => pieces.extend(arguments.next().unwrap_or_default().0),
                _ => pieces.push(Inline::Text(format!("{{{inside}}}"))),
            }
            rest = after;
        }
        pieces.extend((!rest.is_empty()).then(|| Inline::Text(rest.into())));
        Prose(pieces)
    }

    pub fn join(parts: impl IntoIterator<Item = Prose>, between: &str) -> Prose {
        let mut joined = Prose::default();
        for (at, part) in parts.into_iter().enumerate() {
            joined.0.extend((at > 0).then(|| Inline::Text(between.into())));
            joined += part;
        }
        joined
    }

    /// `p = .031` or `p < .001`.
    pub fn p(p: f64) -> Prose {
        prose!("*p* {}", Inline::Relation(p, Style::P))
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.0.iter().filter_map(|piece| {
            if let Inline::Number(value, _) | Inline::Relation(value, _) = piece { Some(*value) } else { None }
        })
    }

    /// The words alone, with numbers rounded to `digits`.
    pub fn plain(&self, digits: usize) -> String {
        self.0.iter().map(|piece| piece.plain(digits)).collect()
    }
}

impl Inline {
    pub fn plain(&self, digits: usize) -> String {
        match self {
            Inline::Text(text) | Inline::Strong(text) | Inline::Symbol(text) | Inline::Code(text) => text.clone(),
            Inline::Number(value, _) if !value.is_finite() => "undefined".into(),
            Inline::Relation(value, _) if !value.is_finite() => "is undefined".into(),
            Inline::Number(value, style) => style.format(*value, digits),
            Inline::Relation(value, style) => match style.format(*value, digits) {
                bound if bound.starts_with(['<', '>']) => bound,
                exact => format!("= {exact}"),
            },
        }
    }
}

impl Style {
    /// A number to put in prose.
    pub fn of(self, value: f64) -> Prose {
        Inline::Number(value, self).into()
    }
}

impl std::ops::AddAssign for Prose {
    fn add_assign(&mut self, more: Prose) {
        self.0.extend(more.0);
    }
}

impl From<Inline> for Prose {
    fn from(piece: Inline) -> Prose {
        Prose(vec![piece])
    }
}

impl From<String> for Prose {
    fn from(text: String) -> Prose {
        if text.is_empty() { Prose::default() } else { Inline::Text(text).into() }
    }
}

impl From<&str> for Prose {
    fn from(text: &str) -> Prose {
        text.to_string().into()
    }
}

impl From<&String> for Prose {
    fn from(text: &String) -> Prose {
        text.clone().into()
    }
}

impl From<f64> for Prose {
    fn from(value: f64) -> Prose {
        Style::Estimate.of(value)
    }
}

impl From<usize> for Prose {
    fn from(number: usize) -> Prose {
        crate::diagnostic::thousands(number).into()
    }
}
