//! Reads `.java-codebase-rag.yml`. A bad value is reported and skipped, and a key that means nothing here is ignored.

use std::collections::BTreeMap;
use std::str::FromStr;

use seamline_model::facts::{Annotation, TypeFacts};
use seamline_model::{Capability, Gap, GapKind, Mentions, Role, Str};
use seamline_service_config::yaml::{self, Node};
use serde::{Deserialize, Serialize};

use super::axis::{Axis, Facets};
use crate::routes::mapping::VERBS;

const HTTP_FRAMEWORKS: &[&str] = &["spring_mvc", "webflux", "jaxrs"];
const CLIENT_KINDS: &[&str] = &["feign_method", "rest_template", "web_client", "rest_client"];
const PRODUCER_KINDS: &[&str] = &["kafka_send", "stream_bridge_send", "rabbit_send", "jms_send"];
/// Each kind of route, and a listener's framework.
const ROUTE_KINDS: &[(&str, Option<&str>)] = &[
    ("http_endpoint", None),
    ("kafka_topic", Some("kafka")),
    ("rabbit_queue", Some("rabbitmq")),
    ("jms_destination", Some("jms")),
    ("stream_binding", Some("stream")),
];

/// What a project's `.java-codebase-rag.yml` declares.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Overrides {
    pub(super) roles: Table<Role>,
    pub(super) capabilities: Table<Vec<Capability>>,
    /// By axis.
    ends: [Table<Facets>; Axis::ALL.len()],
    links_only_brownfield: bool,
    service_roots: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Table<T> {
    by_annotation: BTreeMap<Str, T>,
    by_type: BTreeMap<Str, T>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { by_annotation: BTreeMap::new(), by_type: BTreeMap::new() }
    }
}

impl<T> Table<T> {
    pub(super) fn for_annotation(&self, annotation: &Annotation) -> Option<&T> {
        let listed = |name: &str| self.by_annotation.get(name);
        // An annotation that was not found may come from any wildcard import.
        let by_last_name = || self.by_annotation.iter().find(|(fqn, _)| annotation.ty.is(fqn)).map(|(_, entry)| entry);
        listed(&annotation.ty.name).or_else(|| listed(annotation.ty.simple_name())).or_else(by_last_name)
    }

    pub(super) fn among<'a>(&self, annotations: impl IntoIterator<Item = &'a Annotation>) -> Option<&T> {
        annotations.into_iter().find_map(|annotation| self.for_annotation(annotation))
    }

    pub(super) fn for_type(&self, ty: &TypeFacts) -> Option<&T> {
        self.by_type.get(ty.fqn.as_str())
    }
}

impl Overrides {
    /// In the root. The first that exists counts.
    pub const FILES: [&str; 2] = [".java-codebase-rag.yml", ".java-codebase-rag.yaml"];

    /// With a gap for each part of the text that had to be skipped.
    pub fn parse(text: &str) -> (Self, Vec<Gap>) {
        let (documents, gaps) = yaml::parse(text);
        let mut reader = Reader { overrides: Self::default(), gaps };
        if let Some(document) = documents.first() {
            reader.document(document);
        }
        (reader.overrides, reader.gaps)
    }

    /// Whether two services are linked only where both ends were declared, and not inferred.
    pub fn links_only_brownfield(&self) -> bool {
        self.links_only_brownfield
    }

    /// The names of folders that are one service each.
    pub fn service_roots(&self) -> &[String] {
        &self.service_roots
    }

    pub(super) fn ends(&self, axis: Axis) -> &Table<Facets> {
        &self.ends[axis as usize]
    }
}

struct Reader {
    overrides: Overrides,
    gaps: Vec<Gap>,
}

impl Reader {
    fn document(&mut self, document: &Node) {
        for (key, node) in self.entries(document) {
            match key {
                "role_overrides" => self.roles(node),
                "route_overrides" => self.ends(node, Self::route),
                "http_client_overrides" => self.ends(node, Self::client),
                "async_producer_overrides" => self.ends(node, Self::producer),
                "cross_service_resolution" => {
                    let mode = self.one_of(node, ["auto", "brownfield_only"]);
                    self.overrides.links_only_brownfield = mode == Some("brownfield_only");
                }
                "microservice_roots" => {
                    let roots =
                        node.items().iter().filter_map(|item| self.text(item)).map(|it| it.trim_matches('/').into());
                    self.overrides.service_roots = roots.collect();
                }
                _ => {}
            }
        }
    }

    fn roles(&mut self, section: &Node) {
        self.entries(section);
        for (name, node) in self.entries(section.at("annotations")) {
            let role = self.word(node).map(|role| (annotation_name(name), role));
            self.overrides.roles.by_annotation.extend(role);
        }
        for (name, node) in self.entries(section.at("capabilities")) {
            let capabilities = self.capabilities(node);
            self.overrides.capabilities.by_annotation.insert(annotation_name(name), capabilities);
        }
        for (name, entry) in self.entries(section.at("fqn")) {
            for (key, node) in self.entries(entry) {
                if key == "role" {
                    let role = self.word(node).map(|role| (type_name(name), role));
                    self.overrides.roles.by_type.extend(role);
                } else if key == "capabilities" {
                    let capabilities = self.capabilities(node);
                    self.overrides.capabilities.by_type.insert(type_name(name), capabilities);
                }
            }
        }
    }

    fn capabilities(&mut self, list: &Node) -> Vec<Capability> {
        list.items().iter().filter_map(|item| self.word(item)).collect()
    }

    fn ends(&mut self, section: &Node, read: fn(&mut Self, &Node) -> Option<(Axis, Facets)>) {
        for (key, table) in self.entries(section).into_iter().filter(|(key, _)| ["annotations", "fqn"].contains(key)) {
            for (name, entry) in self.entries(table) {
                if self.entries(entry).is_empty() {
                    continue;
                }
                let Some((axis, facets)) = read(self, entry) else { continue };
                let table = &mut self.overrides.ends[axis as usize];
                if key == "fqn" {
                    table.by_type.insert(type_name(name), facets);
                } else {
                    table.by_annotation.insert(annotation_name(name), facets);
                }
            }
        }
    }

    /// Like the two below, fails if any of the entry's values is bad: half an entry could make a wrong link.
    fn route(&mut self, entry: &Node) -> Option<(Axis, Facets)> {
        let mut facets = self.facets(entry)?;
        let mut listener = None;
        if let Some(node) = field(entry, "kind") {
            let kind = self.one_of(node, ROUTE_KINDS.iter().map(|(kind, _)| *kind))?;
            listener = ROUTE_KINDS.iter().find(|(known, _)| *known == kind)?.1;
            facets.kind = Some(kind.into());
        }
        if listener.is_some() || (facets.kind.is_none() && facets.topic.is_some()) {
            return Some((Axis::AsyncRoute, Facets { framework: listener.map(Str::from), ..facets }));
        }
        if let Some(node) = field(entry, "framework") {
            facets.framework = Some(self.one_of(node, HTTP_FRAMEWORKS.iter().copied())?.into());
        }
        Some((Axis::HttpRoute, facets))
    }

    fn client(&mut self, entry: &Node) -> Option<(Axis, Facets)> {
        let mut facets = self.facets(entry)?;
        if let Some(node) = field(entry, "client_kind") {
            facets.kind = Some(self.one_of(node, CLIENT_KINDS.iter().copied())?.into());
        }
        if let Some(node) = field(entry, "target_service") {
            facets.aim_at(&self.text(node)?.into());
        }
        Some((Axis::Client, facets))
    }

    fn producer(&mut self, entry: &Node) -> Option<(Axis, Facets)> {
        let mut facets = self.facets(entry)?;
        if let Some(node) = field(entry, "producer_kind").or_else(|| field(entry, "client_kind")) {
            facets.kind = Some(self.one_of(node, PRODUCER_KINDS.iter().copied())?.into());
        }
        Some((Axis::Producer, facets))
    }

    fn facets(&mut self, entry: &Node) -> Option<Facets> {
        let mut facets = Facets::default();
        if let Some(node) = field(entry, "method") {
            facets.method = Some(self.one_of(node, VERBS.iter().copied().chain(["ANY"]))?.into());
        }
        for (key, facet) in [("path", &mut facets.path), ("topic", &mut facets.topic)] {
            if let Some(node) = field(entry, key) {
                *facet = Some(self.text(node)?.into());
            }
        }
        facets.broker = field(entry, "broker").and_then(|node| self.text(node)).map(Str::from);
        Some(facets)
    }

    fn entries<'n>(&mut self, node: &'n Node) -> Vec<(&'n str, &'n Node)> {
        if !is_blank(node) && !matches!(node.value, yaml::Value::Map(_)) {
            self.warn(node.line, "a value is skipped: write keys with values here, as `name: value`".into());
        }
        node.entries().iter().map(|(key, node)| (key.as_str(), node)).collect()
    }

    fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        if node.text().is_none() {
            self.warn(node.line, "a value is skipped: write text here, in quotes if it starts with `{`".into());
        }
        node.text().map(str::trim)
    }

    fn one_of(&mut self, node: &Node, known: impl IntoIterator<Item = &'static str>) -> Option<&'static str> {
        let (text, known) = (self.text(node)?, Vec::from_iter(known));
        let found = known.iter().copied().find(|word| word.eq_ignore_ascii_case(text));
        if found.is_none() {
            let text: String = text.chars().take(60).collect();
            self.warn(node.line, format!("`{text}` is skipped: write one of {}", known.join(", ")));
        }
        found
    }

    fn word<T: FromStr + strum::VariantNames>(&mut self, node: &Node) -> Option<T> {
        self.one_of(node, T::VARIANTS.iter().copied())?.parse().ok()
    }

    fn warn(&mut self, line: u32, reason: String) {
        self.gaps.push(Gap { kind: GapKind::Seam, line, end_line: line, reason, mentions: Mentions::Only(Vec::new()) });
    }
}

fn is_blank(node: &Node) -> bool {
    matches!(&node.value, yaml::Value::Scalar(text) if text.trim().is_empty())
}

fn field<'n>(entry: &'n Node, key: &str) -> Option<&'n Node> {
    Some(entry.at(key)).filter(|node| !is_blank(node))
}

fn annotation_name(key: &str) -> Str {
    type_name(key.trim_start_matches('@'))
}

/// A member type may be written as its class file is named.
fn type_name(key: &str) -> Str {
    key.trim().replace('$', ".").into()
}
