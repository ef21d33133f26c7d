//! A trace as a Mermaid flowchart, whose arrows point as the calls do.

use seamline_store::Direction;

use super::outline::remarks;
use super::shown::Traced;
use crate::edge_key::EdgeKey;
use crate::mermaid::escaped;
use crate::text::Names;

impl Traced {
    pub(super) fn flowchart(&self, names: &Names) -> String {
        let mut shown = self.shown().to_vec();
        shown.sort_unstable();
        let mut lines = vec!["flowchart LR".to_owned()];
        for &at in &shown {
            let item = &self.tree.items[at];
            let label = std::iter::once(self.label(item, names)).chain(remarks(self, at));
            let label: Vec<_> = label.map(|line| escaped(&line)).collect();
            let (open, close) = if item.node().symbol().is_some() { ("[", "]") } else { ("([", "])") };
            lines.push(format!("  n{at}{open}\"{}\"{close}", label.join("<br>")));
        }
        for &at in &shown {
            for other in self.children(at).chain(self.repeats(at)) {
                lines.push(self.arrow(at, other, names));
            }
        }
        lines.join("\n")
    }

    fn arrow(&self, at: usize, other: usize, names: &Names) -> String {
        let (source, item) = (&self.tree.items[at], &self.tree.items[other]);
        let is_child = item.parent == Some(at);
        let direction = if item.parent.is_some() { item.step.direction } else { source.step.direction };
        let (from, to) = if direction == Direction::In { (other, at) } else { (at, other) };
        let key = Some(item.step.key).filter(|key| *key != EdgeKey::CALLS).map(|key| key.to_string());
        let words: Vec<_> = key.into_iter().chain(item.folded.iter().map(|it| it.name(names))).collect();
        let label =
            if words.is_empty() || !is_child { String::new() } else { format!("|\"{}\"|", escaped(&words.join(", "))) };
        let shaft = if is_child && item.step.seam.is_some() { "-.->" } else { "-->" };
        format!("  n{from} {shaft}{label} n{to}")
    }
}
