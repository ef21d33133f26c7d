//! How the corpus tools name a symbol, and list their rows.

use std::fmt;

use seamline_corpus::Symbol;
use seamline_model::{NodeId, Role, SymbolKind};
use serde::Serialize;

use crate::notes::Omitted;
use crate::page::Page;
use crate::reply::Body;
use crate::row::{Shown, row};
use crate::text::{Names, Text};

row! {
    pub(crate) struct SymbolRow {
        symbol_id: Shown<NodeId>,
        qualified_name: String,
        repo: String,
        kind: SymbolKind,
        role: Option<Role>,
        file: String,
        line: u32,
        synthetic: Option<bool>,
        #[serde(skip)]
        pub(super) name: String,
    }
}

impl From<&Symbol> for SymbolRow {
    fn from(symbol: &Symbol) -> Self {
        Self {
            symbol_id: Shown(symbol.id),
            qualified_name: symbol.qualified_name.clone(),
            repo: symbol.repo.to_string(),
            kind: symbol.kind,
            role: Some(symbol.role).filter(|role| *role != Role::Other),
            file: symbol.file.clone(),
            line: symbol.line,
            synthetic: symbol.is_synthetic.then_some(true),
            name: symbol.short_name().to_owned(),
        }
    }
}

/// `orders OrderRepository (interface, REPOSITORY) src/OrderRepository.java:5`.
impl fmt::Display for SymbolRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_type = self.kind.is_type();
        let kind = (is_type && self.kind != SymbolKind::Class).then(|| self.kind.into());
        let tags = [kind, self.role.filter(|_| is_type).map(<&str>::from), self.synthetic.map(|_| "generated")];
        let tags: Vec<_> = tags.into_iter().flatten().collect();
        let tags = if tags.is_empty() { String::new() } else { format!(" ({})", tags.join(", ")) };
        write!(f, "{} {}{tags} {}:{}", self.repo, self.name, self.file, self.line)
    }
}

/// What a name that failed could have meant.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Suggestions {
    Near { near_matches: Vec<SymbolRow> },
    Symbols { candidates: Vec<SymbolRow>, total: usize },
    Repos { candidates: Vec<RepoCandidate> },
}

#[derive(Serialize)]
pub(crate) struct RepoCandidate {
    repo: String,
}

impl Suggestions {
    pub(super) fn repos(names: &[&str]) -> Self {
        Self::Repos { candidates: names.iter().map(|&name| RepoCandidate { repo: name.to_owned() }).collect() }
    }

    pub(crate) fn is_ambiguity(&self) -> bool {
        !matches!(self, Self::Near { .. })
    }

    pub(crate) fn write(&self, text: &mut Text) {
        match self {
            Self::Near { near_matches } => {
                text.line("near matches:");
                text.lines(near_matches);
            }
            Self::Symbols { candidates, .. } => {
                text.lines(candidates.iter().map(|it| format!("{it} {}", it.symbol_id.0)));
            }
            Self::Repos { candidates } => text.lines(candidates.iter().map(|it| &it.repo)),
        }
    }
}

pub(crate) trait Row: Serialize {
    /// The argument that asks for a number of rows.
    const LIMIT: &str = "limit";

    fn write(&self, text: &mut Text);
}

/// The reply of every corpus tool.
#[derive(Serialize)]
pub(crate) struct Rows<R> {
    #[serde(skip)]
    pub(super) headline: String,
    /// The symbol that the rows are compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seed: Option<SymbolRow>,
    #[serde(flatten)]
    pub(super) page: Page<R>,
}

impl<R: Row> Body for Rows<R> {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        self.headline.clone()
    }

    fn write(&self, text: &mut Text) {
        self.page.rows.iter().for_each(|row| row.write(text));
        self.page.write_position_by(R::LIMIT, text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted_by(R::LIMIT)
    }
}
