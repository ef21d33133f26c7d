//! One file's symbols, and their names.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seamline_lang_model::{Decl, DeclId, DeclKind, Expr, ExprId, Unit};
use seamline_model::{Detail, Key, Node, NodeId, Str, Symbol, SymbolKind};

/// A file's unit, with the names that follow from it.
pub struct Source {
    pub path: String,
    pub unit: Arc<Unit>,
    /// For each declaration. Empty for one that is no symbol.
    fqns: Vec<String>,
}

impl Source {
    /// A lambda that is in no other symbol than the file becomes one, since handlers and tests are written so.
    pub fn new(path: &str, mut unit: Unit) -> Self {
        let (mut fqns, mut counts) = (vec![path.to_owned()], FxHashMap::<String, u32>::default());
        for at in 1..unit.decls.len() {
            let (decl, around) = (&unit.decls[at], symbol_around(&unit, unit.decls[at].parent));
            let is_lambda = decl.kind == DeclKind::Function && decl.name.is_empty() && decl.context.is_some();
            let is_anonymous = decl.name.starts_with("<anon") || (is_lambda && around == DeclId::FILE);
            if !decl.is_symbol && !is_anonymous {
                fqns.push(String::new());
                continue;
            }
            let outer = [&fqns[around.0 as usize][..]]
                .into_iter()
                .chain(decl.receiver.as_deref())
                .collect::<Vec<_>>()
                .join("::");
            let fqn = format!("{outer}::{}", if is_anonymous { "<anon" } else { &decl.name });
            let count = counts.entry(fqn.clone()).and_modify(|count| *count += 1).or_insert(1);
            fqns.push(match (is_anonymous, *count) {
                (true, count) => format!("{fqn}:{count}>"),
                (false, 1) => fqn,
                (false, count) => format!("{fqn}~{count}"),
            });
            if is_anonymous {
                unit.decls[at] = Decl { name: format!("<anon:{count}>").into(), is_symbol: true, ..decl.clone() };
            }
        }
        Self { path: path.to_owned(), unit: Arc::new(unit), fqns }
    }

    /// Under which other files can find it.
    pub fn keys(&self) -> Vec<Key> {
        let interfaces = crate::inheritance::interface_markers(&self.unit).map(|(marker, _)| Key::of(&marker));
        let mut keys: Vec<_> =
            self.unit.markers.iter().chain([&self.unit.module]).map(|it| Key::of(it)).chain(interfaces).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub(crate) fn fqn(&self, decl: DeclId) -> &str {
        &self.fqns[decl.0 as usize]
    }

    /// Absent for a declaration that is no symbol.
    pub fn id(&self, decl: DeclId) -> Option<NodeId> {
        Some(self.fqn(decl)).filter(|fqn| !fqn.is_empty()).map(|fqn| NodeId::symbol(&self.path, fqn))
    }

    /// That of the symbol to which code in a declaration belongs.
    pub fn id_around(&self, decl: DeclId) -> NodeId {
        NodeId::symbol(&self.path, self.fqn(symbol_around(&self.unit, decl)))
    }

    pub(crate) fn decls(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        (0..).map(DeclId).zip(&self.unit.decls)
    }

    pub(crate) fn nodes(&self) -> Vec<Node> {
        let unit = &self.unit;
        let types = self.decls().filter(|(_, it)| it.kind.is_type() && it.parent == DeclId::FILE);
        let types: FxHashMap<&str, DeclId> = types.map(|(id, decl)| (decl.name.as_str(), id)).collect();
        let node = |(id, decl): (DeclId, &Decl)| {
            let receiver = decl.receiver.as_deref().and_then(|name| types.get(name)).copied();
            let parent = receiver.unwrap_or_else(|| symbol_around(unit, decl.parent));
            let is_member = decl.receiver.is_some() || unit[decl.parent].members.contains(&id);
            let name = if id == DeclId::FILE { self.path.rsplit('/').next().unwrap_or_default() } else { &decl.name };
            let symbol = Symbol {
                parent: self.id(parent).filter(|_| parent != DeclId::FILE),
                modifiers: decl.modifiers,
                arity: decl.params.len() as u16,
                signature: decl.signature.clone(),
                annotations: decl.decorators.iter().filter_map(|it| last_name(unit, *it)).collect(),
                entry_point: decl.entry_point,
                ..Symbol::new(kind(decl.kind, is_member), name)
            };
            Some(Node {
                id: self.id(id)?,
                fqn: self.fqn(id).to_owned(),
                extent: decl.extent,
                detail: Detail::Symbol(symbol),
            })
        };
        // A method may stand above its type, and a parent must come first.
        let (methods, others): (Vec<_>, Vec<_>) = self.decls().filter(|(_, it)| it.is_symbol).partition(|(id, _)| {
            std::iter::successors(Some(*id), |&it| (it != DeclId::FILE).then(|| unit[it].parent))
                .any(|it| unit[it].receiver.is_some())
        });
        others.into_iter().chain(methods).filter_map(node).collect()
    }
}

fn symbol_around(unit: &Unit, mut decl: DeclId) -> DeclId {
    while !unit[decl].is_symbol && decl != DeclId::FILE {
        decl = unit[decl].parent;
    }
    decl
}

fn kind(kind: DeclKind, is_member: bool) -> SymbolKind {
    match kind {
        DeclKind::File => SymbolKind::File,
        DeclKind::Class => SymbolKind::Class,
        DeclKind::Interface => SymbolKind::Interface,
        DeclKind::Enum => SymbolKind::Enum,
        DeclKind::Alias | DeclKind::TypeParameter => SymbolKind::TypeAlias,
        DeclKind::Object => SymbolKind::Namespace,
        DeclKind::Constructor => SymbolKind::Constructor,
        DeclKind::Function | DeclKind::Getter if is_member => SymbolKind::Method,
        DeclKind::Function | DeclKind::Getter => SymbolKind::Function,
        DeclKind::Variable | DeclKind::Parameter if is_member => SymbolKind::Field,
        DeclKind::Variable | DeclKind::Parameter => SymbolKind::Variable,
    }
}

/// `get` for `app.get("/")`. For an import, the name that it has at home.
pub(crate) fn last_name(unit: &Unit, mut expr: ExprId) -> Option<Str> {
    for _ in 0..8 {
        expr = match &unit[expr] {
            Expr::Free(name, _) | Expr::Member { name, .. } => return Some(name.clone()),
            Expr::Decl(decl) | Expr::Local { decl, .. } => return Some(unit[*decl].name.clone()),
            Expr::Alias(inner, _) | Expr::Apply { base: inner, .. } => *inner,
            Expr::Call(call) => call.callee,
            _ => break,
        };
    }
    None
}
