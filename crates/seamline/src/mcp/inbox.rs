//! Reads MCP messages, one a line, within limits. A request that cannot be read is refused by its id, since its
//! sender would otherwise wait for ever.

use std::io::{self, BufRead, Read};

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::MAX_REQUEST_BYTES;

/// How far a longer line is searched for its id, which some clients write last.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;

pub(crate) enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    Refused(Option<RequestId>, ErrorData),
}

/// Can be read from JSON of any depth, since the rest is passed over without recursion.
#[derive(Deserialize)]
struct Request {
    id: RequestId,
    #[serde(rename = "method")]
    _method: IgnoredAny,
}

/// `None` at the end of the input. Lines that nobody could match to an answer are passed over.
pub(crate) fn next(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    loop {
        let mut line = Vec::new();
        if input.take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            return refuse_long_line(&line, input).map(Some);
        }
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let error = match serde_json::from_slice(line) {
            Ok(message) => return Ok(Some(Incoming::Message(message))),
            Err(error) => error,
        };
        if let Ok(Request { id, .. }) = serde_json::from_slice(line) {
            let message = format!("The request cannot be read: {}.", explain(&error));
            return Ok(Some(Incoming::Refused(Some(id), ErrorData::invalid_request(message, None))));
        }
    }
}

/// States the limit that `serde_json` only hints at.
pub(crate) fn explain(error: &serde_json::Error) -> String {
    error.to_string().replace("recursion limit exceeded", "JSON is nested over 127 deep")
}

fn refuse_long_line(start: &[u8], input: &mut impl BufRead) -> io::Result<Incoming> {
    let mut rest = RestOfLine { input, has_ended: false };
    let searched = io::BufReader::new(start.chain(&mut rest).take(MAX_SEARCHED_BYTES));
    let id = serde_json::from_reader(searched).ok().map(|request: Request| request.id);
    io::copy(&mut rest, &mut io::sink())?;
    let message = format!("The request is over the limit of {} MiB. Split it into several.", MAX_REQUEST_BYTES >> 20);
    Ok(Incoming::Refused(id, ErrorData::invalid_request(message, None)))
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let mut part = Vec::new();
        let length = self.input.take(buffer.len() as u64).read_until(b'\n', &mut part)?;
        buffer[..length].copy_from_slice(&part);
        self.has_ended = part.ends_with(b"\n");
        Ok(length)
    }
}
