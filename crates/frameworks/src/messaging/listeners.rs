//! The methods that listener annotations make handlers of.

use seamline_model::facts::{MethodFacts, TypeFacts};
use seamline_model::{Capability, Modifiers};

use super::reader::{Name, Place, Reader};
use crate::annotations::{self, Merged};
use crate::roles;

pub(super) const SEND_TO: &str = "org.springframework.messaging.handler.annotation.SendTo";

pub(super) fn has_any(ty: &TypeFacts) -> bool {
    let declared = methods(ty).flat_map(|(method, _)| std::iter::once(method).chain(&method.overrides));
    let written = declared.map(|method| &method.annotations).chain([&ty.annotations]);
    let mut meanings = written.flat_map(|annotations| annotations::meanings(annotations));
    meanings.any(|meaning| meaning.capability() == Some(Capability::MessageListener))
        || roles::capabilities(ty).contains(&Capability::MessageListener)
}

/// Those of a class's own and inherited methods that have annotations.
pub(super) fn methods(ty: &TypeFacts) -> impl Iterator<Item = (&MethodFacts, Place<'_>)> {
    let own = ty.methods.iter().map(|method| (method, method.extent));
    let inherited = ty.inherited_methods.iter().map(|method| (method, ty.extent));
    own.chain(inherited).map(|(method, extent)| {
        (method, Place { member: method.id, name: &method.name, extent, strategy: "annotation" })
    })
}

pub(super) struct Listener<'a> {
    pub(super) ty: &'a TypeFacts,
    pub(super) method: &'a MethodFacts,
    pub(super) place: Place<'a>,
    pub(super) annotation: Merged<'a>,
}

impl<'a> Reader<'a> {
    /// An abstract class listens only through its subclasses, each with its own service's configuration.
    pub(super) fn classes(&self) -> impl Iterator<Item = &'a TypeFacts> + use<'a> {
        self.file.types.iter().filter(|ty| !ty.modifiers.intersects(Modifiers::ABSTRACT | Modifiers::SYNTHETIC))
    }

    /// One for each use of an annotation. On a class, it counts for each method that has the `handler` annotation.
    pub(super) fn listeners(&self, annotation: &str, handler: Option<&str>) -> Vec<Listener<'a>> {
        let mut found = Vec::new();
        for ty in self.classes() {
            for (method, place) in methods(ty) {
                let declarations = || std::iter::once(method).chain(&method.overrides).map(|it| &it.annotations);
                let is_handler =
                    handler.is_some_and(|handler| declarations().any(|it| !annotations::all(it, handler).is_empty()));
                let classes = std::iter::once(&ty.annotations).chain(ty.ancestors.iter().map(|it| &it.annotations));
                let holders = declarations().chain(classes.filter(|_| is_handler));
                let nearest = holders.map(|holder| annotations::all(holder, annotation)).find(|uses| !uses.is_empty());
                found.extend(nearest.into_iter().flatten().map(|annotation| Listener {
                    ty,
                    method,
                    place,
                    annotation,
                }));
            }
        }
        found
    }

    /// Where `@SendTo` sends a listener's result. Without a value it answers whoever asked, which is no seam of its own.
    pub(super) fn replies(&self, listener: &Listener) -> Vec<Name> {
        let holders = [&listener.method.annotations, &listener.ty.annotations];
        let send_to = holders.into_iter().flat_map(|holder| annotations::all(holder, SEND_TO)).next();
        let values = send_to.filter(|_| listener.method.returns.is_some()).map(|it| it.items(&["value"]));
        let names = self.written_names(values.unwrap_or_default(), listener.ty);
        names.into_iter().map(|name| name.after("@SendTo")).collect()
    }
}

/// The first listener of each method.
pub(super) fn each_method<'l, 'a>(listeners: &'l [Listener<'a>]) -> impl Iterator<Item = &'l Listener<'a>> {
    listeners.chunk_by(|a, b| (a.ty.id, a.method.id) == (b.ty.id, b.method.id)).map(|uses| &uses[0])
}
