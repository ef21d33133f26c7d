//! Lowers the declarations that a source file writes, and gives them their implicit modifiers.

use std::sync::Arc;

use bumpalo::Bump;
use seamline_java_syntax::{Mode, ast, parse};
use seamline_model::{Extent, LineIndex, Modifiers, SymbolKind};

use crate::lombok::{self, LombokConfig};
use crate::type_ref::dotted;
use crate::{
    CONSTRUCTOR, FieldDecl, Import, ImportKind, MemberTypes, MethodDecl, ParamDecl, TypeDecl, TypeParam, TypeRef, Unit,
    implicit, type_ref,
};

const CONSTANT: Modifiers = Modifiers::PUBLIC.union(Modifiers::STATIC).union(Modifiers::FINAL);

/// Reads what a Java file declares, passing over bodies. `path` names the class of a compact source file.
pub fn declare(path: &str, text: &str, lombok: &LombokConfig) -> Unit {
    let arena = Bump::new();
    let tree = parse(&arena, text, Mode::Declarations);
    let lines = LineIndex::new(text);
    let imports: Vec<Import> = tree.imports.iter().map(import).collect();
    let lowering = Lowering::new(text, &lines, &imports, lombok);
    let types = tree.types.iter().map(|syntax| Arc::new(lowering.top_level_type(syntax, path))).collect();
    Unit { package: dotted(tree.package), imports, types, kotlin: None }
}

/// Turns the type declarations of one file's syntax tree into `TypeDecl`s.
///
/// `fields`, `methods` and `member_types` start with exactly the written ones, in source order, so that a walk of
/// the tree can pair its nodes with them. Record components come first among the fields, and each declarator and
/// enum constant is one field. Generated members follow.
pub struct Lowering<'a> {
    pub(crate) text: &'a str,
    pub(crate) lines: &'a LineIndex,
    imports: &'a [Import],
    lombok: &'a LombokConfig,
}

impl<'a> Lowering<'a> {
    pub fn new(text: &'a str, lines: &'a LineIndex, imports: &'a [Import], lombok: &'a LombokConfig) -> Self {
        Self { text, lines, imports, lombok }
    }

    pub fn local_type(&self, decl: &ast::TypeDecl) -> TypeDecl {
        self.completed(self.nested_type(decl, Modifiers::empty()), decl.members)
    }

    /// It has no name, supertypes or constructor: those come from the expression around it.
    pub fn anonymous_type(&self, body: &ast::ClassBody) -> TypeDecl {
        let mut decl = TypeDecl::empty("", SymbolKind::Class, Modifiers::empty(), self.extent(body.span));
        self.add_members(&mut decl, &[], body.members);
        self.completed(decl, body.members)
    }

    fn top_level_type(&self, syntax: &ast::TypeDecl, path: &str) -> TypeDecl {
        let mut decl = self.written_type(syntax, Modifiers::empty());
        if decl.name.is_empty() {
            let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
            decl.name = file.strip_suffix(".java").unwrap_or(file).into();
            decl.modifiers |= Modifiers::FINAL;
        }
        self.completed(decl, syntax.members)
    }

    fn completed(&self, mut decl: TypeDecl, members: &[ast::Member]) -> TypeDecl {
        lombok::expand(&mut decl, members, self.imports, self.lombok);
        implicit::add_members(&mut decl);
        decl
    }

    fn nested_type(&self, syntax: &ast::TypeDecl, mut by_place: Modifiers) -> TypeDecl {
        if syntax.kind != ast::TypeDeclKind::Class {
            by_place |= Modifiers::STATIC;
        }
        self.written_type(syntax, by_place)
    }

    /// `by_place` are the modifiers that its place implies, which a record's constructor takes its access from too.
    fn written_type(&self, syntax: &ast::TypeDecl, by_place: Modifiers) -> TypeDecl {
        let (kind, implied) = match syntax.kind {
            ast::TypeDeclKind::Class => (SymbolKind::Class, Modifiers::empty()),
            ast::TypeDeclKind::Interface => (SymbolKind::Interface, Modifiers::ABSTRACT),
            ast::TypeDeclKind::Annotation => (SymbolKind::Annotation, Modifiers::ABSTRACT),
            ast::TypeDeclKind::Record => (SymbolKind::Record, Modifiers::FINAL),
            ast::TypeDeclKind::Enum if syntax.members.iter().any(has_class_body) => {
                (SymbolKind::Enum, Modifiers::SEALED)
            }
            ast::TypeDeclKind::Enum => (SymbolKind::Enum, Modifiers::FINAL),
        };
        let modifiers = written(syntax.modifiers) | implied | by_place;
        let mut decl = TypeDecl::empty(syntax.name.text, kind, modifiers, self.extent(syntax.span));
        decl.type_params = type_params(syntax.type_params);
        decl.annotations = self.annotations(syntax.modifiers.annotations);
        if let Some(superclass) = syntax.superclass {
            decl.superclass = Some(type_ref(superclass));
        }
        decl.interfaces.extend(syntax.interfaces.iter().map(type_ref));
        self.add_members(&mut decl, syntax.components, syntax.members);
        if kind == SymbolKind::Record {
            implicit::add_record_members(&mut decl, syntax.components.last().is_some_and(|last| last.is_varargs));
        }
        decl
    }

    fn add_members(&self, decl: &mut TypeDecl, components: &[ast::Param], members: &[ast::Member]) {
        let (fields, methods) = count_fields_and_methods(members);
        decl.fields.reserve_exact(components.len() + fields);
        decl.methods.reserve_exact(methods);
        decl.fields.extend(components.iter().map(|component| self.component(component)));
        let in_interface = is_interface(decl.kind);
        let mut types = Vec::new();
        for member in members {
            match member {
                ast::Member::EnumConstant(constant) => decl.fields.push(self.enum_constant(constant, &decl.name)),
                ast::Member::Field(variables) => decl.fields.extend(self.fields(variables, in_interface)),
                ast::Member::Method(method) => decl.methods.push(self.method(method, decl.kind, components)),
                ast::Member::Type(syntax) => {
                    let by_place =
                        if in_interface { Modifiers::PUBLIC | Modifiers::STATIC } else { Modifiers::empty() };
                    types.push(Arc::new(self.nested_type(syntax, by_place)));
                }
                ast::Member::Initializer { .. } => {}
            }
        }
        decl.member_types = MemberTypes::Source(types);
    }

    fn component(&self, component: &ast::Param) -> FieldDecl {
        let ParamDecl { name, ty, annotations } = self.param(component);
        let modifiers = Modifiers::PRIVATE | Modifiers::FINAL;
        let extent = self.extent(component.span);
        FieldDecl { name, is_enum_constant: false, modifiers, ty, constant: None, annotations, extent }
    }

    fn enum_constant(&self, constant: &ast::EnumConstant, owner: &str) -> FieldDecl {
        FieldDecl {
            name: constant.name.text.into(),
            is_enum_constant: true,
            modifiers: CONSTANT,
            ty: TypeRef::named(owner, []),
            constant: None,
            annotations: self.annotations(constant.annotations),
            extent: self.extent(constant.span),
        }
    }

    fn fields(&self, variables: &ast::Variables, in_interface: bool) -> impl Iterator<Item = FieldDecl> {
        let modifiers = written(variables.modifiers) | if in_interface { CONSTANT } else { Modifiers::empty() };
        let extent = self.extent(variables.span);
        variables.declarators.iter().map(move |declarator| FieldDecl {
            name: declarator.name.text.into(),
            is_enum_constant: false,
            modifiers,
            ty: type_ref(&declarator.ty),
            constant: if modifiers.contains(Modifiers::FINAL) { self.constant_variable(declarator) } else { None },
            annotations: self.annotations(variables.modifiers.annotations),
            extent,
        })
    }

    fn method(&self, method: &ast::Method, owner: SymbolKind, components: &[ast::Param]) -> MethodDecl {
        let is_constructor = method.kind != ast::MethodKind::Method;
        let params = if method.kind == ast::MethodKind::CompactConstructor { components } else { method.params };
        let mut modifiers = written(method.modifiers);
        modifiers.set(Modifiers::VARARGS, params.last().is_some_and(|last| last.is_varargs));
        if is_constructor && owner == SymbolKind::Enum {
            modifiers |= Modifiers::PRIVATE;
        } else if is_interface(owner) && !modifiers.contains(Modifiers::PRIVATE) {
            modifiers |= Modifiers::PUBLIC;
            if !modifiers.intersects(Modifiers::DEFAULT | Modifiers::STATIC) {
                modifiers |= Modifiers::ABSTRACT;
            }
        }
        MethodDecl {
            name: if is_constructor { CONSTRUCTOR } else { method.name.text }.into(),
            modifiers,
            type_params: type_params(method.type_params),
            params: params.iter().map(|param| self.param(param)).collect(),
            returns: type_ref(&method.returns),
            throws: method.throws.iter().map(type_ref).collect(),
            annotations: self.annotations(method.modifiers.annotations),
            default: method.default.map(|default| Box::new(self.constant(default))),
            extent: self.extent(method.span),
            kotlin: None,
        }
    }

    fn param(&self, param: &ast::Param) -> ParamDecl {
        let annotations = self.annotations(param.modifiers.annotations);
        ParamDecl { name: param.name.text.into(), ty: type_ref(&param.ty), annotations }
    }

    fn extent(&self, span: ast::Span) -> Extent {
        self.lines.extent(span.start, span.end)
    }
}

fn import(import: &ast::Import) -> Import {
    let kind = match import.kind {
        ast::ImportKind::Single => ImportKind::Single,
        ast::ImportKind::OnDemand => ImportKind::OnDemand,
        ast::ImportKind::StaticSingle => ImportKind::StaticSingle,
        ast::ImportKind::StaticOnDemand => ImportKind::StaticOnDemand,
        ast::ImportKind::Module => ImportKind::Module,
    };
    Import { kind, path: dotted(import.path) }
}

/// The two sets give each keyword the same bit. `strictfp` has none in the model, and is dropped.
fn written(modifiers: ast::Modifiers) -> Modifiers {
    Modifiers::from_bits_truncate(modifiers.keywords.bits())
}

fn type_params(params: &[ast::TypeParam]) -> Vec<TypeParam> {
    let lower = |param: &ast::TypeParam| TypeParam {
        name: param.name.text.into(),
        bounds: param.bounds.iter().map(type_ref).collect(),
    };
    params.iter().map(lower).collect()
}

fn is_interface(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Interface | SymbolKind::Annotation)
}

fn has_class_body(member: &ast::Member) -> bool {
    matches!(member, ast::Member::EnumConstant(constant) if constant.body.is_some())
}

/// Declarations stay in memory for a whole build, so their lists are sized exactly.
fn count_fields_and_methods(members: &[ast::Member]) -> (usize, usize) {
    members.iter().fold((0, 0), |(fields, methods), member| match member {
        ast::Member::EnumConstant(_) => (fields + 1, methods),
        ast::Member::Field(variables) => (fields + variables.declarators.len(), methods),
        ast::Member::Method(_) => (fields, methods + 1),
        ast::Member::Type(_) | ast::Member::Initializer { .. } => (fields, methods),
    })
}
