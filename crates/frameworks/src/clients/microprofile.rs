//! MicroProfile's REST clients, with the keys that Quarkus adds.

use seamline_flow::Text;
use seamline_model::facts::TypeFacts;

use super::base_url;
use super::proxy::{Interface, Style};
use crate::annotations::{self, Merged};
use crate::roles::simple_name;
use crate::tables::Meaning;

pub(super) const STYLE: Style =
    Style { client_kind: "microprofile_rest_client", is_marked: |ty| annotation(ty).is_some(), bases };

fn annotation(ty: &TypeFacts) -> Option<Merged<'_>> {
    annotations::marked(&ty.annotations, Meaning::RegistersRestClient)
}

fn bases(interface: &Interface<'_>) -> Vec<Text> {
    let mut bases = interface
        .where_created(|call| call.callee.name == "build", |call, frame| interface.base_of_receiver(call, frame));
    if let Some(annotation) = annotation(interface.ty) {
        let configured = configured(interface, &annotation).or_else(|| interface.element(&annotation, &["baseUri"]));
        bases.extend(configured.or_else(|| bases.is_empty().then(base_url::unknown)));
    }
    bases
}

/// The interface's FQN beats its `configKey`, and `uri` beats `url`.
fn configured(interface: &Interface<'_>, annotation: &Merged<'_>) -> Option<Text> {
    let key = interface.element(annotation, &["configKey"]).map(|key| key.template.to_string());
    let names = [Some(interface.ty.fqn.as_str()), key.as_deref(), Some(simple_name(interface.ty))];
    interface.setting(names.into_iter().flatten().flat_map(|name| {
        ["uri", "url"].into_iter().flat_map(move |last| {
            [
                format!("quarkus.rest-client.\"{name}\".{last}"),
                format!("quarkus.rest-client.{name}.{last}"),
                format!("{name}/mp-rest/{last}"),
            ]
        })
    }))
}
