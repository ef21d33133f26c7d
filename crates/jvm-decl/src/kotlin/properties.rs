//! Properties. Each but an extension is a field, which stands for it even where the JVM needs none.

use seamline_kotlin_syntax::ast;
use seamline_model::Modifiers;

use super::annotations::{find, jvm_name};
use super::functions::member_modifiers;
use super::{Callable, Form, Lowering, Role, access, getter_name, setter_name};
use crate::generated::ACCESS;
use crate::{FieldDecl, MethodDecl, ParamDecl, TypeDecl, TypeRef};

/// A property of a class's body or of its constructor.
struct Property<'t, 'a> {
    variable: &'t ast::Variable<'a>,
    in_body: Option<&'t ast::Property<'a>>,
    ty: TypeRef,
}

impl Lowering<'_> {
    pub(super) fn add_parameter_property(&self, owner: &mut TypeDecl, variable: &ast::Variable) {
        self.add(owner, &Property { variable, in_body: None, ty: self.param_type(variable) });
    }

    pub(super) fn add_property(&self, owner: &mut TypeDecl, property: &ast::Property) {
        let (variable, getter) = (&property.variable, property.getter.as_ref());
        let written = variable.ty.as_ref().or(getter.and_then(|getter| getter.returns.as_ref()));
        let ty = match (written, variable.value.as_ref().or(getter.and_then(|getter| getter.body.as_ref()))) {
            (Some(ty), _) => self.builtins.value(ty),
            (None, Some(value)) => self.inferred(value, variable.modifiers.has("by")),
            (None, None) => TypeRef::Inferred(Box::default()),
        };
        self.add(owner, &Property { variable, in_body: Some(property), ty });
    }

    fn add(&self, owner: &mut TypeDecl, property: &Property) {
        let written = &property.variable.modifiers;
        let is_plain_field = written.has("const") || find(&written.annotations, "JvmField").is_some();
        let is_extension = property.in_body.is_some_and(|it| it.receiver.is_some());
        let field = (!is_extension).then_some(owner.fields.len() as u32);
        if !is_extension {
            owner.fields.push(self.field(owner, property, is_plain_field));
        }
        let getter = property.in_body.and_then(|it| it.getter.as_ref());
        let setter = property.in_body.and_then(|it| it.setter.as_ref());
        for (role, syntax) in [(Role::Getter, getter), (Role::Setter, setter)] {
            let has_body = syntax.is_some_and(|it| it.body.is_some());
            let is_private = written.has("private") || syntax.is_some_and(|it| it.modifiers.has("private"));
            let is_needed = has_body || is_extension || !is_private && !is_plain_field;
            if is_needed && (role == Role::Getter || written.has("var")) {
                let callable =
                    Callable { role, is_extension, is_override: written.has("override"), field, ..Callable::default() };
                owner.methods.push(self.accessor(owner, property, syntax, callable));
            }
        }
    }

    fn field(&self, owner: &TypeDecl, property: &Property, is_plain: bool) -> FieldDecl {
        let (variable, written) = (property.variable, &property.variable.modifiers);
        let mut modifiers = if is_plain || written.has("lateinit") { access(written) } else { Modifiers::PRIVATE };
        let is_in_object = matches!(owner.kotlin, Some(Form::Object | Form::Companion));
        modifiers.set(Modifiers::STATIC, owner.kotlin == Some(Form::Facade) || is_in_object);
        modifiers.set(Modifiers::FINAL, written.has("val"));
        let mut annotations = self.annotations(&written.annotations, &["", "field", "property", "delegate", "all"]);
        // The constructor's parameter has them too, and the bean is injected once.
        annotations.retain(|it| property.in_body.is_some() || !matches!(&*it.name, "Autowired" | "Inject"));
        FieldDecl {
            name: variable.name.text.into(),
            is_enum_constant: false,
            modifiers,
            ty: property.ty.clone(),
            constant: variable.value.as_ref().filter(|_| written.has("const")).map(|value| self.constant(value)),
            annotations,
            extent: self.extent(variable.span),
        }
    }

    fn accessor(
        &self,
        owner: &TypeDecl,
        property: &Property,
        syntax: Option<&ast::Function>,
        mut callable: Callable,
    ) -> MethodDecl {
        let (variable, is_getter) = (property.variable, callable.role == Role::Getter);
        let written = syntax.filter(|it| it.body.is_some());
        let own = syntax.map_or(&[][..], |it| &it.modifiers.annotations);
        let target = [if is_getter { "get" } else { "set" }];
        let mut modifiers = member_modifiers(owner, &variable.modifiers, written.is_some());
        modifiers.set(Modifiers::SYNTHETIC, written.is_none());
        if let Some(narrower) = syntax.map(|it| access(&it.modifiers)).filter(|it| *it != Modifiers::PUBLIC) {
            modifiers = modifiers.difference(ACCESS) | narrower;
        }
        let name = if is_getter { getter_name(variable.name.text) } else { setter_name(variable.name.text) };
        let renamed = jvm_name(own, &[""]).or_else(|| jvm_name(&variable.modifiers.annotations, &target));
        callable.renamed_from = renamed.is_some().then(|| name.as_str().into());
        let ty = match &property.ty {
            TypeRef::Inferred(_) if callable.field.is_some() => TypeRef::Inferred(Box::default()),
            ty => ty.clone(),
        };
        let mut params: Vec<_> =
            self.receiver(property.in_body.and_then(|it| it.receiver.as_ref())).into_iter().collect();
        if !is_getter {
            let name = syntax.and_then(|it| it.params.first()).map_or("value", |param| param.name.text);
            let annotations = self.annotations(&variable.modifiers.annotations, &["setparam"]);
            params.push(ParamDecl { name: name.into(), ty: ty.clone(), annotations });
        }
        MethodDecl {
            name: renamed.unwrap_or_else(|| name.into()),
            modifiers,
            type_params: self.builtins.type_params(property.in_body.map_or(&[], |it| &it.type_params)),
            params,
            returns: if is_getter { ty } else { TypeRef::Void },
            throws: Vec::new(),
            annotations: [self.annotations(&variable.modifiers.annotations, &target), self.annotations(own, &[""])]
                .concat(),
            default: None,
            extent: self.extent(written.map_or(variable.span, |it| it.span)),
            kotlin: Some(Box::new(callable)),
        }
    }
}
