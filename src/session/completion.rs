//! What could be typed next, from the declarations and the session's names.

use std::path::Path;

use crate::commands;
use crate::data::{Cell, Dataset, Factor, Frame};
use crate::diagnostic::Span;
use crate::model::Model;
use crate::runtime::{Command, Effects, Environment, Finding, Kind, Scope, Spec, Subject, Topic, Value, functions};
use crate::syntax::{ClauseKind, Cursor, QUOTES, spell_name};

/// A column with more levels than this holds names or measurements, which nobody looks up.
const MOST_LEVELS: usize = 200;

pub struct Draft<'a> {
    environment: &'a Environment,
    cursor: Cursor<'a>,
    command: Option<&'static Command>,
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(String::from).collect()
}

/// A word as it is matched: in lower case, and without what opens it.
fn bare(word: &str) -> String {
    word.trim_start_matches(QUOTES).replacen(".`", ".", 1).to_lowercase()
}

impl<'a> Draft<'a> {
    /// `text` ends at the cursor.
    pub fn new(environment: &'a Environment, text: &'a str) -> Self {
        let cursor = Cursor::at_end_of(text);
        Draft { environment, command: cursor.tokens.first().and_then(|verb| commands::find(verb)), cursor }
    }

    /// The part of the text that a completion replaces.
    pub fn word(&self) -> &'a str {
        self.cursor.word
    }

    pub fn completions(&self) -> Vec<String> {
        let (word, typed) = (self.word(), bare(self.word()));
        let is_text = |word: &str| word.starts_with(['"', '\'']);
        let fits = |candidate: &String| {
            bare(candidate).starts_with(&typed)
                && (!is_text(word) || is_text(candidate))
                && !candidate.contains(char::is_control)
        };
        let found: indexmap::IndexSet<String> = self.candidates().into_iter().filter(fits).collect();
        found.into_iter().collect()
    }

    /// The shape of what comes next.
    pub fn hint(&self) -> Option<String> {
        let Cursor { tokens, word, .. } = &self.cursor;
        let hint = match (tokens.len(), self.cursor.back(1)) {
            _ if self.cursor.is_in_comment => return None,
            (0, _) => format!(" {}", commands::find(word)?.usage),
            _ if !word.is_empty() => return None,
            (1, _) => self.command?.usage.into(),
            (_, "(") => functions::find(self.cursor.back(2))?.usage().split_once('(')?.1.into(),
            _ => self.option()?.accepts(),
        };
        (!hint.trim().is_empty()).then_some(hint)
    }

    fn candidates(&self) -> Vec<String> {
        let (cursor, back) = (&self.cursor, |steps| self.cursor.back(steps));
        if cursor.is_in_comment || back(1) == "as" {
            return Vec::new();
        }
        if cursor.tokens.is_empty() {
            let verbs = commands::ALL.iter().map(|command| command.name).chain(commands::KEYWORDS).chain(["quit"]);
            return verbs.map(|verb| format!("{verb} ")).collect();
        }
        let bracket = cursor.open.last().filter(|&&at| cursor.tokens[at] == "[").map(|&at| cursor.tokens.len() - at);
        let specific = match (back(1), bracket) {
            ("==" | "!=", _) => self.levels(back(2)),
            (_, Some(steps)) if ["in", "="].contains(&back(steps + 1)) => self.levels(back(steps + 2)),
            ("[", _) => self.row_labels(back(2)),
            ("on", _) => Some(self.of_kind(Kind::Dataset)),
            ("=", None) => self.assigned(),
            _ => None,
        };
        let mut found = specific.unwrap_or_else(|| match self.command.filter(|_| cursor.open.is_empty()) {
            Some(command) if cursor.follows_value => self.next_part(command),
            _ => self.of_kind(Kind::Expression),
        });
        found.extend(self.fields());
        found
    }

    /// The option whose `=` has just been typed.
    fn option(&self) -> Option<&'static Spec> {
        let name = (self.cursor.back(1) == "=" && self.cursor.open.is_empty()).then(|| self.cursor.back(2))?;
        self.command?.options.iter().find(|spec| spec.name.eq_ignore_ascii_case(name))
    }

    fn assigned(&self) -> Option<Vec<String>> {
        let command = self.command?;
        match self.option() {
            Some(spec) if !spec.words().is_empty() => {
                let typed = |word: &&str| {
                    if word.starts_with(char::is_alphabetic) { word.to_string() } else { Cell::Text(word).quoted() }
                };
                Some(spec.words().iter().map(typed).collect())
            }
            Some(spec) if spec.kind == Kind::Value => self.levels(self.cursor.tokens[1]),
            Some(spec) => Some(self.of_kind(spec.kind)),
            None => self.levels(self.cursor.back(2)).filter(|_| command.subject == Subject::Model),
        }
    }

    /// After the command's name or a finished value: another argument, an option or a clause.
    fn next_part(&self, command: &Command) -> Vec<String> {
        let tokens = &self.cursor.tokens;
        let (is_first, kind) = (tokens.len() == 1, command.arguments.first().map(|spec| spec.kind));
        let latest_part = tokens.iter().rfind(|token| ["=", "on", "where", "by", "as"].contains(token)).copied();
        let mut found = Vec::new();
        if is_first && kind.is_some() {
            found.extend(owned((command.words)()));
        }
        if is_first && command.subject != Subject::Data {
            found.extend(self.of_kind(Kind::Results));
        }
        match (kind, latest_part) {
            (_, Some("by")) => found.extend(self.of_kind(Kind::Columns)),
            (Some(kind), None) if is_first || (kind.is_plural() && kind != Kind::Expressions) => {
                found.extend(self.of_kind(kind))
            }
            _ if command.assignments.is_none() => {}
            _ if command.subject == Subject::Model => found.extend(
                self.predictors().iter().map(|name| spell_name(name) + "=").filter(|given| !self.has_given(given)),
            ),
            _ if is_first => found.extend(self.of_kind(Kind::Columns)),
            _ => {}
        }
        if !is_first || (command.arguments.iter().all(|spec| !spec.required) && kind != Some(Kind::Name)) {
            found.extend(
                command.options.iter().map(|spec| format!("{}=", spec.name)).filter(|given| !self.has_given(given)),
            );
            let clauses = ClauseKind::ALL
                .into_iter()
                .filter(|kind| command.clauses.allow(*kind) && !tokens.contains(&kind.word()));
            found.extend(clauses.map(|kind| format!("{} ", kind.word())));
        }
        found
    }

    fn has_given(&self, assignment: &str) -> bool {
        self.cursor.tokens.windows(2).any(|pair| pair.concat().eq_ignore_ascii_case(assignment))
    }

    fn of_kind(&self, kind: Kind) -> Vec<String> {
        let names = |wanted: fn(&Value) -> bool| {
            self.environment.names_where(wanted).into_iter().map(spell_name).collect::<Vec<_>>()
        };
        match kind {
            Kind::Path => {
                let is_for_data = self.command.is_some_and(|command| command.topic == Topic::Data);
                let suits = |path: &Path| {
                    !is_for_data
                        || crate::files::is_data_file(path)
                        || path.extension().is_none_or(|ending| ending == "txt")
                };
                files(self.word().trim_start_matches(QUOTES), suits)
            }
            Kind::Dataset => names(|value| matches!(value, Value::Data(_))),
            Kind::Results => names(|value| matches!(value, Value::Result(_))),
            Kind::Column | Kind::Columns | Kind::Formula | Kind::Expression | Kind::Expressions => {
                let mut found: Vec<String> =
                    self.frame().iter().flat_map(|frame| frame.data.names()).map(spell_name).collect();
                // Before a letter is typed, the columns would be lost among the rest.
                if !self.word().is_empty() || found.is_empty() {
                    found.extend(names(|value| matches!(value, Value::Vector(_) | Value::Result(_))));
                }
                // Where a column is wanted, functions must not stop one from being completed.
                let wants_columns =
                    kind != Kind::Expressions && found.iter().any(|name| bare(name).starts_with(&bare(self.word())));
                if !self.word().is_empty() && !wants_columns {
                    let own = names(|value| matches!(value, Value::Function(_)));
                    found.extend(
                        owned(functions::all().map(|function| function.name))
                            .into_iter()
                            .chain(own)
                            .map(|name| name + "("),
                    );
                }
                found
            }
            _ => Vec::new(),
        }
    }

    /// The model that the statement names first, or else the latest.
    fn model(&self) -> Option<std::sync::Arc<Model>> {
        let named = self.cursor.tokens.get(1).and_then(|name| self.environment.names.get(*name));
        let analysis =
            if let Some(Value::Result(named)) = named { Some(named) } else { self.environment.latest_model.as_ref() };
        analysis?.findings.iter().flatten().find_map(<dyn Finding>::downcast)
    }

    fn predictors(&self) -> Vec<String> {
        self.model().map(|model| owned(model.inputs())).unwrap_or_default()
    }

    fn frame(&self) -> Option<Frame> {
        let named = self.cursor.tokens.windows(2).find(|pair| pair[0] == "on").and_then(|pair| self.resolve(pair[1]));
        let fitted = || {
            self.command.filter(|command| command.subject == Subject::Model).and_then(|_| self.model()?.fitted_rows())
        };
        match named {
            Some(Value::Data(data)) => Some(Frame::new("", data)),
            _ => fitted().or_else(|| self.environment.current_frame()),
        }
    }

    fn resolve(&self, name: &str) -> Option<Value> {
        Scope::new(self.environment, &Effects::default(), None).resolve(name, Span::default(), None).ok()
    }

    fn levels(&self, column: &str) -> Option<Vec<String>> {
        let frame = self.frame()?;
        let column = &frame.data.columns[*frame.data.names_like(column.trim_matches('`')).first()?];
        let has_levels = column.is_categorical() || column.meta().has_labelled_codes();
        let levels = has_levels.then(|| Factor::of(column).levels).filter(|levels| levels.len() <= MOST_LEVELS)?;
        Some((0..levels.len()).map(|level| levels.shown(level).quoted()).collect())
    }

    fn row_labels(&self, name: &str) -> Option<Vec<String>> {
        let Value::Vector(vector) = self.resolve(name)? else { return None };
        let labels = vector.table?.columns.values().find(|column| column.as_texts().is_some())?.clone();
        Some(labels.cells().take(MOST_LEVELS).map(Cell::quoted).collect())
    }

    /// What may follow the last point of a word such as `m.coefficients.`.
    fn fields(&self) -> Vec<String> {
        let Some((owner, _)) = self.word().rsplit_once('.') else { return Vec::new() };
        let of_table = |table: &Dataset| table.names().map(spell_name).collect::<Vec<_>>();
        let fields = match self.resolve(owner) {
            Some(Value::Data(table)) => of_table(&table),
            Some(Value::Result(result)) => {
                let columns = result
                    .tables()
                    .iter()
                    .filter(|_| self.cursor.back(1) != "on")
                    .flat_map(|(_, table)| of_table(table));
                result.tables().iter().map(|(key, _)| key.to_string()).chain(columns).collect()
            }
            _ => Vec::new(),
        };
        fields.iter().map(|field| format!("{owner}.{field}")).collect()
    }
}

/// The files and folders beside the path that has been typed. A folder's quote stays open.
fn files(typed: &str, suits: impl Fn(&Path) -> bool) -> Vec<String> {
    let (folder, start) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |at| at + 1));
    let entries = crate::files::locate(Path::new("."), folder).read_dir().into_iter().flatten().flatten();
    let typed_in_full = |entry: std::fs::DirEntry| {
        let name =
            entry.file_name().into_string().ok().filter(|name| !name.starts_with('.') || start.starts_with('.'))?;
        let path = Cell::Text(&format!("{folder}{name}")).quoted();
        if entry.path().is_dir() {
            Some(format!("{}/", &path[..path.len() - 1]))
        } else {
            suits(&entry.path()).then_some(path)
        }
    };
    let mut found: Vec<String> = entries.filter_map(typed_in_full).collect();
    found.sort();
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Session, Source};

    fn session() -> Session {
        let mut session = Session::new();
        let script =
            "example voice\nexample penguins\nrename `Mass (g)` = body_mass\nregress bill_len ~ sex + year as m";
        session.run(Source::new("test", script), drop).unwrap();
        session
    }

    #[test]
    fn completes_by_position() {
        let session = session();
        for (typed, expected) in [
            ("quietly regr", &["regress "][..]),
            ("show\nregress bill_len ~\n fl", &["flipper_len"]),
            ("regress bill_len ~ year me", &["method="]),
            ("regress bill_len ~ year method=s", &["stepwise", "subsets"]),
            ("describe mas", &["`Mass (g)`"]),
            ("describe `Mass (", &["`Mass (g)`"]),
            ("describe bill_len..fl", &["flipper_len"]),
            ("describe year where sex == ", &["\"female\"", "\"male\""]),
            ("filter species in [\"Adelie\", \"G", &["\"Gentoo\""]),
            ("category sex reference=m", &["\"male\""]),
            ("show on v", &["voice"]),
            ("show on voice where h", &["height"]),
            ("show on m.co", &["m.coefficients"]),
            ("predict m sex=\"f", &["\"female\""]),
            ("predict sex=\"male\" y", &["year="]),
            ("compare ", &["m"]),
            ("print m.adj", &["m.adj_r2"]),
            ("print m.b[\"y", &["\"year\""]),
            ("compute a = row_m", &["row_mean("]),
            ("plot hist", &["histogram"]),
            ("example pe", &["penguins"]),
            ("help homosc", &["homoscedasticity"]),
            ("load \"scripts/da", &["\"scripts/data/"]),
            ("load \"scripts/data/mt", &["\"scripts/data/mtcars.csv\""]),
            ("show # y", &[]),
        ] {
            assert_eq!(Draft::new(session.environment(), typed).completions(), expected, "{typed}");
        }
    }

    #[test]
    fn hints_give_the_shape_of_what_follows() {
        let session = session();
        let hint = |typed| Draft::new(session.environment(), typed).hint();
        assert_eq!(hint("regress ").unwrap(), "y ~ x1 + x2");
        assert_eq!(hint("ttest a ~ b equal=").unwrap(), "true or false");
        assert_eq!(hint("print quantile(").unwrap(), "x, p)");
        assert_eq!(hint("regress y"), None);
    }

    #[test]
    fn every_start_of_every_example_can_be_completed() {
        let session = session();
        for example in commands::ALL.iter().flat_map(|command| command.examples) {
            for (end, _) in example.char_indices() {
                let draft = Draft::new(session.environment(), &example[..end]);
                assert!(example[..end].ends_with(draft.word()));
                assert!(draft.completions().iter().chain(&draft.hint()).all(|text| !text.is_empty()));
            }
        }
    }
}
