//! `statscript render`: runs the `stat` blocks of a Markdown file, and puts their results in place.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::diagnostic::{Failure, Source};
use crate::render::document::{Code, Item, escape_markdown};
use crate::render::failure;
use crate::{Output, Screen, Session, commands, syntax};

const FLAGS: [&str; 3] = ["hide-code", "hide-output", "error"];

/// Something in the file to act on.
enum Part {
    /// With the words after `stat` on its fence.
    Block(Vec<String>, String),
    /// `` `stat m.r2` ``
    Value(String),
    Break,
}

fn parts(text: &str) -> Vec<(Range<usize>, Part)> {
    let (mut parts, mut open) = (Vec::new(), None);
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if info.split([' ', ',']).next() == Some("stat") =>
            {
                open = Some((
                    info.split([' ', ',']).skip(1).filter(|flag| !flag.is_empty()).map(String::from).collect(),
                    String::new(),
                ));
            }
            Event::Text(code) => open.iter_mut().for_each(|(_, so_far): &mut (_, String)| so_far.push_str(&code)),
            Event::End(TagEnd::CodeBlock) => {
                parts.extend(open.take().map(|(flags, code)| (range, Part::Block(flags, code))))
            }
            Event::Code(code) => {
                parts.extend(code.strip_prefix("stat ").map(|value| (range, Part::Value(value.into()))))
            }
            Event::Rule => parts.push((range, Part::Break)),
            _ => {}
        }
    }
    parts
}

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
