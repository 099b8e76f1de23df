//! The library makes room for whatever length a file states, so one damaged byte could cost 4 GB.
//! These checks go over a section's lengths before the library reaches it.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use dta::stata::dta::byte_order::ByteOrder;
use dta::stata::dta::header::Header;
use dta::stata::dta::release::Release;

/// A reader that keeps count of the bytes taken from it.
pub(super) struct Counted<'a>(pub BufReader<File>, pub &'a Cell<u64>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&taken| self.1.set(self.1.get() + taken as u64))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Section {
    Characteristics,
    LongStrings,
    ValueLabels,
}

/// A section's opening tag, each entry's tag, and an entry's bytes before its length and beyond it.
fn layout(section: Section, release: Release) -> Option<(&'static str, &'static str, usize, i64)> {
    let is_unicode = release >= Release::V118;
    match (section, release.is_xml_like()) {
        (Section::Characteristics, true) => Some(("<characteristics>", "<ch>", 0, 5)),
        (Section::LongStrings, true) => Some(("<strls>", "GSO", if is_unicode { 13 } else { 9 }, 0)),
        (Section::ValueLabels, true) => Some(("<value_labels>", "<lbl>", 0, if is_unicode { 138 } else { 42 })),
        (Section::Characteristics, false) if release >= Release::V110 => Some(("", "", 1, 0)),
        (Section::ValueLabels, false) if release >= Release::V110 => Some(("", "", 0, 36)),
        _ => None,
    }
}

/// `start` is at the section, or at the tags just before it. Any other damage is left to the library.
pub(super) fn check(file: File, header: &Header, section: Section, start: u64) -> io::Result<()> {
    let Some((opening, tag, before, beyond)) = layout(section, header.release()) else { return Ok(()) };
    let (size, mut file, mut tags) = (file.metadata()?.len(), BufReader::new(file), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.by_ref().take(48).read_to_end(&mut tags)?;
    let Some(at) = memchr::memmem::find(&tags, opening.as_bytes()) else { return Ok(()) };
    file.seek(SeekFrom::Start(start + (at + opening.len()) as u64))?;
    let mut entry = vec![0; tag.len() + before + 4];
    while file.read_exact(&mut entry).is_ok() && entry.starts_with(tag.as_bytes()) {
        let bytes = entry.last_chunk().copied().unwrap_or_default();
        match if header.byte_order() == ByteOrder::BigEndian {
            u32::from_be_bytes(bytes)
        } else {
            u32::from_le_bytes(bytes)
        } {
            0 if tag.is_empty() => break,
            length if u64::from(length) > size => {
                return Err(io::Error::other("a part of it claims to be longer than the whole"));
            }
            length => file.seek_relative(i64::from(length) + beyond)?,
        }
    }
    Ok(())
}
