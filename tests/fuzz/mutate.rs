//! Damages valid inputs at random.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg as Random;

const AWKWARD_WORDS: [&str; 34] = [
    "0",
    "-1",
    "1",
    "2",
    ".5",
    "1e308",
    "-1e308",
    "1e-320",
    "4294967296",
    "missing",
    "true",
    "\"\"",
    "\"é\u{1b}[2J\"",
    "\"{\"",
    "[]",
    "[1, missing]",
    "1..0",
    "1..3",
    ".",
    "(",
    ")",
    "`",
    "\"",
    "\\",
    "\n",
    "\nend\n",
    "\u{202e}",
    "−",
    "“",
    "m",
    "row()",
    "date(\"2020-01-01\")",
    "text(1)",
    "category(1)",
];
const AWKWARD_BYTES: [&[u8]; 18] = [
    b"\"",
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b"  ",
    b"\0",
    b"\xff\xff\xff\x7f",
    b"\xff\xff\xff\xff",
    b"\0\0\0\0",
    b"\xef\xbb\xbf",
    b"\xc3",
    b"\x1b[2J",
    b"1e999",
    b"Total",
    b"```",
    b"31/12/99",
];

/// Words, and each other character by itself.
pub fn tokens(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b)).map(|token| str::from_utf8(token).unwrap()).collect()
}

pub fn words(text: &str, vocabulary: &[&str], random: &mut Random) -> String {
    let (own, mut tokens) = (tokens(text), tokens(text));
    for _ in 0..random.random_range(0..3) {
        let at = random.random_range(0..tokens.len());
        let word = *[&AWKWARD_WORDS[..], vocabulary, &own].choose(random).unwrap().choose(random).unwrap();
        match random.random_range(0..4) {
            0 => tokens[at] = "",
            1 => drop(tokens.splice(at..at, [" ", word, " "])),
            _ => tokens[at] = word,
        }
    }
    tokens.concat()
}

pub fn bytes(original: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..random.random_range(1..5) {
        // Formats keep their counts and offsets near the ends.
        let reach = if random.random_bool(0.5) { bytes.len().min(400) } else { bytes.len() };
        let from_end = random.random_range(0..=reach);
        let at = if random.random_bool(0.5) { from_end } else { bytes.len() - from_end };
        let (odd, stretch) =
            (*AWKWARD_BYTES.choose(random).unwrap(), at..bytes.len().min(at + random.random_range(1..40)));
        match random.random_range(0..12) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(stretch)),
            2 => drop(bytes.splice(at..at, bytes[stretch].to_vec())),
            3..6 => drop(bytes.splice(at..at, odd.iter().copied())),
            6..9 => bytes[at..].iter_mut().zip(odd).for_each(|(byte, new)| *byte = *new),
            _ => bytes[at..].iter_mut().take(1).for_each(|byte| *byte = random.random()),
        }
    }
    bytes
}

/// Damages one part inside a zip archive, so that its checksum does not give the damage away.
pub fn archive(original: &[u8], random: &mut Random) -> Vec<u8> {
    use std::io::{Cursor, Read, Write};
    let mut archive = zip::ZipArchive::new(Cursor::new(original)).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for at in 0..archive.len() {
        let (mut part, mut content) = (archive.by_index(at).unwrap(), String::new());
        part.read_to_string(&mut content).unwrap();
        let name = part.name().unwrap().to_string();
        if ["sheet", "content", "book", "tring", "styles"].iter().any(|word| name.contains(word))
            && random.random_bool(0.4)
        {
            content = words(&content, &["XFD1048576", "A0", "99999999999", "1000000", "e", "d", "b", "s"], random);
        }
        copy.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        copy.write_all(content.as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

/// A statement that makes the data degenerate.
pub fn spoil(columns: &[&str], random: &mut Random) -> String {
    let (x, other, few) = (columns.choose(random).unwrap(), columns.choose(random).unwrap(), random.random_range(0..6));
    let spoilt = [
        "1".into(),
        "missing".into(),
        other.to_string(),
        format!("{x} * 1e300"),
        format!("{x} * 1e-300"),
        format!("{x} + 1e15"),
        format!("-{x}"),
        format!("text({x})"),
        "row() % 2".into(),
        "row()".into(),
        format!("when(row() > {few}, missing, {x})"),
        format!("row() == {few}"),
        "date(\"2020-01-01\") + row()".into(),
        "\"\u{1b}[2J<&\"".into(),
        "(row() % 2 - .5) * 1.7e308".into(),
    ];
    match random.random_range(0..5) {
        0 => format!("filter row() <= {few}"),
        1 => format!("category {x}"),
        _ => format!("compute {x} = {}", spoilt.choose(random).unwrap()),
    }
}
