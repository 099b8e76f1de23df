//! Says why a statement did not parse, in the user's words.
//!
//! pest reports the rules that it tried, which mean nothing to a student. So a broken statement is
//! read again here as loose tokens, and the first one that cannot stand where it does is explained.

use pest::Parser;

use super::expression::too_deep;
use super::tokens::{FOREIGN_OPERATORS, Kind, classify};
use super::{DEEPEST_NESTING, Grammar, Name, RESERVED_WORDS, Rule, Unparsed};
use crate::diagnostic::{Diagnostic, SourceId, Span, mistake};

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: Kind,
    text: &'a str,
    span: Span,
}

struct Reader<'a> {
    text: &'a str,
    at: Span,
    open: Vec<Token<'a>>,
    previous: Option<Token<'a>>,
    verb: String,
    /// Whether the tokens so far have led into a condition, where `=` is a slip for `==`.
    in_condition: bool,
    in_formula: bool,
}

/// Explains the statement at `offset`, and says where parsing can go on.
pub(super) fn diagnose(source: SourceId, text: &str, offset: usize) -> (Unparsed, usize) {
    let at = Span { source, start: offset, end: offset };
    let mut reader = Reader {
        text,
        at,
        open: Vec::new(),
        previous: None,
        verb: String::new(),
        in_condition: false,
        in_formula: false,
    };
    let first = std::iter::from_fn(|| reader.token()).find(|token| !token.text.eq_ignore_ascii_case("quietly"));
    let verb = first.filter(|first| Grammar::parse(Rule::verb, first.text).is_ok());
    let mistake = match (first, verb) {
        (_, Some(verb)) => reader.explain(verb),
        (Some(first), _) => not_a_command(first),
        (None, _) => {
            mistake!("syntax", "`quietly` needs a command after it"; "For example: quietly regress y ~ x").at(at)
        }
    };
    let unfinished = mistake.code == "unfinished";
    let line_end = text[reader.at.end..].find('\n').map_or(text.len(), |found| reader.at.end + found + 1);
    let verb = verb.map(|verb| Name { text: verb.text.into(), span: verb.span });
    (Unparsed { mistake, verb, unfinished }, if unfinished { text.len() } else { line_end })
}

fn not_a_command(first: Token) -> Diagnostic {
    let start = Span { end: first.span.start, ..first.span };
    let mistake = mistake!("syntax", "A statement starts with a command, such as `load` or `regress`").at(first.span);
    match (first.kind, first.text) {
        (_, "*" | "//" | "/" | "%") => mistake.help("A comment starts with #.").correct(first.span, "#"),
        (_, "?") => mistake.help("`help` explains a command.").correct(first.span, "help "),
        (_, ">") => mistake.help("The > is a prompt, and is not typed.").correct(first.span, ""),
        (Kind::Value | Kind::Open, _) => mistake.help("To see a value, use `print`.").correct(start, "print "),
        _ => mistake.help("To go on from the line above, end that line with an operator, a comma or \\."),
    }
}

impl<'a> Reader<'a> {
    /// The next token of the statement. A line break ends it, unless the line must go on.
    fn token(&mut self) -> Option<Token<'a>> {
        let goes_on = !self.open.is_empty()
            || self.previous.is_some_and(|last| matches!(last.kind, Kind::Operator | Kind::Comma));
        let mut rest = &self.text[self.at.end..];
        loop {
            rest = rest.trim_start_matches(|letter: char| {
                letter != '\n' && (letter.is_whitespace() || "\u{200b}\u{feff}".contains(letter))
            });
            let line = rest.lines().next().unwrap_or("");
            let continued = line
                .strip_prefix('\\')
                .is_some_and(|after| after.split('#').next().is_some_and(|gap| gap.trim().is_empty()));
            match rest.chars().next()? {
                '#' => rest = &rest[line.len()..],
                '\n' if goes_on => rest = &rest[1..],
                '\n' => return None,
                _ if continued => rest = rest.get(line.len() + 1..)?,
                _ => break,
            }
        }
        let (kind, length) = classify(rest);
        let start = self.text.len() - rest.len();
        self.at = Span { start, end: start + length, ..self.at };
        Some(Token { kind, text: &rest[..length], span: self.at })
    }

    fn explain(&mut self, verb: Token<'a>) -> Diagnostic {
        self.verb = verb.text.to_lowercase();
        self.in_condition = ["if", "assert", "filter", "else"].contains(&self.verb.as_str());
        let mut before_previous = None;
        while let Some(token) = self.token() {
            if let Some(mistake) = self.fault_in(token, before_previous) {
                return match self.open.first() {
                    Some(open) if self.text[open.span.end..token.span.start].contains('\n') => {
                        self.at = open.span;
                        unclosed(*open, "syntax")
                    }
                    _ => mistake.at(token.span),
                };
            }
            before_previous = self.previous.replace(token);
        }
        let whole = verb.span.to(self.at);
        let shape = |example: &str| {
            mistake!("syntax", "`{}` is not written like this", self.verb; "For example: {example}").at(whole)
        };
        match (self.open.last(), self.previous, self.verb.as_str()) {
            (Some(open), ..) => unclosed(*open, "unfinished"),
            (_, Some(last), _) if matches!(last.kind, Kind::Operator | Kind::Comma) => {
                mistake!("unfinished", "The statement stops after `{}`", last.text; "Finish it, or remove the `{}`.", last.text).at(last.span)
            }
            (.., "for") => shape("for i in 1..10"),
            (.., "if" | "else") => shape("if m.p < .05, with `else` and `end` on lines of their own"),
            (.., "function") => shape("function f(x) = 32 + 1.8 * x"),
            (.., "end") => shape("end, on a line of its own"),
            _ => mistake!("syntax", "This statement cannot be read"; "`help {}` shows how it is written.", self.verb).at(whole),
        }
    }

    /// Why `token` cannot follow what came before it.
    fn fault_in(&mut self, token: Token<'a>, before_previous: Option<Token>) -> Option<Diagnostic> {
        let previous = self.previous;
        let after_value = previous.is_some_and(|last| matches!(last.kind, Kind::Value | Kind::Close));
        let waiting = previous.filter(|last| matches!(last.kind, Kind::Operator | Kind::Clause));
        let text = token.text;
        let starts_value =
            matches!(token.kind, Kind::Value | Kind::Open) || ["-", "−", "–", "+", "not"].contains(&text);
        self.in_condition = text == "where" || (self.in_condition && token.kind != Kind::Clause);
        match token.kind {
            Kind::Stray => return Some(self.stray(token)),
            Kind::Clause | Kind::Operator
                if RESERVED_WORDS.contains(&text)
                    && text != "not"
                    && (waiting.is_some() || !self.open.is_empty() && !after_value) =>
            {
                return Some(mistake!("syntax", "A name or a value is missing before `{text}`";
                    "`{text}` is a word of the language. A column of that name goes in backticks: `{text}`."));
            }
            _ if !starts_value && text != "in" && waiting.is_some() => {
                let last = waiting?.text;
                return Some(
                    mistake!("syntax", "A name or a value is missing between `{last}` and `{text}`"; "Add it, or remove one of the two."),
                );
            }
            Kind::Value
                if previous.is_some_and(|last| last.text == "as") && Grammar::parse(Rule::name, text).is_err() =>
            {
                return Some(mistake!("syntax", "`as` needs a name, without quotes"; "For example: as model1"));
            }
            Kind::Value | Kind::Clause if after_value && !self.open.is_empty() => {
                let gap = Span { start: previous?.span.end, end: token.span.start, ..token.span };
                let missing = mistake!("syntax", "Inside brackets, values need a comma or an operator between them")
                    .at(token.span);
                return Some(if token.kind == Kind::Clause {
                    unclosed(*self.open.last()?, "syntax")
                } else {
                    missing.correct(gap, ", ")
                });
            }
            Kind::Open if self.open.len() >= DEEPEST_NESTING => return Some(too_deep()),
            Kind::Open => self.open.push(Token { kind: if after_value { Kind::Value } else { Kind::Open }, ..token }),
            Kind::Close => match self.open.pop() {
                Some(open) if (open.text == "(") == (text == ")") => {}
                Some(open) => return Some(unclosed(open, "syntax")),
                None => {
                    return Some(
                        mistake!("syntax", "This `{text}` closes nothing"; "Remove it, or add its opening bracket."),
                    );
                }
            },
            Kind::Comma if self.open.last().is_some_and(|open| open.text == "(" && open.kind == Kind::Open) => {
                return Some(mistake!("syntax", "Round brackets hold one value";
                    "A list goes in square brackets, as in [1, 2]. A command needs no brackets, and a function has no space before its own."));
            }
            Kind::Comma if !after_value && previous.is_some() => {
                return Some(mistake!("syntax", "Nothing comes before this comma"; "Remove it."));
            }
            Kind::Operator => return self.fault_in_operator(token, after_value || starts_value, before_previous),
            _ => {}
        }
        None
    }

    fn fault_in_operator(
        &mut self,
        token: Token,
        has_left: bool,
        before_previous: Option<Token>,
    ) -> Option<Diagnostic> {
        let verb = &self.verb;
        match token.text {
            "~" if !self.open.is_empty() => {
                Some(mistake!("syntax", "A formula does not go in brackets"; "For example: {verb} y ~ x1 + x2"))
            }
            "~" if !has_left => {
                Some(mistake!("syntax", "The outcome is missing before `~`"; "For example: {verb} y ~ x1 + x2"))
            }
            "~" if std::mem::replace(&mut self.in_formula, true) => Some(
                mistake!("syntax", "A formula has only one `~`"; "Join predictors with +.").correct(token.span, "+"),
            ),
            "then" if !self.in_formula => {
                Some(mistake!("syntax", "`then` only separates the blocks of a formula"; "Remove it."))
            }
            "in" if self.previous.is_some_and(|last| last.text == "not") => None,
            text if !has_left => Some(
                mistake!("syntax", "A name or a value is missing before `{text}`"; "`help {verb}` shows how the command is written."),
            ),
            "=" => {
                let name = self.previous?;
                let inside = before_previous.is_some_and(|token| matches!(token.kind, Kind::Operator | Kind::Clause));
                let is_name = Grammar::parse(Rule::name, name.text).is_ok();
                let in_call = self.open.last().is_none_or(|open| open.kind == Kind::Value);
                if is_name && !inside && in_call || verb == "function" {
                    None
                } else if self.in_condition || !self.open.is_empty() || verb == "print" {
                    Some(mistake!("syntax", "A comparison is written `==`"; "One `=` gives a name its value; two ask whether values are equal.").correct(token.span, "=="))
                } else if is_name {
                    let last = before_previous?;
                    Some(mistake!("syntax", "Something is missing after `{}`", last.text; "Add it before `{}=`, or for a comparison write ==.", name.text).at(last.span))
                } else {
                    Some(
                        mistake!("syntax", "Only a name can stand before `=`"; "Put a name with spaces or signs in backticks, as in `Time (ms)`."),
                    )
                }
            }
            _ => None,
        }
    }

    fn stray(&self, token: Token) -> Diagnostic {
        let text = token.text;
        let line = self.text[token.span.start..].lines().next().unwrap_or("");
        if let Some((_, ours)) = FOREIGN_OPERATORS.iter().find(|(theirs, _)| *theirs == text) {
            return mistake!("syntax", "statscript writes `{text}` as `{ours}`").correct(token.span, *ours);
        }
        if self.verb == "load" && text.contains(['\\', '/', '.']) {
            return mistake!("syntax", "A file's name goes in quotes"; "For example: load \"data/scores.csv\"");
        }
        match text.chars().next().unwrap_or(' ') {
            '"' | '\'' | '“' | '”' | '„' | '‘' | '’'
                if line.contains('{') && line[text.len()..].contains(['"', '\'', '”', '’']) =>
            {
                mistake!("syntax", "Inside text, {{ and }} hold a value to fill in"; "Write \"{{name}}\" for a value, or double the brace to keep it.")
            }
            '"' | '\'' | '“' | '”' | '„' | '‘' | '’' => {
                mistake!("syntax", "This text has no closing quote"; "End it with the same kind of quote, on the same line.")
            }
            '`' => mistake!("syntax", "This name has no closing backtick"; "For example: `Reaction time (ms)`"),
            '!' => mistake!("syntax", "statscript writes `!` as `not`").correct(token.span, "not "),
            ';' => {
                mistake!("syntax", "A statement ends at the end of its line"; "Remove the semicolon, and give each statement a line.")
            }
            '{' | '}' => mistake!("syntax", "Blocks have no braces"; "A `for` or `if` runs to a line that says `end`."),
            '0'..='9' | '.' => mistake!("syntax", "`{text}` is neither a number nor a name";
                "To multiply, write *, as in 2 * x. A column whose name starts with a digit goes in backticks."),
            _ => {
                mistake!("syntax", "`{text}` has no meaning here"; "A column with this sign in its name goes in backticks, as in `cost in $`.")
            }
        }
    }
}

fn unclosed(open: Token, code: &'static str) -> Diagnostic {
    let close = if open.text == "(" { ")" } else { "]" };
    Diagnostic::new(code, format!("This `{}` is never closed", open.text))
        .help(format!("Add the `{close}`."))
        .at(open.span)
}
