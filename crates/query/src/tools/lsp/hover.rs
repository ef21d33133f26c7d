//! `lsp_hover`: the type and documentation of a name.

use seamline_lsp::Position;

use super::{Content, Subject};
use crate::failure::Result;
use crate::host::Context;
use crate::notes::{Notes, Omitted};
use crate::reply::Body;
use crate::text::{Names, Text};
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(crate) struct Hover {
        /// A path in the root.
        file: String,
        /// From 0.
        line: usize,
        /// In characters, from 0.
        col: usize,
        /// The file's unsaved text, for this call.
        content: Option<Content>,
    }
}

#[derive(serde::Serialize)]
pub(crate) struct Card {
    markdown: Option<String>,
    #[serde(skip)]
    cut: usize,
}

impl Tool for Hover {
    const NAME: &str = "lsp_hover";
    const SET: ToolSet = ToolSet::Lsp;
    const DESCRIPTION: &str = "The type, signature and documentation at a position, from a live language server. \
        For Java, TypeScript, JavaScript, Python and Go.";
    const COMMANDS: &[Command] = &[];

    type Reply = Card;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Card> {
        let subject = Subject::new(context, &self.file, self.content)?;
        let position = Position { line: self.line, col: self.col };
        let found = subject.take(subject.servers.hover(&subject.source, position), notes)?;
        if found == Some(None) {
            subject.explain_nothing(position, notes);
        }
        Ok(Card { markdown: found.flatten(), cut: 0 })
    }
}

impl Body for Card {
    fn is_empty(&self) -> bool {
        self.markdown.is_none()
    }

    fn headline(&self, _: &Names) -> String {
        if self.is_empty() { "No hover" } else { "Hover" }.to_owned()
    }

    fn write(&self, text: &mut Text) {
        text.lines(self.markdown.iter().flat_map(|markdown| markdown.lines()));
    }

    fn shrink(&mut self) -> bool {
        let Some(markdown) = self.markdown.as_mut().filter(|markdown| markdown.len() > 1000) else { return false };
        self.cut += markdown.drain(markdown.floor_char_boundary(markdown.len() * 9 / 10)..).count();
        true
    }

    fn omitted(&self) -> Vec<Omitted> {
        let how = "cut to fit 10 KB; `lsp_definition` leads to the source".to_owned();
        (self.cut > 0).then_some(Omitted { what: "characters", count: self.cut, how }).into_iter().collect()
    }
}
