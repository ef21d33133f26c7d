//! The framing of messages: a `Content-Length` header, an empty line, and that many bytes of JSON.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_MESSAGE_BYTES: u64 = 256 << 20;

pub(crate) fn write(out: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    out.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    out.flush()
}

/// `None` at the end of the input. Other lines are passed over, since a launcher may print a banner.
pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Value>> {
    let mut length = None;
    while let Some(line) = read_line(input)? {
        match (line.trim().split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse::<u64>().ok();
            }
            (None, Some(MAX_MESSAGE_BYTES..)) => return Err(io::Error::other("a message is too long")),
            (None, Some(length)) => {
                let mut body = Vec::new();
                input.take(length).read_to_end(&mut body)?;
                return Ok(Some(serde_json::from_slice(&body)?));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// A very long line comes in pieces.
pub(crate) fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    let count = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok((count > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}
