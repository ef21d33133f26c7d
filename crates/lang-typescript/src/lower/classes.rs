//! Classes and their members.

use oxc_ast::ast::{self as js, ClassElement, MethodDefinitionKind as Kind, TSAccessibility};
use oxc_span::Span;
use rustc_hash::FxHashMap;
use seamline_lang_model::{Base, BaseKind, DeclId, DeclKind, Expr, ExprId, ScopeKind, Space};
use seamline_model::{Modifiers, Str};

use super::functions::Callable;
use super::{Lower, This, range};
use crate::DEFAULT_EXPORT;

/// `this.name = value`. The field may be declared further down, or in JavaScript not at all.
pub(super) struct AssignedField {
    class: DeclId,
    name: Str,
    value: ExprId,
    span: Span,
}

/// What a property and an `accessor` have in common.
struct Field<'n, 'a> {
    span: Span,
    key: &'n js::PropertyKey<'a>,
    decorators: &'n [js::Decorator<'a>],
    annotation: Option<&'n js::TSTypeAnnotation<'a>>,
    value: Option<&'n js::Expression<'a>>,
}

impl Lower<'_> {
    pub(super) fn class_declaration(&mut self, it: &js::Class, start: u32) -> ExprId {
        let name = it.id.as_ref().map_or(DEFAULT_EXPORT, |id| id.name.as_str());
        let start = it.decorators.first().map_or(start, |first| first.span.start.min(start));
        let merged = self.merged_with(name, Space::Type);
        let class = self.class(it, name, Span::new(start, it.span.end));
        if let Some(interface) = merged {
            let value = self.b.add(Expr::Decl(interface));
            self.b[class].bases.push(Base { value, kind: BaseKind::Lends });
        }
        self.b.bind(class, Space::Both)
    }

    pub(super) fn class(&mut self, it: &js::Class, name: &str, span: Span) -> DeclId {
        let class = self.b.declare(DeclKind::Class, if name.is_empty() { "<anon>" } else { name }, range(span));
        self.b[class].modifiers.set(Modifiers::ABSTRACT, it.r#abstract);
        self.attributed(class, |lower| lower.decorate(class, &it.decorators));
        let outer = self.b.enter(class, ScopeKind::Function);
        if let Some(id) = it.id.as_ref().filter(|_| it.is_expression()) {
            let own = self.b.add(Expr::Decl(class));
            self.b.bind_alias(id.name.as_str(), Space::Both, own);
        }
        self.type_parameters(class, it.type_parameters.as_deref());
        if let Some(heritage) = &it.heritage {
            let base = self.expression(&heritage.expression);
            let value = self.applied(base, heritage.type_arguments.as_deref());
            self.b[class].bases.push(Base { value, kind: BaseKind::Extends });
        }
        for implemented in &it.implements {
            let value = self.reference(&implemented.expression, implemented.type_arguments.as_deref());
            self.b[class].bases.push(Base { value, kind: BaseKind::Implements });
        }
        let elements = &it.body.body;
        for (at, element) in elements.iter().enumerate() {
            let this =
                if element.r#static() || element.is_static_block() { This::Class(class) } else { This::Object(class) };
            self.with_this(Some(this), |lower| lower.class_element(class, element, elements.get(at + 1)));
        }
        // A lookup takes the first member of a name, so an object's own come before the class's, and a getter before
        // its setter.
        let mut members = std::mem::take(&mut self.b[class].members);
        members.sort_by_key(|&it| {
            let member = &self.b[it];
            (member.modifiers.contains(Modifiers::STATIC), member.kind == DeclKind::Getter && !member.params.is_empty())
        });
        self.b[class].members = members;
        self.b.leave(outer);
        class
    }

    pub(super) fn decorate(&mut self, decl: DeclId, decorators: &[js::Decorator]) {
        self.b[decl].decorators = decorators.iter().map(|it| self.expression(&it.expression)).collect();
    }

    fn class_element(&mut self, class: DeclId, element: &ClassElement, next: Option<&ClassElement>) {
        let member = match element {
            ClassElement::StaticBlock(it) => {
                self.block(&it.body);
                return;
            }
            ClassElement::TSIndexSignature(it) => {
                return self.index_signature(class, it.span, &it.type_annotation.type_annotation);
            }
            ClassElement::MethodDefinition(it) if is_overload(it, next) => return self.overload((&*it.value).into()),
            ClassElement::MethodDefinition(it) => self.class_method(class, it),
            ClassElement::PropertyDefinition(it) => {
                let (annotation, value) = (it.type_annotation.as_deref(), it.value.as_ref());
                let field = self.field(
                    class,
                    &Field { span: it.span, key: &it.key, decorators: &it.decorators, annotation, value },
                );
                self.b[field].modifiers.set(Modifiers::FINAL, it.readonly);
                field
            }
            ClassElement::AccessorProperty(it) => {
                let (annotation, value) = (it.type_annotation.as_deref(), it.value.as_ref());
                self.field(class, &Field { span: it.span, key: &it.key, decorators: &it.decorators, annotation, value })
            }
        };
        let access =
            if self.b[member].name.starts_with('#') { Some(TSAccessibility::Private) } else { element.accessibility() };
        let modifiers = &mut self.b[member].modifiers;
        *modifiers = (*modifiers - Modifiers::PUBLIC) | visibility(access);
        modifiers.set(Modifiers::STATIC, element.r#static());
        modifiers.set(Modifiers::ABSTRACT, element.is_abstract());
    }

    fn class_method(&mut self, class: DeclId, it: &js::MethodDefinition) -> DeclId {
        let kind = match it.kind {
            Kind::Constructor => DeclKind::Constructor,
            Kind::Method => DeclKind::Function,
            Kind::Get | Kind::Set => DeclKind::Getter,
        };
        let name = self.key(&it.key);
        let method = self.method(class, kind, &name, it.span);
        self.attributed(method, |lower| lower.decorate(method, &it.decorators));
        self.function(method, (&*it.value).into(), self.this);
        method
    }

    fn field(&mut self, class: DeclId, it: &Field) -> DeclId {
        let name = self.key(it.key);
        let callable = it.value.and_then(Callable::of);
        let field = self.method(
            class,
            if callable.is_some() { DeclKind::Function } else { DeclKind::Variable },
            &name,
            it.span,
        );
        self.attributed(field, |lower| lower.decorate(field, it.decorators));
        if let Some(callable) = callable {
            self.function(field, callable, self.this);
            if let Some(ty) = self.attributed(field, |lower| lower.annotation(it.annotation)) {
                let value = self.b.add(Expr::Decl(field));
                self.expect_type(value, ty);
            }
        } else {
            let value = self.initialize(field, it.annotation, it.value);
            self.b[field].values.extend(value);
            self.b[field].signature = self.typed_name(&name, it.annotation);
        }
        field
    }

    pub(super) fn typed_name(&self, name: &str, annotation: Option<&js::TSTypeAnnotation>) -> String {
        format!("{name}{}", annotation.map(|it| self.b.one_line(range(it.span))).unwrap_or_default())
    }

    pub(super) fn parameter_property(&mut self, parameter: DeclId, it: &js::FormalParameter) {
        let declared = self.b[parameter].clone();
        let field =
            self.b.declare_member(self.b[declared.parent].parent, DeclKind::Variable, &declared.name, range(it.span));
        self.b[field].signature = self.typed_name(&declared.name, it.type_annotation.as_deref());
        let field = &mut self.b[field];
        (field.ty, field.values, field.decorators) = (declared.ty, declared.values, declared.decorators);
        field.modifiers = visibility(it.accessibility);
        field.modifiers.set(Modifiers::FINAL, it.readonly);
    }

    /// Takes note of an assignment to a member, if that is one of `this`.
    pub(super) fn note_field(&mut self, member: ExprId, value: ExprId, span: Span) {
        if let Expr::Member { object, name, .. } = &self.b.unit[member]
            && let Expr::This(class) = self.b.unit[*object]
        {
            self.assigned_fields.push(AssignedField { class, name: name.clone(), value, span });
        }
    }

    pub(super) fn settle_fields(&mut self) {
        let mut members = FxHashMap::<DeclId, FxHashMap<Str, DeclId>>::default();
        for AssignedField { class, name, value, span } in std::mem::take(&mut self.assigned_fields) {
            let by_name = || self.b[class].members.iter().rev().map(|&it| (self.b[it].name.clone(), it)).collect();
            let known = members.entry(class).or_insert_with(by_name);
            if self.is_javascript && !known.contains_key(&name) {
                let field = self.b.declare_member(class, DeclKind::Variable, &name, range(span));
                self.b[field].modifiers = Modifiers::PUBLIC;
                known.insert(name.clone(), field);
            }
            if let Some(&field) = known.get(&name).filter(|&&it| self.b[it].kind == DeclKind::Variable) {
                self.b[field].values.push(value);
            }
        }
    }
}

fn is_overload(it: &js::MethodDefinition, next: Option<&ClassElement>) -> bool {
    let Some(ClassElement::MethodDefinition(next)) = next else { return false };
    it.value.body.is_none() && it.kind == next.kind && it.key.name().is_some_and(|name| Some(name) == next.key.name())
}

fn visibility(accessibility: Option<TSAccessibility>) -> Modifiers {
    match accessibility {
        Some(TSAccessibility::Private) => Modifiers::PRIVATE,
        Some(TSAccessibility::Protected) => Modifiers::PROTECTED,
        Some(TSAccessibility::Public) | None => Modifiers::PUBLIC,
    }
}
