//! Finds the `@Codebase…` annotations, which count by their simple names in any package.

use seamline_model::facts::{Annotation, Value};

use crate::annotations::carried;

/// A repeatable annotation's name, and its container's.
#[derive(Clone, Copy)]
pub(super) struct Mark(&'static str, Option<&'static str>);

pub(super) const HTTP_ROUTE: Mark = Mark("CodebaseHttpRoute", Some("CodebaseHttpRoutes"));
pub(super) const ASYNC_ROUTE: Mark = Mark("CodebaseAsyncRoute", Some("CodebaseAsyncRoutes"));
pub(super) const HTTP_CLIENT: Mark = Mark("CodebaseHttpClient", Some("CodebaseHttpClients"));
pub(super) const PRODUCER: Mark = Mark("CodebaseProducer", Some("CodebaseProducers"));
pub(super) const ROLE: Mark = Mark("CodebaseRole", None);
pub(super) const CAPABILITY: Mark = Mark("CodebaseCapability", Some("CodebaseCapabilities"));

impl Mark {
    /// Its uses among these annotations, alone or in its container.
    pub(super) fn among<'a>(self, annotations: impl IntoIterator<Item = &'a Annotation>) -> Vec<&'a Annotation> {
        let mut uses = Vec::new();
        for annotation in annotations {
            let name = annotation.ty.simple_name();
            if name == self.0 {
                uses.push(annotation);
            } else if Some(name) == self.1 {
                let items = annotation.value("value").map_or(&[][..], Value::items).iter();
                uses.extend(items.filter_map(|it| if let Value::Annotation(it) = it { Some(&**it) } else { None }));
            }
        }
        uses
    }

    pub(super) fn is_written_or_carried(self, annotations: &[Annotation]) -> bool {
        !self.among(annotations.iter().chain(carried(annotations))).is_empty()
    }
}

/// As written, or else the default that the project's copy of the annotation declares.
pub(super) fn element<'a>(annotation: &'a Annotation, name: &str) -> Option<&'a Value> {
    let declared = || annotation.declaration.as_ref()?.elements.iter().find(|it| it.name == name)?.default.as_ref();
    annotation.value(name).or_else(declared)
}

/// The name of an enum's constant, whether or not the enum is in the sources.
pub(super) fn constant<'a>(annotation: &'a Annotation, name: &str) -> Option<&'a str> {
    match element(annotation, name)? {
        Value::EnumConstant(name) | Value::Unknown(name) => name.rsplit('.').next(),
        _ => None,
    }
}
