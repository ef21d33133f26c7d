//! `lsp_diagnostics`: a file's errors and warnings.

use std::time::Duration;

use seamline_lsp::Diagnostic;

use super::{Content, DEFAULT_LIMIT, Subject};
use crate::failure::{Failure, Result};
use crate::host::Context;
use crate::notes::{Notes, Omitted};
use crate::page::{Limit, Page, Window};
use crate::reply::Body;
use crate::spelling::{clip, count};
use crate::text::{Names, Text};
use crate::tool::{Command, Tool, ToolSet};

const MAX_WAIT_MS: usize = 30_000;
const MAX_MESSAGE_CHARS: usize = 1500;

arguments! {
    pub(crate) struct Diagnostics {
        /// A path in the root.
        file: String,
        /// The longest wait for the check, up to 30000; 0 gives the last one if it still holds.
        wait_ms: usize = 3000,
        /// The file's unsaved text, for this call.
        content: Option<Content>,
        /// Rows per page.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
    }
}

#[derive(serde::Serialize)]
pub(crate) struct Findings {
    #[serde(flatten)]
    page: Page<Diagnostic>,
}

impl Tool for Diagnostics {
    const NAME: &str = "lsp_diagnostics";
    const SET: ToolSet = ToolSet::Lsp;
    const DESCRIPTION: &str = "A file's type errors and warnings, from a live language server. Call it after an \
        edit, or with `content` before one. Severity 1 is an error, 2 a warning.";
    const COMMANDS: &[Command] = &[];

    type Reply = Findings;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Findings> {
        if self.wait_ms > MAX_WAIT_MS {
            return Err(Failure::new(format!("`wait_ms` takes a whole number from 0 to {MAX_WAIT_MS}.")));
        }
        let subject = Subject::new(context, &self.file, self.content)?;
        let answer = subject.servers.diagnostics(&subject.source, Duration::from_millis(self.wait_ms as u64));
        let found = subject.take(answer, notes)?.unwrap_or_default();
        let total = found.len();
        let row = |it: Diagnostic| Ok(Diagnostic { message: clip(&it.message, MAX_MESSAGE_CHARS).into_owned(), ..it });
        Ok(Findings { page: Window::new(self.offset, self.limit, DEFAULT_LIMIT).page(found, total, row)? })
    }
}

impl Body for Findings {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.page.total, "diagnostic")
    }

    fn write(&self, text: &mut Text) {
        let row = |Diagnostic { location, severity, message, .. }: &Diagnostic| {
            let severity = match severity {
                1 => "error",
                2 => "warning",
                3 => "information",
                _ => "hint",
            };
            format!("{}:{} {severity}: {message}", location.line, location.col)
        };
        text.by_file(self.page.rows.iter().map(|it| (it.location.file.as_str(), row(it))));
        self.page.write_position(text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}
