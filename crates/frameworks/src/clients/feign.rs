//! Feign: `@FeignClient` interfaces, and those that `Feign.builder()` is aimed at.

use seamline_flow::{Text, Value};
use seamline_model::ends::Request;
use seamline_model::facts::{MethodFacts, TypeFacts};
use seamline_model::{Part, Template};

use super::base_url::{self, has_scheme};
use super::proxy::{Interface, Style, abstract_methods};
use crate::annotations::{self, Merged};
use crate::routes::mapping::{self, Mapping};
use crate::tables::Meaning;

pub(super) const STYLE: Style = Style { client_kind: "feign_method", is_marked, bases };

const SETTINGS: &[&str] = &["spring.cloud.openfeign.client.config", "feign.client.config"];

fn is_marked(ty: &TypeFacts) -> bool {
    annotation(ty).is_some() || abstract_methods(ty).any(|method| request_line(method).is_some())
}

fn annotation(ty: &TypeFacts) -> Option<Merged<'_>> {
    annotations::marked(&ty.annotations, Meaning::FeignClient)
}

fn bases(interface: &Interface<'_>) -> Vec<Text> {
    if let Some(annotation) = annotation(interface.ty) {
        return annotated_base(interface, &annotation);
    }
    let built = interface.where_created(
        |call| call.callee.name == "target" && call.args.len() > 1 && call.callee.owner.starts_with("feign."),
        |call, frame| interface.flow.texts(&frame.value(call.args[1].value)),
    );
    if built.is_empty() && is_marked(interface.ty) && !interface.has_subtypes() {
        vec![base_url::unknown()]
    } else {
        built
    }
}

/// A URL overrules the name, unless nothing is known of it.
fn annotated_base(interface: &Interface<'_>, annotation: &Merged<'_>) -> Vec<Text> {
    let name = interface.element(annotation, &["name", "value", "serviceId"]);
    let id = interface.element(annotation, &["contextId"]).or_else(|| name.clone());
    let keys = SETTINGS.iter().filter_map(|settings| Some(format!("{settings}.{}.url", id.as_ref()?.template)));
    let url = interface.element(annotation, &["url"]).or_else(|| interface.setting(keys));
    let is_unknown = |url: &Text| matches!(url.template.parts(), [Part::Hole(_)]);
    let (scheme, host) = match (url, name) {
        (Some(url), Some(name)) if is_unknown(&url) => (Request::NAME_SCHEME, name),
        (url, name) => ("http://", url.or(name).unwrap_or_else(base_url::unknown)),
    };
    let is_bare = !has_scheme(&host.template) && matches!(host.template.parts().first(), Some(Part::Text(_)));
    let mut template = Template::from(if is_bare { scheme } else { "" });
    template.extend(host.template.parts().iter().cloned());
    if let Some(path) = interface.element(annotation, &["path"]) {
        template = mapping::join(&template, &path.template);
    }
    let expanded = interface.flow.expand(&Value::text(template), &[]).into_iter();
    expanded.map(|base| Text { derivation: host.derivation.clone(), ..base }).collect()
}

/// `@RequestLine("GET /owners/{id}")`.
pub(super) fn request_line(method: &MethodFacts) -> Option<Mapping> {
    let mut declarations = std::iter::once(method).chain(&method.overrides);
    let annotation = declarations.find_map(|method| annotations::marked(&method.annotations, Meaning::RequestLine))?;
    let line = mapping::text(annotation.items(&["value"]).first()?);
    let [Part::Text(start), rest @ ..] = line.parts() else {
        return Some(Mapping { verbs: vec![line.clone()], paths: vec![line], ..Mapping::default() });
    };
    let (verb, path) = start.split_once(' ').unwrap_or((start, ""));
    let path = path.trim_start().trim_end_matches(" HTTP/1.1").to_owned();
    let path = std::iter::once(Part::Text(path)).chain(rest.iter().cloned()).collect();
    Some(Mapping { verbs: vec![verb.into()], paths: vec![path], ..Mapping::default() })
}
