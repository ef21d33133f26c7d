//! Imports and exports, and which standard name an expression spells.

use ruff_python_ast::name::Name;
use ruff_python_ast::{self as ast, Expr as Syntax};
use seamline_lang_model::{Expr, Space, Starred};
use seamline_model::Str;

use super::{Lowerer, Place, start};
use crate::modules::is_package_file;

/// No name that is looked for has more parts.
const MOST_PARTS: usize = 6;

/// `a.b.c`, as its parts.
pub(super) fn dotted(mut expr: &Syntax) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    while let Syntax::Attribute(attribute) = expr
        && parts.len() < MOST_PARTS
    {
        parts.push(attribute.attr.as_str());
        expr = &attribute.value;
    }
    parts.push(expr.as_name_expr()?.id.as_str());
    parts.reverse();
    Some(parts)
}

impl Lowerer<'_> {
    pub(super) fn import(&mut self, import: &ast::StmtImport) {
        for alias in &import.names {
            let module = self.b.import(&alias.name, start(alias));
            if let Some(local) = &alias.asname {
                self.note_origin(&local.id, alias.name.to_string());
                self.define(&local.id, module);
            } else {
                let top = Name::new(alias.name.split('.').next().unwrap_or_default());
                let module = self.b.add(Expr::Module(top.as_str().into()));
                self.note_origin(&top, top.to_string());
                self.define(&top, module);
            }
        }
    }

    pub(super) fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let specifier = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let module = self.b.import(&specifier, start(import));
        for alias in &import.names {
            if alias.name.as_str() == "*" {
                // A later one hides an earlier.
                self.b.unit.star_imports.insert(0, module);
                self.b.unit.star_exports.insert(0, module);
                continue;
            }
            let origin =
                [specifier.as_str(), if import.module.is_some() { "." } else { "" }, alias.name.as_str()].concat();
            // The name may be a module's, whose file is then imported too.
            let submodule = self.b.import(&origin, start(alias));
            let is_own =
                specifier == "." && is_package_file(self.path) && !self.frame.defined.contains_key(&alias.name.id);
            let value = if is_own { submodule } else { self.hidden_member(module, &alias.name) };
            let local = &alias.asname.as_ref().unwrap_or(&alias.name).id;
            self.note_origin(local, origin);
            self.define(local, value);
        }
    }

    fn note_origin(&mut self, local: &Name, origin: String) {
        if self.frame.place != Place::Fallback || !self.imported.contains_key(local) {
            self.imported.insert(local.clone(), origin);
        }
    }

    /// `typing.Optional` for `t.Optional`, and the bare name for a built-in. The homes of `typing`'s names count as one.
    pub(super) fn standard_name(&self, expr: &Syntax) -> Option<String> {
        let mut parts = dotted(expr)?;
        match self.imported.get(parts[0]) {
            Some(origin) => parts[0] = origin,
            None if self.b.bound(parts[0], Space::Both).is_some() => return None,
            None => {}
        }
        let name = parts.join(".");
        let of_typing = ["typing_extensions.", "collections.abc."].iter().find_map(|home| name.strip_prefix(home));
        Some(of_typing.map(|rest| format!("typing.{rest}")).unwrap_or(name))
    }

    /// Takes a value that is assigned or added to `__all__`.
    pub(super) fn list_public_names(&mut self, target: &Syntax, value: &Syntax) {
        if !self.outer.is_empty() || target.as_name_expr().is_none_or(|name| name.id != "__all__") {
            return;
        }
        let items = match value {
            Syntax::List(ast::ExprList { elts, .. }) | Syntax::Tuple(ast::ExprTuple { elts, .. }) => &elts[..],
            _ => std::slice::from_ref(value),
        };
        let names = items.iter().map(|item| Some(Str::from(item.as_string_literal_expr()?.value.to_str())));
        match (&mut self.b.unit.starred, names.collect::<Option<Vec<_>>>()) {
            (Starred::Listed(known), Some(names)) => known.extend(names),
            (starred @ Starred::Public, Some(names)) => *starred = Starred::Listed(names),
            // A list that is computed may hold any name.
            (starred, _) => *starred = Starred::All,
        }
    }
}
