//! Joins Kubernetes workloads with the Services that select them and the `ConfigMap`s that they read.

use seamline_jvm_build::path;

use super::{Container, image_name};
use crate::config::Entry;
use crate::gaps::Gaps;
use crate::syntax::Source;
use crate::syntax::yaml::{self, Node};

const WORKLOADS: &[&str] = &["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "DeploymentConfig", "Rollout"];

#[derive(Default)]
pub(super) struct Cluster {
    workloads: Vec<Workload>,
    services: Vec<Service>,
    config_maps: Vec<ConfigMap>,
}

type Labels = Vec<(String, String)>;

struct Workload {
    container: Container,
    namespace: Option<String>,
    labels: Labels,
    imports: Vec<Import>,
}

/// Variables that come from a `ConfigMap`.
enum Import {
    Key { map: String, key: String, variable: String },
    All { map: String, prefix: String },
}

struct Service {
    file: String,
    name: String,
    namespace: Option<String>,
    selector: Labels,
}

struct ConfigMap {
    file: String,
    name: String,
    data: Vec<Entry>,
}

impl Cluster {
    /// Parses only the documents of the kinds that matter, and no Helm template, which is not yet YAML.
    pub(super) fn read(file: &str, text: &str, gaps: &mut Gaps) -> Self {
        let mut cluster = Self::default();
        if !text.contains("apiVersion") {
            return cluster;
        }
        let source = Source::new(file, text);
        let mut line = 1;
        for document in text.split("\n---") {
            let kind = document.lines().find_map(|line| line.strip_prefix("kind:")?.split_whitespace().next());
            let kind = kind.unwrap_or_default().trim_matches(['"', '\'']);
            if (matches!(kind, "Service" | "ConfigMap") || WORKLOADS.contains(&kind)) && !document.contains("{{") {
                for root in yaml::parse_part(file, document, line, gaps) {
                    cluster.add(kind, &root, file, &source);
                    report_embedded_rules(&root, file, gaps);
                }
            }
            line += document.matches('\n').count() as u32 + 1;
        }
        cluster
    }

    fn add(&mut self, kind: &str, root: &Node, file: &str, source: &Source) {
        let Some(name) = owned(root.at("metadata.name")) else { return };
        let (file, namespace) = (file.to_owned(), owned(root.at("metadata.namespace")));
        match kind {
            "Service" => {
                self.services.push(Service { file, name, namespace, selector: labels(root.at("spec.selector")) });
            }
            "ConfigMap" => {
                let data = root.at("data").entries().iter();
                // A value of several lines is a file to mount.
                let data = data.filter(|(_, value)| !value.text().is_some_and(|text| text.contains('\n')));
                let data = data.map(|(key, value)| source.entry(key.clone(), value.text(), value.line, value.line));
                self.config_maps.push(ConfigMap { file, name, data: data.collect() });
            }
            _ => {
                let pod = root.at("spec.template");
                for (index, node) in pod.at("spec.containers").items().iter().enumerate() {
                    let mut names = Vec::from_iter(node.at("image").text().map(image_name));
                    names.extend(owned(node.at("name")));
                    // The others are sidecars.
                    names.extend((index == 0).then(|| name.clone()));
                    let (variables, imports) = environment(node, source);
                    let container = Container { file: file.clone(), labels: names, variables, ..Container::default() };
                    let labels = labels(pod.at("metadata.labels"));
                    self.workloads.push(Workload { container, namespace: namespace.clone(), labels, imports });
                }
            }
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.workloads.extend(other.workloads);
        self.services.extend(other.services);
        self.config_maps.extend(other.config_maps);
    }

    pub(super) fn into_containers(mut self) -> Vec<Container> {
        for service in self.services.iter().filter(|service| !service.selector.is_empty()) {
            let selected = self.workloads.iter_mut().filter(|workload| service.selects(workload)).collect();
            for workload in crate::service::nearest(selected, &service.file, |it: &&mut Workload| &it.container.file) {
                let namespace = service.namespace.as_ref().or(workload.namespace.as_ref());
                workload.container.qualified_hosts.extend(namespace.map(|it| format!("{}.{it}", service.name)));
                workload.container.hosts.push(service.name.clone());
                workload.container.labels.push(service.name.clone());
            }
        }
        let finish = |Workload { mut container, imports, .. }| {
            for import in imports {
                let (Import::Key { map, .. } | Import::All { map, .. }) = &import;
                let named = self.config_maps.iter().filter(|it| it.name == *map);
                let Some(map) = named.min_by_key(|it| path::distance(&container.file, &it.file)) else { continue };
                container.variables.extend(map.data.iter().filter_map(|entry| match &import {
                    Import::Key { key, variable, .. } => (entry.key == *key).then(|| entry.renamed(variable)),
                    Import::All { prefix, .. } => Some(entry.renamed(&format!("{prefix}{}", entry.key))),
                }));
            }
            container
        };
        self.workloads.into_iter().map(finish).collect()
    }
}

impl Service {
    fn selects(&self, workload: &Workload) -> bool {
        self.selector.iter().all(|label| workload.labels.contains(label))
            && self.namespace.as_ref().zip(workload.namespace.as_ref()).is_none_or(|(a, b)| a == b)
    }
}

/// A file within a `ConfigMap` is not read, and nothing else would show that a gateway's rules are missing.
fn report_embedded_rules(root: &Node, file: &str, gaps: &mut Gaps) {
    for (name, value) in root.at("data").entries() {
        let has_rules = |text: &str| text.contains("routes") && (text.contains("predicates") || text.contains("zuul"));
        if value.text().is_some_and(has_rules) {
            gaps.add(file, value.line, format!("the gateway's rules in `{name}`, within a ConfigMap"));
        }
    }
}

fn environment(container: &Node, source: &Source) -> (Vec<Entry>, Vec<Import>) {
    let (mut variables, mut imports) = (Vec::new(), Vec::new());
    for item in container.at("env").items() {
        let Some(variable) = owned(item.at("name")) else { continue };
        let reference = item.at("valueFrom.configMapKeyRef");
        if let Some((map, key)) = owned(reference.at("name")).zip(owned(reference.at("key"))) {
            imports.push(Import::Key { map, key, variable });
        } else {
            let value = item.at("value").text().map(with_placeholders);
            variables.push(source.entry(variable, value.as_deref(), item.line, item.line));
        }
    }
    imports.extend(container.at("envFrom").items().iter().rev().filter_map(|item| {
        let prefix = owned(item.at("prefix")).unwrap_or_default();
        Some(Import::All { map: owned(item.at("configMapRef.name"))?, prefix })
    }));
    (variables, imports)
}

/// Turns `$(NAME)` into `${NAME}`.
fn with_placeholders(value: &str) -> String {
    let mut pieces = value.split("$(");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + "${" + &piece.replacen(')', "}", 1))
}

fn labels(node: &Node) -> Labels {
    node.entries().iter().filter_map(|(name, value)| Some((name.clone(), owned(value)?))).collect()
}

fn owned(node: &Node) -> Option<String> {
    node.text().map(str::to_owned)
}
