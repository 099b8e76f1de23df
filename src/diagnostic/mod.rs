//! Mistakes and where they are: spans, sources and the one [`Diagnostic`] type.

mod source;
mod wording;

pub use source::{Failure, Source, SourceId, Sources, Span};
pub use wording::{and_list, count, did_you_mean, nearest, or_list, some_of, thousands};

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// A mistake. Low code makes one without a place, and its caller adds the span.
#[derive(Debug, Clone)]
pub struct Diagnostic(Box<Details>);

#[derive(Debug, Clone)]
pub struct Details {
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    pub span: Option<Span>,
    /// Text that mends the statement when it is put in place of a span.
    pub correction: Option<(Span, String)>,
}

impl Diagnostic {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { code, message, help: None, span: None, correction: None }))
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Places the mistake, unless deeper code has already placed it more exactly.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Forgets the place, so that a caller can give a better one.
    pub fn unplaced(mut self) -> Self {
        (self.0.span, self.0.correction) = (None, None);
        self
    }

    /// Offers the user's own line back, with `text` in place of `span`.
    pub fn correct(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.correction = Some((span, text.into()));
        self.at(span)
    }

    /// Suggests the nearest of `candidates` for the `word` at `span`, or else gives `otherwise`.
    pub fn suggest<'a>(
        self,
        span: Span,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Self {
        match nearest(word, candidates) {
            Some(near) => self.help(did_you_mean(near)).correct(span, near),
            None => self.help(otherwise).at(span),
        }
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// Adds a place to a result's error.
pub trait At {
    fn at(self, span: Span) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, span: Span) -> Self {
        self.map_err(|mistake| mistake.at(span))
    }
}

/// A [`Diagnostic`] from a code, a message and a help text. Both texts are format strings.
macro_rules! mistake {
    ($code:literal, $message:literal $(, $argument:expr)* $(,)?) => {
        $crate::diagnostic::Diagnostic::new($code, format!($message $(, $argument)*))
    };
    ($code:literal, $message:literal $(, $argument:expr)*; $($help:tt)+) => {
        $crate::diagnostic::mistake!($code, $message $(, $argument)*).help(format!($($help)+))
    };
}

/// Returns a [`mistake!`], at a span if one comes first.
macro_rules! fail {
    ($code:literal, $($rest:tt)+) => {
        return Err($crate::diagnostic::mistake!($code, $($rest)+))
    };
    ($span:expr, $code:literal, $($rest:tt)+) => {
        return Err($crate::diagnostic::mistake!($code, $($rest)+).at($span))
    };
}

pub(crate) use {fail, mistake};
