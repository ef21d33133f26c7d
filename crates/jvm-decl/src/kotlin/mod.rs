//! Kotlin's declarations as the JVM sees them, with what only Kotlin's callers need on the side.
//!
//! Top-level members belong to a class `FileKt`, an extension takes its receiver first, and a property is a field
//! with accessors. The members of an object or a companion are those of its one instance.

mod annotations;
mod classes;
mod functions;
mod model;
mod properties;
mod types;

use std::sync::Arc;

use seamline_kotlin_syntax::{ast, parse};
use seamline_model::{Extent, LineIndex, Modifiers, Str, SymbolKind};

pub use model::*;
pub use types::{Builtins, EXTENSION_FUNCTIONS, FUNCTIONS};

use crate::type_ref::dotted;
use crate::{Import, ImportKind, TypeDecl, Unit};

/// Reads what a Kotlin file declares. The class of its top-level members, if it has any, is its last.
pub fn declare(path: &str, text: &str) -> Unit {
    let (tree, lines) = (parse(text, is_script(path)), LineIndex::new(text));
    let mut file = File::default();
    let mut imports = Vec::new();
    for import in &tree.imports {
        let kind = if import.is_star { ImportKind::OnDemand } else { ImportKind::Single };
        let name = import.alias.or(import.path.last().copied()).filter(|_| !import.is_star);
        let path = dotted(&import.path);
        file.imported.extend(name.map(|name| (name.text.into(), path.clone())));
        imports.push(Import { kind, path });
    }
    let classes = || tree.declarations.iter().filter_map(classes::as_class);
    let foreign = file.imported.iter().filter(|(_, path)| !path.starts_with("kotlin.")).map(|(name, _)| name.clone());
    file.builtins = Builtins::without(foreign.chain(classes().map(|class| class.name.text.into())));
    let lowering = Lowering { text, lines: &lines, builtins: &file.builtins };
    let types = classes().map(|class| lowering.class(class)).chain(lowering.facade(&tree, path));
    let types = types.map(Arc::new).collect();
    Unit { package: dotted(&tree.package), imports, types, kotlin: Some(Box::new(file)) }
}

pub fn is_script(path: &str) -> bool {
    path.rsplit('.').next() == Some("kts")
}

/// Turns the declarations in one file's tree into `TypeDecl`s. A member starts where its syntax does, which is how
/// a walk of the tree finds it again.
pub struct Lowering<'a> {
    pub text: &'a str,
    pub lines: &'a LineIndex,
    pub builtins: &'a Builtins,
}

impl Lowering<'_> {
    fn facade(&self, tree: &ast::File, path: &str) -> Option<TypeDecl> {
        let spans = tree.declarations.iter().filter_map(|declaration| match declaration {
            ast::Declaration::Class(_) => None,
            ast::Declaration::Function(function) => Some(function.span),
            ast::Declaration::Property(property) => Some(property.variable.span),
            ast::Declaration::Initializer(statement) => Some(statement.span),
        });
        let span = spans.reduce(|first, last| ast::Span { start: first.start, end: last.end })?;
        let name = annotations::jvm_name(&tree.annotations, &["file"]).unwrap_or_else(|| facade_name(path));
        let modifiers = Modifiers::PUBLIC | Modifiers::FINAL | Modifiers::SYNTHETIC;
        let empty = TypeDecl::empty(&name, SymbolKind::Class, modifiers, self.extent(span));
        let mut decl = TypeDecl { kotlin: Some(Form::Facade), ..empty };
        self.add_members(&mut decl, &tree.declarations);
        Some(decl)
    }

    fn extent(&self, span: ast::Span) -> Extent {
        self.lines.extent(span.start, span.end)
    }
}

/// `OrderUtilsKt` for `orderUtils.kt`, and `Deploy` for `deploy.kts`.
fn facade_name(path: &str) -> Str {
    let file = path.rsplit('/').next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).replace(|c: char| !c.is_alphanumeric(), "_");
    let prefix = if stem.starts_with(char::is_numeric) { "_" } else { "" };
    [prefix, &capitalized(&stem), if is_script(path) { "" } else { "Kt" }].concat().into()
}

/// `internal` is public on the JVM.
fn access(modifiers: &ast::Modifiers) -> Modifiers {
    if modifiers.has("private") {
        Modifiers::PRIVATE
    } else if modifiers.has("protected") {
        Modifiers::PROTECTED
    } else {
        Modifiers::PUBLIC
    }
}
