//! As much of the reply of `map` as a picture needs.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::{Error, IgnoredAny};

pub struct Map {
    pub(crate) nodes: Vec<Node>,
    pub(crate) links: Vec<Link<usize>>,
    /// What the map holds, how complete it is, and then its gaps.
    pub(crate) caption: Vec<String>,
}

#[derive(Deserialize)]
struct Reply {
    outcome: String,
    generation: u64,
    summary: String,
    nodes: Vec<Node>,
    links: Vec<Link<String>>,
    #[serde(default)]
    gaps: Vec<Gap>,
    #[serde(default)]
    omitted: Vec<Omitted>,
}

#[derive(Deserialize)]
pub(crate) struct Node {
    pub(crate) id: String,
    pub(crate) kind: Kind,
    pub(crate) name: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    Service,
    Topic,
    External,
    Missing,
    Unknown,
}

/// Its ends are ids in a reply, and positions in a [`Map`].
#[derive(Deserialize)]
pub(crate) struct Link<End> {
    pub(crate) from: End,
    pub(crate) to: End,
    pub(crate) status: Status,
    pub(crate) label: String,
    pub(crate) calls: Vec<IgnoredAny>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Status {
    Linked,
    Ambiguous,
    Broken,
    External,
    Unknown,
}

#[derive(Deserialize)]
struct Gap {
    file: String,
    line: u32,
    reason: String,
}

#[derive(Deserialize)]
struct Omitted {
    what: String,
    count: usize,
    how: String,
}

impl Map {
    /// Fails for a reply that holds no map, as that of a failure does.
    pub fn from_reply(json: &str) -> serde_json::Result<Self> {
        let Reply { outcome, generation, summary, nodes, links, gaps, omitted } = serde_json::from_str(json)?;
        let positions: HashMap<_, _> = nodes.iter().map(|node| node.id.as_str()).zip(0..).collect();
        let at = |id: &str| positions.get(id).copied().ok_or_else(|| Error::custom(format!("no node `{id}`")));
        let placed = |Link::<String> { from, to, status, label, calls }| {
            Ok(Link { from: at(&from)?, to: at(&to)?, status, label, calls })
        };
        let links = links.into_iter().map(placed).collect::<serde_json::Result<_>>()?;
        let mut caption = vec![format!("{summary} [{outcome}, generation {generation}]")];
        caption.extend(gaps.iter().map(|gap| format!("gap: {}:{}: {}", gap.file, gap.line, gap.reason)));
        caption.extend(omitted.iter().map(|it| format!("omitted {}: {} ({})", it.what, it.count, it.how)));
        Ok(Self { nodes, links, caption })
    }

    pub(crate) fn is_message(&self, link: &Link<usize>) -> bool {
        [link.from, link.to].iter().any(|&end| self.nodes[end].kind == Kind::Topic)
    }
}
