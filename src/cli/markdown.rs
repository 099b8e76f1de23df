//! Finds the statscript in a Markdown file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// Something in the file to act on.
pub enum Part {
    /// With the words after `stat` on its fence.
    Block(Vec<String>, String),
    /// `` `stat m.r2` ``
    Value(String),
    Break,
}

pub fn parts(text: &str) -> Vec<(Range<usize>, Part)> {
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
