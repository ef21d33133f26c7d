//! `@SuperBuilder`: a builder that extends the builder of the superclass.

use seamline_model::{Modifiers, Str, SymbolKind};

use super::builder::{Setters, build_method_name, builder_method_name};
use super::{Lombok, Source};
use crate::{MethodDecl, Segment, TypeDecl, TypeParam, TypeRef};

impl Lombok<'_> {
    pub(super) fn add_super_builder(&self, decl: &mut TypeDecl, source: &Source) {
        let Some(annotation) = self.find(&source.annotations, "lombok.experimental.SuperBuilder") else { return };
        let name = self.builder_name(&decl.name);
        let build_name = build_method_name(annotation);
        let public_abstract = Modifiers::PUBLIC | Modifiers::ABSTRACT;

        decl.merge_member_type(self.abstract_builder(decl, &name), |builder| {
            let [.., built, this] = builder.type_params.as_slice() else { return };
            let (built, this, origin) = (built.variable(), this.variable(), builder.extent);
            let setters = Setters {
                prefix: annotation.text("setterPrefix").unwrap_or_default(),
                access: Modifiers::PUBLIC,
                returns: this.clone(),
                naming: &source.naming,
            };
            self.add_setters(builder, &source.properties(), &setters);
            self.offer(
                builder,
                MethodDecl::generated("self", Modifiers::PROTECTED | Modifiers::ABSTRACT, this, origin),
            );
            self.offer(builder, MethodDecl::generated(build_name, public_abstract, built, origin));
            self.offer(builder, MethodDecl::generated_to_string(origin));
        });

        let any_builder = builder_type(&name, &decl.type_params, [TypeRef::Unbounded, TypeRef::Unbounded]);
        let constructor = MethodDecl::generated_constructor(Modifiers::PROTECTED, Vec::new(), decl.extent);
        decl.offer_method(constructor.taking("b", any_builder.clone()));
        if decl.modifiers.contains(Modifiers::ABSTRACT) {
            return;
        }
        self.add_concrete_builder(decl, &name, build_name);
        if let Some(name) = builder_method_name(annotation) {
            let modifiers = Modifiers::PUBLIC | Modifiers::STATIC;
            let method = MethodDecl::generated(name, modifiers, any_builder.clone(), decl.extent);
            self.offer(decl, MethodDecl { type_params: decl.type_params.clone(), ..method });
        }
        if annotation.is_set("toBuilder") {
            self.offer(decl, MethodDecl::generated("toBuilder", Modifiers::PUBLIC, any_builder, decl.extent));
        }
    }

    /// `class CarBuilder<C extends Car, B extends CarBuilder<C, B>> extends Vehicle.VehicleBuilder<C, B>`
    fn abstract_builder(&self, decl: &TypeDecl, name: &str) -> TypeDecl {
        let [built, this] = ["C", "B"].map(|name| unused_name(name, &decl.type_params));
        let variables = [TypeRef::named(&built, []), TypeRef::named(&this, [])];
        let own_params = [
            TypeParam { name: built, bounds: vec![decl.own_type()] },
            TypeParam { name: this, bounds: vec![builder_type(name, &decl.type_params, variables.clone())] },
        ];
        let modifiers = Modifiers::PUBLIC | Modifiers::STATIC | Modifiers::ABSTRACT;
        let mut builder = TypeDecl::empty(name, SymbolKind::Class, modifiers, decl.extent);
        builder.type_params = decl.type_params.iter().cloned().chain(own_params).collect();
        if let Some(TypeRef::Named(path)) = &decl.superclass
            && let Some(parent) = path.last()
        {
            let outer = path.iter().map(|segment| Segment { name: segment.name.clone(), args: Box::new([]) });
            let args = parent.args.iter().cloned().chain(variables).collect();
            let inherited = Segment { name: self.builder_name(&parent.name), args };
            builder.superclass = Some(TypeRef::Named(outer.chain([inherited]).collect()));
        }
        builder
    }

    /// `class CarBuilderImpl extends CarBuilder<Car, CarBuilderImpl>`
    fn add_concrete_builder(&self, decl: &mut TypeDecl, abstract_name: &str, build_name: &str) {
        let modifiers = Modifiers::PRIVATE | Modifiers::STATIC | Modifiers::FINAL;
        let mut fresh = TypeDecl::empty(&format!("{abstract_name}Impl"), SymbolKind::Class, modifiers, decl.extent);
        fresh.type_params.clone_from(&decl.type_params);
        let built = decl.own_type();
        fresh.superclass = Some(builder_type(abstract_name, &decl.type_params, [built.clone(), fresh.own_type()]));
        decl.merge_member_type(fresh, |builder| {
            let origin = builder.extent;
            self.offer(builder, MethodDecl::generated("self", Modifiers::PROTECTED, builder.own_type(), origin));
            self.offer(builder, MethodDecl::generated(build_name, Modifiers::PUBLIC, built, origin));
        });
    }
}

fn builder_type(name: &str, class_params: &[TypeParam], own_args: [TypeRef; 2]) -> TypeRef {
    TypeRef::named(name, class_params.iter().map(TypeParam::variable).chain(own_args))
}

fn unused_name(wanted: &str, taken: &[TypeParam]) -> Str {
    let mut name = Str::from(wanted);
    while taken.iter().any(|param| param.name == name) {
        name.push('2');
    }
    name
}
