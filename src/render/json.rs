//! Results as JSON, one object a line. Tables are streamed, since they may have millions of rows.

use std::io::{self, Write};

use serde_json::json;

use crate::data::{Cell, Column};
use crate::diagnostic::Failure;
use crate::parallel;
use crate::report::{Block, Printed, Section, Table, merged_tables};

fn write_text(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

fn write_cell(out: &mut Vec<u8>, column: &Column, row: usize) {
    match column.cell(row) {
        Cell::Number(value) if value.is_finite() => crate::data::write_exact(out, value),
        Cell::Missing | Cell::Number(_) => out.extend(b"null"),
        Cell::Text(text) => write_text(out, text),
        date => write_text(out, &date.to_string()),
    }
}

/// Writes a JSON array of `length` items.
fn write_array(out: &mut dyn Write, length: usize, item: impl Fn(&mut Vec<u8>, usize) + Sync) -> io::Result<()> {
    out.write_all(b"[")?;
    parallel::stream(out, length, |buffer, at| {
        if at > 0 {
            buffer.push(b',');
        }
        item(buffer, at);
    })?;
    out.write_all(b"]")
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let fields: Vec<(String, &Column)> =
        table.keyed_fields().map(|field| (format!("{}:", json!(field.key)), &field.cells)).collect();
    write_array(out, table.len(), |buffer, row| {
        buffer.push(b'{');
        for (at, (key, cells)) in fields.iter().enumerate() {
            buffer.extend((at > 0).then_some(b','));
            buffer.extend(key.as_bytes());
            write_cell(buffer, cells, row);
        }
        buffer.push(b'}');
    })
}

fn write_printed(out: &mut dyn Write, printed: &Printed) -> io::Result<()> {
    let item = |buffer: &mut Vec<u8>, row| match printed.values.cell(row) {
        Cell::Number(value) if printed.is_truth => buffer.extend((value != 0.0).to_string().bytes()),
        _ => write_cell(buffer, &printed.values, row),
    };
    if printed.is_list { write_array(out, printed.values.len(), item) } else { parallel::stream(out, 1, item) }
}

pub fn result(out: &mut dyn Write, command: &str, line: usize, sections: &[Section], digits: usize) -> io::Result<()> {
    write!(out, "{{\"command\":{},\"line\":{line}", json!(command))?;
    let blocks = || sections.iter().flat_map(|section| &section.report.blocks);
    let printed: Vec<&Printed> =
        blocks().flat_map(|block| if let Block::Values(values) = block { &values[..] } else { &[] }).collect();
    for (at, value) in printed.iter().enumerate() {
        out.write_all(if at == 0 { b",\"values\":[" } else { b"," })?;
        write_printed(out, value)?;
    }
    out.write_all(if printed.is_empty() { b",\"tables\":{" } else { b"],\"tables\":{" })?;
    for (at, table) in merged_tables(sections).iter().enumerate() {
        write!(out, "{}\"{}\":", if at == 0 { "" } else { "," }, table.key)?;
        write_table(out, table)?;
    }
    out.write_all(b"}")?;
    let digits = sections.iter().find_map(|section| section.report.apa_digits).unwrap_or(digits);
    let lines = blocks().flat_map(|block| match block {
        Block::Heading(line) | Block::Paragraph(line) => vec![line.plain(digits)],
        Block::Working(lines) => lines.iter().map(|line| line.plain(digits)).collect(),
        Block::Verbatim(text) => vec![text.clone()],
        _ => Vec::new(),
    });
    let lines: Vec<String> = lines.collect();
    if !lines.is_empty() {
        write!(out, ",\"text\":{}", json!(lines))?;
    }
    let notes = sections.iter().flat_map(|section| {
        section.report.notes.iter().map(|note| {
            let mut object = json!({"code": note.code, "text": note.text});
            if !section.group.is_empty() {
                object["group"] = section.group_label().into();
            }
            object
        })
    });
    writeln!(out, ",\"notes\":{}}}", json!(notes.collect::<Vec<_>>()))
}

pub fn failure(out: &mut dyn Write, failure: &Failure) -> io::Result<()> {
    let Failure { code, message, help, source, line, column, .. } = failure;
    let error =
        json!({"code": code, "message": message, "help": help, "source": source, "line": line, "column": column});
    writeln!(out, "{}", json!({ "error": error }))
}
