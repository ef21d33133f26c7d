//! Spring's HTTP interfaces: `@HttpExchange` and its kin.

use seamline_flow::Text;
use seamline_model::ends::Request;
use seamline_model::facts::{TypeFacts, Value};
use seamline_model::{EdgeKind, Template};

use super::base_url;
use super::proxy::{Interface, Style, abstract_methods};
use crate::annotations::{self, Merged};
use crate::routes::mapping;
use crate::tables::Meaning;

pub(super) const STYLE: Style = Style { client_kind: "http_exchange", is_marked, bases };

fn is_marked(ty: &TypeFacts) -> bool {
    abstract_methods(ty).any(|method| annotations::marked(&method.annotations, Meaning::Exchange).is_some())
}

/// One that nothing is seen to create is still a client, unless it is there to be implemented or extended.
fn bases(interface: &Interface<'_>) -> Vec<Text> {
    if !is_marked(interface.ty) {
        return Vec::new();
    }
    let mut bases = interface.where_created(
        |call| call.callee.name == "createClient",
        |call, frame| interface.base_of_receiver(call, frame),
    );
    bases.extend(of_groups(interface));
    if bases.is_empty() && !interface.has_subtypes() { vec![base_url::unknown()] } else { bases }
}

/// From each `@ImportHttpServices` that lists the interface.
fn of_groups(interface: &Interface<'_>) -> Vec<Text> {
    let program = interface.context.program;
    let users = program.sources(interface.ty.id, EdgeKind::References).into_iter();
    let mut bases = Vec::new();
    for (user, file) in users.filter_map(|user| Some((user, program.summary(user)?))) {
        let written = file.types.iter().filter(|ty| ty.id == user).flat_map(|ty| &ty.annotations);
        let imports =
            written.filter_map(|it| annotations::marked(std::slice::from_ref(it), Meaning::ImportsHttpServices));
        let is_listed = |item: &Value| matches!(item, Value::Class(class) if class.id == Some(interface.ty.id));
        let listing = imports.filter(|import| import.items(&["types", "value"]).iter().any(is_listed));
        bases.extend(listing.map(|import| of_group(interface, &import)));
    }
    bases
}

/// A group with no URL of its own is a name for the load balancer.
fn of_group(interface: &Interface<'_>, import: &Merged<'_>) -> Text {
    let group = import.items(&["group"]).first().map_or_else(|| "default".into(), mapping::text);
    let keys = ["spring.http.serviceclient", "spring.http.client.service.group"];
    let by_name = || {
        let name = interface.element(import, &["group"])?;
        Some(Text { template: Template::from(format!("{}{group}", Request::NAME_SCHEME).as_str()), ..name })
    };
    let configured = interface.setting(keys.map(|prefix| format!("{prefix}.{group}.base-url")));
    configured.or_else(by_name).unwrap_or_else(base_url::unknown)
}
