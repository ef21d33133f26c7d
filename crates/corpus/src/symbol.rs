//! The corpus's symbols, and how a name finds one. Other tables name a symbol by its row here.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seamline_model::{NodeId, Role, SymbolKind};

use crate::Result;
use crate::table::{Built, Columns, Draft};

pub(crate) const FILE: &str = "symbols.parquet";

#[derive(Debug, Clone)]
pub struct Symbol {
    /// As in its source's index, so copies of one file share it.
    pub id: NodeId,
    pub repo: Arc<str>,
    pub qualified_name: String,
    pub kind: SymbolKind,
    /// For a member, that of its type.
    pub role: Role,
    /// Relative to its source's root.
    pub file: String,
    pub line: u32,
    pub is_synthetic: bool,
}

impl Symbol {
    /// Without the package or the folder: `Order#total(int)`, `cart.ts::Cart::add`.
    pub fn short_name(&self) -> &str {
        let name = self.qualified_name.as_str();
        if name.starts_with(&self.file) {
            return &name[self.file.rfind('/').map_or(0, |slash| slash + 1)..];
        }
        let owner = name.split('#').next().unwrap_or(name);
        let package =
            owner.split_inclusive('.').take_while(|part| part.ends_with('.') && part.starts_with(char::is_lowercase));
        &name[package.map(str::len).sum()..]
    }

    /// `total`.
    pub fn simple_name(&self) -> &str {
        parts(without_parameters(&self.qualified_name)).next().unwrap_or_default()
    }

    /// Whether `name` is the end of its name, with any of the usual separators, and with or without parameters.
    pub fn answers_to(&self, name: &str) -> bool {
        let (wanted, own) = (without_parameters(name), without_parameters(&self.qualified_name));
        let ends_alike = || {
            let mut own = parts(own);
            parts(wanted).all(|part| own.next() == Some(part)) && parts(wanted).next().is_some()
        };
        let takes_alike = || {
            let parameters = name[wanted.len()..].chars().filter(|c| *c != ' ');
            wanted.len() == name.len() || parameters.eq(self.qualified_name[own.len()..].chars())
        };
        ends_alike() && takes_alike()
    }

    /// Types are compared with types, what is called with what is called, and what holds values with its like.
    pub fn is_comparable(&self, other: &Self) -> bool {
        let sort = |kind: SymbolKind| {
            (kind.is_type(), kind.is_callable(), matches!(kind, SymbolKind::File | SymbolKind::Namespace))
        };
        sort(self.kind) == sort(other.kind)
    }
}

fn without_parameters(name: &str) -> &str {
    name.strip_suffix(')').and_then(|name| name.rsplit_once('(')).map_or(name, |(before, _)| before)
}

/// From the last.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit(['.', '#', ':', '/']).filter(|part| !part.is_empty())
}

/// The columns with which every table of symbols starts. Its rows are positions in `symbols`.
pub(crate) fn columns(symbols: &[Symbol]) -> Columns<'_, usize> {
    Columns::new()
        .with("symbol_id", |&at: &usize| symbols[at].id.to_string())
        .with("repo", |&at| symbols[at].repo.to_string())
        .with("qualified_name", |&at| symbols[at].qualified_name.clone())
}

pub(crate) fn write(draft: &Draft, symbols: &[Symbol]) -> Result<()> {
    let columns = columns(symbols)
        .with("kind", |&at| symbols[at].kind.to_string())
        .with("role", |&at| symbols[at].role.to_string())
        .with("file", |&at| symbols[at].file.clone())
        .with("line", |&at| symbols[at].line)
        .with("synthetic", |&at| symbols[at].is_synthetic);
    draft.write(FILE, columns, 0..symbols.len())
}

pub(crate) fn read(built: Built) -> Result<Vec<Symbol>> {
    let table = built.open(FILE)?;
    let (ids, repos) = (table.column::<String>("symbol_id")?, table.column::<String>("repo")?);
    let (kinds, roles) = (table.parsed("kind")?, table.parsed("role")?);
    let (lines, synthetic) = (table.column("line")?, table.column("synthetic")?);
    let mut shared: FxHashMap<&str, Arc<str>> = FxHashMap::default();
    let texts = table.column("qualified_name")?.into_iter().zip(table.column("file")?);
    let symbol = |(at, (qualified_name, file)): (usize, _)| {
        Ok(Symbol {
            id: NodeId::parse(&ids[at]).ok_or_else(|| table.damaged("a `symbol_id` is no id"))?,
            repo: shared.entry(&repos[at]).or_insert_with(|| repos[at].as_str().into()).clone(),
            qualified_name,
            kind: kinds[at],
            role: roles[at],
            file,
            line: lines[at],
            is_synthetic: synthetic[at],
        })
    };
    texts.enumerate().map(symbol).collect()
}
