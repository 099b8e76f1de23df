//! A TextMate grammar for editors, made from the declarations.

use serde_json::{Value, json};

use crate::commands::{self, KEYWORDS};
use crate::runtime::functions;
use crate::syntax::RESERVED_WORDS;

fn any_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect::<Vec<_>>().join("|")
}

pub fn grammar() -> Value {
    let rule = |scope: &str, pattern: String| json!({"name": format!("{scope}.statscript"), "match": pattern});
    let verbs = any_of(commands::ALL.iter().map(|command| command.name));
    let options = any_of(commands::ALL.iter().flat_map(|command| command.options).map(|spec| spec.name));
    let functions = any_of(functions::all().map(|function| function.name));
    json!({
        "name": "statscript",
        "scopeName": "source.statscript",
        "fileTypes": ["stat"],
        "patterns": [
            rule("comment.line.number-sign", "#.*$".into()),
            rule("string.quoted.double", r#""(?:[^"]|"")*""#.into()),
            rule("string.quoted.single", "'(?:[^']|'')*'".into()),
            rule("variable.other", "`(?:[^`]|``)+`".into()),
            rule("keyword.other.command", format!(r"(?i)^\s*(?:quietly\s+)?(?:{verbs})\b")),
            rule("keyword.control", format!(r"(?i)^\s*(?:else\s+if|{})\b", any_of(KEYWORDS))),
            rule("keyword.operator.word", format!(r"\b(?:{})\b", any_of(RESERVED_WORDS))),
            rule("support.function", format!(r"(?i)\b(?:{functions})(?=\()")),
            rule("variable.parameter", format!(r"(?i)\b(?:{options})(?=\s*=(?!=))")),
            rule("constant.language", r"\b(?:true|false|missing|pi)\b".into()),
            rule("constant.numeric", r"(?:\b\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:[eE][-+]?\d+)?\b".into()),
            rule("keyword.operator", r"[-+*/^%~:<>!=]|\.\.".into()),
        ],
    })
}
