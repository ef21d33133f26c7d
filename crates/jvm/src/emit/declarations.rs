//! Symbols, and the edges that their declarations give.

use seamline_jvm_decl::kotlin::Form;
use seamline_jvm_decl::{AnnotationUse, MethodDecl, TypeParam, TypeRef};
use seamline_model::{Detail, EdgeKind, EntryPoint, Extent, Key, Modifiers, Node, NodeId};

use super::{Emitter, signature_text};
use crate::ty::{ClassId, FieldId, MethodId, Ty};
use crate::world::{Symbol, TypeScope, known};

impl Emitter<'_> {
    /// Declares the class and all inside it, and adds it and its member classes to `classes`.
    pub(super) fn declare_class(&mut self, id: ClassId, parent: Option<NodeId>, classes: &mut Vec<ClassId>) {
        let world = self.world;
        let (class, symbol) = (&world[id], Symbol::Class(id));
        let (decl, line) = (&class.decl, class.decl.extent.line);
        classes.push(id);
        let node = self.declare(symbol, parent, decl.extent, &decl.annotations);
        if decl.name.is_empty() {
            node.name = world.class_fqn(id).rsplit('.').next().unwrap_or_default().into();
        }
        let written = decl.superclass.iter().chain(&decl.interfaces);
        written.clone().for_each(|ty| self.types.note_names(ty));
        if decl.kotlin == Some(Form::Alias) {
            return self.references(symbol, &world.aliased(id), line);
        }
        // Kotlin's own names for the JVM's types are qualified too.
        let is_implicit = written.map(|ty| match ty {
            TypeRef::Qualified(ty) => decl.kotlin.is_none() || matches!(&*ty.segments[0].name, "Enum" | "Annotation"),
            _ => false,
        });
        let is_implicit = is_implicit.chain(std::iter::repeat(false));
        for (at, (supertype, is_implicit)) in world.supertypes(id).iter().zip(is_implicit).enumerate() {
            let above = &world[supertype.id];
            let is_class = !above.is_interface() && (decl.kotlin.is_none() || !above.is_missing());
            let is_superclass = at == 0 && decl.superclass.is_some()
                || is_class && (decl.kotlin.is_some() || at == 0 && decl.name.is_empty());
            let kind = if is_superclass || class.is_interface() { EdgeKind::Extends } else { EdgeKind::Implements };
            if !is_implicit && supertype.id.key != known::OBJECT {
                self.link(kind, symbol, Symbol::Class(supertype.id), line);
                self.references(symbol, &supertype.clone().into(), line);
            }
        }
        self.bounds(symbol, &decl.type_params, &TypeScope::header(id), line);
        class.fields().for_each(|field| self.declare_field(field));
        class.methods().for_each(|method| self.declare_method(method));
        self.link_inherited_implementations(id);
        for member in class.member_classes() {
            self.declare_class(*member, Some(world.node_id(symbol)), classes);
        }
    }

    fn declare_field(&mut self, field: FieldId) {
        let world = self.world;
        let (decl, symbol) = (world.field(field), Symbol::Field(field));
        let parent = world.node_id(Symbol::Class(field.class));
        let signature = signature_text::field(&world.shown(&decl.ty, symbol), &decl.name);
        self.declare(symbol, Some(parent), decl.extent, &decl.annotations).signature = signature;
        self.types.note_names(&decl.ty);
        self.typed(EdgeKind::TypeOf, symbol, world.field_type(field), decl.extent.line);
    }

    fn declare_method(&mut self, method: MethodId) {
        let world = self.world;
        let (decl, symbol) = (world.method(method), Symbol::Method(method));
        let (signature, line) = (world.signature(method), decl.extent.line);
        let overrides_library = self.link_overrides(method);
        let parent = world.node_id(Symbol::Class(method.class));
        let node = self.declare(symbol, Some(parent), decl.extent, &decl.annotations);
        node.signature = signature_text::method(&world.shown_method(method), &world[method.class].decl.name);
        node.entry_point = if is_main(decl, &signature.params) {
            Some(EntryPoint::Main)
        } else {
            overrides_library.then_some(EntryPoint::LibraryOverride)
        };
        self.types.note_names(&decl.returns);
        self.typed(EdgeKind::ReturnsType, symbol, world.result_type(method), line);
        for (param, ty) in decl.params.iter().zip(&signature.params) {
            self.types.note_names(&param.ty);
            self.references(symbol, ty, line);
            for annotation in &param.annotations {
                let class = self.annotation_class(annotation, method.class);
                self.link(EdgeKind::References, symbol, Symbol::Class(class), annotation.line);
            }
        }
        if !decl.type_params.is_empty() || !decl.throws.is_empty() {
            let scope = TypeScope { locals: &world.method_vars(method), ..TypeScope::body(method.class) };
            self.bounds(symbol, &decl.type_params, &scope, line);
            decl.throws.iter().for_each(|ty| self.written(symbol, ty, &scope, line));
        }
        if let Some(field) = world.origin_field(method) {
            let kind = if decl.params.is_empty() { EdgeKind::ReadsField } else { EdgeKind::WritesField };
            self.link(kind, symbol, Symbol::Field(field), line);
        }
        for field in world.assigned_fields(method) {
            self.link(EdgeKind::WritesField, symbol, Symbol::Field(field), line);
        }
    }

    fn declare(
        &mut self,
        symbol: Symbol,
        parent: Option<NodeId>,
        extent: Extent,
        annotations: &[AnnotationUse],
    ) -> &mut seamline_model::Symbol {
        for annotation in annotations {
            let class = self.annotation_class(annotation, symbol.class());
            self.link(EdgeKind::Annotates, Symbol::Class(class), symbol, annotation.line);
        }
        let simple_name = |annotation: &AnnotationUse| annotation.name.rsplit('.').next().unwrap_or_default().into();
        let annotations = annotations.iter().map(simple_name).collect();
        let detail = Detail::Symbol(seamline_model::Symbol { parent, annotations, ..self.bare_symbol(symbol) });
        let fqn = self.world.fqn(symbol);
        let node = self.graph.nodes.push_mut(Node { id: self.world.id_of(symbol, &fqn), fqn, extent, detail });
        node.symbol_mut().expect("the node was made as a symbol")
    }

    pub(super) fn annotation_class(&mut self, annotation: &AnnotationUse, user: ClassId) -> ClassId {
        let world = self.world;
        self.types.names.extend(annotation.name.split('.').map(Key::of));
        let class = world.class_named(&annotation.name, &TypeScope::body(user));
        class.unwrap_or_else(|| world.missing(world[user].scope, &annotation.name))
    }

    /// `TYPE_OF` and `RETURNS_TYPE` end at the outermost class, or at an array's element.
    fn typed(&mut self, kind: EdgeKind, from: Symbol, ty: &Ty, line: u32) {
        match ty {
            Ty::Array(element) => return self.typed(kind, from, element, line),
            Ty::Class(class) => self.link(kind, from, Symbol::Class(class.id), line),
            _ => {}
        }
        self.references(from, ty, line);
    }

    fn references(&mut self, from: Symbol, ty: &Ty, line: u32) {
        let world = self.world;
        world.each_written_class(ty, &mut |class| self.link(EdgeKind::References, from, Symbol::Class(class), line));
    }

    fn written(&mut self, from: Symbol, ty: &TypeRef, scope: &TypeScope, line: u32) {
        self.types.note_names(ty);
        self.references(from, &self.world.resolve(ty, scope), line);
    }

    fn bounds(&mut self, from: Symbol, params: &[TypeParam], scope: &TypeScope, line: u32) {
        params.iter().flat_map(|param| &param.bounds).for_each(|bound| self.written(from, bound, scope, line));
    }

    /// A file has no node, so its first type stands for it.
    pub(super) fn imports(&mut self, offsets: impl Iterator<Item = Option<u32>>) {
        let Some(&importer) = self.file.types().first() else { return };
        for (import, at) in self.file.source.unit.imports.iter().zip(offsets) {
            let class = self.world.imported_class(self.file, import);
            self.types.names.extend(import.path.split('.').map(Key::of));
            if let Some((class, at)) = class.zip(at) {
                self.link(EdgeKind::Imports, Symbol::Class(importer), Symbol::Class(class), self.lines.line(at));
            }
        }
    }
}

/// 12.1.4
fn is_main(decl: &MethodDecl, params: &[Ty]) -> bool {
    let takes_strings = matches!(params, [Ty::Array(element)] if element.is_class(known::STRING));
    decl.name == "main"
        && matches!(decl.returns, TypeRef::Void | TypeRef::Inferred(_))
        && !decl.modifiers.contains(Modifiers::PRIVATE)
        && (params.is_empty() || takes_strings)
}
