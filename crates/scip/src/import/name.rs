//! SCIP's names of symbols, and ours.

use rustc_hash::FxHashMap;
use scip::types::Index;
use scip::types::descriptor::Suffix;
use seamline_model::{Str, SymbolKind};

/// A symbol that other documents can refer to.
pub(super) struct Name {
    pub(super) package: Str,
    /// The folders, modules or packages around it.
    pub(super) namespaces: Vec<Str>,
    /// The types and functions around it, the outermost first.
    pub(super) owners: Vec<Str>,
    /// Without quotes, or a mark such as `<get>`.
    pub(super) simple: Str,
    pub(super) suffix: Suffix,
    pub(super) is_accessor: bool,
    pub(super) is_setter: bool,
    /// For a member of Rust's `impl Trait for Type`, the trait's simple name.
    pub(super) implemented: Option<Str>,
}

/// Those of one index, by their text.
pub(super) struct Names<'a>(FxHashMap<&'a str, Option<Name>>);

impl<'a> Names<'a> {
    pub(super) fn of(index: &'a Index) -> Self {
        let mut names = FxHashMap::default();
        for document in &index.documents {
            let related = document.symbols.iter().flat_map(|it| &it.relationships).map(|it| &it.symbol);
            for symbol in document.occurrences.iter().map(|it| &it.symbol).chain(related) {
                names.entry(symbol.as_str()).or_insert_with(|| Name::parse(symbol));
            }
        }
        Self(names)
    }

    /// Absent for a local symbol, a parameter, and one that is not well formed.
    pub(super) fn get(&self, symbol: &str) -> Option<&Name> {
        self.0.get(symbol)?.as_ref()
    }
}

impl Name {
    fn parse(text: &str) -> Option<Self> {
        let symbol = scip::symbol::parse_symbol(text).ok()?;
        let (last, outer) = symbol.descriptors.split_last()?;
        let suffix = match last.suffix.enum_value().ok()? {
            Suffix::Local | Suffix::Parameter | Suffix::TypeParameter | Suffix::UnspecifiedSuffix => return None,
            Suffix::Package => Suffix::Namespace,
            suffix => suffix,
        };
        let (mut namespaces, mut owners, mut implemented) = (Vec::new(), Vec::<Str>::new(), None);
        for descriptor in outer {
            let name = Str::from(&descriptor.name);
            match (descriptor.suffix.enum_value().ok()?, owners.last_mut()) {
                (Suffix::Namespace | Suffix::Package, None) => namespaces.push(name),
                // rust-analyzer writes `impl#[Type][Trait]method().`.
                (Suffix::TypeParameter, Some(owner)) if owner.as_str() == "impl" => *owner = bare(&name).into(),
                (Suffix::TypeParameter, _) => implemented = Some(bare(&name).into()),
                _ => owners.push(name),
            }
        }
        let accessed = ["<get>", "<set>"].iter().find_map(|mark| last.name.strip_prefix(mark));
        Some(Self {
            package: symbol.package.name.as_str().into(),
            namespaces,
            owners,
            simple: accessed.unwrap_or(&last.name).trim_matches(['"', '\'']).into(),
            suffix,
            is_accessor: accessed.is_some(),
            is_setter: last.name.starts_with("<set>"),
            implemented,
        })
    }

    pub(super) fn is_constructor(&self) -> bool {
        self.suffix == Suffix::Method && ["<constructor>", "<init>", ".ctor", "__init__"].contains(&&*self.simple)
    }

    /// As far as the name alone tells.
    pub(super) fn kind(&self) -> SymbolKind {
        match (self.suffix, self.owners.is_empty()) {
            _ if self.is_constructor() => SymbolKind::Constructor,
            (Suffix::Namespace, _) => SymbolKind::Namespace,
            (Suffix::Type, _) => SymbolKind::Class,
            (Suffix::Method, false) => SymbolKind::Method,
            (Suffix::Method | Suffix::Macro, _) => SymbolKind::Function,
            (_, false) => SymbolKind::Field,
            (_, true) => SymbolKind::Variable,
        }
    }

    /// The simple name as we give it.
    pub(super) fn label(&self) -> &str {
        if self.simple == "<constructor>" { "constructor" } else { &self.simple }
    }

    /// SCIP gives no parameter types, so a method ends in `(?)`, like one of a library whose jar is missing.
    pub(super) fn jvm_fqn(&self) -> String {
        let outer = joined(self.namespaces.iter().chain(&self.owners).map(Str::as_str), ".");
        match self.suffix {
            _ if outer.is_empty() => self.simple.to_string(),
            Suffix::Type | Suffix::Namespace => format!("{outer}.{}", self.simple),
            Suffix::Method => format!("{outer}#{}(?)", self.simple),
            _ => format!("{outer}#{}", self.simple),
        }
    }

    /// It starts with what an import would name: the package, or where that is only a distribution, the module.
    pub(super) fn library_fqn(&self, user: &str) -> String {
        let (package, modules) = (Some(&self.package), &self.namespaces[..]);
        let (package, modules) = match extension(user) {
            _ if is_jvm(user) => return self.jvm_fqn(),
            "py" | "go" => (None, modules),
            _ if is_script(user) => (package, &[][..]),
            _ => (package, modules),
        };
        joined(package.into_iter().chain(modules).chain(&self.owners).map(Str::as_str).chain([self.label()]), "::")
    }
}

pub(super) fn joined<'a>(parts: impl Iterator<Item = &'a str>, separator: &str) -> String {
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// `Cart` for `&'a mut Cart<T>`.
fn bare(ty: &str) -> &str {
    let head = ty.split('<').next().unwrap_or(ty);
    head.rsplit([' ', '&', ':']).next().filter(|name| !name.is_empty()).unwrap_or(ty)
}

pub(super) fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(super) fn is_jvm(path: &str) -> bool {
    matches!(extension(path), "java" | "kt" | "kts" | "scala" | "groovy")
}

fn is_script(path: &str) -> bool {
    matches!(extension(path), "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs")
}
