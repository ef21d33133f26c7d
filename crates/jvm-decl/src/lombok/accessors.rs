//! `@Getter`, `@Setter` and `@With`, written or implied by `@Data` and `@Value`.

use seamline_model::{Modifiers, Str};

use super::{DATA, Field, Lombok, Source, VALUE};
use crate::{AnnotationUse, MethodDecl, ParamDecl, TypeDecl, TypeRef};

#[derive(Clone, Copy, PartialEq)]
enum Accessor {
    Getter,
    Setter,
    With,
}

impl Accessor {
    fn annotations(self) -> &'static [&'static str] {
        match self {
            Self::Getter => &["lombok.Getter"],
            Self::Setter => &["lombok.Setter"],
            Self::With => &["lombok.With", "lombok.experimental.Wither"],
        }
    }

    fn implied_by(self) -> &'static [&'static str] {
        match self {
            Self::Getter => &[DATA, VALUE],
            Self::Setter => &[DATA],
            Self::With => &[],
        }
    }

    /// Whether the annotation, when it is on the type, applies to this field.
    fn covers(self, field: &Field) -> bool {
        match self {
            Self::Getter => field.is_property(),
            Self::Setter => field.is_property() && !field.is_final(),
            Self::With => field.is_assignable(),
        }
    }
}

/// What an annotation asks for.
struct Request {
    access: Modifiers,
    on_method: Vec<AnnotationUse>,
    on_param: Vec<AnnotationUse>,
}

impl Lombok<'_> {
    pub(super) fn add_accessors(&self, decl: &mut TypeDecl, source: &Source) {
        for field in &source.fields {
            for accessor in [Accessor::Getter, Accessor::Setter, Accessor::With] {
                let Some(request) = self.request(accessor, field, source) else { continue };
                let names = self.accessor_names(accessor, field);
                let arity = usize::from(accessor != Accessor::Getter);
                if let Some(name) = names.first()
                    && !names.iter().any(|name| self.has_method(decl, name, arity))
                {
                    decl.offer_method(self.accessor(accessor, name, request, field, decl));
                }
            }
        }
    }

    fn request(&self, accessor: Accessor, field: &Field, source: &Source) -> Option<Request> {
        let find = |annotations| accessor.annotations().iter().find_map(|fqn| self.find(annotations, fqn));
        let on_field = find(&field.decl.annotations);
        if on_field.is_none() && !accessor.covers(field) {
            return None;
        }
        let Some(annotation) = on_field.or_else(|| find(&source.annotations)) else {
            let is_implied = accessor.implied_by().iter().any(|fqn| self.has(&source.annotations, fqn));
            return is_implied.then(|| Request {
                access: Modifiers::PUBLIC,
                on_method: Vec::new(),
                on_param: Vec::new(),
            });
        };
        let access = annotation.access("value")?;
        Some(Request { access, on_method: annotation.passed_on("onMethod"), on_param: annotation.passed_on("onParam") })
    }

    /// The name to generate, then the other spellings under which a written method takes its place.
    fn accessor_names(&self, accessor: Accessor, field: &Field) -> Vec<Str> {
        let Some(property) = field.property_name() else { return Vec::new() };
        if field.naming.is_fluent && accessor != Accessor::With {
            return vec![property];
        }
        let uses_is = field.is_boolean() && self.config.no_is_prefix != Some(true);
        let verbs: &[&str] = match accessor {
            Accessor::Getter if uses_is => &["is", "get"],
            Accessor::Getter => &["get"],
            Accessor::Setter => &["set"],
            Accessor::With => &["with"],
        };
        // `boolean isOpen` gives `isOpen` and `setOpen`.
        let short = property.strip_prefix("is").filter(|rest| uses_is && rest.starts_with(|c: char| !c.is_lowercase()));
        let stems = short.into_iter().chain([property.as_str()]);
        stems.flat_map(|stem| verbs.iter().map(move |verb| field.naming.join(verb, stem))).collect()
    }

    fn accessor(
        &self,
        accessor: Accessor,
        name: &str,
        request: Request,
        field: &Field,
        owner: &TypeDecl,
    ) -> MethodDecl {
        let Field { decl, naming, .. } = field;
        let returns = match accessor {
            Accessor::Getter => decl.ty.clone(),
            Accessor::Setter if decl.is_static() || !naming.is_chained() => TypeRef::Void,
            Accessor::Setter | Accessor::With => owner.own_type(),
        };
        let mut modifiers = request.access | decl.modifiers & Modifiers::STATIC;
        if accessor == Accessor::With {
            modifiers |= owner.modifiers & Modifiers::ABSTRACT;
        }
        let mut method = MethodDecl::generated(name, modifiers, returns, decl.extent);
        method.annotations = request.on_method;
        let copied = self.copyable(&decl.annotations);
        if accessor == Accessor::Getter {
            method.annotations.extend(copied);
        } else {
            let annotations = [request.on_param, copied].concat();
            method.params.push(ParamDecl { name: decl.name.clone(), ty: decl.ty.clone(), annotations });
        }
        method
    }
}
