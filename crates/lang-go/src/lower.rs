//! Tells a [`Builder`] what a file holds. Pointers are left out, since `T` and `*T` have the same members to select.

mod declarations;
mod entry_points;
mod expressions;
mod functions;
mod imports;
mod literals;
mod statements;
mod types;

use seamline_lang_model::{Builder, DeclId, DeclKind, Expr, ExprId, Space, Unit};
use seamline_model::Modifiers;
use tree_sitter::Node;

use crate::constraints;
use crate::modules::{Modules, Package, parent};
use crate::syntax::{self, children, range};

/// Code that nests deeper is a gap.
const MAX_DEPTH: u32 = 150;

struct Lowering<'t> {
    builder: Builder<'t>,
    path: &'t str,
    text: &'t str,
    package: &'t str,
    modules: &'t Modules,
    /// How many statements and expressions are open. It is 0 between the package's declarations.
    depth: u32,
}

pub(crate) fn file(path: &str, text: &str, modules: &Modules) -> Result<Unit, String> {
    let trees = syntax::parse(text)?;
    let mut lowering = Lowering { builder: Builder::new(text), path, text, package: "", modules, depth: 0 };
    let items: Vec<_> = trees.iter().flat_map(|tree| children(tree.root_node())).collect();
    lowering.package(items.iter().copied().find(|item| item.kind() == "package_clause"));
    let end = text.len() as u32;
    for tree in &trees {
        let root = tree.root_node();
        for (range, reason) in syntax::errors(root) {
            // The parser saw one more line break.
            lowering.builder.gap(range.start.min(end)..range.end.min(end), reason);
        }
        if !root.is_error() {
            for item in children(root) {
                lowering.item(item);
            }
        }
    }
    lowering.builder.unit.has_implicit_interfaces = true;
    Ok(lowering.builder.finish(false))
}

impl<'t> Lowering<'t> {
    fn package(&mut self, clause: Option<Node>) {
        self.package = children(clause).first().map_or("", |&name| self.text(name));
        let header = self.text.get(..clause.map_or(0, |it| it.start_byte())).unwrap_or_default();
        let condition = constraints::condition(self.path, header);
        let folder = parent(self.path);
        self.builder.unit.module = match self.package {
            _ if constraints::is_ignored(&condition) => Package::Main.key(self.path),
            "main" => Package::Main.key(folder),
            name if name.ends_with("_test") && self.is_test() => Package::ExternalTest.key(folder),
            _ => Package::Importable.key(folder),
        };
        self.builder.unit.condition = condition;
        self.export_package_name();
    }

    fn item(&mut self, node: Node) {
        match node.kind() {
            "package_clause" | "empty_statement" => {}
            "import_declaration" => self.imports(node),
            "function_declaration" | "method_declaration" => self.function_declaration(node),
            "type_declaration" => self.type_declaration(node),
            "var_declaration" | "const_declaration" => self.value_declaration(node),
            _ => self.builder.gap(range(node), "a statement outside any function"),
        }
    }

    fn is_test(&self) -> bool {
        self.path.ends_with("_test.go")
    }

    fn text<'n>(&self, node: impl Into<Option<Node<'n>>>) -> &'t str {
        node.into().and_then(|node| self.text.get(node.byte_range())).unwrap_or_default()
    }

    fn nested<T>(&mut self, node: Node, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.builder.gap(range(node), "nested too deeply");
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// Declares what has a name that others may select.
    fn declare(&mut self, kind: DeclKind, name: &str, node: Node) -> DeclId {
        let decl = self.builder.declare(kind, name, range(node));
        if name.starts_with(char::is_uppercase) {
            self.builder[decl].modifiers = Modifiers::PUBLIC;
        }
        decl
    }

    /// Puts a name in scope, and at the top of the file, in the package.
    fn bind(&mut self, decl: DeclId) {
        let name = self.builder[decl].name.clone();
        if !matches!(name.as_str(), "" | "_") {
            let value = self.builder.bind(decl, Space::Both);
            if self.builder[decl].parent == DeclId::FILE && self.builder[decl].is_symbol {
                self.builder.export(&name, Space::Both, value);
            }
        }
    }

    fn unknown(&mut self) -> ExprId {
        self.builder.add(Expr::Unknown)
    }

    /// Any value of a type.
    fn value_of(&mut self, ty: ExprId) -> ExprId {
        let value = self.unknown();
        self.builder.add(Expr::Cast { value, ty })
    }

    /// One of the prelude's types.
    fn predeclared(&mut self, name: &str, args: Vec<ExprId>) -> ExprId {
        let base = self.builder.add(Expr::Free(name.into(), Space::Both));
        if args.is_empty() { base } else { self.builder.add(Expr::Apply { base, args }) }
    }
}
