//! Pairs the types and members of two sides, and names how each has changed.

use rustc_hash::FxHashMap;
use seamline_model::{Extent, Key, Modifiers, Node, NodeId, SymbolKind};
use seamline_store::Stored;

use super::{Change, ChangeKind, Diff, Outline, Pairing, Side, Source, Successor, Version};
use crate::graph::{is_synthetic, is_type, members, simple_name};
use crate::text::joined;

struct Declaration {
    version: Version,
    members: Vec<Declaration>,
}

type Members = FxHashMap<Option<NodeId>, Vec<Stored<Node>>>;

impl Declaration {
    /// Local and anonymous classes are left out: they are text of the body around them.
    fn all(side: &Side<'_>) -> Vec<Self> {
        let mut types = Vec::new();
        for file in &side.files {
            let mut members = Members::default();
            for node in file.nodes() {
                if let Some(symbol) = node.symbol().filter(|it| !(it.kind.is_type() && it.name.starts_with("<anon"))) {
                    members.entry(symbol.parent).or_default().push(node);
                }
            }
            types.extend(Self::below(None, &mut members, &side.sources[&file.entry().path]));
        }
        types
    }

    fn below(parent: Option<NodeId>, all: &mut Members, source: &Source<'_>) -> Vec<Self> {
        let nodes = all.remove(&parent).unwrap_or_default();
        // A file's own code is what lies between its declarations.
        let is_file = |node: &Node| node.symbol().is_some_and(|symbol| symbol.kind == SymbolKind::File);
        let declared: Vec<Extent> = nodes.iter().filter(|node| !is_file(node)).map(|node| node.extent).collect();
        let declare = |node: Stored<Node>| {
            let members = if is_type(&node) { Self::below(Some(node.id), all, source) } else { Vec::new() };
            let written = members.iter().map(Self::node).filter(|member| !is_synthetic(member));
            let mut inner: Vec<Extent> = written.map(|member| member.extent).collect();
            inner.extend(declared.iter().filter(|_| is_file(&node)));
            inner.sort_by_key(|extent| extent.end_byte);
            let outline = Outline::new(source, &node, node.symbol()?, &inner);
            Some(Self { version: Version { node, outline }, members })
        };
        nodes.into_iter().filter_map(declare).collect()
    }

    fn node(&self) -> &Stored<Node> {
        &self.version.node
    }

    fn kind(&self) -> Option<SymbolKind> {
        self.node().symbol().map(|symbol| symbol.kind)
    }

    fn name(&self) -> Key {
        let family = self.kind().filter(|kind| !kind.is_type());
        Key::of(simple_name(self.node())).and(Key(family.map_or(0, |kind| kind as u64)))
    }

    /// What would stay the same under another name. Absent where that is too little to tell it by.
    fn likeness(&self) -> Option<Key> {
        let Outline { modifiers, result, header, parameter_names, body, has_code, .. } = &self.version.outline;
        if !is_type(self.node()) {
            let is_telling = *has_code || (!header.is_empty() && modifiers.contains(Modifiers::ABSTRACT));
            return is_telling.then(|| body.and(*parameter_names).and(Key::of(result)).and(Key::of(header)));
        }
        let written = self.members.iter().filter(|member| !is_synthetic(member.node()));
        written.map(Self::name).reduce(Key::and)
    }

    /// The members whose order shows: an enum's constants, and fields that a generated constructor takes.
    fn ordered_names(&self) -> Vec<&str> {
        let takes_fields = |member: &Self| {
            let symbol = member.node().symbol();
            is_synthetic(member.node()) && symbol.is_some_and(|it| it.kind == SymbolKind::Constructor && it.arity > 1)
        };
        let kind = if self.members.iter().any(takes_fields) { SymbolKind::Field } else { SymbolKind::EnumConstant };
        let is_ordered = |member: &&Self| {
            member.kind() == Some(SymbolKind::EnumConstant)
                || (member.kind() == Some(kind) && !member.version.outline.modifiers.contains(Modifiers::STATIC))
        };
        self.members.iter().filter(is_ordered).map(|member| simple_name(member.node())).collect()
    }

    fn is_reordered_as(&self, new: &Self) -> bool {
        let (old, new) = (self.ordered_names(), new.ordered_names());
        !old.iter().filter(|name| new.contains(name)).eq(new.iter().filter(|name| old.contains(name)))
    }
}

impl Diff<'_> {
    pub(super) fn compare_symbols(&mut self) {
        self.compare(Declaration::all(&self.old), Declaration::all(&self.new), None);
    }

    /// `whole` is the change that has added, deleted or moved the type around them.
    fn compare(&mut self, old: Vec<Declaration>, new: Vec<Declaration>, whole: Option<usize>) {
        let pairing = Pairing::new(old, new)
            .by(|it| Some(Key(it.node().id.to_bits())))
            .by(|it| Some(Key::of(&it.node().fqn)))
            .by(|it| Some(it.name().and(Key::of(&it.version.outline.header)).and(it.likeness()?)))
            .by(|it| (!is_type(it.node())).then(|| it.name().and(Key::of(&it.version.outline.header))))
            .by(|it| Some(it.name().and(it.likeness()?)))
            .by(|it| Some(it.name().and(it.version.outline.body)).filter(|_| !is_type(it.node())))
            .by(|it| it.node().symbol()?.parent.map(|_| it.name()))
            // Unlike types of one name in two modules have nothing to do with each other.
            .by(|it| Some(it.name().and(Key::of(&it.node().holder().entry().module))))
            .by(Declaration::likeness);
        for (old, new) in pairing.finish() {
            let own = match (&old, &new) {
                (Some(old), Some(new)) => self.difference(old, new, whole.is_some()),
                (Some(_), None) => Some((ChangeKind::Deleted, String::new())),
                (None, _) => Some((ChangeKind::Added, String::new())),
            };
            let [(before, old_members), (after, new_members)] =
                [old, new].map(|side| side.map_or((None, Vec::new()), |it| (Some(it.version), it.members)));
            if let Some(before) = &before {
                let is_edited = own.as_ref().is_some_and(|(kind, _)| *kind != ChangeKind::Moved);
                self.note_pair(&before.node, after.as_ref().map(|it| Successor { node: it.node.clone(), is_edited }));
            }
            let is_relocated = before.as_ref().zip(after.as_ref()).is_none_or(|(old, new)| old.node.id != new.node.id);
            let part_of = whole.filter(|&whole| own.as_ref().is_none_or(|(kind, _)| *kind == self.changes[whole].kind));
            let inner = part_of.or(is_relocated.then_some(self.changes.len()));
            if let Some((kind, detail)) = own.or(whole.map(|whole| (self.changes[whole].kind, String::new()))) {
                // A member that is edited is a change of its own, even in a type that is edited alike.
                let part_of = part_of.filter(|_| detail.is_empty() && kind != ChangeKind::BodyChanged);
                self.changes.push(Change { kind, before, after, detail, part_of });
            }
            self.compare(old_members, new_members, inner.filter(|&inner| inner < self.changes.len()));
        }
    }

    /// The weightiest way in which two versions differ, and a phrase for what that leaves unsaid.
    fn difference(&self, old: &Declaration, new: &Declaration, is_carried: bool) -> Option<(ChangeKind, String)> {
        let (before, after) = (&old.version.outline, &new.version.outline);
        let (old_node, new_node) = (old.node(), new.node());
        let mut ways = Vec::new();
        if !before.has_signature_of(after) || old.kind() != new.kind() {
            ways.push((ChangeKind::SignatureChanged, signature_change(old, new)));
        }
        if simple_name(old_node) != simple_name(new_node) {
            ways.push((ChangeKind::Renamed, format!("was {}", simple_name(old_node))));
        } else if is_type(old_node) && old_node.id != new_node.id && !is_carried {
            let place = if old_node.fqn == new_node.fqn { &old_node.holder().entry().path } else { &old_node.fqn };
            ways.push((ChangeKind::Moved, format!("was {place}")));
        }
        if before.annotations != after.annotations {
            ways.push((ChangeKind::AnnotationsChanged, annotation_change(before, after)));
        }
        if before.body != after.body {
            ways.push((ChangeKind::BodyChanged, if ways.is_empty() { "" } else { "body changed" }.to_owned()));
        } else if ways.is_empty() && before.parameter_names != after.parameter_names && !is_synthetic(new_node) {
            ways.push((ChangeKind::BodyChanged, "its parameters have other names".to_owned()));
        } else if old.is_reordered_as(new) {
            ways.push((ChangeKind::BodyChanged, "its constants or fields are in another order".to_owned()));
        } else if let Some(import) = self.reimported(old_node, new_node) {
            ways.push((ChangeKind::BodyChanged, format!("now uses {import}")));
        }
        let details = ways.iter().map(|(_, detail)| detail).filter(|detail| !detail.is_empty());
        Some((ways.first()?.0, joined(details, "; ")))
    }

    /// An import that gives a name in a member's text another meaning.
    fn reimported(&self, old: &Stored<Node>, new: &Stored<Node>) -> Option<&String> {
        let (before, after) = (self.old.source(old)?, self.new.source(new)?);
        let changed =
            after.imports.iter().filter(|&(name, path)| before.imports.get(name).is_some_and(|it| it != path));
        let is_used = |name| {
            let around = |member: Stored<Node>| !is_synthetic(&member) && after.mentions(member.extent, name);
            !is_synthetic(new) && after.mentions(new.extent, name) && !members(new).any(|it| is_type(new) && around(it))
        };
        changed.filter(|(name, _)| is_used(name)).map(|(_, path)| path).min()
    }
}

fn signature_change(old: &Declaration, new: &Declaration) -> String {
    let (before, after) = (&old.version.outline, &new.version.outline);
    let spell = |it: &Declaration| {
        let Outline { modifiers, result, header, throws, .. } = &it.version.outline;
        let mut parts: Vec<String> = Vec::new();
        if before.modifiers != after.modifiers {
            parts.extend(modifiers.keywords());
        }
        let name = simple_name(it.node());
        match it.kind() {
            Some(kind) if kind.is_type() => parts.extend([kind.to_string(), name.to_owned(), header.clone()]),
            Some(kind) if kind.is_callable() => parts.extend([result.clone(), format!("{name}({header})")]),
            _ => parts.extend([result.clone(), name.to_owned()]),
        }
        if before.throws != after.throws && !throws.is_empty() {
            parts.push(format!("throws {}", throws.join(", ")));
        }
        joined(parts.iter().filter(|part| !part.is_empty()), " ")
    };
    // A row's name shows the parameters as they are now.
    let is_shown =
        !is_type(new.node()) && Outline { header: after.header.clone(), ..before.clone() }.has_signature_of(after);
    if is_shown { format!("was {}", spell(old)) } else { format!("was {}, now {}", spell(old), spell(new)) }
}

fn annotation_change(before: &Outline, after: &Outline) -> String {
    let has = |outline: &Outline, name| outline.annotations.iter().any(|(known, _)| known == name);
    let mut phrases: Vec<String> = Vec::new();
    for annotation @ (name, _) in before.annotations.iter().chain(&after.annotations) {
        let phrase = match (has(before, name), has(after, name)) {
            _ if before.annotations.contains(annotation) && after.annotations.contains(annotation) => continue,
            (true, true) => format!("@{name} changed"),
            (true, false) => format!("@{name} removed"),
            (false, _) => format!("@{name} added"),
        };
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    phrases.join(", ")
}
