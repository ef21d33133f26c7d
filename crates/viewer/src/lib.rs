//! The service map for people: as DOT, as SVG, and as a page.
//!
//! This crate is a client of the tools. It reads the JSON reply of `map`, and the page's script calls the other tools.

mod dot;
mod layout;
mod lettering;
mod map;
mod markup;
mod page;
mod svg;

pub use map::Map;
pub use page::Page;
