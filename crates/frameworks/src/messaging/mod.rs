//! The ends of messaging seams: listeners, producers, and the bindings that lie between them. Each framework has a
//! file, and `reader` has what they share.

mod beans;
mod containers;
mod destinations;
mod events;
mod expressions;
mod jms;
mod kafka;
mod kafka_streams;
mod listeners;
mod rabbit;
mod rabbit_topology;
mod reader;
mod stream;
mod stream_functions;
mod unfollowed;

use seamline_model::FileGraph;
use seamline_model::ends::Ends;
use seamline_model::facts::TypeFacts;
use seamline_model::summary::FileSummary;

use crate::Context;
use reader::Reader;

struct Framework {
    /// A file that uses a library's symbol whose FQN starts with one of these may have ends.
    libraries: &'static [&'static str],
    add: fn(&Reader, &mut Ends),
}

const FRAMEWORKS: &[Framework] = &[
    containers::FRAMEWORK,
    events::FRAMEWORK,
    jms::FRAMEWORK,
    kafka::FRAMEWORK,
    kafka_streams::FRAMEWORK,
    rabbit::FRAMEWORK,
    rabbit_topology::FRAMEWORK,
    stream::FRAMEWORK,
];

pub(crate) fn is_present(facts: &[TypeFacts], graph: &FileGraph) -> bool {
    let is_messaging = |fqn: &str| {
        let mut libraries = FRAMEWORKS.iter().flat_map(|framework| framework.libraries);
        libraries.any(|library| fqn.starts_with(library)) || events::is_publisher(fqn) || unfollowed::is_library(fqn)
    };
    graph.library_nodes.iter().any(|node| is_messaging(&node.fqn))
        || facts.iter().any(|ty| listeners::has_any(ty) || !stream_functions::declared_by(ty).is_empty())
}

pub(crate) fn add(file: &FileSummary, context: &Context, ends: &mut Ends) {
    let reader = Reader::new(file, context);
    for framework in FRAMEWORKS {
        (framework.add)(&reader, ends);
    }
    unfollowed::add(&reader, ends);
}
