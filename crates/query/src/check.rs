//! `seamline check`: fails where a client has no route or a message no listener.

use serde::Serialize;

use crate::failure::Result;
use crate::graph::Graph;
use crate::notes::Notes;
use crate::reply::{Body, respond};
use crate::route_path::template;
use crate::seam_rows::{BrokenSeam, Tally, gap_rows, in_production};
use crate::spelling::count;
use crate::text::{Names, Text, joined};
use crate::wildcard::Pattern;
use crate::{Format, Host, Reply, gaps};

#[derive(Serialize)]
struct Verdict {
    broken: Vec<BrokenSeam>,
    /// The number of broken seams that the allowlist excuses.
    allowed: usize,
    unused_allowlist_entries: Vec<String>,
    clients: Tally,
    producers: Tally,
}

/// An entry of the allowlist is the `seam` of a finding, in which `*` stands for any text.
pub fn check(host: &dyn Host, allowlist: &[String], format: Format) -> Reply {
    respond(host, format, None, &[], |context, notes| judge(context.graph()?, allowlist, notes))
}

fn judge(graph: &Graph, allowlist: &[String], notes: &mut Notes) -> Result<Verdict> {
    let connections = in_production(graph)?;
    let mut broken = BrokenSeam::among(graph, &connections)?;
    let excuses = |entry: &str, it: &BrokenSeam| {
        Pattern::glob(&template(&joined(entry.split_whitespace(), " "))).matches(&it.seam)
    };
    let unused = allowlist.iter().filter(|entry| !broken.iter().any(|seam| excuses(entry, seam))).cloned().collect();
    let allowed = broken.extract_if(.., |seam| allowlist.iter().any(|entry| excuses(entry, seam))).count();
    notes.gaps.extend(gap_rows(gaps::of_estate(graph, &connections, None)?));
    if !broken.is_empty() {
        notes.advise(
            "To accept one, copy its `caller -> target` into `allow` under [check] in seamline.toml, or into a file \
             for --allowlist.",
        );
    }
    let [clients, producers] = [true, false].map(|is_http| Tally::of(&connections, is_http));
    Ok(Verdict { broken, allowed, unused_allowlist_entries: unused, clients, producers })
}

impl Body for Verdict {
    fn is_empty(&self) -> bool {
        self.broken.is_empty() && self.allowed == 0
    }

    fn failure(&self) -> Option<String> {
        (!self.broken.is_empty()).then(|| count(self.broken.len(), "broken seam"))
    }

    fn headline(&self, _: &Names) -> String {
        count(self.broken.len(), "broken seam")
    }

    fn write(&self, text: &mut Text) {
        self.broken.iter().for_each(|seam| seam.write(text));
        self.clients.write("clients", text);
        self.producers.write("producers", text);
        text.lines((self.allowed > 0).then(|| format!("allowed: {}", count(self.allowed, "broken seam"))));
        text.lines(self.unused_allowlist_entries.iter().map(|entry| format!("unused allowlist entry: {entry}")));
    }
}
