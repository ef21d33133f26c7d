//! `@Builder`, on a class, a record, a constructor or a method.

use seamline_model::{Extent, Modifiers, Str, SymbolKind};

use super::constructors::Args;
use super::naming::{Naming, capitalized};
use super::{Lombok, Source, singular};
use crate::{AnnotationUse, FieldDecl, MethodDecl, ParamDecl, TypeDecl, TypeParam, TypeRef};

const BUILDER: &str = "lombok.Builder";
pub(super) const DEFAULT: &str = "lombok.Builder.Default";

/// A field or parameter that a builder collects.
pub(super) struct Property {
    pub(super) name: Str,
    pub(super) ty: TypeRef,
    annotations: Vec<AnnotationUse>,
    pub(super) origin: Extent,
}

/// What the methods that set a builder's properties have in common.
pub(super) struct Setters<'a> {
    pub(super) prefix: &'a str,
    pub(super) access: Modifiers,
    pub(super) returns: TypeRef,
    pub(super) naming: &'a Naming,
}

impl Setters<'_> {
    pub(super) fn method(&self, verb: &str, name: &str, origin: Extent) -> MethodDecl {
        MethodDecl::generated(&self.naming.join(verb, name), self.access, self.returns.clone(), origin)
    }
}

/// The declaration that carries `@Builder`.
struct Target {
    annotation: AnnotationUse,
    properties: Vec<Property>,
    type_params: Vec<TypeParam>,
    builds: TypeRef,
    throws: Vec<TypeRef>,
    /// `STATIC`, unless it is an instance method.
    binding: Modifiers,
    origin: Extent,
}

impl Lombok<'_> {
    pub(super) fn add_builders(&self, decl: &mut TypeDecl, source: &Source) {
        let on_methods: Vec<Target> =
            decl.methods.iter().filter_map(|method| self.method_target(decl, method)).collect();
        if let Some(annotation) = self.find(&source.annotations, BUILDER) {
            if !self.chooses_constructors(decl) {
                decl.offer_method(self.constructor(decl, source, Args::All, Modifiers::empty()));
            }
            let target = Target {
                annotation: annotation.clone(),
                properties: source.properties(),
                type_params: decl.type_params.clone(),
                builds: decl.own_type(),
                throws: Vec::new(),
                binding: Modifiers::STATIC,
                origin: decl.extent,
            };
            self.add_builder(decl, &target, &source.naming);
        }
        for target in &on_methods {
            self.add_builder(decl, target, &source.naming);
        }
    }

    fn method_target(&self, owner: &TypeDecl, method: &MethodDecl) -> Option<Target> {
        let annotation = self.find(&method.annotations, BUILDER)?.clone();
        let (type_params, builds, binding) = if method.is_constructor() {
            (&owner.type_params, owner.own_type(), Modifiers::STATIC)
        } else {
            (&method.type_params, method.returns.clone(), method.modifiers & Modifiers::STATIC)
        };
        let origin = method.extent;
        let property = |ParamDecl { name, ty, annotations }| Property { name, ty, annotations, origin };
        let properties = method.params.iter().cloned().map(property).collect();
        let (type_params, throws) = (type_params.clone(), method.throws.clone());
        Some(Target { annotation, properties, type_params, builds, throws, binding, origin })
    }

    fn add_builder(&self, decl: &mut TypeDecl, target: &Target, naming: &Naming) {
        let Target { annotation, origin, .. } = target;
        let access = annotation.access("access").unwrap_or(Modifiers::PUBLIC);
        let name = match annotation.chosen_name("builderClassName") {
            Some(name) => name.into(),
            None => self.builder_name(&name_of(&target.builds)),
        };
        let builder_type = TypeRef::applied(&name, &target.type_params);

        let mut fresh = TypeDecl::empty(&name, SymbolKind::Class, access | target.binding, *origin);
        fresh.type_params.clone_from(&target.type_params);
        decl.merge_member_type(fresh, |builder| {
            let access = if access == Modifiers::PROTECTED { Modifiers::PUBLIC } else { access };
            if !builder.methods.iter().any(MethodDecl::is_constructor) {
                builder.offer_method(MethodDecl::generated_constructor(Modifiers::empty(), Vec::new(), builder.extent));
            }
            let prefix = annotation.text("setterPrefix").unwrap_or_default();
            self.add_setters(
                builder,
                &target.properties,
                &Setters { prefix, access, returns: builder.own_type(), naming },
            );
            let build =
                MethodDecl::generated(build_method_name(annotation), access, target.builds.clone(), builder.extent);
            self.offer(builder, MethodDecl { throws: target.throws.clone(), ..build });
            self.offer(builder, MethodDecl::generated_to_string(builder.extent));
        });

        if let Some(name) = builder_method_name(annotation) {
            let method = MethodDecl::generated(name, access | target.binding, builder_type.clone(), *origin);
            self.offer(decl, MethodDecl { type_params: target.type_params.clone(), ..method });
        }
        if annotation.is_set("toBuilder") {
            self.offer(decl, MethodDecl::generated("toBuilder", access, builder_type, *origin));
        }
    }

    pub(super) fn builder_name(&self, built: &str) -> Str {
        self.config.builder_class_name.as_deref().unwrap_or("*Builder").replace('*', built).into()
    }

    pub(super) fn add_setters(&self, builder: &mut TypeDecl, properties: &[Property], setters: &Setters) {
        let is_written = |modifiers: Modifiers| !modifiers.contains(Modifiers::SYNTHETIC);
        let written = self.rivals(builder).filter(|method| is_written(method.modifiers));
        let taken: Vec<Str> = written.map(|method| method.name.clone()).collect();
        for property in properties {
            let methods = if let Some(singular) = self.find(&property.annotations, "lombok.Singular") {
                singular::methods(property, singular, setters)
            } else {
                let setter = setters.method(setters.prefix, &property.name, property.origin);
                vec![setter.taking(&property.name, property.ty.clone())]
            };
            for method in methods.into_iter().filter(|method| !taken.contains(&method.name)) {
                builder.offer_method(method);
            }
            // Only the code of a written builder has a use for its fields.
            if is_written(builder.modifiers) {
                self.add_builder_fields(builder, property);
            }
        }
    }

    fn add_builder_fields(&self, builder: &mut TypeDecl, property: &Property) {
        let mut add = |suffix: &str, ty: TypeRef| {
            let name = property.name.clone() + suffix;
            builder.offer_field(FieldDecl::generated(&name, Modifiers::PRIVATE, ty, property.origin));
        };
        if self.has(&property.annotations, DEFAULT) {
            add("$value", property.ty.clone());
            add("$set", TypeRef::BOOLEAN);
        } else {
            add("", property.ty.clone());
        }
    }
}

impl Source {
    pub(super) fn properties(&self) -> Vec<Property> {
        let fields = self.fields.iter().filter(|field| field.is_assignable());
        let properties = fields.map(|field| Property {
            name: field.param_name(),
            ty: field.decl.ty.clone(),
            annotations: field.decl.annotations.clone(),
            origin: field.decl.extent,
        });
        properties.collect()
    }
}

pub(super) fn build_method_name(annotation: &AnnotationUse) -> &str {
    annotation.chosen_name("buildMethodName").unwrap_or("build")
}

/// An empty name asks for no such method.
pub(super) fn builder_method_name(annotation: &AnnotationUse) -> Option<&str> {
    Some(annotation.text("builderMethodName").unwrap_or("builder")).filter(|name| !name.is_empty())
}

fn name_of(built: &TypeRef) -> Str {
    match built {
        TypeRef::Primitive(primitive) => capitalized(primitive.keyword()),
        _ => built.last_segment().map_or_else(|| "Void".into(), |segment| segment.name.clone()),
    }
}
