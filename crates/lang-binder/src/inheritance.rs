//! The edges from a type to its supertypes, and from its methods to those that they override.

use seamline_lang_model::{BaseKind, Decl, DeclId, DeclKind, Space, Unit};
use seamline_model::{EdgeKind, Modifiers, NodeId, SymbolKind};

use crate::Binder;
use crate::edges::Edges;
use crate::ty::{DeclRef, FileId, Ty};

pub(crate) fn add(binder: &Binder, edges: &mut Edges) {
    for (id, decl) in binder.own.decls() {
        // A literal implements the type that is expected of it.
        if let Some(context) = decl.context.filter(|_| decl.members.iter().any(|&it| binder.own.unit[it].is_symbol)) {
            add_overrides(binder, edges, decl, &binder.ty(FileId::OWN, context));
        }
        let Some(node) = binder.own.id(id) else { continue };
        // A node's parent must be in its own file.
        let receiver = decl.receiver.iter().flat_map(|name| binder.free(FileId::OWN, name, Space::Type).decls);
        for owner in receiver.filter(|it| it.0 != FileId::OWN).filter_map(|it| binder.node(it)) {
            edges.plain(EdgeKind::Declares, owner, node, decl.extent.line);
        }
        for base in decl.bases.iter().filter(|base| base.kind != BaseKind::Lends) {
            let ty = binder.named_type(FileId::OWN, base.value);
            let supertype = match &ty {
                Ty::Object(class, _) => binder.node(*class).or_else(|| {
                    let around = DeclRef(class.0, binder.unit(class.0)[class.1].parent);
                    binder.node(around).filter(|_| binder.kind(around) == DeclKind::Alias)
                }),
                Ty::Library(library) => Some(edges.library_node(&library.path, SymbolKind::Class)),
                _ => None,
            };
            let kind = if base.kind == BaseKind::Implements { EdgeKind::Implements } else { EdgeKind::Extends };
            if let Some(supertype) = supertype {
                edges.plain(kind, node, supertype, decl.extent.line);
            }
            // In Go, a method only hides one of an embedded type.
            if !binder.traits.has_packages {
                add_overrides(binder, edges, decl, &ty);
            }
        }
        if binder.traits.has_packages && decl.kind == DeclKind::Class && decl.parent == DeclId::FILE {
            add_interfaces(binder, edges, DeclRef(FileId::OWN, id), node);
        }
    }
}

fn add_overrides(binder: &Binder, edges: &mut Edges, class: &Decl, base: &Ty) {
    let unit = &binder.own.unit;
    for &member in class.members.iter().filter(|&&it| matches!(unit[it].kind, DeclKind::Function | DeclKind::Getter)) {
        let inherited = binder.member(base, &unit[member].name, Space::Value).unwrap_or_default().decls;
        for (from, to) in inherited.into_iter().filter_map(|it| binder.own.id(member).zip(binder.node(it))) {
            edges.plain(EdgeKind::Overrides, from, to, unit[member].extent.line);
        }
    }
}

fn marker(method: &str) -> String {
    format!("interface with {method}")
}

/// An interface is found by the name of its first method, and one that only embeds others by an empty name.
pub(crate) fn interface_markers(unit: &Unit) -> impl Iterator<Item = (String, DeclId)> {
    let interfaces =
        (0..).map(DeclId).zip(&unit.decls).filter(|(_, it)| it.kind == DeclKind::Interface && it.is_symbol);
    let listed =
        interfaces.filter(|(_, it)| unit.has_implicit_interfaces && !(it.members.is_empty() && it.bases.is_empty()));
    listed.map(|(id, decl)| (marker(decl.members.first().map_or("", |&first| &unit[first].name)), id))
}

/// Links a type with each interface whose methods it has.
fn add_interfaces(binder: &Binder, edges: &mut Edges, class: DeclRef, node: NodeId) {
    let (object, line) = (Ty::object(class, &binder.own.unit), binder.own.unit[class.1].extent.line);
    let mut names = Vec::new();
    binder.method_names(class, &mut names, &mut Vec::new());
    let markers = names.iter().map(|name| marker(name)).chain((!names.is_empty()).then(|| marker("")));
    for marker in markers {
        for &file in binder.files_of(&marker).iter() {
            let unit = binder.unit(file);
            for (_, id) in interface_markers(&unit).filter(|(own, _)| *own == marker) {
                let interface = DeclRef(file, id);
                let Some((pairs, to)) = binder.implementation(&object, interface).zip(binder.node(interface)) else {
                    continue;
                };
                edges.plain(EdgeKind::Implements, node, to, line);
                for (from, to) in
                    pairs.into_iter().filter_map(|(own, declared)| binder.node(own).zip(binder.node(declared)))
                {
                    edges.plain(EdgeKind::Overrides, from, to, line);
                }
            }
        }
    }
}

impl Binder<'_> {
    /// Those of its own and of the project's types that it embeds, once each.
    fn method_names(&self, class: DeclRef, names: &mut Vec<String>, seen: &mut Vec<DeclRef>) {
        if seen.contains(&class) || self.source(class.0).is_none() {
            return;
        }
        seen.push(class);
        let unit = self.unit(class.0);
        let prefix = format!("{}.", unit[class.1].name);
        self.note_decl(class, &unit);
        self.note(&prefix);
        let mut found: Vec<String> = Vec::new();
        for &file in self.files_of(&unit.module).iter() {
            found.extend(
                self.unit(file).exports.iter().filter_map(|it| it.name.strip_prefix(&prefix)).map(str::to_owned),
            );
        }
        let declared = unit[class.1].members.iter().filter(|&&it| unit[it].kind == DeclKind::Function);
        for name in found.into_iter().chain(declared.map(|&it| unit[it].name.to_string())) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        for base in self.bases(class, &unit) {
            if let Ty::Object(base, _) = base {
                self.method_names(base, names, seen);
            }
        }
    }

    /// Each method of the object with the interface's that it stands for, if it has them all.
    fn implementation(&self, object: &Ty, interface: DeclRef) -> Option<Vec<(DeclRef, DeclRef)>> {
        let (mut names, wanted) = (Vec::new(), Ty::object(interface, &self.unit(interface.0)));
        self.method_names(interface, &mut names, &mut Vec::new());
        let methods = |ty: &Ty, name: &str| {
            let decls = self.member(ty, name, Space::Value).unwrap_or_default().decls;
            decls.into_iter().filter(|&it| self.kind(it) == DeclKind::Function)
        };
        let mut pairs = Vec::new();
        for name in &names {
            let (declared, before) = (methods(&wanted, name).next()?, pairs.len());
            // A name that is not exported means another method in each package.
            let is_public = self.unit(declared.0)[declared.1].modifiers.contains(Modifiers::PUBLIC);
            let is_visible = |own: DeclRef| is_public || self.unit(own.0).module == self.unit(declared.0).module;
            let fitting = methods(object, name).filter(|&own| is_visible(own) && self.has_same_shape(own, declared));
            pairs.extend(fitting.map(|own| (own, declared)));
            if pairs.len() == before {
                return None;
            }
        }
        (!pairs.is_empty()).then_some(pairs)
    }

    fn has_same_shape(&self, one: DeclRef, other: DeclRef) -> bool {
        let shape = |DeclRef(file, id): DeclRef| {
            let unit = self.unit(file);
            let types = unit[id].params.iter().map(|&it| unit[it].ty).chain([unit[id].ty]);
            types.map(|ty| ty.map_or(Ty::Nothing, |it| self.named_type(file, it))).collect::<Vec<_>>()
        };
        may_be_same(&Ty::Tuple(shape(one).into()), &Ty::Tuple(shape(other).into()))
    }
}

fn may_be_same(one: &Ty, other: &Ty) -> bool {
    match (one, other) {
        (Ty::Unknown | Ty::Parameter(_), _)
        | (_, Ty::Unknown | Ty::Parameter(_))
        | (Ty::Function(..), Ty::Function(..)) => true,
        (Ty::Library(a), Ty::Library(b)) => a.path == b.path,
        (Ty::Tuple(a), Ty::Tuple(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| may_be_same(a, b)),
        (Ty::Object(a, left), Ty::Object(b, right)) => {
            let is_unnamed = |decl, bindings: &[(DeclRef, Ty)]| bindings.first().is_some_and(|it| it.0 == decl);
            (a == b && left.iter().zip(right.iter()).all(|(a, b)| may_be_same(&a.1, &b.1)))
                || (is_unnamed(*a, left) && is_unnamed(*b, right))
        }
        _ => one == other,
    }
}
