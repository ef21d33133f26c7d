//! `lsp_definition` and `lsp_references`: where a name is declared, and where it is used.

use seamline_lsp::{Answer, Error, Location, Position};

use super::{Content, DEFAULT_LIMIT, Subject};
use crate::failure::Result;
use crate::host::Context;
use crate::notes::{Notes, Omitted};
use crate::page::{Limit, Page, Window};
use crate::reply::Body;
use crate::spelling::count;
use crate::text::{Names, Text};
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(crate) struct Definition {
        /// A path in the root.
        file: String,
        /// From 0.
        line: usize,
        /// In characters, from 0.
        col: usize,
        /// The file's unsaved text, for this call.
        content: Option<Content>,
        /// Rows per page.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
    }
}

arguments! {
    pub(crate) struct References {
        /// A path in the root.
        file: String,
        /// From 0.
        line: usize,
        /// In characters, from 0.
        col: usize,
        /// Also list the declaration.
        include_declaration: bool,
        /// The file's unsaved text, for this call.
        content: Option<Content>,
        /// Rows per page.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
    }
}

#[derive(serde::Serialize)]
pub(crate) struct Locations {
    #[serde(skip)]
    noun: &'static str,
    #[serde(flatten)]
    page: Page<Location>,
}

impl Tool for Definition {
    const NAME: &str = "lsp_definition";
    const SET: ToolSet = ToolSet::Lsp;
    const DESCRIPTION: &str = "Where the name at a position is declared, from a live language server.";
    const COMMANDS: &[Command] = &[];

    type Reply = Locations;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Locations> {
        let subject = Subject::new(context, &self.file, self.content)?;
        let position = Position { line: self.line, col: self.col };
        let answer = subject.servers.definition(&subject.source, position);
        let window = Window::new(self.offset, self.limit, DEFAULT_LIMIT);
        Ok(Locations { noun: "definition", page: page(&subject, position, answer, window, notes)? })
    }
}

impl Tool for References {
    const NAME: &str = "lsp_references";
    const SET: ToolSet = ToolSet::Lsp;
    const DESCRIPTION: &str = "Each use of the name at a position, tests included, from a live language server.";
    const COMMANDS: &[Command] = &[];

    type Reply = Locations;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Locations> {
        let subject = Subject::new(context, &self.file, self.content)?;
        let position = Position { line: self.line, col: self.col };
        let answer = subject.servers.references(&subject.source, position, self.include_declaration);
        let window = Window::new(self.offset, self.limit, DEFAULT_LIMIT);
        Ok(Locations { noun: "reference", page: page(&subject, position, answer, window, notes)? })
    }
}

fn page(
    subject: &Subject,
    position: Position,
    answer: Result<Answer<Vec<Location>>, Error>,
    window: Window,
    notes: &mut Notes,
) -> Result<Page<Location>> {
    let found = subject.take(answer, notes)?;
    if found.as_ref().is_some_and(Vec::is_empty) {
        subject.explain_nothing(position, notes);
    }
    let total = found.as_ref().map_or(0, Vec::len);
    window.page(found.unwrap_or_default(), total, Ok)
}

impl Body for Locations {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.page.total, self.noun)
    }

    fn write(&self, text: &mut Text) {
        let row = |it: &Location| format!("{}:{} {}", it.line, it.col, it.text.as_deref().unwrap_or_default());
        text.by_file(self.page.rows.iter().map(|it| (it.file.as_str(), row(it))));
        self.page.write_position(text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}
