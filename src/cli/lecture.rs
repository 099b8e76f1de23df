//! `statscript render`: runs the `stat` blocks of a Markdown file, and puts their results in place.

use super::markdown::{Part, parts};
use crate::diagnostic::{Failure, Source};
use crate::render::document::{Code, Item, escape_markdown};
use crate::render::failure;
use crate::{Output, Screen, Session, commands, syntax};

const FLAGS: [&str; 3] = ["hide-code", "hide-output", "error"];

/// The document, and every result in it. The results' warnings are for the author to see.
pub fn run(session: &mut Session, lecture: &Source) -> Result<(Vec<Item>, Vec<Output>), Box<Failure>> {
    let (mut items, mut outputs, mut prose, mut copied) = (Vec::new(), Vec::new(), String::new(), 0);
    for (range, part) in parts(&lecture.text) {
        prose += &lecture.text[copied..range.start];
        copied = range.end;
        let line = lecture.line(range.start);
        if let Part::Value(value) = &part {
            session.run(lecture.excerpt(&format!("print {value}"), line), |output| {
                prose += &escape_markdown(&output.inline());
                outputs.push(output);
            })?;
            continue;
        }
        items.extend(Some(std::mem::take(&mut prose)).filter(|prose| !prose.trim().is_empty()).map(Item::Markdown));
        let Part::Block(flags, code) = part else {
            items.push(Item::Break);
            continue;
        };
        let fence = |message: &str, help: &str| lecture.failure_at(range.start, message, help);
        if let Some(unknown) = flags.iter().find(|flag| !FLAGS.contains(&flag.as_str())) {
            return Err(fence(
                &format!("A block has no option `{unknown}`"),
                "The options are hide-code, hide-output and error.",
            ));
        }
        let [hides_code, hides_output, expects_error] = FLAGS.map(|flag| flags.iter().any(|given| given == flag));
        items.extend(
            (!hides_code)
                .then(|| Item::Code(Code { pieces: syntax::highlight(&code, commands::is_verb), text: code.clone() })),
        );
        let ran = session.run(lecture.excerpt(&code, line + 1), |output| {
            items.extend(output.items().into_iter().filter(|_| !hides_output));
            outputs.push(output);
        });
        match (ran, expects_error) {
            (Ok(()), true) => {
                return Err(fence(
                    "This block is marked `error`, but it ran without one",
                    "Remove the mark, or put the mistake back.",
                ));
            }
            (Err(mistake), true) => items
                .extend((!hides_output).then(|| {
                    Item::Verbatim(failure::draw(&mistake, Screen { width: 84, ascii: true, colour: false }))
                })),
            (ran, _) => ran?,
        }
    }
    items.extend(Some(prose + &lecture.text[copied..]).filter(|prose| !prose.trim().is_empty()).map(Item::Markdown));
    Ok((items, outputs))
}
