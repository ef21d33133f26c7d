//! What compose files and Kubernetes manifests say about the services: their host names, ports and environments.

mod compose;
mod kubernetes;

use rayon::prelude::*;
use seamline_jvm_build::path;

use crate::config::Entry;
use crate::gaps::Gaps;
use crate::syntax::Format;
use crate::{File, Read, nginx};

/// One way in which some program is run.
#[derive(Default)]
pub(crate) struct Container {
    pub(crate) file: String,
    /// The folders that its image may be built from, the likeliest first.
    pub(crate) built_from: Vec<String>,
    /// What its program may be called, the likeliest first.
    pub(crate) labels: Vec<String>,
    pub(crate) hosts: Vec<String>,
    /// As `name.namespace`.
    pub(crate) qualified_hosts: Vec<String>,
    pub(crate) published_ports: Vec<u16>,
    pub(crate) variables: Vec<Entry>,
}

#[derive(Default)]
struct Findings {
    containers: Vec<Container>,
    cluster: kubernetes::Cluster,
    gaps: Gaps,
}

/// Compose's come first, and of these, those of the main file.
pub(crate) fn containers(files: &[&File], read: Read<'_>, gaps: &mut Gaps) -> Vec<Container> {
    let mut paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
    paths.sort_by_key(|file| (path::ancestors(file).count(), file.len(), *file));
    let read_listed = |file: &str| paths.contains(&file).then(|| read(file)).flatten();
    let findings: Vec<_> = paths.par_iter().filter_map(|file| examine(file, &read_listed)).collect();
    let mut all = Findings::default();
    for found in findings {
        all.containers.extend(found.containers);
        all.cluster.append(found.cluster);
        gaps.append(found.gaps);
    }
    all.containers.extend(all.cluster.into_containers());
    all.containers
}

fn examine(file: &str, read: Read<'_>) -> Option<Findings> {
    let mut found = Findings::default();
    match Format::of(file)? {
        Format::Nginx => nginx::report_rules(file, &read(file)?, &mut found.gaps),
        Format::Yaml if !file.contains("src/main/resources/") || file.contains("compose") => {
            let text = read(file)?;
            if compose::is_compose(file, &text) {
                found.containers = compose::containers(file, &text, read, &mut found.gaps);
            } else {
                found.cluster = kubernetes::Cluster::read(file, &text, &mut found.gaps);
            }
        }
        _ => return None,
    }
    Some(found)
}

/// `orders`, of `registry:5000/shop/orders:1.2`.
fn image_name(image: &str) -> String {
    path::name(image).split([':', '@']).next().unwrap_or_default().to_owned()
}
