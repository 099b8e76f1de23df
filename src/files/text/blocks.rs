//! Cuts a text table into blocks of whole rows, minding line breaks inside quotes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::Separator;
use super::body::{Place, Stop};
use super::records::bits_of;

/// Line breaks before a block's text, so that a cell can be read as the 16 bytes that end with it.
pub(super) const LEAD: usize = 64;
/// The last block holds at least this much, so that a table's footer is all in it.
const TAIL: u64 = 1 << 15;
const LONGEST_ROW: usize = 1 << 28;

pub(super) enum Input<'a> {
    /// With its size.
    File(&'a Path, u64),
    Memory(&'a [u8]),
}

impl Input<'_> {
    pub fn size(&self) -> u64 {
        match self {
            Input::File(_, size) => *size,
            Input::Memory(bytes) => bytes.len() as u64,
        }
    }

    fn open(&self, offset: u64) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(match self {
            Input::File(path, _) => {
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(offset))?;
                Box::new(file)
            }
            Input::Memory(bytes) => Box::new(bytes.get(offset as usize..).unwrap_or_default()),
        })
    }

    /// The whole lines in up to `most` bytes from `offset`.
    pub fn text(&self, offset: u64, most: u64) -> Result<String, Stop> {
        let mut bytes = Vec::new();
        self.open(offset)?.take(most).read_to_end(&mut bytes)?;
        if bytes.len() as u64 == most {
            bytes.truncate(memchr::memrchr2(b'\n', b'\r', &bytes).unwrap_or(0));
        }
        String::from_utf8(bytes).map_err(|_| Stop::NotUtf8)
    }

    /// The offset after each line, as far as `end`.
    fn line_ends(&self, end: u64) -> io::Result<impl Iterator<Item = u64>> {
        let mut bytes = (1..).zip(BufReader::new(self.open(0)?.take(end)).bytes().map_while(Result::ok)).peekable();
        Ok(std::iter::from_fn(move || {
            let (after, byte) = bytes.find(|(_, byte)| matches!(byte, b'\n' | b'\r'))?;
            Some(bytes.next_if(|(_, next)| byte == b'\r' && *next == b'\n').map_or(after, |(after, _)| after))
        }))
    }

    /// Counted from 1. Lines are counted only when there is an error to place.
    pub fn line_of(&self, place: Place) -> usize {
        match place {
            Place::Line(line) => line,
            Place::Offset(offset) => 1 + self.line_ends(offset).map_or(0, Iterator::count),
        }
    }

    /// Where the table starts, after a byte order mark, Excel's `sep=` line and `skip` lines; and
    /// the separator that Excel's line announces.
    pub fn start(&self, skip: usize) -> io::Result<(u64, Option<Separator>)> {
        let mut reader = BufReader::with_capacity(16, self.open(0)?);
        let first = reader.fill_buf()?;
        let mark = if first.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let announced = match first[mark..] {
            [b's', b'e', b'p', b'=', byte, b'\r' | b'\n', ..] if byte.is_ascii() => Some(Separator::Byte(byte)),
            _ => None,
        };
        let start = match skip.max(usize::from(announced.is_some())) {
            0 => mark as u64,
            lines => self.line_ends(u64::MAX)?.nth(lines - 1).unwrap_or(self.size()),
        };
        Ok((start, announced))
    }
}

/// Whole rows, the last of which ends in a line break.
#[derive(Default)]
pub(super) struct Block {
    /// [`LEAD`] line breaks, then the text up to `end`, then room to read 64 bytes past it.
    pub bytes: Vec<u8>,
    pub end: usize,
    /// The quoted stretches that hold a separator or a line break.
    pub quoted: Vec<Range<usize>>,
    /// Where the text starts in the file.
    pub offset: u64,
    pub is_last: bool,
}

pub(super) struct Blocks<'a> {
    reader: Box<dyn Read + Send + 'a>,
    separator: u8,
    block_size: usize,
    file_size: u64,
    /// The start of a row that the previous block could not finish, and where it is in the file.
    carried: Vec<u8>,
    offset: u64,
    finished: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(input: &'a Input, offset: u64, separator: u8, block_size: usize) -> io::Result<Self> {
        let reader = input.open(offset)?;
        Ok(Self {
            reader,
            separator,
            block_size,
            file_size: input.size(),
            carried: Vec::new(),
            offset,
            finished: false,
        })
    }

    /// Where the next block starts.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Fills `block`, reusing its memory. False at the end of the file.
    pub fn next(&mut self, block: &mut Block) -> Result<bool, Stop> {
        while !self.finished {
            self.read_more(block)?;
            let open = find_quoted(block, self.separator)?;
            if block.is_last || self.carried.len() > LONGEST_ROW {
                if let Some(open) = open {
                    return Err(open_quote(block, open));
                }
                if !block.is_last {
                    return Err(Stop::Damage {
                        place: Place::Offset(self.offset),
                        cause: "is longer than 256 MB".into(),
                        fix: "Check that the file is a table.",
                    });
                }
                (self.finished, self.offset) = (true, self.file_size);
                return Ok(true);
            }
            let cut = last_row_end(block, open);
            self.carried.clear();
            self.carried.extend(&block.bytes[cut..block.end]);
            if cut > LEAD {
                block.end = cut;
                self.offset += (cut - LEAD) as u64;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read_more(&mut self, block: &mut Block) -> io::Result<()> {
        // Doubling keeps the search for the end of a very long row linear.
        let wanted = self.block_size.max(self.carried.len());
        let left = self.file_size.saturating_sub(self.offset + self.carried.len() as u64);
        block.is_last = left <= wanted as u64 + TAIL;
        let start = LEAD + self.carried.len();
        block.end = start + if block.is_last { left as usize } else { wanted };
        if block.bytes.len() < block.end + 2 * LEAD {
            block.bytes.resize(block.end + 2 * LEAD, b'\n');
        }
        block.bytes[LEAD..start].copy_from_slice(&self.carried);
        self.reader.read_exact(&mut block.bytes[start..block.end])?;
        block.bytes[block.end] = b'\n';
        block.end += usize::from(block.is_last);
        block.offset = self.offset;
        Ok(())
    }
}

fn open_quote(block: &Block, at: usize) -> Stop {
    let place = Place::Offset(block.offset + (at - LEAD) as u64);
    Stop::Damage {
        place,
        cause: "opens a quote that is never closed".into(),
        fix: "Add the closing \", or remove the opening one. If this is the last line, the file may be cut short.",
    }
}

/// Notes the block's quoted stretches, and gives the start of one that is still open at its end.
/// A quote opens only at the start of a cell, so 5'10" is plain text.
fn find_quoted(block: &mut Block, separator: u8) -> Result<Option<usize>, Stop> {
    block.quoted.clear();
    let Some(first) = memchr::memchr(b'"', &block.bytes[..block.end]) else { return Ok(None) };
    let bytes = &block.bytes[..];
    let is_edge = |byte: Option<&u8>| byte.is_some_and(|&byte| byte == separator || byte == b'\n' || byte == b'\r');
    let is_text = |byte: &&u8| **byte != b' ' || separator == b' ';
    let (mut open, mut holds_edge, mut escaped) = (None, false, 0);
    for base in (first..block.end).step_by(64) {
        let [quotes, separators, feeds, returns] = bits_of(bytes, base, block.end, [b'"', separator, b'\n', b'\r']);
        let (mut quotes, mut edges) = (quotes, separators | feeds | returns);
        while quotes != 0 {
            let (at, below) = (base + quotes.trailing_zeros() as usize, (quotes - 1) & !quotes);
            quotes &= quotes - 1;
            holds_edge |= edges & below != 0;
            edges &= !below;
            match open {
                None if is_edge(bytes[..at].iter().rfind(is_text)) => (open, holds_edge) = (Some(at), false),
                Some(_) if at == escaped => {}
                Some(_) if bytes[at + 1] == b'"' => escaped = at + 1,
                Some(start) if holds_edge => {
                    // Text straight after the quote means that it opens a later cell, and does not close this one.
                    if !is_edge(bytes[at + 1..].iter().find(is_text))
                        && memchr::memchr2(b'\n', b'\r', &bytes[start..at]).is_some()
                    {
                        return Err(open_quote(block, start));
                    }
                    block.quoted.push(start..at);
                    open = None;
                }
                _ => open = None,
            }
        }
        holds_edge |= edges != 0;
    }
    Ok(open)
}

/// The position after the last line break outside quotes, or [`LEAD`] if there is none.
fn last_row_end(block: &Block, open: Option<usize>) -> usize {
    // The last byte may be the first half of a CR LF.
    let mut end = open.unwrap_or(block.end - usize::from(block.bytes[block.end - 1] == b'\r'));
    loop {
        let at = memchr::memrchr2(b'\n', b'\r', &block.bytes[..end]).unwrap_or(LEAD - 1);
        match block.quoted.get(block.quoted.partition_point(|quoted| quoted.end < at)) {
            Some(quoted) if quoted.start < at => end = quoted.start,
            _ => return at + 1,
        }
    }
}
