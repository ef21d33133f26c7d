//! The constructor annotations, and the constructors that other annotations imply.

use seamline_model::{Modifiers, SymbolKind};

use super::modifiers::UTILITY_CLASS;
use super::{DATA, Field, Lombok, Source, VALUE};
use crate::{AnnotationUse, MethodDecl, ParamDecl, TypeDecl, TypeRef};

/// Which fields a constructor takes.
#[derive(Clone, Copy)]
pub(super) enum Args {
    None,
    Required,
    All,
}

const EXPLICIT: [(&str, Args); 3] = [
    ("lombok.NoArgsConstructor", Args::None),
    ("lombok.RequiredArgsConstructor", Args::Required),
    ("lombok.AllArgsConstructor", Args::All),
];

const IMPLIED: [(&str, Args); 2] = [(VALUE, Args::All), (DATA, Args::Required)];

impl Lombok<'_> {
    pub(super) fn add_constructors(&self, decl: &mut TypeDecl, source: &Source) {
        if !matches!(decl.kind, SymbolKind::Class | SymbolKind::Enum) {
            return;
        }
        for (fqn, args) in EXPLICIT {
            if let Some(annotation) = self.find(&source.annotations, fqn)
                && let Some(access) = annotation.access("access")
            {
                let mut constructor = self.constructor(decl, source, args, access);
                constructor.annotations = annotation.passed_on("onConstructor");
                add_constructor(decl, constructor, annotation.chosen_name("staticName"));
            }
        }
        for (fqn, args) in IMPLIED {
            let Some(annotation) = self.find(&source.annotations, fqn) else { continue };
            if !self.chooses_constructors(decl) {
                let constructor = self.constructor(decl, source, args, Modifiers::PUBLIC);
                add_constructor(decl, constructor, annotation.chosen_name("staticConstructor"));
            }
            if self.config.extra_private_constructor == Some(true) && decl.superclass.is_none() {
                decl.offer_method(self.constructor(decl, source, Args::None, Modifiers::PRIVATE));
            }
        }
        if self.has(&source.annotations, UTILITY_CLASS) {
            decl.offer_method(self.constructor(decl, source, Args::None, Modifiers::PRIVATE));
        }
        let standard = self.find(&source.annotations, "lombok.experimental.StandardException");
        if let Some(access) = standard.and_then(|annotation| annotation.access("access")) {
            add_exception_constructors(decl, access);
        }
    }

    /// Whether the type has a constructor or asks for one by name, so that none is implied.
    pub(super) fn chooses_constructors(&self, decl: &TypeDecl) -> bool {
        self.rivals(decl).any(MethodDecl::is_constructor)
            || EXPLICIT.iter().any(|(fqn, _)| self.has(&decl.annotations, fqn))
    }

    pub(super) fn constructor(&self, decl: &TypeDecl, source: &Source, args: Args, access: Modifiers) -> MethodDecl {
        let is_taken = |field: &&Field| match args {
            Args::None => false,
            Args::Required => {
                let needs_value = field.is_final() || self.is_non_null(&field.decl.annotations);
                field.is_property() && !field.is_initialized && needs_value
            }
            Args::All => field.is_assignable(),
        };
        let param = |field: &Field| ParamDecl {
            name: field.param_name(),
            ty: field.decl.ty.clone(),
            annotations: self.copyable(&field.decl.annotations),
        };
        let access = if decl.kind == SymbolKind::Enum { Modifiers::PRIVATE } else { access };
        MethodDecl::generated_constructor(
            access,
            source.fields.iter().filter(is_taken).map(param).collect(),
            decl.extent,
        )
    }

    /// Lombok honours the nullness annotations of other libraries, but not the `@NotNull` of Bean Validation.
    fn is_non_null(&self, annotations: &[AnnotationUse]) -> bool {
        annotations.iter().any(|annotation| matches!(annotation.name.rsplit('.').next(), Some("NonNull" | "Nonnull")))
            || self.has(annotations, "org.jetbrains.annotations.NotNull")
    }
}

/// With a factory's name, the constructor becomes private and a static method takes its place.
fn add_constructor(decl: &mut TypeDecl, mut constructor: MethodDecl, factory: Option<&str>) {
    let factory = factory.map(|name| MethodDecl {
        type_params: decl.type_params.clone(),
        params: constructor.params.clone(),
        ..MethodDecl::generated(name, constructor.modifiers | Modifiers::STATIC, decl.own_type(), decl.extent)
    });
    if factory.is_some() {
        constructor.modifiers = Modifiers::PRIVATE | Modifiers::SYNTHETIC;
    }
    for method in [constructor].into_iter().chain(factory) {
        decl.offer_method(method);
    }
}

fn add_exception_constructors(decl: &mut TypeDecl, access: Modifiers) {
    const MESSAGE: (&str, &str) = ("message", "String");
    const CAUSE: (&str, &str) = ("cause", "Throwable");
    for params in [&[][..], &[MESSAGE], &[CAUSE], &[MESSAGE, CAUSE]] {
        let bare = MethodDecl::generated_constructor(access, Vec::new(), decl.extent);
        decl.offer_method(params.iter().fold(bare, |method, (name, ty)| method.taking(name, TypeRef::java_lang(ty))));
    }
}
