//! Turns a file's bytes into text with `\n` line ends, whatever editor or system saved it.

mod conflict;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use conflict::{CONFLICT_REASON, first_sides};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The largest file that is read, in bytes. Decoded text stays well within `u32` offsets.
pub const MAX_FILE_SIZE: u64 = 64 << 20;

/// How many leading bytes tell text from binary data.
const SNIFFED_BYTES: usize = 8 << 10;

/// How many lines with non-ASCII bytes the encoding detector is shown.
const DETECTED_LINES: usize = 500;

/// Why a file gave no text. The message is meant to follow the file's path.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("is not a regular file; links, pipes and devices are not read")]
    NotRegular,
    #[error("has {size} bytes, over the limit of {} MiB; split it or exclude it", MAX_FILE_SIZE >> 20)]
    TooLarge { size: u64 },
    #[error("holds binary data, not text; if it is text, save it as UTF-8")]
    Binary,
}

/// Reads and [decodes](decode) a regular file. A symbolic link is refused.
pub fn read(path: &Path, declared: Option<&str>) -> Result<String, ReadError> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_file() {
        return Err(ReadError::NotRegular);
    }
    let size = metadata.len();
    if size > MAX_FILE_SIZE {
        return Err(ReadError::TooLarge { size });
    }
    read_at_most(&File::open(path)?, size, declared)
}

/// Reads and [decodes](decode) a file that the user named, which may be a link or a pipe.
pub fn read_named(path: &Path) -> Result<String, ReadError> {
    read_at_most(&File::open(path)?, 0, None)
}

fn read_at_most(file: &File, expected_size: u64, declared: Option<&str>) -> Result<String, ReadError> {
    // The spare byte lets the read see the end of the file without growing the buffer.
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    let size = file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)? as u64;
    if size > MAX_FILE_SIZE {
        return Err(ReadError::TooLarge { size: file.metadata()?.len().max(size) });
    }
    decode(bytes, declared)
}

/// Decodes by the first that fits: a byte order mark, UTF-8, an XML declaration, the `declared` charset, a guess.
pub fn decode(bytes: Vec<u8>, declared: Option<&str>) -> Result<String, ReadError> {
    let head = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
    let mut text = match marked.or_else(|| unmarked_utf16(head)) {
        Some(encoding) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None if is_binary(head) => return Err(ReadError::Binary),
        None => decode_unmarked(bytes, declared),
    };
    if marked.is_some() && is_binary(&text.as_bytes()[..text.len().min(SNIFFED_BYTES)]) {
        return Err(ReadError::Binary);
    }
    // Tools that each add a mark leave several, and `copy` on Windows ends a file with Ctrl-Z.
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text.truncate(text.trim_end_matches('\x1a').len());
    Ok(unify_line_ends(text))
}

/// Source code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    memchr::memchr(0, head)?;
    let mostly = |is_ascii: fn(&[u8]) -> bool| head.chunks(2).filter(|unit| is_ascii(unit)).count() * 4 > head.len();
    if mostly(|unit| matches!(unit, [b'\t'..=b'\r' | b' '..=b'~', 0])) && !head.windows(3).any(|run| run == [0; 3]) {
        Some(UTF_16LE)
    } else {
        mostly(|unit| matches!(unit, [0, b'\t'..=b'\r' | b' '..=b'~'])).then_some(UTF_16BE)
    }
}

/// A stray NUL in a literal does not make a file binary; a NUL among many control characters does.
fn is_binary(head: &[u8]) -> bool {
    memchr::memchr(0, head).is_some()
        && head.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count()
            > 1 + head.len() / 50
}

fn decode_unmarked(bytes: Vec<u8>, declared: Option<&str>) -> String {
    let declared = xml_charset(&bytes).or(declared).and_then(legacy_encoding);
    let as_declared = |bytes: &[u8]| Some(declared?.decode_without_bom_handling_and_without_replacement(bytes)?.into());
    match String::from_utf8(bytes) {
        Ok(text) if declared.is_some_and(|encoding| may_be_accidental(&text, encoding)) => {
            as_declared(text.as_bytes()).unwrap_or(text)
        }
        Ok(text) => text,
        Err(error) => {
            let bytes = error.as_bytes();
            as_declared(bytes).unwrap_or_else(|| guess(bytes).decode_without_bom_handling(bytes).0.into_owned())
        }
    }
}

/// A few double-byte characters can pass for two-byte UTF-8 sequences, but hardly ever for longer ones.
fn may_be_accidental(text: &str, declared: &'static Encoding) -> bool {
    !declared.is_single_byte() && !text.is_ascii() && text.chars().all(|c| c.len_utf8() < 3)
}

fn xml_charset(bytes: &[u8]) -> Option<&str> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, value) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    value.split(['"', '\'']).nth(1)
}

/// Takes the JVM's charset names as well as the web's. UTF-8 and UTF-16 need no declaring, so they give `None`.
fn legacy_encoding(name: &str) -> Option<&'static Encoding> {
    let name = name.trim().to_ascii_lowercase();
    let label = match name.as_str() {
        "cp932" => "shift_jis",
        "cp936" | "ms936" => "gbk",
        "cp949" | "ms949" => "euc-kr",
        "cp950" | "ms950" => "big5",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .or_else(|| Encoding::for_label_no_replacement(label.replace('_', "-").as_bytes()))
        .filter(|encoding| ![UTF_8, UTF_16LE, UTF_16BE].contains(encoding))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        damaged += usize::from(!chunk.invalid().is_empty());
    }
    if sound >= 3 * damaged {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    for line in lines.filter(|line| !line.is_ascii()).take(DETECTED_LINES) {
        detector.feed(line, false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

fn unify_line_ends(text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    let mut unified = String::with_capacity(text.len());
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        unified.push_str(&text[start..at]);
        start = at + 1;
        if !text[start..].starts_with('\n') {
            unified.push('\n');
        }
    }
    unified.push_str(&text[start..]);
    unified
}
