//! The collection and the items that a Spring Data REST repository serves. The repository is their handler.

use seamline_model::Template;
use seamline_model::ends::Ends;
use seamline_model::facts::TypeFacts;
use seamline_model::summary::FileSummary;

use super::mapping::{self, Endpoint, join};
use super::{route_end, unread};
use crate::{Context, annotations};

const RESOURCE: &str = "org.springframework.data.rest.core.annotation.RepositoryRestResource";
const ROUTES: &[(&str, &str)] =
    &[("GET", ""), ("POST", ""), ("GET", "/{id}"), ("PUT", "/{id}"), ("PATCH", "/{id}"), ("DELETE", "/{id}")];

pub(super) fn add(file: &FileSummary, ty: &TypeFacts, context: &Context<'_>, ends: &mut Ends) {
    let Some(path) = path(ty) else { return };
    let config = context.config(file);
    let base = config.get("spring.data.rest.base-path").unwrap_or_default();
    let collection = join(&join(&config.context_path(), &base), &path);
    for &(verb, below) in ROUTES {
        let endpoint = Endpoint { verb: Some(verb.into()), path: join(&collection, &below.into()) };
        ends.routes.push(route_end("spring_mvc", &endpoint, ty.id, ty.extent));
    }
}

/// Absent unless it is written, and the repository has all the usual methods and withholds none.
pub(super) fn path(ty: &TypeFacts) -> Option<Template> {
    let path = mapping::text(annotations::all(&ty.annotations, RESOURCE).first()?.items(&["path"]).first()?);
    let has_methods = ty.ancestors.iter().any(|it| !it.ty.in_project && it.ty.simple_name() != "Repository");
    let of_methods = ty.methods.iter().chain(&ty.inherited_methods).flat_map(|method| &method.annotations);
    let withholds = ty.annotations.iter().chain(of_methods).any(unread::is_withheld);
    (has_methods && !withholds && path.known().is_some_and(|path| !path.is_empty())).then_some(path)
}
