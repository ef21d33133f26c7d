//! `import` and `export`.

use oxc_ast::ast::{self as js, Declaration as D, ExportDefaultDeclarationKind as Exported, Statement as S};
use oxc_span::Span;
use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, Space};
use seamline_model::Modifiers;

use super::functions::Callable;
use super::{Lower, range};
use crate::{DEFAULT_EXPORT, WHOLE_EXPORT};

impl Lower<'_> {
    pub(super) fn module_statement(&mut self, statement: &js::Statement) {
        match statement {
            S::ImportDeclaration(it) => self.import(it),
            S::ExportDeclaration(it) => {
                self.declaration(&it.declaration, it.span.start);
                for name in declared_names(&it.declaration) {
                    self.export_name(name, name);
                }
            }
            // Those of a namespace are not the file's.
            _ if self.b.within() != DeclId::FILE => {}
            S::ExportNamedDeclaration(it) => {
                for specifier in &it.specifiers {
                    self.export_name(specifier.local.name().as_str(), specifier.exported.name().as_str());
                }
            }
            S::ExportFromDeclaration(it) => {
                let module = self.b.import(it.source.value.as_str(), it.span.start);
                for specifier in &it.specifiers {
                    let value = self.hidden_member(module, specifier.local.name().as_str(), Space::Both);
                    self.b.export(specifier.exported.name().as_str(), Space::Both, value);
                }
            }
            S::ExportAllDeclaration(it) => {
                let module = self.b.import(it.source.value.as_str(), it.span.start);
                match &it.exported {
                    Some(name) => self.b.export(name.name().as_str(), Space::Both, module),
                    None => self.b.unit.star_exports.push(module),
                }
            }
            S::ExportDefaultDeclaration(it) => self.export_default(it),
            S::TSExportAssignment(it) => _ = self.export_whole(&it.expression, it.span),
            _ => {}
        }
    }

    fn import(&mut self, it: &js::ImportDeclaration) {
        let module = self.b.import(it.source.value.as_str(), it.span.start);
        for specifier in it.specifiers.iter().flatten() {
            let value = match specifier {
                js::ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    self.hidden_member(module, it.imported.name().as_str(), Space::Both)
                }
                js::ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    self.hidden_member(module, DEFAULT_EXPORT, Space::Both)
                }
                js::ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
            };
            self.b.bind_alias(specifier.local().name.as_str(), Space::Both, value);
        }
    }

    pub(super) fn import_equals(&mut self, it: &js::TSImportEqualsDeclaration) {
        let value = match &it.module_reference {
            js::TSModuleReference::ExternalModuleReference(it) => {
                let module = self.b.import(it.expression.value.as_str(), it.span.start);
                self.hidden_member(module, WHOLE_EXPORT, Space::Both)
            }
            js::TSModuleReference::IdentifierReference(it) => self.b.hidden_name(it.name.as_str(), Space::Both),
            js::TSModuleReference::QualifiedName(it) => {
                let left = self.type_name(&it.left, Space::Value);
                self.hidden_member(left, it.right.name.as_str(), Space::Both)
            }
        };
        self.b.bind_alias(it.id.name.as_str(), Space::Both, value);
    }

    fn export_default(&mut self, it: &js::ExportDefaultDeclaration) {
        let (value, space) = match &it.declaration {
            Exported::FunctionDeclaration(function) => {
                (self.function_declaration(function, it.span.start), Space::Value)
            }
            Exported::ClassDeclaration(class) => (self.class_declaration(class, it.span.start), Space::Both),
            Exported::TSInterfaceDeclaration(interface) => (self.interface(interface, it.span.start), Space::Type),
            Exported::Identifier(id) => return self.export_name(id.name.as_str(), DEFAULT_EXPORT),
            other => {
                let Some(expression) = other.as_expression() else { return };
                (self.held_by(DEFAULT_EXPORT, expression, it.span), Space::Both)
            }
        };
        self.b.export(DEFAULT_EXPORT, space, value);
    }

    /// Declares an exported value under a name that nothing in the file can use. A mere name declares nothing.
    pub(super) fn held_by(&mut self, name: &str, value: &js::Expression, span: Span) -> ExprId {
        let decl = match value {
            js::Expression::Identifier(_) | js::Expression::AssignmentExpression(_) => return self.expression(value),
            js::Expression::CallExpression(call) if let Some(required) = self.require(call) => return required,
            js::Expression::ClassExpression(class) => {
                self.class(class, class.id.as_ref().map_or(name, |id| id.name.as_str()), span)
            }
            _ if let Some(callable) = Callable::of(value) => {
                let own = if let js::Expression::FunctionExpression(it) = value { it.id.as_ref() } else { None };
                let name = own.filter(|_| name == DEFAULT_EXPORT).map_or(name, |id| id.name.as_str());
                let function = self.b.declare(DeclKind::Function, name, range(span));
                self.function(function, callable, None);
                function
            }
            _ => {
                let variable = self.b.declare(DeclKind::Variable, name, range(span));
                let value = self.initialize(variable, None, Some(value));
                self.b[variable].values.extend(value);
                variable
            }
        };
        self.b.add(Expr::Decl(decl))
    }

    pub(super) fn export_name(&mut self, local: &str, exported: &str) {
        if self.b.within() == DeclId::FILE {
            self.exported_names.push((local.to_owned(), exported.to_owned()));
        } else if let Some(member) = self.b.bound(local, Space::Both).and_then(|it| self.declared(it)) {
            self.b[member].modifiers |= Modifiers::PUBLIC;
        }
    }

    pub(super) fn settle_exports(&mut self) {
        for (local, exported) in std::mem::take(&mut self.exported_names) {
            match [Space::Type, Space::Value].map(|space| self.b.bound(&local, space)) {
                [Some(ty), Some(value)] if ty == value => self.b.export(&exported, Space::Both, value),
                [ty, value] => {
                    if let Some(ty) = ty {
                        self.b.export(&exported, Space::Type, ty);
                    }
                    if let Some(value) = value {
                        self.b.export(&exported, Space::Value, value);
                    }
                }
            }
        }
        let unit = &self.b.unit;
        let is_script = unit.exports.is_empty() && !unit.exprs.iter().any(|it| matches!(it, Expr::Module(_)));
        let public: Vec<DeclId> = if is_script {
            (1..unit.decls.len() as u32).map(DeclId).filter(|&it| unit[it].parent == DeclId::FILE).collect()
        } else {
            unit.exports.iter().filter_map(|it| self.declared(it.value)).collect()
        };
        for decl in public {
            self.b[decl].modifiers |= Modifiers::PUBLIC;
        }
    }
}

fn declared_names<'a>(declaration: &js::Declaration<'a>) -> Vec<&'a str> {
    let ids: Vec<&js::BindingIdentifier> = match declaration {
        D::VariableDeclaration(it) => it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect(),
        _ => Vec::from_iter(declaration.id()),
    };
    ids.into_iter().map(|id| id.name.as_str()).collect()
}
