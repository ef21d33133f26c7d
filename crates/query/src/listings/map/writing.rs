//! The map as text, and as a Mermaid flowchart.

use super::rows::{Kind, Link, PlaceId, ServiceMap};
use crate::connection::Standing;
use crate::mermaid::escaped;
use crate::reply::Body;
use crate::text::{Names, Text, joined};

const BROKEN_STYLE: &str = "stroke:#d1242f,stroke-width:2px";

impl Body for ServiceMap {
    fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    fn headline(&self, _: &Names) -> String {
        self.summary.clone()
    }

    fn write(&self, text: &mut Text) {
        let mut unlinked = Vec::new();
        for place in &self.places {
            let mut outgoing = self.links.iter().filter(|link| link.from.0 == place.id.0).peekable();
            if outgoing.peek().is_some() {
                text.line(&place.name);
                outgoing.for_each(|link| write_link(link, text));
            } else if self.links.iter().all(|link| link.to.0 != place.id.0) {
                unlinked.push(&place.name);
            }
        }
        text.lines((!unlinked.is_empty()).then(|| format!("no links: {}", joined(unlinked, ", "))));
    }

    fn diagram(&self, _: &Names) -> Option<String> {
        let mut lines = vec!["flowchart LR".to_owned()];
        for (at, place) in self.places.iter().enumerate() {
            let (open, close) = match place.kind {
                Kind::Service => ("[", "]"),
                Kind::Topic => ("([", "])"),
                Kind::External | Kind::Missing | Kind::Unknown => ("{{", "}}"),
            };
            lines.push(format!("  n{at}{open}\"{}\"{close}", escaped(&place.name)));
        }
        let at = |id: &PlaceId| self.places.partition_point(|place| place.id.0 < *id);
        for link in &self.links {
            let shaft = match (link.is_http(), link.status == Standing::Broken) {
                (true, false) => "-->",
                (true, true) => "--x",
                (false, false) => "-.->",
                (false, true) => "-.-x",
            };
            let label = if link.label.is_empty() { String::new() } else { format!("|\"{}\"|", escaped(&link.label)) };
            lines.push(format!("  n{} {shaft}{label} n{}", at(&link.from.0), at(&link.to.0)));
        }
        let broken = joined(self.links.iter().enumerate().filter(|(_, link)| link.broken > 0).map(|it| it.0), ",");
        lines.extend((!broken.is_empty()).then(|| format!("  linkStyle {broken} {BROKEN_STYLE}")));
        Some(lines.join("\n"))
    }
}

fn write_link(link: &Link, text: &mut Text) {
    let PlaceId { kind, name } = &link.to.0;
    let outside = if *kind == Kind::External { " (external)" } else { "" };
    let label = if link.label.is_empty() { String::new() } else { format!(": {}", link.label) };
    text.line(format_args!("  -> {name}{outside}{label}"));
    for call in link.calls.iter().filter(|call| call.status == Standing::Broken) {
        let (sender, problem) = (&call.sender, call.problem.as_deref().unwrap_or_default());
        text.line(format_args!("     {}:{}: {}: {problem}", sender.file, sender.line, call.route));
    }
}
