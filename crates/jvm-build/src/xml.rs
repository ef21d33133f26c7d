//! A minimal XML tree that keeps what came before a syntax error.

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

use crate::{Str, SyntaxError};

const MAX_DEPTH: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Element {
    pub(crate) name: Str,
    text: Str,
    pub(crate) children: Vec<Element>,
}

impl Element {
    pub(crate) fn text(&self) -> &str {
        self.text.trim()
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub(crate) fn at(&self, names: &[&str]) -> Option<&Self> {
        names.iter().try_fold(self, |element, name| element.child(name))
    }

    /// The children of the element at `names`.
    pub(crate) fn list(&self, names: &[&str]) -> &[Self] {
        self.at(names).map_or(&[], |element| &element.children)
    }

    /// A child's text; empty if there is no such child.
    pub(crate) fn value(&self, name: &str) -> &str {
        self.child(name).map_or("", Self::text)
    }

    /// Removes a child; gives an empty element if there is none.
    pub(crate) fn take(&mut self, name: &str) -> Self {
        self.children.iter_mut().find(|child| child.name == name).map(std::mem::take).unwrap_or_default()
    }
}

/// The document, whose child is the root element. That element's `skipped` children are left out.
pub(crate) fn parse(text: &str, skipped: &[&str]) -> (Element, Option<SyntaxError>) {
    let mut reader = Reader::from_str(text);
    // A bare `&` in a name or a URL is no reason to lose the dependencies below it.
    reader.config_mut().allow_dangling_amp = true;
    let mut enclosing = Vec::new();
    let mut current = Element::default();
    let error = loop {
        let offset = reader.buffer_position() as usize;
        let fail = |message: String| Some(SyntaxError { offset, message: format!("is not valid XML: {message}") });
        match reader.read_event() {
            Ok(Event::Start(_)) if enclosing.len() == MAX_DEPTH => break fail(format!("over {MAX_DEPTH} levels deep")),
            Ok(Event::Start(tag)) if enclosing.len() == 1 && skipped.contains(&tag.local_name().into_inner()) => {
                if let Err(error) = reader.read_to_end(tag.name()) {
                    break fail(error.to_string());
                }
            }
            Ok(Event::Start(tag)) => {
                let child = Element { name: tag.local_name().into_inner().into(), ..Element::default() };
                enclosing.push(std::mem::replace(&mut current, child));
            }
            Ok(Event::Empty(tag)) => {
                current.children.push(Element { name: tag.local_name().into_inner().into(), ..Element::default() });
            }
            Ok(Event::End(_)) => current = close(current, enclosing.pop().unwrap_or_default()),
            Ok(Event::Text(text)) if !text.trim_ascii().is_empty() => current.text.push_str(&text),
            Ok(Event::CData(text)) => current.text.push_str(&text),
            // Maven also accepts HTML's entities, which occur only in prose.
            Ok(Event::GeneralRef(entity)) => match entity.resolve_char_ref() {
                Ok(Some(character)) => current.text.push(character),
                _ => current.text.push_str(resolve_xml_entity(&entity).unwrap_or_default()),
            },
            Ok(Event::Eof) if enclosing.is_empty() => break None,
            Ok(Event::Eof) => break fail(format!("<{}> is never closed", current.name)),
            Ok(_) => {}
            Err(error) => break fail(error.to_string()),
        }
    };
    (enclosing.into_iter().rev().fold(current, close), error)
}

fn close(child: Element, mut parent: Element) -> Element {
    parent.children.push(child);
    parent
}
