//! Imports, and the names that they bind.

use seamline_lang_model::{DeclId, DeclKind, Expr, Space};
use tree_sitter::Node;

use super::Lowering;
use crate::syntax::{children, field, start, unquote};

/// An importer can't tell a package's name from its path. So each file exports this: an object whose one member has
/// that name and holds the package. The importer takes that object's members into its scope.
const PACKAGE_NAME: &str = "@package";

impl Lowering<'_> {
    pub(super) fn export_package_name(&mut self) {
        if self.package.is_empty() {
            return;
        }
        let object = self.builder.declare(DeclKind::Object, "", 0..0);
        let member = self.builder.declare_member(object, DeclKind::Variable, self.package, 0..0);
        let package = self.builder.add(Expr::Decl(DeclId::FILE));
        self.builder[member].values.push(package);
        let value = self.builder.add(Expr::Decl(object));
        self.builder.export(PACKAGE_NAME, Space::Both, value);
    }

    pub(super) fn imports(&mut self, node: Node) {
        if node.kind() != "import_spec" {
            return children(node).into_iter().for_each(|child| self.imports(child));
        }
        let path = unquote(self.text(field(node, "path")));
        let module = self.builder.import(&path, start(node));
        match self.text(field(node, "name")) {
            "_" => {}
            "." => self.builder.unit.star_imports.push(module),
            "" if self.modules.folder(&path, self.path).is_some() => {
                let name =
                    self.builder.add(Expr::Member { object: module, name: PACKAGE_NAME.into(), space: Space::Both });
                self.builder.unit.star_imports.insert(0, name);
            }
            "" => self.builder.bind_alias(usual_name(&path, self.text), Space::Both, module),
            name => self.builder.bind_alias(name, Space::Both, module),
        }
    }
}

/// A library's source is not at hand, so its name is taken from its path: `chi` for `go-chi/chi/v5`, `yaml` for
/// `yaml.v3`, `redis` for `go-redis`. A folder such as `v1` may be a package's name too, as `text` then shows.
fn usual_name<'p>(path: &'p str, text: &str) -> &'p str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let is_qualifier = |part: &str| {
        let mut before = text.match_indices(part).filter(|(at, _)| text[at + part.len()..].starts_with('.'));
        before.any(|(at, _)| !text[..at].ends_with(|it: char| it.is_alphanumeric() || matches!(it, '_' | '/')))
    };
    let last = path.rsplit('/').find(|part| !is_version(part) || is_qualifier(part)).unwrap_or(path);
    last.split(['-', '.']).rfind(|word| *word != "go" && !is_version(word)).unwrap_or(last)
}
