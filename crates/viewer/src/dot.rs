//! The map in Graphviz's language.

use crate::map::{Kind, Map, Status};
use crate::markup::printable;

const RED: &str = r##", color="#d1242f", fontcolor="#d1242f""##;

impl Map {
    pub fn to_dot(&self) -> String {
        let caption: String = self.caption.iter().map(|line| escaped(line) + "\\l").collect();
        let mut lines = vec![
            "digraph services {".to_owned(),
            format!(r#"  graph [rankdir=LR, fontname="Helvetica", fontsize=10, labeljust=l, label="{caption}"];"#),
            r#"  node [shape=box, fontname="Helvetica", fontsize=12];"#.to_owned(),
            r#"  edge [fontname="Helvetica", fontsize=10];"#.to_owned(),
        ];
        for (at, node) in self.nodes.iter().enumerate() {
            let look = match node.kind {
                Kind::Service => "",
                Kind::Topic => ", style=rounded",
                Kind::External | Kind::Missing => ", style=dashed",
                Kind::Unknown => ", style=dotted",
            };
            let colour = if node.kind == Kind::Missing { RED } else { "" };
            lines.push(format!(r#"  n{at} [label="{}"{look}{colour}];"#, escaped(&node.name)));
        }
        for link in &self.links {
            let style = match link.status {
                Status::Ambiguous | Status::Unknown => ", style=dotted",
                _ if self.is_message(link) => ", style=dashed",
                _ => "",
            };
            let colour = if link.status == Status::Broken { RED } else { "" };
            lines.push(format!(
                r#"  n{} -> n{} [label="{}"{style}{colour}];"#,
                link.from,
                link.to,
                escaped(&link.label)
            ));
        }
        lines.join("\n") + "\n}"
    }
}

/// Within quotes, Graphviz still expands backslash sequences and HTML's entities.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
