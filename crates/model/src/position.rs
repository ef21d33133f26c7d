//! Places in a decoded text.

use serde::{Deserialize, Serialize};

/// Where a declaration lies, annotations included. Lines count from 1; bytes are offsets in the decoded text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub line: u32,
    pub end_line: u32,
    pub start_byte: u32,
    pub end_byte: u32,
}

/// Maps offsets to lines. Decoding has already turned every line ending into `\n`.
#[derive(Debug)]
pub struct LineIndex {
    breaks: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self { breaks: memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect() }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.breaks.partition_point(|&at| at < offset) as u32 + 1
    }

    pub fn extent(&self, start_byte: u32, end_byte: u32) -> Extent {
        let last = end_byte.saturating_sub(1).max(start_byte);
        Extent { line: self.line(start_byte), end_line: self.line(last), start_byte, end_byte }
    }
}
