//! The resources of JAX-RS, and the sub-resources that their locators return.

use seamline_model::ends::Ends;
use seamline_model::facts::{TypeFacts, TypeUse};
use seamline_model::summary::FileSummary;
use seamline_model::{Extent, Modifiers, NodeId, Template};
use seamline_service_config::Config;

use super::mapping::{Dialect, Endpoint, Mapping, join, map_text};
use super::{Handler, gap, handlers, prefixes, route_end};
use crate::{Context, roles};

/// How many locators are followed from one root resource.
const MAX_LOCATORS: usize = 1000;

/// An interface serves nothing by itself, which keeps declared clients out. `@RestClient` marks a stand-in for one.
pub(super) fn is_root_resource(ty: &TypeFacts) -> bool {
    !ty.modifiers.contains(Modifiers::ABSTRACT)
        && Mapping::of_type(Dialect::JaxRs, ty).is_some()
        && !ty.annotations.iter().any(|annotation| annotation.ty.simple_name() == "RestClient")
}

pub(super) fn add(file: &FileSummary, ty: &TypeFacts, context: &Context<'_>, ends: &mut Ends) {
    let config = context.config(file);
    let of_type = Mapping::of_type(Dialect::JaxRs, ty).unwrap_or_default();
    let application = config.jaxrs_application_path().unwrap_or_else(|| prefixes::application_path(ty, context));
    let root = join(&config.jaxrs_context_path(), &application);
    let mut walk = Walk { context, config, ends, open: vec![ty.id], locators: 0 };
    for handler in handlers(Dialect::JaxRs, ty) {
        walk.visit(ty, &of_type, &handler, &root, handler.extent);
    }
}

struct Walk<'a> {
    context: &'a Context<'a>,
    config: &'a Config,
    ends: &'a mut Ends,
    /// The resources from the root to here.
    open: Vec<NodeId>,
    locators: usize,
}

impl Walk<'_> {
    /// `at` is the root resource's method through which requests get here.
    fn visit(&mut self, ty: &TypeFacts, of_type: &Mapping, handler: &Handler<'_>, above: &Template, at: Extent) {
        if let Some(mut gap) = handler.unreadable(ty, of_type) {
            (gap.line, gap.end_line) = (at.line, at.end_line);
            self.ends.gaps.push(gap);
            return;
        }
        for Endpoint { verb, path } in of_type.endpoints(&handler.mapping, |text| self.config.expand(text)) {
            let path = join(above, &path);
            if verb.is_some() {
                let endpoint = Endpoint { verb, path: tidy(&path) };
                self.ends.routes.push(route_end("jaxrs", &endpoint, handler.method.id, at));
            } else if self.locate(handler.method.returns.as_ref(), &path, at).is_none() {
                let name = &handler.method.name;
                let reason = format!("the routes under `{path}`, which the locator `{name}` serves, are not followed");
                self.ends.gaps.push(gap(at, reason, &format!("{} {name}", roles::simple_name(ty))));
            }
        }
    }

    /// Fails unless the locator returns a concrete resource of the project that it is not itself beneath.
    fn locate(&mut self, returned: Option<&TypeUse>, path: &Template, at: Extent) -> Option<()> {
        let returned = returned.and_then(|ty| if ty.is("java.lang.Class") { ty.args.first() } else { Some(ty) })?;
        let id = returned.id.filter(|id| returned.in_project && !self.open.contains(id))?;
        let file = self.context.program.summary(id)?;
        let resource = file.types.iter().find(|ty| ty.id == id && !ty.modifiers.contains(Modifiers::ABSTRACT))?;
        let handlers = handlers(Dialect::JaxRs, resource);
        self.locators += 1;
        if handlers.is_empty() || self.locators > MAX_LOCATORS {
            return None;
        }
        self.open.push(id);
        for handler in &handlers {
            // A sub-resource's own `@Path` is ignored (Jakarta REST 3.1, section 3.7.2).
            self.visit(resource, &Mapping::default(), handler, path, at);
        }
        self.open.pop();
        Some(())
    }
}

/// Drops what matching ignores: a final slash, and the spaces in `{ id : \d+ }`.
fn tidy(path: &Template) -> Template {
    let path = map_text(path, |text| {
        let (mut tidied, mut rest) = (String::new(), text);
        while let Some(space) = rest.find(' ') {
            tidied.push_str(&rest[..space]);
            rest = rest[space..].trim_start_matches(' ');
            if !tidied.ends_with(['{', ':']) && !rest.starts_with([':', '}']) {
                tidied.push(' ');
            }
        }
        (tidied + rest).as_str().into()
    });
    path.known().map_or_else(|| path.clone(), |text| text.trim_end_matches('/').into())
}
