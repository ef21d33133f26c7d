//! Functions and constructors.

use seamline_kotlin_syntax::ast::{self, ExprKind, Literal};
use seamline_model::{Modifiers, SymbolKind};

use super::annotations::{find, is_hidden, jvm_name};
use super::{Callable, Form, Inferred, Lowering, Role, access};
use crate::{CONSTRUCTOR, MethodDecl, ParamDecl, Primitive, TypeDecl, TypeRef};

/// What a function or an accessor has for its modifiers and its place.
pub(super) fn member_modifiers(owner: &TypeDecl, written: &ast::Modifiers, has_body: bool) -> Modifiers {
    let mut modifiers = access(written);
    let is_static = owner.kotlin == Some(Form::Facade) || find(&written.annotations, "JvmStatic").is_some();
    modifiers.set(Modifiers::STATIC, is_static);
    modifiers.set(Modifiers::ABSTRACT, written.has("abstract"));
    if owner.kind == SymbolKind::Interface {
        modifiers |= if has_body { Modifiers::DEFAULT } else { Modifiers::ABSTRACT };
    } else if !["open", "abstract", "override"].iter().any(|word| written.has(word)) {
        modifiers |= Modifiers::FINAL;
    }
    modifiers
}

impl Lowering<'_> {
    pub(super) fn add_function(&self, owner: &mut TypeDecl, function: &ast::Function, role: Role) {
        let written = &function.modifiers;
        let first = u32::from(function.receiver.is_some());
        let numbered = || function.params.iter().zip(first..);
        let mut params: Vec<_> = self.receiver(function.receiver.as_ref()).into_iter().collect();
        params.extend(function.params.iter().map(|param| self.param(param)));
        let renamed = jvm_name(&written.annotations, &[""]);
        let callable = Callable {
            role: if role == Role::Function && is_hidden(&written.annotations) { Role::Hidden } else { role },
            is_extension: function.receiver.is_some(),
            is_override: written.has("override"),
            renamed_from: renamed.is_some().then(|| function.name.text.into()),
            field: None,
            defaults: numbered().filter_map(|(param, at)| Some((at, self.constant(param.value.as_ref()?)))).collect(),
            vararg: numbered().find(|(param, _)| param.modifiers.has("vararg")).map(|(_, at)| at),
        };
        let mut modifiers = member_modifiers(owner, written, function.body.is_some());
        modifiers.set(Modifiers::VARARGS, callable.vararg.is_some_and(|at| at as usize + 1 == params.len()));
        if function.name.text == CONSTRUCTOR {
            let access = if owner.kind == SymbolKind::Enum { Modifiers::PRIVATE } else { access(written) };
            modifiers = access | modifiers & Modifiers::VARARGS;
        }
        owner.methods.push(MethodDecl {
            name: renamed.unwrap_or_else(|| function.name.text.into()),
            modifiers,
            type_params: self.builtins.type_params(&function.type_params),
            params,
            returns: match (&function.returns, &function.body) {
                (Some(ty), _) => self.builtins.result(ty),
                (None, Some(body)) if !matches!(body.kind, ExprKind::Block(_)) => self.inferred(body, false),
                (None, _) => TypeRef::Void,
            },
            throws: Vec::new(),
            annotations: self.annotations(&written.annotations, &[""]),
            default: None,
            extent: self.extent(function.span),
            kotlin: Some(Box::new(callable)),
        });
        if find(&written.annotations, "JvmOverloads").is_some() {
            add_overloads(owner);
        }
    }

    pub(super) fn receiver(&self, ty: Option<&ast::Type>) -> Option<ParamDecl> {
        Some(ParamDecl { name: "this".into(), ty: self.builtins.value(ty?), annotations: Vec::new() })
    }

    fn param(&self, param: &ast::Variable) -> ParamDecl {
        let annotations = self.annotations(&param.modifiers.annotations, &["", "param", "all"]);
        ParamDecl { name: param.name.text.into(), ty: self.param_type(param), annotations }
    }

    pub(super) fn param_type(&self, param: &ast::Variable) -> TypeRef {
        let ty = param.ty.as_ref().map_or_else(|| TypeRef::java_lang("Object"), |ty| self.builtins.value(ty));
        if param.modifiers.has("vararg") { TypeRef::Array(Box::new(ty)) } else { ty }
    }

    pub(super) fn annotation_element(&self, element: &ast::Variable) -> MethodDecl {
        let (modifiers, extent) = (Modifiers::PUBLIC | Modifiers::ABSTRACT, self.extent(element.span));
        MethodDecl {
            modifiers,
            annotations: self.annotations(&element.modifiers.annotations, &["", "get"]),
            default: element.value.as_ref().map(|value| Box::new(self.constant(value))),
            ..MethodDecl::generated(element.name.text, modifiers, self.param_type(element), extent)
        }
    }

    pub(super) fn inferred(&self, value: &ast::Expr, is_delegate: bool) -> TypeRef {
        match value.kind {
            ExprKind::Text(_) | ExprKind::Template(_) if !is_delegate => TypeRef::java_lang("String"),
            ExprKind::Literal(Literal::True | Literal::False, _) => TypeRef::BOOLEAN,
            ExprKind::Literal(Literal::Int, _) => TypeRef::Primitive(Primitive::Int),
            ExprKind::Literal(Literal::Long, _) => TypeRef::Primitive(Primitive::Long),
            _ => {
                let text = self.text.get(value.span.start as usize..value.span.end as usize).unwrap_or_default();
                // In parentheses, as in the source, the expression may go on after any line.
                TypeRef::Inferred(Box::new(Inferred { text: format!("({text})").into(), is_delegate }))
            }
        }
    }
}

/// For the last method: one overload for each default, without that parameter and the later ones that have one.
fn add_overloads(owner: &mut TypeDecl) {
    let Some(full) = owner.methods.last().cloned() else { return };
    let (target, mut callable) = (owner.methods.len() as u32 - 1, full.kotlin.clone().unwrap_or_default());
    let defaults = std::mem::take(&mut callable.defaults);
    callable.role = Role::Overload(target);
    let mut overload = MethodDecl { annotations: Vec::new(), kotlin: Some(callable), ..full };
    overload.modifiers |= Modifiers::SYNTHETIC;
    for (at, _) in defaults.iter().rev() {
        overload.modifiers &=
            if *at as usize + 1 == overload.params.len() { !Modifiers::VARARGS } else { Modifiers::all() };
        overload.params.remove(*at as usize);
        owner.methods.push(overload.clone());
    }
}
