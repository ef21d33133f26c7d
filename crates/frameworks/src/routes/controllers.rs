//! The annotated controllers of Spring MVC and WebFlux.

use seamline_model::ends::Ends;
use seamline_model::facts::{MethodFacts, TypeFacts};
use seamline_model::summary::FileSummary;
use seamline_model::{Modifiers, SourceLayer};

use super::mapping::{Dialect, Mapping, join, map_text};
use super::{handlers, prefixes, route_end};
use crate::tables::{self, Meaning, Place};
use crate::{Context, annotations};

/// An interface or abstract class serves nothing by itself, which keeps declared clients out.
pub(super) fn is_controller(ty: &TypeFacts) -> bool {
    let inherited = ty.ancestors.iter().flat_map(|ancestor| annotations::meanings(&ancestor.annotations));
    !ty.modifiers.contains(Modifiers::ABSTRACT)
        && (annotations::of_type(ty).chain(inherited).any(|meaning| meaning == Meaning::ServesMappings)
            || Mapping::among(Dialect::Spring, &ty.annotations).is_some())
}

pub(super) fn add(file: &FileSummary, ty: &TypeFacts, context: &Context<'_>, ends: &mut Ends) {
    let config = context.config(file);
    let of_type = Mapping::of_type(Dialect::Spring, ty).unwrap_or_default();
    let handlers = handlers(Dialect::Spring, ty);
    let framework = if handlers.iter().any(|it| is_reactive(it.method)) { "webflux" } else { "spring_mvc" };
    let prefix = map_text(&prefixes::path_prefix(ty, context), |text| config.expand(text));
    let root = join(&config.context_path(), &prefix);
    for handler in &handlers {
        if let Some(gap) = handler.unreadable(ty, &of_type) {
            ends.gaps.push(gap);
            continue;
        }
        for mut endpoint in of_type.endpoints(&handler.mapping, |text| config.expand(text)) {
            endpoint.path = join(&root, &endpoint.path);
            let mut end = route_end(framework, &endpoint, handler.method.id, handler.extent);
            if handler.mapping.is_carried {
                end.route.source_layer = SourceLayer::LayerAMeta;
            }
            ends.routes.push(end);
        }
    }
}

fn is_reactive(method: &MethodFacts) -> bool {
    let mut signature = method.returns.iter().chain(method.params.iter().map(|param| &param.ty));
    signature.any(|ty| tables::meanings(Place::Dependency, ty).any(|meaning| meaning == Meaning::Reactive))
}
